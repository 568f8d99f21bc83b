"""Loading language files into phrase tables."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lexicon.languages.schema import LanguageFile, Role, Syntax
from lexicon.languages.spelling import bare, phrases

HERE = Path(__file__).parent
BUILTIN = HERE / "builtin"


class Entry(NamedTuple):
    role: Role
    gloss: str = ""
    answer: str = ""
    loan: bool = False  # an English word, as every language borrows it


class OwnFile(NamedTuple):
    """A user's language file as it is now, so that an edit makes a new cache key."""

    path: Path
    changed: int
    size: int


@dataclass(frozen=True)
class Language:
    syntax: Syntax
    entries: dict[str, Entry]
    starts: frozenset[str]  # every phrase's leading atoms


@dataclass(frozen=True)
class Glosses:
    """What is known of the English words that the language files gloss into. glosses.toml describes each part."""

    deeds: dict[str, str]
    compounds: dict[str, str]
    senses: dict[str, dict[str, str]]
    toward: list[str]
    complete: list[str]
    numbered: list[str]
    checks: list[str]
    code: list[str]
    uncounted: list[str]


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


@cache
def glosses() -> Glosses:
    data = read_toml(HERE / "glosses.toml")
    del data["version"]
    return Glosses(**data)


def own_files(folder: Path | None) -> tuple[OwnFile, ...]:
    if folder is None:
        return ()
    found = ((path, path.stat()) for path in sorted((folder / "languages").glob("[!.]*.toml")) if path.is_file())
    return tuple(OwnFile(path, stat.st_mtime_ns, stat.st_size) for path, stat in found)


@lru_cache(maxsize=32)
def read_own(file: OwnFile) -> LanguageFile:
    from lexicon.languages.validation import validate

    return validate(file.path)


@lru_cache(maxsize=32)
def load_language(name: str, own: tuple[OwnFile, ...] = ()) -> Language:
    """Loanwords, then the built-in file, then the user's: a later entry for a phrase replaces an earlier one."""
    path = BUILTIN / f"{name}.toml"
    files = [read_builtin(path)] if path.exists() else []
    files += [read_own(file) for file in own if file.path.stem == name]
    entries = {phrase: entry._replace(loan=True) for phrase, entry in _entries(read_builtin(HERE / "loanwords.toml"))}
    syntax = Syntax()
    for file in files:
        entries.update(_entries(file))
        syntax = file.syntax or syntax
    # People leave accents out, but a word that is listed without one keeps its own meaning.
    entries = {bare(phrase): entry for phrase, entry in entries.items() if not phrase.isascii()} | entries
    starts = {phrase[:at] for phrase in entries if " " in phrase for at, char in enumerate(phrase) if char == " "}
    return Language(syntax, entries, frozenset(starts))


def read_builtin(path: Path) -> LanguageFile:
    file = LanguageFile(**(data := read_toml(path)))
    return replace(file, syntax=Syntax(**data.get("syntax", {})))


def listed(file: LanguageFile) -> Iterator[tuple[Entry, str]]:
    """Each list of phrases in the file that has a role, with the entry that its phrases stand for."""
    for role, text in file.markers.items():
        yield Entry(Role(role)), text
    for role, table in file.words.items():
        for gloss, text in table.items():
            yield Entry(Role(role), gloss), text


def _entries(file: LanguageFile) -> Iterator[tuple[str, Entry]]:
    found = {phrase: entry for entry, text in listed(file) for phrase in phrases(text, file.endings)}
    for answer, text in file.answers.items():
        for phrase in phrases(text, file.endings):
            found[phrase] = found.get(phrase, Entry(Role.FILLER))._replace(answer=answer)
    yield from found.items()
