"""A running shell as the parts of the language see it: its variables, its paths, and ways to run nested code."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence

from effects import limits
from effects.data import table
from effects.git.facts import join_heads
from effects.process import Process
from effects.shell.parser import Node
from effects.shell.state import (
    ARGS,
    CWD,
    CWD_IF_FAILED,
    State,
    Status,
    Value,
    array,
    elements,
    join,
)
from effects.text import blur, hole, known

Result = tuple[str, Status]  # a command's output, and whether it succeeds


class ShellContext(ABC):
    """A running shell.

    Words hold commands and commands hold words, so each part reaches the others through the abstract methods.
    """

    def __init__(self, process: Process, args: Sequence[str] = (), stdin: str | None = None) -> None:
        self.process = process
        self.state = State({CWD: process.cwd, ARGS: array(args)})
        self.stdin: str | None = stdin
        self.shown: bool = False  # whether output goes straight to the agent
        self.has_read = False  # from this input, so that its being empty means its end
        self.read_upstream: Sequence[str] = ()  # by earlier stages of the pipeline, for this stage's redirections
        self.loops = 0  # that the running command is in
        self.sourced = 0
        self.exports_all = False
        self.echoes = "xtrace" in (process.env.get("SHELLOPTS") or "")  # set -x prints commands with their values
        self.foggy = False  # code that we could not read may have changed any variable
        self.arguments = frozenset(args)
        self.aliases: dict[str, str] = {}
        self.traps: list[str] = []
        self.shadowed: list[dict[str, Value]] = []  # for each running function, what its locals hide
        self.escaped: list[State] = []  # paths that left by break, continue or return, until they are joined again

    @abstractmethod
    def evaluate(self, code: str) -> Result:
        """Parse code and run it in this shell."""

    @abstractmethod
    def statements(self, nodes: Sequence[Node]) -> Result:
        """Run statements in order, until one halts the shell."""

    @abstractmethod
    def statement(self, node: Node) -> Result: ...

    @abstractmethod
    def subshell(self, nodes: Sequence[Node], stdin: str | None, shown: bool) -> Result:
        """Run statements in a copy of this shell, whose variables are then dropped."""

    @abstractmethod
    def substitute(self, nodes: Sequence[Node]) -> str:
        """The output of a command substitution."""

    @abstractmethod
    def pipe_file(self, node: Node) -> str:
        """A process substitution, as the name of a file that holds its output."""

    @abstractmethod
    def word_text(self, word: Node | None) -> str:
        """A word, expanded and not split."""

    @abstractmethod
    def word_pattern(self, word: Node | None) -> str:
        """A word, expanded as a glob."""

    def either(self, arms: Sequence[Callable[[], Result]]) -> Result:
        """Run each arm from the present state, and go on from what any of them may leave."""
        start, run_state = self.state, self.process.run_state
        changes = run_state.view.changes
        heads, results, states, ends = changes.heads, [], [], []
        run_state.unsure += 1
        for arm in arms:
            self.state, changes.heads = start.copy(), dict(heads)
            results.append(arm())
            self._allow_for_failed_cd()
            states.append(self.state)
            ends += [changes.heads] if self.state.halt != "exit" else []
        run_state.unsure -= 1
        self.state = join(states, self.inherited)
        self.escaped += [state for state in states if state.halt not in ("", "exit") and state is not self.state]
        changes.heads = join_heads(self.process, ends or [heads])
        statuses = {status for (_, status), state in zip(results, states, strict=True) if not state.halt}
        output = blur([output for output, _ in results if output] or [""])
        return output, statuses.pop() if len(statuses) == 1 else Status.MAYBE

    def rejoin(self, *halts: str) -> None:
        """Go on from here along the paths that left by one of these commands too."""
        arrived = [state for state in (self.state, *self.escaped) if state.halt in halts]
        self.escaped = [state for state in self.escaped if state.halt not in halts]
        for state in arrived:
            state.halt = ""
        self.state = join([self.state, *(state for state in arrived if state is not self.state)], self.inherited)

    def can_leave(self, command: str) -> bool:
        """Whether there is a function or loop for this command to leave.

        Outside a function or loop, return, break and continue only print an error.
        """
        return bool(self.shadowed or self.sourced) if command == "return" else self.loops > 0

    def here(self, env: Mapping[str, str | None] | None = None) -> Process:
        """This shell as a process: its folder and exported variables."""
        values = self.state.values
        if len(values) > limits.VARIABLES:
            raise limits.LimitError("it sets too many variables")
        inherited = (self.process.env.keys(), self.process.view.world.site.env.keys(), {"HOME", "PATH"})
        names = sorted({name for each in (self.state.exported, *inherited) for name in values.keys() & each})
        changed = {name: None if values[name] is None else "".join(elements(values[name])[:1]) for name in names}
        merged = {**self.process.env, **changed, **(env or {})} if changed or env else self.process.env
        return self.process.but(cwd=values[CWD], env=merged)

    def value(self, name: str) -> Value:
        values = self.state.values
        if name in values:
            return values[name]
        args = elements(values[ARGS])
        if name.isdigit() and name != "0":
            if int(name) <= len(args):
                return args[int(name) - 1]
            return None if all(map(known, args)) else hole(f"argument {name}")
        match name:
            case "*":
                return values[ARGS]
            case "#":
                return str(len(args)) if all(map(known, args)) else hole("number")
            case "PWD":
                return values[CWD]
            case "0" | "BASH_SOURCE":
                return self.process.file or "bash"
        return self.inherited(name)

    def inherited(self, name: str) -> Value:
        value = self.process.getenv(name)
        if value is not None or name in self.process.env or name.startswith("."):
            return value
        site = self.process.view.world.site
        for agent in site.agents if name else ():
            if name == agent.project_variable:
                return site.project
            if name in agent.variables:
                return agent.variables[name]
        return str(table("shell/shell")["defaults"].get(name) or hole(name))

    def scalar(self, name: str) -> str:
        return "".join(elements(self.value(name))[:1])

    @property
    def separators(self) -> str:
        value = self.state.values.get("IFS")
        return value if isinstance(value, str) and known(value) else " \t\n"

    def is_certain(self, word: str) -> bool:
        """Whether a test on this word may be decided.

        What a file says now decides nothing: a program may have changed it by the time that it is read.
        """
        return known(word) and word not in self.process.run_state.loaded

    def decided(self, truth: bool | None, subject: str | None = None) -> Status:
        """The outcome of a test on `subject`, which after unread code is open.

        The settings and libraries that a project's script loads leave the arguments that it was given alone.
        """
        is_given = self.process.in_project and subject in self.arguments
        return Status.of(None if self.foggy and not is_given else truth)

    def _allow_for_failed_cd(self) -> None:
        """Go on in the old folder too, after a `cd` that may have failed.

        What follows `cd missing &&` does not run, but what follows `cd missing;` runs in the old folder.
        """
        if before := self.state.values.pop(CWD_IF_FAILED, None):
            stayed = self.state.copy()
            stayed.set(CWD, before)
            self.state = join([self.state, stayed], self.inherited)
