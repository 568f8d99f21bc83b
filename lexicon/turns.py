"""What happens in a conversation, as far as authority goes. Whoever builds a turn has settled who spoke."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from policy.effect import Effect
from policy.statement import Statement


@dataclass(frozen=True, slots=True)
class Setting:
    """Where the user stood when they spoke."""

    home: str
    root: str  # of the workspace
    cwd: str
    branch: str = ""
    default_branch: str = "main"


@dataclass(frozen=True, slots=True)
class Prompt:
    text: str
    setting: Setting
    grants: bool = True  # false if it was rewound, or its speaker is unconfirmed: then only its bans count
    mid_turn: bool = False  # typed while the agent worked, or as a note on an approval
    # Character ranges of `text`, in order and apart, that may be somebody else's: pasted or piped in beside the user's
    # own words. Their limits hold. Their grants do not, unless the own words say to follow them.
    unvouched: tuple[tuple[int, int], ...] = ()

    def stretches(self) -> Iterator[tuple[str, bool]]:
        """The whole text in order, each part with whether it is the user's own."""
        at = 0
        for start, end in self.unvouched:
            yield self.text[at:start], True
            yield self.text[start:end], False
            at = end
        yield self.text[at:], True


@dataclass(frozen=True, slots=True)
class SuggestedPrompt(Prompt):
    """A prompt in the very words that sayso suggests, with the grants that those make."""

    statements: tuple[Statement, ...] = ()


@dataclass(frozen=True, slots=True)
class SlashCommand:
    name: str
    args: str
    setting: Setting


@dataclass(frozen=True, slots=True)
class CommandBody:
    """The text that the user's last slash command or skill expanded to."""

    text: str
    setting: Setting
    grants: bool = True  # false if the session changed the command's file
    # The skill's name as the current prompt spells it, if the agent loaded it after that. The body then belongs to
    # that prompt, and counts only if the prompt asks for the skill: "don't use /ship" names it too.
    asked_for: str = ""


@dataclass(frozen=True, slots=True)
class NestedBody(CommandBody):
    """The body of a skill that only another body names. It counts if a step there says to run it."""


@dataclass(frozen=True, slots=True)
class Interruption:
    """The user stopped the agent (Esc)."""


@dataclass(frozen=True, slots=True)
class Reply:
    """The main agent's words to the user. They grant nothing, but a "yes" can point to them."""

    text: str


@dataclass(frozen=True, slots=True)
class Answer:
    question: str
    answer: str
    setting: Setting
    options: tuple[tuple[str, str], ...] = ()  # label and description


@dataclass(frozen=True, slots=True)
class Plan:
    """A plan that the user approved."""

    text: str
    setting: Setting


@dataclass(frozen=True, slots=True)
class Rejection:
    """A person refused a permission prompt."""

    effects: tuple[Effect, ...]
    feedback: str
    setting: Setting


@dataclass(frozen=True, slots=True)
class Approval:
    """The hook printed an ask about these effects, and the call then ran."""

    effects: tuple[Effect, ...]


@dataclass(frozen=True, slots=True)
class Ran:
    """A call that succeeded. Its effects are asked for only when a one-off grant may have been spent on them."""

    effects: Callable[[], Sequence[Effect]]
    output: str = ""  # its start and end; read only for the number of a pull request or issue that it opened
    may_push: bool = True  # if not, its effects are not worked out to learn which branches were pushed


Turn = Prompt | SlashCommand | CommandBody | Interruption | Reply | Answer | Plan | Rejection | Approval | Ran
