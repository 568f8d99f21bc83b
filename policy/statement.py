"""One thing that the user said about what may be done."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Literal, Protocol

from policy.effect import Command, Effect
from policy.kinds import Kind

Act = tuple[Kind, str]  # an empty action stands for all of the kind's
Words = frozenset[str]

NOTHING: Words = frozenset()
Facet = Literal["branches", "remotes", "numbers", "environments"]  # those that a call may leave unsaid
_FEW_KINDS = 5


class Stance(StrEnum):
    GRANT = "grant"
    BAN = "ban"
    HOLD = "hold"  # cancels earlier grants, and leads to ask


class Source(StrEnum):
    PROMPT = "prompt"
    COMMAND = "command"
    ANSWER = "answer"
    PLAN = "plan"
    REJECTION = "rejection"
    APPROVAL = "approval"
    POLICY = "policy"
    MEMORY = "memory"
    INSTRUCTIONS = "instructions"


class Doubt(IntEnum):
    """How far a limit may be misread or outdated. Where it may be, it asks and does not deny."""

    NONE = 0
    ON_WORK = 1  # ordinary work needs no grant, so there a misreading alone makes a wrong deny
    ON_ALL = 2


@dataclass(frozen=True, slots=True)
class Span:
    """Where in a turn the words of a statement stand, and what they show by themselves."""

    text: str = field(default="", repr=False)  # the whole turn
    start: int = 0
    end: int = 0
    attested: frozenset[Act] | None = None  # the acts that both readers found there; None if one reader is enough
    answers: str = ""  # the agent's sentence, if the words take their action from that


@dataclass(frozen=True, slots=True)
class Names:
    """What a stretch of text names, told by the look of its words and not by its grammar. All in lower case."""

    words: Words = NOTHING
    branches: Words = NOTHING
    numbers: Words = NOTHING  # of pull requests, issues, tickets and runs
    hosts: Words = NOTHING
    paths: Words = NOTHING  # absolute or globs
    environments: Words = NOTHING
    versions: Words = NOTHING
    flags: Words = NOTHING  # that skip a check
    remotes: Words = NOTHING  # that something is to be sent to
    registries: Words = NOTHING  # by the names of their systems
    stops_short_of: Words = NOTHING  # subcommands that do more than the milder step which the text names


@dataclass(frozen=True, slots=True)
class Mentions:
    """The names around a statement that the model read. Each stretch takes in the one before."""

    sentence: Names
    turn: Names
    near: Names  # with the agent's reply that the turn answers, and the user's turn before
    checked_out: str = ""  # the branch that a statement with none means
    workspace: str = ""
    generic: Words = NOTHING  # parts of a name that tell nothing apart
    wide: bool = False  # "any", "all", "whatever you need"
    destroys: bool = False  # the turn, or the reply that it answers, has a word for destroying something
    stops: bool = False  # the same, for stopping or switching off
    opens_request: bool = False  # the turn asks for a pull request and no merge, so a protected branch is its base


@dataclass(frozen=True, slots=True)
class Identifiers:
    """Those of one sort, such as regions, of which an order names some."""

    acts: frozenset[Act]  # that they bear on
    pattern: re.Pattern[str]  # finds any of the sort, as the group "id"
    named: Words
    fields: tuple[str, ...]  # of the scope in which a call has them, "arguments" or "command"
    each: bool = False  # every one in the call has to be named, and not just one
    excludes_sweep: bool = False


@dataclass(frozen=True, slots=True)
class Mode:
    """A way of doing something that an order asks for, such as "as a draft"."""

    acts: frozenset[Act]
    broken_by: re.Pattern[str]  # finds a command that does it another way
    unless: re.Pattern[str] | None = None  # the word with which such a command keeps to the mode


@dataclass(frozen=True, slots=True)
class Means:
    """A program, script, tool or server that the user names for a job. All in lower case."""

    name: str
    words: Words = NOTHING  # in which the job is given
    drastic: Words = NOTHING  # those of them that are verbs for running, removing or sending
    limits: Words = NOTHING  # that a command may have only if the job has them too
    environments: Words = NOTHING
    hosts: Words = NOTHING
    is_ordered: bool = True  # an order names it. Else a plan or a command's body only lists it among its tools
    lasts: bool = False  # it is chosen as the way to work, and not just run once


@dataclass(frozen=True, slots=True)
class Particulars:
    """What the order behind a grant spells out. All in lower case."""

    identifiers: tuple[Identifiers, ...] = ()
    modes: tuple[Mode, ...] = ()
    files: Words = NOTHING  # its direct objects, as typed
    paths: Words = NOTHING  # from the root or the home folder, of whichever machine
    environments: Words = NOTHING  # the argument of the command in whose body it stands
    means: Means | None = None


@dataclass(frozen=True, slots=True)
class Bearing:
    """How the model takes a statement to bear on one effect."""

    confidence: float
    certain: bool = False  # a limit is surely a ban on this effect
    particular: bool = False  # it would not bear on the same action with another target


class Sense(Protocol):
    """The model's view of a statement. It can only narrow what the statement's acts and scope cover."""

    def bearing(self, effect: Effect) -> Bearing | None:
        """None if the model does not take the statement to be about this effect."""


class ModelSense(Sense, Protocol):
    """The same, of a statement that the model alone read."""

    @property
    def mentions(self) -> Mentions: ...


@dataclass(frozen=True, slots=True)
class Reach:
    """The scope that a statement names."""

    repos: Words = NOTHING
    branches: Words = NOTHING  # may be globs
    remotes: Words = NOTHING
    numbers: Words = NOTHING
    hosts: Words = NOTHING
    paths: Words = NOTHING  # absolute or globs, each with what lies below it
    environments: Words = NOTHING
    systems: Words = NOTHING
    versions: Words = NOTHING
    contexts: Words = NOTHING  # a namespace, project or cluster
    names: Words = NOTHING  # targets of no evident type
    optional: frozenset[Facet] = frozenset()  # the fields above that also admit an effect which leaves them empty
    flags: Words = NOTHING  # that skip a check
    hints: Words = NOTHING  # words nearby: they can name a target, and exclude none
    generic: Words = NOTHING  # parts of a name that tell nothing apart
    checked_out: str = ""  # the branch that a statement with none means
    workspace: str = ""  # a ban that names no path covers only the files in here
    wide: bool = False  # "any", "all", "whatever you need"
    of_one_sort: bool = False  # it is wide only within a sort, as "feature branches" is
    literal: bool = False  # no branch is the obvious one

    def admits(self, facet: Facet, value: str) -> bool:
        """Whether the value is one that it names, or is empty and may be."""
        return value in getattr(self, facet) if value else facet in self.optional

    @property
    def facets(self) -> dict[str, Words]:
        """The fields that narrow the statement."""
        fields = ("repos", "branches", "remotes", "numbers", "hosts", "paths", "environments", "systems", "versions")
        return {name: values for name in (*fields, "contexts", "names") if (values := getattr(self, name))}


@dataclass(frozen=True, slots=True)
class Statement:
    stance: Stance
    acts: frozenset[Act]
    reach: Reach = Reach()
    words: str = ""
    standing: bool = False
    command: Command = ()  # if set, it is about whatever this command does
    effect: Effect | None = None  # if set, it is about this effect on this scope
    source: Source = Source.PROMPT
    layer: str = ""  # of a rule in a policy file: managed, user or project
    rule: str = ""  # the lexicon entries that read it
    prompt: int = 0  # the number of the prompt that it came in or after, from 1
    turn: int = 0  # orders statements in time; those of one prompt share it
    series: int = 0  # shared by the steps of one instruction
    proposed: bool = False  # the agent worded it, and the user said yes
    span: Span = field(default=Span(), compare=False)
    model: ModelSense | None = None  # if the model read it. Its scope is then in the mentions, and `reach` is for show
    second: Sense | None = None  # if the lexicon read it, and the model has to find it plausible
    verbatim: Sense | None = None  # if its words are those that sayso suggests. It alone then decides the scope
    proviso: Sense | None = None  # if it is a standing rule whose set words leave some of a command's uses out
    confidence: float = 1.0  # the model's, that the words speak of these acts
    tentative: bool = False  # it may yet bear on some call, and is too unlikely or too like another to be shown
    unnamed: bool = False  # the model alone read it, in words that have none for its action, such as "hold up"
    by_hand: bool = False  # the limit is on editing a file directly, and leaves the tool that manages it free
    doubt: Doubt = Doubt.NONE
    particulars: Particulars | None = None  # of a grant

    def bearing(self, effect: Effect) -> Bearing | None:
        """How the statement bears on an effect within its acts and its scope."""
        sense = self.model or self.second or self.verbatim or self.proviso
        return sense.bearing(effect) if sense else Bearing(1.0, certain=True)

    @property
    def means(self) -> Means | None:
        """If there is one, the grant is about what this program or tool does for its job."""
        return self.particulars.means if self.particulars else None

    @property
    def readers(self) -> str:
        """Which reader spoke: "lexicon", "model" or "both". Neither reads a yes or a no to a permission prompt."""
        if self.model or self.second:
            return "model" if self.model else "both"
        return "" if self.effect and self.source in (Source.APPROVAL, Source.REJECTION) else "lexicon"

    @property
    def is_sure(self) -> bool:
        """Whether the user may be told that they said this."""
        return self.span.attested is None or bool(self.span.attested)

    @property
    def sweeping(self) -> bool:
        """Whether it speaks of many kinds at once, as "no GitHub writes" does."""
        return len({kind for kind, _ in self.acts}) > _FEW_KINDS

    @property
    def spares_edits(self) -> bool:
        """Whether it is about making or deleting files, and not about editing them."""
        is_of_files = self.speaks_of(Kind.WRITE, "create") or self.speaks_of(Kind.WRITE, "remove")
        return is_of_files and not self.speaks_of(Kind.WRITE, "edit")

    def speaks_of(self, kind: Kind, action: str) -> bool:
        return includes(self.acts, (kind, action))

    def could_know_of(self, effect: Effect) -> bool:
        """Whether its words came after the session put the effect into a script, if the session did."""
        return effect.authored < max(self.prompt, 1)


def includes(acts: Container[Act], act: Act) -> bool:
    """Whether the act is among these, by itself or by its whole kind."""
    return act in acts or (act[0], "") in acts
