"""Loading language files into phrase tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from effects.data import OWN_FILES, load_toml
from lexicon.languages.schema import LanguageFile, Role, Syntax
from lexicon.languages.spelling import bare, phrases

HERE = Path(__file__).parent
BUILTIN = HERE / "builtin"

_BESIDE_ANSWERS = (Role.FILLER, Role.ORDER, Role.REQUEST, Role.YOU)


class Entry(NamedTuple):
    role: Role
    gloss: str = ""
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
    answers: dict[str, Entry]  # with the words that may stand beside one
    starts: frozenset[str]  # every phrase's leading atoms


@dataclass(frozen=True)
class Glosses:
    """What is known of the English words that the language files gloss into. glosses.toml describes each part."""

    deeds: dict[str, str]
    compounds: dict[str, str]
    senses: dict[str, dict[str, str]]
    banned: dict[str, str]
    toward: list[str]
    direct: list[str]
    complete: list[str]
    numbered: list[str]
    named: list[str]
    checks: list[str]
    code: list[str]
    texts: list[str]
    uncounted: list[str]


@cache
def glosses() -> Glosses:
    data = load_toml(HERE / "glosses.toml")
    del data["version"]
    return Glosses(**data)


def own_files(folder: Path | tuple[Path, ...] | None) -> tuple[OwnFile, ...]:
    if isinstance(folder, tuple):
        return tuple(file for each in folder for file in own_files(each))
    if folder is None or not (folder / "languages").is_dir():
        return ()
    found = ((path, path.stat()) for path in sorted((folder / "languages").glob(OWN_FILES)) if path.is_file())
    return tuple(OwnFile(path, stat.st_mtime_ns, stat.st_size) for path, stat in found)


@lru_cache(maxsize=32)
def read_own(file: OwnFile) -> LanguageFile:
    from lexicon.languages.validation import validate

    return validate(file.path).content


@lru_cache(maxsize=32)
def load_language(name: str, own: tuple[OwnFile, ...] = ()) -> Language:
    """Loanwords, then the built-in file, then the user's: a later entry for a phrase replaces an earlier one."""
    path = BUILTIN / f"{name}.toml"
    files = [_read_builtin(file) for file in (HERE / "loanwords.toml", path) if file.exists()]
    files += [read_own(file) for file in own if file.path.stem == name]
    entries: dict[str, Entry] = {}
    answers: dict[str, Entry] = {}
    for file in files:
        for entry, text in _listed(file):
            table = answers if entry.role is Role.ANSWER else entries
            table.update(dict.fromkeys(phrases(text, file.endings), entry._replace(loan=file is files[0])))
    entries = _with_bare(entries)
    beside = {phrase: Entry(Role.FILLER) for phrase, entry in entries.items() if entry.role in _BESIDE_ANSWERS}
    answers = beside | _with_bare(answers)
    starts = {phrase[:at] for phrase in entries | answers if " " in phrase for at, c in enumerate(phrase) if c == " "}
    syntax = next((file.syntax for file in reversed(files) if file.syntax), Syntax())
    return Language(syntax, entries, answers, frozenset(starts))


def _listed(file: LanguageFile) -> Iterator[tuple[Entry, str]]:
    """Each list of phrases in the file, with the entry that its phrases stand for."""
    for role, text in file.markers.items():
        yield Entry(Role(role)), text
    for role, table in (*file.words.items(), (Role.ANSWER, file.answers)):
        for gloss, text in table.items():
            yield Entry(Role(role), gloss), text


def _read_builtin(path: Path) -> LanguageFile:
    data = load_toml(path)
    return LanguageFile(syntax=Syntax(**data.pop("syntax", {})), **data)


def _with_bare(entries: dict[str, Entry]) -> dict[str, Entry]:
    """People leave accents out, but a word that is listed without one keeps its own meaning."""
    return {bare(phrase): entry for phrase, entry in entries.items() if not phrase.isascii()} | entries
