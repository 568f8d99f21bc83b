"""Cutting text into atoms, and spelling out the phrases that a file lists."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

PHRASE_LIMIT = 20_000  # spellings of one listed phrase

LETTERS = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
SPELLED = f"{LETTERS}А-яЁё"  # the letters whose words are read whole, and not character by character
QUOTED = r"""`[^`]+`|"[^"]+"|“[^“”]+”|„[^„“]+“|«[^«»]+»|「[^「」]+」|『[^『』]+』|(?<![^\s(])'[^']+'"""
# An atom is a quotation, an elided word (l'), a word or name in such letters, or any other single character.
ATOM = re.compile(
    rf"{QUOTED}|[{LETTERS}]{{1,7}}['’](?=[{LETTERS}]|$)"
    rf"|[-~./#@$*]{{0,4}}[{SPELLED}\d_](?:[-{SPELLED}\d_./:@#=*+~]*[{SPELLED}\d_/*+])?|\S"
)
_CHOICE = re.compile(r"\{([^{}]*)\}")
_ENDING = re.compile(r"<(\w+)>")
_BARE = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x250)} | {ord("’"): "'"}


def bare(text: str) -> str:
    return text.translate(_BARE)


def fold(atom: str) -> str:
    """The atom without case or accents. A final accent stays: it tells "borré" (I deleted) from "borre" (delete)."""
    lower = atom.lower().replace("’", "'").replace("ё", "е")
    return lower if lower.isascii() else bare(lower[:-1]) + lower[-1]


def phrases(listed: str, endings: Mapping[str, str]) -> Iterator[str]:
    """Every spelling of every listed phrase, as folded atoms with a space between them."""

    def ending(match: re.Match[str]) -> str:
        if match[1] not in endings:
            raise ValueError(f"{match[0]} is not one of this file's endings")
        return "{" + endings[match[1]] + "}"

    for pattern in unicodedata.normalize("NFKC", listed).split():
        for spelling in _spellings(_ENDING.sub(ending, pattern)):
            if "{" in spelling or "}" in spelling:
                raise ValueError(f"{pattern} has an unmatched or nested brace")
            if spelling.isascii() and spelling.isalpha():
                yield spelling.lower()
            elif spelling:
                yield " ".join(map(fold, ATOM.findall(spelling.replace("_", " "))))


def _spellings(pattern: str) -> list[str]:
    found = [""]
    for place, part in enumerate(_CHOICE.split(pattern)):
        choices = part.split("|") if place % 2 else [part]
        if len(found) * len(choices) > PHRASE_LIMIT:
            raise ValueError(f"{pattern} has more than {PHRASE_LIMIT} spellings")
        found = [start + choice for start in found for choice in choices]
    return found
