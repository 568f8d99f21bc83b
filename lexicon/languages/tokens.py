"""Cutting a sentence into the phrases of one language."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lexicon.languages.schema import Role
from lexicon.languages.spelling import ATOM, LETTERS, fold
from lexicon.languages.tables import Entry, Language

_WORD = re.compile(rf"[{LETTERS}]+['’]?")
_NAME = re.compile(rf"[{LETTERS}\d]|..")


class Token(NamedTuple):
    role: Role
    gloss: str
    text: str = ""
    answer: str = ""
    joined: bool = False  # no space comes before it
    foreign: bool = True  # it cannot be part of a command


def tokenise(sentence: str, language: Language) -> list[Token]:
    tokens: list[Token] = []
    for token in _longest_phrases(sentence, language):
        if token.role is Role.UNKNOWN and not language.syntax.latin:
            # An unknown word arrives a character at a time, and may start with a syllable that is a word too.
            while tokens and token.joined and _starts_word(tokens[-1], language):
                last = tokens.pop()
                token = Token(Role.UNKNOWN, last.text + token.text, last.text + token.text, joined=last.joined)
        elif tokens and tokens[-1].role in (Role.PROGRAM, Role.COMMAND) and not token.foreign:
            text = f"{tokens.pop().text} {token.text}"
            token = Token(Role.COMMAND, text, text)
        tokens.append(token)
    return [
        token._replace(role=Role.NAME, gloss=token.text) if token.role is Role.PROGRAM else token for token in tokens
    ]


def _starts_word(token: Token, language: Language) -> bool:
    syllable = language.syntax.spaced and len(token.text) == 1 and token.foreign and token.text.isalpha()
    return token.role is Role.UNKNOWN or syllable


def _longest_phrases(sentence: str, language: Language) -> Iterator[Token]:
    spans = list(_atoms(sentence, language))
    atoms = [fold(sentence[start:end]) for start, end in spans]
    at = 0
    while at < len(atoms):
        entry, last = None, at
        phrase = ""
        for reach in range(at, len(atoms)):
            phrase = f"{phrase} {atoms[reach]}".lstrip()
            whole = _keeps_words_whole(sentence, spans, at, reach, language)
            if whole and phrase in language.entries:
                entry, last = language.entries[phrase], reach
            if phrase not in language.starts:
                break
        start = spans[at][0]
        text = sentence[start : spans[last][1]]
        if entry := entry or _unlisted(text, language):
            latin = entry.loan or entry.role in (Role.NAME, Role.UNKNOWN)
            foreign = not (latin and text.isascii() and _NAME.match(text))
            yield Token(entry.role, entry.gloss, text, entry.answer, at > 0 and spans[at - 1][1] == start, foreign)
        at = last + 1


def _keeps_words_whole(sentence: str, spans: list[tuple[int, int]], first: int, last: int, language: Language) -> bool:
    """Two syllables on either side of a space are no phrase if the second starts a longer word."""
    if language.syntax.latin or last != first + 1 or spans[first][1] == spans[last][0]:
        return True
    return not sentence[spans[last][1] : spans[last][1] + 1].isalpha()


def _atoms(sentence: str, language: Language) -> Iterator[tuple[int, int]]:
    for match in ATOM.finditer(sentence):
        # A capitalised noun after a hyphen is a word of its own: main-Branch.
        name, _, noun = match[0].rpartition("-")
        entry = language.entries.get(fold(noun)) if name and noun[:1].isupper() else None
        if entry and entry.role is Role.NOUN and fold(match[0]) not in language.entries:
            yield match.start(), match.start() + len(name)
            yield match.end() - len(noun), match.end()
        else:
            yield match.span()


def _unlisted(text: str, language: Language) -> Entry | None:
    if text.startswith("`") and len(text) > 1:
        return Entry(Role.COMMAND, text)
    if text.lstrip("#").isdecimal():
        return Entry(Role.NUMBER, text)
    if _WORD.fullmatch(text):
        return Entry(Role.UNKNOWN if language.syntax.latin else Role.NAME, text)
    if len(text) > 1:
        return Entry(Role.NAME, text if text[0].isascii() else f'"{text[1:-1]}"')
    return Entry(Role.UNKNOWN, text) if text.isalpha() else None
