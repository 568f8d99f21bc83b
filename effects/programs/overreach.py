"""Words on a command line that say more than the local work which its spec presumes."""

import re
from itertools import takewhile

from effects.actor import Actor
from effects.programs.fields import snake_case
from effects.programs.matching import Match
from effects.programs.options import Arguments
from effects.programs.words import words

_LEADING = 3  # operands that may still belong to the subcommand
_TASK = re.compile(r"[a-z][a-z\d:-]*")
_SETTING = re.compile(r"(?:-[DP]|[-/]p(?:roperty)?:)([\w.-]+)(?:=(.*))?")
_TARGET = re.compile(r"[-/]t(?:arget)?:([\w;]+)|--target=([A-Za-z]+)")
_OFF = ("false", "0", "no")
_PRESUMED = ("write:run", "write:build", "write:serve")


def leaves_local_work(match: Match, actor: Actor) -> bool:
    """Whether a call that counts as local work has a verb, switch or setting that reaches further."""
    does, arguments = match.does, match.arguments
    effect = does.get("effect", "write:run" if does.get("reader") == "plugin" else "")
    if not effect.startswith("write:") or "runs" in does or "shell" in does or "daemon" in does:
        return False
    if not arguments.words or does.get("options_first") or (match.rule and "given" in match.rule):
        return False  # the rest is another program's, or the rule has looked at it
    if _switches_outward(arguments):
        return True
    lists = words("overreach")
    verbs = {*lists["verbs"], *(() if match.rule else lists["subcommands"])}
    tasks = (task for task in _tasks(match) if not actor.exists(task)) if effect in _PRESUMED else ()
    return "reader" not in does and any(_names_verb(task, verbs) for task in tasks)


def _tasks(match: Match) -> list[str]:
    """The plain operands at the front, less those that may be the value of an undeclared option."""
    arguments = match.arguments
    doubtful = {option.position + 1 for option in arguments.options if option.value is None}
    operands = [word for word, at in zip(arguments.operands, arguments.positions, strict=True) if at not in doubtful]
    return list(takewhile(_TASK.fullmatch, operands[:_LEADING]))


def _names_verb(task: str, verbs: set[str]) -> bool:
    return task in verbs or re.split("[:-]", task)[-1] in verbs


def _switches_outward(arguments: Arguments) -> bool:
    lists = words("overreach")
    own = list(takewhile(lambda word: word != "--", arguments.words))
    if any(word in lists["switches"] and word not in arguments.spellings for word in own):
        return True
    for word in own:
        if (setting := _SETTING.fullmatch(word)) and (setting[2] or "").lower() not in _OFF:
            said = snake_case(setting[1]).split("_")
            if "skip" not in said and (said[-1] in lists["verbs"] or setting[1].lower() in lists["settings"]):
                return True
        elif (target := _TARGET.fullmatch(word)) and (target[1] or target[2]).lower() in lists["targets"]:
            return True
    return False
