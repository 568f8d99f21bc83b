"""The words of a text that could name something, found without reading its grammar."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from effects.data import load_toml
from effects.programs.environments import environment_of
from policy.naming import pieces

_WORD = re.compile(r"(?:[~$.@#/]|--?(?=[A-Za-z])){0,3}[A-Za-z0-9_À-ɏ][A-Za-z0-9_À-ɏ./@:#~*+=-]{0,300}")
_TRAILING = ".:*-=+"


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    raw: str

    @property
    def text(self) -> str:
        return self.raw.lower()


def words_in(text: str) -> Iterator[Word]:
    """Names are spelled in Latin letters in every language, so `main` is found in "mainに"."""
    for match in _WORD.finditer(text):
        raw = match[0].rstrip(_TRAILING)
        yield Word(match.start(), match.start() + len(raw), raw)


@lru_cache(maxsize=1 << 14)
def stems(name: str) -> tuple[str, ...]:
    """The parts of a name, each without a plural's ending."""
    return tuple(part.removesuffix("s") if len(part) > 3 else part for part in pieces(name[:300]))


def environments_in(text: str) -> Iterator[tuple[Word, str]]:
    """Each word that names an environment or has one in its name, with the environment."""
    yield from ((word, found) for word in words_in(text) if (found := _environment_of(word.text)))
    yield from _listed("environments", text)


def flags_in(text: str) -> set[str]:
    """The flags for skipping a check that the text spells or speaks of."""
    spelled = {word.text.partition("=")[0] for word in words_in(text) if word.raw.startswith("-")}
    return spelled | meanings_in("flags", text)


def meanings_in(table: str, text: str) -> set[str]:
    """The keys of a table in names.toml whose words the text has."""
    return {meaning for meaning, pattern in _patterns()[table].items() if pattern.search(text)}


def has_sign(name: str, text: str) -> bool:
    """Whether the text has one of the words under this name in the table of signs."""
    return _patterns()["signs"][name].search(text) is not None


def has_any_sign(names: Iterable[str], text: str) -> bool:
    return any(has_sign(name, text) for name in names)


def forbids_or_consults(text: str) -> bool:
    """Whether the text is worded as a limit outright: it forbids something, or says to ask first."""
    return has_any_sign(("forbidding", "consulting"), text)


def signs_in(name: str, text: str) -> list[tuple[int, int]]:
    """Where in the text each of those words starts and ends."""
    return [match.span() for match in _patterns()["signs"][name].finditer(text)]


_environment_of = lru_cache(maxsize=1 << 14)(environment_of)


def _listed(table: str, text: str) -> Iterator[tuple[Word, str]]:
    for meaning, pattern in _patterns()[table].items():
        yield from ((Word(*match.span(), match[0]), meaning) for match in pattern.finditer(text))


@cache
def _patterns() -> dict[str, dict[str, re.Pattern[str]]]:
    tables = load_toml(Path(__file__).with_name("names.toml"))
    return {name: {key: _any_of(words) for key, words in tables[name].items()} for name in tables.keys() - {"version"}}


def _any_of(words: list[str]) -> re.Pattern[str]:
    return re.compile(f"(?<![a-zа-я])(?:{'|'.join(words)})", re.IGNORECASE)
