"""The `Host` aliases in the user's ssh configuration."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from effects.paths.globs import expand, is_glob
from effects.world import World

_LINE = re.compile(r"^[ \t]*(host|match|include|hostname|port|proxyjump|proxycommand)[ \t=]+(.*)", re.I | re.M)
_DEEPEST_INCLUDE, _MOST_FILES = 16, 200  # the first is ssh's own limit

_Patterns = tuple[str, ...]
_Setting = tuple[tuple[_Patterns, ...], str, str]  # the `Host` lines that it is under, its keyword and its value


class Alias(NamedTuple):
    name: str
    host: str
    route: str  # its port and proxy, if they are not the usual ones: the host's name alone then leads elsewhere


@dataclass(frozen=True, slots=True)
class SshConfig:
    aliases: tuple[Alias, ...]
    files: tuple[str, ...]  # that were read


def read_ssh_config(world: World) -> SshConfig:
    """Each name of a `Host` line that ssh turns into another. `Match` blocks depend on the moment, and are left out."""
    files: list[str] = []
    settings = tuple(_settings(world, f"{world.site.home}/.ssh/config", (), files))
    return SshConfig(_aliases(settings), tuple(files))


def _settings(
    world: World, path: str, outer: tuple[_Patterns, ...], files: list[str], depth: int = 0
) -> Iterator[_Setting]:
    if depth > _DEEPEST_INCLUDE or len(files) >= _MOST_FILES or (text := world.text(world.real(path))) is None:
        return
    files.append(path)
    under = outer
    for keyword, values in _lines(text):
        if keyword == "host":
            under = (*outer, tuple(map(str.lower, values)))
        elif keyword == "match":
            under = outer if [value.lower() for value in values] == ["all"] else (*outer, ())
        elif keyword == "include":
            for included in (each for pattern in values for each in _included(world, pattern)):
                yield from _settings(world, included, under, files, depth + 1)
        else:
            yield under, keyword, " ".join(values)


def _included(world: World, pattern: str) -> list[str]:
    home = world.site.home
    path = posixpath.normpath(posixpath.join(home, ".ssh", home + pattern[1:] if pattern[:2] == "~/" else pattern))
    return (expand(path, world.names) or []) if is_glob(path) else [path]


@lru_cache(maxsize=_MOST_FILES)
def _lines(text: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    found = []
    for keyword, rest in _LINE.findall(text.removeprefix("\ufeff")):
        try:
            found.append((keyword.lower(), tuple(shlex.split(rest, comments=True))))
        except ValueError:  # ssh refuses a file with an open quote
            return ()
    return tuple(found)


@lru_cache(maxsize=4)
def _aliases(settings: tuple[_Setting, ...]) -> tuple[Alias, ...]:
    """For each keyword the first value that applies counts, as in ssh."""
    values: dict[str, dict[str, str]] = {
        name: {}
        for under, _, _ in settings
        for line in under
        for name in line
        if not (is_glob(name) or name[:1] == "!")
    }
    for under, keyword, value in settings:
        is_plain = under and not any(map(is_glob, under[-1]))
        for name in values.keys() & under[-1] if is_plain else values:
            if all(_applies(line, name) for line in under):
                values[name].setdefault(keyword, value)
    aliases = (
        Alias(name, own.get("hostname", name).replace("%h", name).lower(), _route(own)) for name, own in values.items()
    )
    return tuple(alias for alias in aliases if alias.host and alias.host != alias.name)


def _applies(line: _Patterns, name: str) -> bool:
    matching = [pattern for pattern in line if fnmatchcase(name, pattern.removeprefix("!"))]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


def _route(values: dict[str, str]) -> str:
    parts = (values.get(keyword, "") for keyword in ("port", "proxyjump", "proxycommand"))
    return " ".join(part for part in parts if part not in ("", "22", "none"))
