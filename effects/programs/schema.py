"""The format of a spec file. `docs/programs.md` explains it, selectors and conditions included."""

from typing import Literal, Required

from typing_extensions import TypedDict  # pydantic refuses typing's own before Python 3.12

Examples = str | list[str]


class Placing(TypedDict, total=False):
    """Selectors that say where effects land. A rule inherits those of its spec, and may set one to "" to drop it."""

    name: str  # one effect for each value
    number: str  # one effect for each value
    path: str  # one effect for each value
    host: str
    port: str  # of a database
    system: str
    context: str
    environment: str
    repo: str
    branch: str
    bypass: str  # options that skip a check
    sweeping: str  # condition: it takes every target there is
    dry_run: str  # condition: it only says what it would do
    cwd: str  # the folder that it works in
    prefix: str  # where an install lands; in the workspace or scratch it is a write
    database: str  # a database's name, file or URL
    daemon: str  # the machine whose daemon does the work, if that is not this one
    dialect: str  # of its SQL, as sqlglot names it
    recursive: str  # condition: `deletes` takes whole folders
    partial: bool  # the program can do more than the spec lists, so any word that points further makes a call unknown


class Behaviour(Placing, total=False):
    """What a program does."""

    effect: str  # kind:action, or several with spaces between
    mark: Literal["catastrophe", "forgery"]
    reads: str  # files whose content reaches the output; standard input if there are none
    writes: str  # files that it creates or replaces
    edits: str  # files and folders that it changes in place
    makes: str  # folders
    deletes: str
    copies: str  # the operands; the last is the target
    transfer: Literal["move", "link", "fill"]  # when `copies` does not copy, or only if there is no such file
    sends: str  # text that leaves the machine
    to: Literal["people", "store", "server"]  # who gets what it sends
    requests: str  # URLs that it opens
    sql: str
    shell: str  # shell code that it runs
    runs: str  # the command that it runs
    fetches: str  # packages that it downloads, unless the project has them, in order to run that command
    far: str  # the machine on which `runs` and `shell` run
    sets: dict[str, str]  # variables for `runs` and `shell`
    injects: str  # the configuration whose variables it fetches for them
    loads: str  # dotenv files that add to those variables
    stops: str  # processes
    prints: str
    picks: str  # the patterns by which it selects lines, which narrow a dotenv file to the variables that fit
    lists: str  # folders and globs whose files it names
    output: Literal["same", "lines", "part", "summary", "decoded", "secret", "fetched"]
    options_first: bool  # options after the first operand belong to something else
    reader: str  # hands the command line, or what `runs` selects, to code in `readers.toml`
    value_options: str


class SpecRule(Behaviour, total=False):
    when: str  # the subcommand
    given: str | list[str]  # a condition, or several that must all hold
    unless: str
    also: bool  # it adds to the rule that decides, and the search goes on
    match: Required[Examples]
    not_match: Examples


class Spec(Behaviour, total=False):
    """The first rule that fits decides. If none does, the spec's own behaviour applies."""

    single_dash: bool
    abbreviates: bool | str  # it completes long options, as getopt_long does: those that the spec names, and these
    commands: dict[str, str]  # by program, or program and subcommand, the subcommands that it completes likewise
    camel_tasks: str  # tasks that it completes hump by hump, as Gradle does; the first that fits wins
    flags: str  # its other options; one that the spec does not name then keeps a call from being a read
    option_variables: str  # variables that hold its options; `PIP_*` makes PIP_USER=1 the option --user
    output_variables: str  # variables that move what it builds or installs, where the call sets them
    well_known: bool  # a formatter, linter or compiler that a package runner may fetch without leave
    rules: list[SpecRule]


class SpecFile(TypedDict, total=False):
    """A table's key lists names: spaces separate programs that behave alike, and `|` the aliases of one."""

    __pydantic_config__ = {"extra": "forbid"}  # type: ignore[misc]  # noqa: RUF012

    version: Required[Literal[1]]
    programs: dict[str, Spec]
    tools: dict[str, Spec]  # by a word in the MCP server's name
    apis: dict[str, Spec]


Section = Literal["programs", "tools", "apis"]
SECTIONS: tuple[Section, ...] = ("programs", "tools", "apis")
CONDITIONS = frozenset({"given", "unless", "sweeping", "dry_run", "recursive", "bypass"})
_PLAIN_TEXT = frozenset({"effect", "reader", "dialect", "value_options"})
SELECTORS = frozenset(key for key, kind in Behaviour.__annotations__.items() if kind is str) - CONDITIONS - _PLAIN_TEXT


def names_in(key: str) -> list[str]:
    """The names in a list that is set apart by bars or white space."""
    return key.replace("|", " ").split()
