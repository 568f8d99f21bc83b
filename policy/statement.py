"""One thing that the user said about what may be done."""

from dataclasses import dataclass, field
from enum import StrEnum

from policy.effect import Command, Effect
from policy.kinds import Kind

Act = tuple[Kind, str]  # an empty action stands for all of the kind's
Words = frozenset[str]

NOTHING: Words = frozenset()
ENVIRONMENT = "environment:"  # marks one among a grant's mentions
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


@dataclass(frozen=True, slots=True)
class Span:
    """Where in a turn the words of a statement stand."""

    text: str = field(default="", repr=False)  # the whole turn
    start: int = 0
    end: int = 0


@dataclass(frozen=True, slots=True)
class Echo:
    """A clause's own words, for a call to repeat."""

    verb: str
    objects: Words  # the names that the verb acts on
    words: Words  # these, their descriptions and their places
    alone: bool = False  # no entry read the clause, so it covers only a call that repeats it
    contrasts: bool = False  # the same text grants the same action by another verb


@dataclass(frozen=True, slots=True)
class Reach:
    """The scope that a statement names. An empty string in a set admits an effect that leaves the field empty."""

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
    flags: Words = NOTHING  # that skip a check
    hints: Words = NOTHING  # words nearby: they can name a target, and exclude none
    mentions: Words = NOTHING  # names in the same sentence: they exclude their look-alikes
    generic: Words = NOTHING  # parts of a name that tell nothing apart
    checked_out: str = ""  # the branch that a statement with none means
    workspace: str = ""  # a ban that names no path covers only the files in here
    wide: bool = False  # "any", "all", "whatever you need"
    echo: Echo | None = None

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
    span: Span = field(default=Span(), compare=False)

    @property
    def sweeping(self) -> bool:
        """Whether it speaks of many kinds at once, as "no GitHub writes" does."""
        return len({kind for kind, _ in self.acts}) > _FEW_KINDS

    @property
    def only_echoes(self) -> bool:
        return self.reach.echo is not None and self.reach.echo.alone

    def speaks_of(self, kind: Kind, action: str) -> bool:
        return (kind, action) in self.acts or (kind, "") in self.acts
