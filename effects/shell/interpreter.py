"""Runs shell code abstractly: every command that may run is run, on values that may have holes."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from effects import limits
from effects.changes import Entry
from effects.data import table
from effects.git.facts import join_heads
from effects.process import Process
from effects.shell import commands, control, words
from effects.shell.dialects import statements_of
from effects.shell.lookups import first_of_spellings
from effects.shell.parser import Node, ParseError
from effects.shell.redirections import redirect
from effects.shell.state import (
    ARGS,
    CWD,
    CWD_IF_FAILED,
    MOST_CHOICES,
    State,
    Status,
    Value,
    array,
    elements,
    join,
)
from effects.text import blur, hole, known, shown

Result = tuple[str, Status]  # a command's output, and whether it succeeds

_SIMPLE = ("CallExpr", "DeclClause", "")


class Shell:
    def __init__(self, process: Process, args: Sequence[str] = (), stdin: str | None = None) -> None:
        self.process = process
        self.state = State({CWD: process.cwd, ARGS: array(args)})
        self.stdin: str | None = stdin
        self.shown: bool = False  # whether output goes straight to the agent
        self.has_read = False  # from this input, so that its being empty means its end
        self.loops = 0  # that the running command is in
        self.sourced = 0
        self.exports_all = False
        self.echoes = False  # set -x prints each command with its values
        self.foggy = False  # code that we could not read may have changed any variable
        self.aliases: dict[str, str] = {}
        self.traps: list[str] = []
        self.shadowed: list[dict[str, Value]] = []  # for each running function, what its locals hide
        self.escaped: list[State] = []  # paths that left by break, continue or return, until they are joined again

    def script(self, code: str) -> str:
        return self._with_traps(self.evaluate(code)[0])

    def evaluate(self, code: str) -> Result:
        try:
            statements = statements_of(code, self.process.run_state.parser)
        except ParseError as error:
            self.process.obscure("syntax", shown(str(error)))
            return hole("sh"), Status.MAYBE
        return self.statements(statements)

    def statements(self, nodes: Sequence[Node]) -> Result:
        outputs, status = [], Status.LIKELY
        for node in nodes:
            if self.state.halt:
                break
            output, status = self.statement(node)
            outputs.append(output)
            self._allow_for_failed_cd()
        output = "".join(outputs)
        if len(output) > limits.TEXT_LENGTH:
            output = blur([output, ""])
        return output, status

    def statement(self, node: Node) -> Result:
        if node.get("Background") or node.get("Disown"):
            return self._background(node)
        if node.get("Cmd", {}).get("Type", "") not in _SIMPLE:
            output, status = self._compound(node)
        elif self.state.choices:
            output, status = self._for_each_choice(node)
        else:
            output, status = commands.simple(self, node)
        return output, ~status if node.get("Negated") else status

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
        """Outside a function or loop, return, break and continue only print an error."""
        return bool(self.shadowed or self.sourced) if command == "return" else self.loops > 0

    def subshell(self, nodes: Sequence[Node], stdin: str | None, shown: bool) -> Result:
        inner = object.__new__(Shell)
        inner.__dict__ = self.__dict__ | {"stdin": stdin, "shown": shown, "traps": [], "escaped": [], "shadowed": []}
        inner.state, inner.has_read = self.state.copy(), False
        output, status = inner.statements(nodes)
        return inner._with_traps(output), status if status is Status.LIKELY else Status.MAYBE

    def substitute(self, nodes: Sequence[Node]) -> str:
        match nodes:
            case [{"Redirs": [{"Op": "<", "Word": word}]} as only] if "Cmd" not in only:
                return self.here().read(words.text(self, word))
        return self.subshell(first_of_spellings(nodes), self.stdin, shown=False)[0]

    def pipe_file(self, node: Node) -> str:
        """A process substitution, as the name of a file that holds its output."""
        reads = node["Op"] == "<("
        output, _ = self.subshell(node.get("Stmts", []), self.stdin or hole("input"), self.shown and not reads)
        files = self.process.view.changes.files
        path = f"/dev/fd/{63 + len(files)}"
        files[path] = Entry(output, fresh=True)
        return path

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
        if name == "CLAUDE_PROJECT_DIR":
            return self.process.view.world.site.project
        return str(table("shell/shell")["defaults"].get(name) or hole(name))

    def scalar(self, name: str) -> str:
        return "".join(elements(self.value(name))[:1])

    @property
    def separators(self) -> str:
        value = self.state.values.get("IFS")
        return value if isinstance(value, str) and known(value) else " \t\n"

    def is_certain(self, word: str) -> bool:
        """What a file says now decides nothing: a program may have changed it by the time that it is read."""
        return known(word) and word not in self.process.run_state.loaded

    def decided(self, truth: bool | None) -> Status:
        return Status.of(None if self.foggy else truth)

    def _allow_for_failed_cd(self) -> None:
        """What follows `cd missing &&` does not run, but what follows `cd missing;` runs in the old folder."""
        if before := self.state.values.pop(CWD_IF_FAILED, None):
            stayed = self.state.copy()
            stayed.set(CWD, before)
            self.state = join([self.state, stayed], self.inherited)

    def _with_traps(self, output: str) -> str:
        traps, self.traps = self.traps, []
        for code in traps:
            self.state.halt = ""
            output += self.evaluate(code)[0]
        return output

    def _background(self, node: Node) -> Result:
        history = self.process.run_state.history
        first = len(history)
        output, _ = self.subshell([node | {"Background": False, "Disown": False}], None, self.shown)
        self.process.view.changes.started += map(" ".join, history[first:])
        return output, Status.LIKELY

    def _compound(self, node: Node) -> Result:
        if "Redirs" not in node:
            return control.compound(self, node["Cmd"])
        process = self.here()
        redirections = redirect(self, process, node["Redirs"])
        stdin, was_shown = self.stdin, self.shown
        if redirections.stdin is not None:
            self.stdin, self.has_read = redirections.stdin, False
        self.shown = was_shown and not redirections.takes_output
        output, status = control.compound(self, node["Cmd"])
        self.stdin, self.shown = stdin, was_shown
        return redirections.deliver(process, output), status

    def _for_each_choice(self, node: Node) -> Result:
        """Run a command once for each value that the variables in it may have."""
        choices = self.state.choices
        used = {CWD, *(ARGS if name.isdigit() or name in "#*" else name for name in _variables(node))}
        names, count = [], 1
        for name in sorted(used & choices.keys()):
            if count * len(choices[name]) <= MOST_CHOICES:
                names.append(name)
                count *= len(choices[name])
        if not names:
            return commands.simple(self, node)

        def arm(values: tuple[Value, ...]) -> Callable[[], Result]:
            def run() -> Result:
                for name, value in zip(names, values, strict=True):
                    self.state.set(name, value)
                return commands.simple(self, node)

            return run

        return self.either([arm(values) for values in itertools.product(*(choices[name] for name in names))])


def _variables(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if "Param" in node or node.get("Append"):
            yield (node.get("Param") or node["Name"])["Value"]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _variables(child)
