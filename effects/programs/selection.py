"""Selectors: how a spec points at options, operands, variables and settings in files."""

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from effects.actor import Actor
from effects.programs import addresses
from effects.programs.matching import Match, holds, operands, wrapped_at
from effects.text import known

_PACKAGE = re.compile(r"(?:npm:)?(@?[\w./-]+?)(?:[@=<>~!^\[:;, ].*)?", re.DOTALL)
_NUMBER = re.compile(r"[#!]?(\d+)|.*/(?:pull|issues|merge_requests|runs)/(\d+)(?:[/#?].*)?")
_REPO = re.compile(r"https?://[^/]+/([^/]+/[^/#?]+)")


def package_name(requirement: str) -> str:
    """`left-pad@1.3`, `httpx[http2]>=0.27` and `@types/node@20` without their versions."""
    found = None if "://" in requirement else _PACKAGE.fullmatch(requirement)
    return found[1] if found else requirement


def _number(text: str) -> str:
    found = _NUMBER.fullmatch(text)
    return found[1] or found[2] if found else "" if known(text) else text


FILTERS: dict[str, Callable[[str], str]] = {
    "package": package_name,
    "number": _number,
    "word": lambda text: "" if _number(text) else text,
    "repo": lambda text: found[1] if (found := _REPO.match(text)) else "",
    "host": addresses.host_of,
    "port": lambda text: found[1] if (found := re.search(r"(?:^|:)(\d+)/?$", text)) else "",
    "url": lambda text: text if "://" in text else "",
    "local": lambda text: "" if "://" in text or text == "-" else text,
    "base": lambda text: posixpath.basename(text.rstrip("/")),
    "parent": lambda text: posixpath.dirname(text.rstrip("/")) or ("/" if text.startswith("/") else "."),
    "key": lambda text: text.partition("=")[0],
    "value": lambda text: text.partition("=")[2],
    "left": lambda text: text.partition(":")[0] if ":" in text else "",
    "unit": lambda text: posixpath.basename(text).removesuffix(".service").removesuffix(".plist"),
    "plain": lambda text: "" if "=" in text else text,
}
ACTOR_FILTERS = ("file", "resolved", "split")
FACTS = ("$program", "$words", "$stdin", "$folder", "$venv", "$home")


@dataclass(frozen=True, slots=True)
class Selection:
    """The values that selectors stand for in one command."""

    program: str
    match: Match
    actor: Actor

    def all(self, selectors: str) -> list[str]:
        return [value for selector in selectors.split() for value in self._select(selector)]

    def first(self, selectors: str) -> list[str]:
        """The values of the first selector that has any."""
        return next(filter(None, map(self._select, selectors.split())), [])

    def one(self, selectors: str) -> str:
        return next(reversed(self.first(selectors)), "")

    def holds(self, condition: str) -> bool:
        return holds(condition, self.match.arguments)

    def command(self, selectors: str) -> list[str]:
        """As `all`, but a final `$N..` takes the rest of the line with its options."""
        start = wrapped_at(selectors)
        if start is None:
            return self.all(selectors)
        return [*self.all(selectors.rpartition(" ")[0]), *self.match.arguments.tail(start)]

    def content(self, path: str) -> str:
        if path in ("-", "/dev/stdin"):
            return self.actor.stdin or ""
        return self.actor.read(path, recursive=self.holds(self.match.does.get("recursive", "")))

    def _select(self, selector: str) -> list[str]:
        source, *filters = selector.split(":")
        values = self._source(source)
        for name in filters:
            values = [result for value in values if value for result in self._filter(name, value)]
        return [value for value in values if value]

    def _filter(self, name: str, value: str) -> Sequence[str]:
        match name:
            case "file":
                return [self.content(value)]
            case "resolved":
                return [self.actor.resolve(value)]
            case "split":
                return [part.strip() for part in value.split(",")]
        return [FILTERS[name](value)]

    def _source(self, source: str) -> Sequence[str]:
        if source.startswith("-"):
            return self.match.arguments.values(source)
        if "#" in source:
            return [self._setting(*source.split("#", 1))]
        if not source.startswith("$"):
            return [source]
        if source in FACTS:
            return self._fact(source)
        if source[1:2].isalpha():
            return [self.actor.getenv(source[1:]) or ""]
        return operands(source, self.match.arguments)

    def _fact(self, name: str) -> Sequence[str]:
        match name:
            case "$program":
                return [posixpath.basename(self.program)]
            case "$words":
                return self.match.words
            case "$stdin":
                return [self.actor.stdin or ""]
            case "$home":
                return [self.actor.home]
            case "$venv":
                folder = posixpath.dirname(self.program)
                return [posixpath.join(folder, "..") if folder else self.actor.getenv("VIRTUAL_ENV") or ""]
        return [posixpath.basename(folder) for folder in folders_up(self.actor)[:-1]]

    def _setting(self, file: str, key: str) -> str:
        """The first `key = value` or `key: value` in a file, which is how dotenv, INI, TOML, YAML and JSON all look."""
        if file.startswith("$"):
            file = self.actor.getenv(file[1:]) or ""
        text = self.actor.source(file.replace("~", self.actor.home, 1) if file[:1] == "~" else file) if file else None
        pattern = rf"""(?:^(?:export )?|[{{,] ?|^[ \t]+)"?{re.escape(key)}"? ?[:=] *["']?([^\s"',]+)"""
        found = re.search(pattern, text or "", re.MULTILINE)
        return found[1] if found else ""


def folders_up(actor: Actor) -> list[str]:
    """The current folder and its parents, as far as the workspace's root."""
    folders = [actor.cwd]
    while (parent := posixpath.dirname(folders[-1])) != folders[-1] and actor.in_workspace(parent):
        folders.append(parent)
    return folders
