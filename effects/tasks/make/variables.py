"""Make's variables, and expanding text that refers to them."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from effects.actor import Actor
from effects.code.limits import CHARACTERS_PER_STEP, MAX_STEPS
from effects.data import table
from effects.limits import TEXT_LENGTH, LimitError
from effects.tasks.make.functions import FUNCTIONS, patsubst
from effects.text import hole, known

_BRACKETS = re.compile(r"[(){}]")
_ENVIRONMENT_FLAG = re.compile(r"(?:^-?|\s-)[a-zA-Z]*e[a-zA-Z]*(?:\s|$)|--env")
_CALL = re.compile(r"([a-z-]+)[ \t]+(.*)", re.DOTALL)


def has_environment_flag(flags: str) -> bool:
    """Whether a value of MAKEFLAGS holds -e."""
    return bool(flags and _ENVIRONMENT_FLAG.search(flags))


def split_outside(text: str, separators: str, limit: int = -1) -> list[str]:
    """Split at the separators that are not inside brackets."""
    pieces: list[str] = []
    depth = start = 0
    for match in re.finditer(f"[(){{}}{re.escape(separators)}]", text):
        depth += (match[0] in "({") - (match[0] in ")}")
        if match[0] in separators and depth <= 0 and len(pieces) != limit:
            pieces.append(text[start : match.start()])
            start = match.end()
    return [*pieces, text[start:]]


class Variables:
    """A makefile's variables.

    Values are kept unexpanded. A simply expanded one is kept with its dollars doubled, to the same end.
    """

    def __init__(self, actor: Actor, overrides: Mapping[str, str], read: Callable[[str], None]) -> None:
        self.actor = actor
        self.values: dict[str, str] = {"CURDIR": actor.cwd}
        self.overrides = dict(overrides)
        self.complete = True  # every included file could be read
        self.environment_first = False  # as with -e
        self._read = read
        self._local: dict[str, str] = {}
        self._expanding: set[str] = set()
        self._outputs: dict[str, str] = {}
        self._steps = 0

    def __contains__(self, name: str) -> bool:
        """Whether a makefile or the command line sets it."""
        return name in self.values or name in self.overrides

    def raw(self, name: str) -> str | None:
        for values in (self._local, self.overrides):
            if name in values:
                return values[name]
        yields = self.environment_first or has_environment_flag(self.values.get("MAKEFLAGS", ""))
        inherited = self.actor.getenv(name) if name != "SHELL" and (yields or name not in self.values) else None
        if inherited is None and name in self.values:
            return self.values[name]
        return (
            table("tasks/make/defaults")["variables"].get(name) if inherited is None else inherited.replace("$", "$$")
        )

    def assigned(self, name: str, operator: str, value: str) -> str:
        """What the variable holds after this assignment."""
        old = self.raw(name)
        if operator == "?=":
            return value if old is None else old
        if operator == "+=":
            return f"{old} {value}" if old else value
        if operator == "!=":
            return self._shell(self.expand(value)).replace("$", "$$")
        return value if operator == "=" else self.expand(value).replace("$", "$$")

    @contextmanager
    def local(self, values: Mapping[str, str]) -> Iterator[None]:
        outer, self._local = self._local, {**self._local, **values}
        try:
            yield
        finally:
            self._local = outer

    def expand(self, text: str) -> str:
        pieces, at = [], 0
        while 0 <= (dollar := text.find("$", at)) < len(text) - 1:
            end = _closing(text, dollar + 1) if text[dollar + 1] in "({" else dollar + 1
            reference = text[dollar + 2 : end] if end > dollar + 1 else text[end]
            self._steps += 1 + len(reference) // CHARACTERS_PER_STEP
            if self._steps > MAX_STEPS:
                raise LimitError("references in a Makefile")
            pieces += [text[at:dollar], "$" if reference == "$" else self._reference(reference)]
            at = end + 1
        result = "".join([*pieces, text[at:]])
        if len(result) > TEXT_LENGTH:
            raise LimitError("text in a Makefile")
        return result

    def value(self, name: str) -> str:
        raw = self.raw(name)
        if raw is None and name[1:] in ("D", "F") and (whole := self.raw(name[0])) is not None:
            return posixpath.dirname(whole) or "." if name[1] == "D" else posixpath.basename(whole)
        if raw is None or name in self._expanding:
            return "" if self.complete and known(name) else hole(f"${name}")
        self._expanding.add(name)
        try:
            return self.expand(raw)
        finally:
            self._expanding.discard(name)

    def _reference(self, text: str) -> str:
        if call := _CALL.fullmatch(text):
            return self._function(call[1], call[2])
        name, *substitution = split_outside(text, ":", 1)
        value = self.value(self.expand(name))
        if not substitution:
            return value
        old, _, new = self.expand(substitution[0]).partition("=")
        return patsubst(old, new, value) if "%" in old else patsubst(f"%{old}", f"%{new}", value)

    def _function(self, name: str, text: str) -> str:
        if name in FUNCTIONS:
            count, function = FUNCTIONS[name]
            args = [self.expand(arg) for arg in split_outside(text, ",", count - 1)]
            if len(args) != count:
                return ""
            undecided = name.startswith(("fi", "words")) and not known("".join(args))
            return hole(name) if undecided else function(*args)
        if name in ("if", "or", "and", "foreach", "call"):
            return self._control(name, split_outside(text, ",", 2 if name in ("if", "foreach") else -1))
        return self._outside(name, self.expand(text))

    def _control(self, name: str, args: list[str]) -> str:
        first = self.expand(args[0]).strip()
        rest = [*args[1:], "", ""]
        if name == "if" and not known(first):
            return "\n".join(filter(str.strip, map(self.expand, rest[:2])))
        if name == "if":
            return self.expand(rest[0] if first else rest[1])
        if name == "call":
            numbered = {str(at): self.expand(arg).replace("$", "$$") for at, arg in enumerate(args[1:], 1)}
            with self.local(numbered):
                return self.value(first)
        if name == "foreach":
            return " ".join(self._with(first, word, rest[1]) for word in self.expand(rest[0]).split())
        return first if len(args) == 1 or bool(first) == (name == "or") else self._control(name, args[1:])

    def _with(self, name: str, value: str, text: str) -> str:
        with self.local({name: value}):
            return self.expand(text)

    def _outside(self, name: str, text: str) -> str:
        """The functions that look at or change something beyond their arguments."""
        match name:
            case "shell":
                return self._shell(text)
            case "wildcard":
                found = [self.actor.glob(pattern) for pattern in text.split()]
                listed = (path for paths in found for path in ([hole(text)] if paths is None else paths))
                return " ".join(path.removeprefix(f"{self.actor.cwd}/") for path in listed)
            case "abspath" | "realpath":
                return " ".join(map(self.actor.resolve, text.split()))
            case "value":
                return self.raw(text) or ""
            case "origin":
                given = "command line" if text in self.overrides else "file"
                return "undefined" if self.raw(text) is None else given
            case "eval":
                self._read(text)
            case "file" if text.startswith(">"):
                self.actor.write(text.lstrip(">").partition(",")[0].strip(), append=text.startswith(">>"))
            case "info" | "warning" | "error":
                self.actor.show(text)
            case _:
                return hole(name)
        return ""

    def _shell(self, code: str) -> str:
        if code not in self._outputs:
            self._outputs[code] = " ".join(self.actor.shell(code).splitlines()) or hole(code)
        return self._outputs[code]


def _closing(text: str, start: int) -> int:
    pair, depth = "()" if text[start] == "(" else "{}", 0
    for match in _BRACKETS.finditer(text, start):
        depth += (match[0] == pair[0]) - (match[0] == pair[1])
        if depth == 0:
            return match.start()
    return len(text)
