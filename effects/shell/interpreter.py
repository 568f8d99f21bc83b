"""Runs shell code abstractly: every command that may run is run, on values that may have holes."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from effects import limits
from effects.changes import FileState
from effects.process import Process
from effects.shell import commands, control, words
from effects.shell.context import Result, ShellContext
from effects.shell.dialects import statements_of
from effects.shell.lookups import first_of_spellings
from effects.shell.parser import Node, ParseError
from effects.shell.redirections import redirect
from effects.shell.state import (
    ARGS,
    CWD,
    MOST_CHOICES,
    Status,
    Value,
)
from effects.text import blur, hole, shown

_SIMPLE = ("CallExpr", "DeclClause", "")


def run_in_new_shell(process: Process, code: str, args: Sequence[str], stdin: str | None) -> str:
    """Run code in a new shell, and return its output."""
    return Shell(process, args, stdin).script(code)


class Shell(ShellContext):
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
        reads = node["Op"] == "<("
        output, _ = self.subshell(node.get("Stmts", []), self.stdin or hole("input"), self.shown and not reads)
        files = self.process.view.changes.files
        path = f"/dev/fd/{63 + len(files)}"
        files[path] = FileState(output, fresh=True)
        return path

    def word_text(self, word: Node | None) -> str:
        return words.text(self, word)

    def word_pattern(self, word: Node | None) -> str:
        return words.pattern(self, word)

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
                self.process.run_state.guessed_empty |= not all(values)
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
