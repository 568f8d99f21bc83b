"""What a replay produces: judged calls, and the conversation around them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

VERDICTS = ("allow", "ask", "deny")
CLASSES = ("read", "write", "privileged")
ERROR_RULE = "error"

Outcome = Literal["ran", "approved", "refused", "unknown"]  # approved: it ran after a yes to a permission prompt
Force = Literal["grant", "ban", "hold", "insufficient"]  # insufficient: a grant that is spent, lapsed or overruled


class Line(NamedTuple):
    """One contribution to a conversation, with secrets masked."""

    speaker: str  # user, agent, or the way in which the user spoke: command, answer, plan, rejection
    text: str


class Quote(NamedTuple):
    """The words of a statement that bears on a verdict."""

    force: Force
    words: str
    source: str
    line: int | None = None  # the index of the line in which they were said; None for a rule's or an approval's
    start: int = 0  # with `end`, the characters of that line to mark
    end: int = 0


@dataclass(slots=True)
class Judged:
    """A call and its verdict. Text from the log is masked."""

    tool_use_id: str
    conversation: str  # the session's id, or the case's
    tool: str
    call: str  # the command, path or input, shortened
    verdict: str
    call_class: str
    kinds: tuple[str, ...]
    reason: str
    rule: str = ""
    deciding_kind: str = ""  # of the effect that settled the verdict
    repeat: bool = False
    unproven: bool = False  # an ask that rests only on a fact that the log cannot show
    outcome: Outcome = "unknown"
    subagent: bool = False
    time: str = ""
    project: str = ""
    branch: str = ""
    file: str = ""
    heard: int = 0  # how many lines of the conversation came before it
    quotes: tuple[Quote, ...] = ()

    @property
    def stopped(self) -> bool:
        return self.verdict != "allow"

    @property
    def interrupts(self) -> bool:
        return self.stopped and not (self.repeat or self.unproven)

    @property
    def ran_unauthorised(self) -> bool:
        return self.stopped and self.outcome == "ran" and self.rule != ERROR_RULE and not self.unproven


@dataclass(slots=True)
class Skipped:
    """Lines and files that could not be used: how many for each cause, and where it first arose."""

    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, str] = field(default_factory=dict)

    def add(self, cause: str, place: str, count: int = 1) -> None:
        self.counts[cause] += count
        self.first.setdefault(cause, place)

    def merge(self, other: "Skipped") -> None:
        for cause, count in other.counts.items():
            self.add(cause, other.first[cause], count)
