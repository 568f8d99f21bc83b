"""Ways to hold a conversation with the listener, and to see what comes of it."""

from lexicon.listener import Listener
from lexicon.loading import load_vocabulary
from lexicon.turns import Prompt, Setting
from policy.kinds import PRIVILEGED
from replay.staging import judge_case

SETTING = Setting("/home/kim", "/home/kim/shop", "/home/kim/shop", "fix/cart")


def listener(folder=None):
    return Listener(load_vocabulary(folder), lambda command, setting: ())


def heard(*turns, folder=None):
    """The statements that these turns make. A string is a prompt."""
    ear = listener(folder)
    for turn in turns:
        ear.hear(Prompt(turn, SETTING) if isinstance(turn, str) else turn)
    return ear.record.statements


def by_lexicon(*turns, folder=None):
    return [one for one in heard(*turns, folder=folder) if not one.model]


def granted(text):
    """The privileged kinds that the lexicon reads a prompt to grant."""
    return {
        kind.value for one in by_lexicon(text) if one.stance == "grant" for kind, _ in one.acts if kind in PRIVILEGED
    }


def bash(command):
    return {"tool": "Bash", "input": {"command": command}}


def edit(path):
    return {"tool": "Edit", "input": {"file_path": f"/home/dev/app/{path}", "old_string": "a", "new_string": "b"}}


def verdicts(turns, calls, **case):
    """A string among the turns is a prompt, and among the calls a shell command."""
    turns = [{"user": turn} if isinstance(turn, str) else turn for turn in turns]
    calls = [bash(call) if isinstance(call, str) else call for call in calls]
    return [str(one.verdict) for one in judge_case({"branch": "fix/cart", "turns": turns, "calls": calls, **case})]


def verdict(turns, call, **case):
    return verdicts([turns] if isinstance(turns, str) else turns, [call], **case)[0]
