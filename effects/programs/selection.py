"""Selectors: how a spec points at options, operands, variables and settings in files."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass

from effects.actor import Actor
from effects.programs.filters import FILTERS
from effects.programs.matching import Match, holds, operands, wrapped_at
from effects.project import folders_up
from effects.text import hole

ACTOR_FILTERS = ("existing", "file", "resolved", "split")
FACTS = ("$words", "$stdin", "$folder", "$venv", "$unknown")


@dataclass(frozen=True, slots=True)
class MatchedCommand:
    """The values that selectors stand for in one command."""

    program: str
    match: Match
    actor: Actor

    def all(self, selectors: str) -> list[str]:
        return [value for selector in selectors.split() for value in self._select(selector)] if selectors else []

    def first(self, selectors: str) -> list[str]:
        """The values of the first selector that has any."""
        return next(filter(None, map(self._select, selectors.split())), []) if selectors else []

    def one(self, selectors: str) -> str:
        return next(reversed(self.first(selectors)), "") if selectors else ""

    def holds(self, condition: str) -> bool:
        return holds(condition, self.match.arguments)

    def command(self, selectors: str) -> list[str]:
        """As `all`, but a final `$N..` or `--option..` takes the rest of the line."""
        if selectors.startswith("-") and selectors.endswith(".."):
            return list(self.match.arguments.after(selectors.removesuffix("..")))
        start = wrapped_at(selectors)
        if start is None:
            return self.all(selectors)
        return [*self.all(selectors.rpartition(" ")[0]), *self.match.arguments.tail(start)]

    def content(self, path: str) -> str:
        if path in ("-", "/dev/stdin"):
            return self.actor.stdin or ""
        return self.actor.read(path)

    def _select(self, selector: str) -> list[str]:
        source, *filters = selector.split(":")
        values = self._source(source)
        for name in filters:
            values = [result for value in values if value for result in self._filter(name, value)]
        return [value for value in values if value]

    def _filter(self, name: str, value: str) -> Sequence[str]:
        match name:
            case "existing":
                return [value] if self.actor.exists(value) else []
            case "file":
                return [self.content(value)]
            case "resolved":
                return [self.actor.resolve(value)]
            case "split":
                return [part.strip() for part in value.split(",")]
        return [FILTERS[name](value)]

    def _source(self, source: str) -> Sequence[str]:
        if "#" in source:
            files, _, key = source.partition("#")
            return [self._setting(file, key) for file in self._source(files) if file]
        if source.startswith("-"):
            return self.match.arguments.values(source)
        if not source.startswith("$"):
            return [source.removeprefix("=")]
        if source in FACTS:
            return self._fact(source)
        if source[1:2].isalpha():
            return [self.actor.getenv(source[1:]) or ""]
        return operands(source, self.match.arguments)

    def _fact(self, name: str) -> Sequence[str]:
        match name:
            case "$words":
                return self.match.words
            case "$stdin":
                return [self.actor.stdin or ""]
            case "$unknown":
                return [hole()]
            case "$venv":
                folder = posixpath.dirname(self.program)
                return [posixpath.join(folder, "..") if folder else self.actor.getenv("VIRTUAL_ENV") or ""]
        return [posixpath.basename(folder) for folder in folders_up(self.actor)[:-1]]

    def _setting(self, file: str, key: str) -> str:
        """A `key = value` or `key: value` in a file, which is how dotenv, INI, TOML, YAML and JSON all look.

        `block/key` is the key among the lines that are indented below that of `block`.
        """
        text = (self.actor.source(file) or "").lstrip("\ufeff")
        block, _, key = key.rpartition("/")
        if block:
            below = re.search(rf"""^([ \t]*+)["']?{re.escape(block)}["']? *:.*(?:\n\1[ \t].*)*""", text, re.MULTILINE)
            text = below[0] if below else ""
        pattern = rf"""(?:^(?:export )?|[{{,] ?|^[ \t]++)"?{re.escape(key)}"? *+[:=] *+["']?([^\s"',]+)"""
        found = re.findall(pattern, text, re.MULTILINE) or [""]
        value: str = found[-1] if file.endswith(".env") else found[0]
        return hole(key) if value.startswith("$") else value
