"""What any agent's transcript is decoded into, and all that a session is fed."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from effects.call import Call
from lexicon.turns import Answer, CommandBody, Interruption, Plan, Prompt, Reply, Setting, SlashCommand, Turn

# rejected: by a person. refused: by a rule, a hook, or a prompt that nobody was there to answer.
Outcome = Literal["ran", "failed", "rejected", "refused"]
Utterance = Prompt | SlashCommand | CommandBody | Interruption | Reply | Answer | Plan

MOST_REPLY_PARTS = 20  # of the agent's messages in a row, that one `Reply` holds
UNPLACED = Setting("", "", "")  # for a decoded turn: the session knows where the user stood, and fills it in


@dataclass(frozen=True, slots=True)
class Said:
    """A turn whose speaker the agent's records settle. Text not proved to be the user's has `grants=False`."""

    turn: Utterance
    # Where a command's body may have come from; relative ones from home or the project. If the session has changed
    # one of them, the body grants nothing.
    files: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Use:
    """The agent made a call. A decoder reports each id once."""

    id: str
    call: Call
    mode: str = ""  # the permission mode; only "plan" bears on a verdict
    subagent: bool = False
    time: str = ""  # ISO 8601

    @property
    def epoch(self) -> float:
        try:
            return datetime.fromisoformat(self.time).timestamp()
        except ValueError:
            return 0.0


@dataclass(frozen=True, slots=True)
class Finished:
    """A call's result. It may come before the call."""

    use_id: str
    outcome: Outcome
    output: str = ""
    passed_by_person: bool = False  # a permission prompt for it, if there was one, got a person's yes
    witnessed: bool = False  # the record itself says who decided
    feedback: str = ""  # what the user is proved to have typed with a rejection
    left_running: bool = False  # its command had not ended when the agent went on
    malformed: bool = False  # the client threw the call out, for its tool or its input, before any hook saw it
    incidental: bool = False  # neither a person nor a rule refused it: it was faulty, cut off, or nobody could answer


@dataclass(frozen=True, slots=True)
class Moved:
    """Where the conversation, or a subagent, now is. An empty field is unchanged."""

    cwd: str = ""
    branch: str = ""
    subagent: bool = False


@dataclass(frozen=True, slots=True)
class FoldersAdded:
    """The user added folders to the workspace."""

    folders: tuple[str, ...]
    replaces: bool = False  # these are all that are added now


@dataclass(frozen=True, slots=True)
class FileShown:
    """The agent was shown a file without calling for it."""

    path: str


@dataclass(frozen=True, slots=True)
class Rewound:
    """The user took back their latest prompts, which keep their bans and lose their grants."""

    prompts: int = 1


@dataclass(frozen=True, slots=True)
class Forked:
    """The conversation continues one whose transcript is gone. That one's journal still holds its bans."""

    session: str


Happening = Said | Use | Finished | Moved | FoldersAdded | FileShown | Rewound | Forked


@dataclass(frozen=True, slots=True)
class Receipt:
    """A message that a submitted prompt may have become. It ends the wait for that prompt."""

    prompt_id: str
    text: str  # empty if the record shows only that the prompt's turn has begun
    foreign: bool = False  # marked as somebody else's
    injected: bool = False  # marked as the client's own addition


@dataclass(slots=True)
class Entry:
    """What one record of a transcript comes to."""

    happenings: tuple[Happening, ...] = ()
    # Where records form a tree, a prompt whose parent is an earlier entry rewinds the prompts since.
    id: str = ""
    parent: str | None = ""  # None for the very start
    is_message: bool = True  # as opposed to the client's bookkeeping
    repeated: bool = False  # the record was seen before
    receipt: Receipt | None = None
    shown_mode: str = ""  # the permission mode, if this record states it or could only be written in it
    fault: Exception | None = None  # why the record could not be decoded; it may have held a ban

    @property
    def uses(self) -> list[Use]:
        return [each for each in self.happenings if isinstance(each, Use)]

    @property
    def turns(self) -> list[Utterance]:
        return [each.turn for each in self.happenings if isinstance(each, Said)]


def nth_use(key: str, earlier: int) -> str:
    """The id of a call whose event has only a key, after this many calls with the same key."""
    return f"{key}-{earlier}"


def opens_prompt(turn: Turn) -> bool:
    """Whether the turn starts a new prompt that can grant."""
    return isinstance(turn, SlashCommand) or (isinstance(turn, Prompt) and turn.grants and not turn.mid_turn)


def unproved(text: str) -> Said:
    """The turn for text that may not be the user's: its limits count, and it grants nothing."""
    return Said(Prompt(text, UNPLACED, grants=False, mid_turn=True))
