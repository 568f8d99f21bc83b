"""Cutting a sentence into the phrases of one language."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from lexicon.languages.schema import Role
from lexicon.languages.spelling import ATOM, SPELLED, fold
from lexicon.languages.tables import Entry, Language, glosses

_WORD = re.compile(rf"[{SPELLED}]+['’]?")
_PAUSES = (Role.COMMA, Role.BUT, Role.QUESTION)
_OPENING = (Role.NOT, Role.PLACE, Role.ME, Role.OFFER)
_PREDICATES = (Role.VERB, Role.ORDER, Role.TELL, Role.PASS, Role.NOT, Role.UNASKED)
_LONGEST_CLAUSE = 40  # tokens


class Token(NamedTuple):
    role: Role
    gloss: str = ""
    text: str = ""
    joined: bool = False  # no space comes before it
    native: bool = True  # it cannot be part of a command


def tokenise(sentence: str, language: Language) -> list[Token]:
    tokens: list[Token] = []
    found = _phrases(sentence, language.entries, language)
    spoken = found if language.syntax.spaced else _pause_at_spaces(list(found), language)
    for pause, group in groupby(spoken, lambda token: token.role in _PAUSES):
        stretch = list(group)
        answer = "" if pause else _answer(stretch, language)
        tokens += [Token(Role.ANSWER, answer)] if answer else _join_words(stretch, language)
    return tokens


def _pause_at_spaces(tokens: list[Token], language: Language) -> Iterator[Token]:
    """Where words are not written apart, a space between two whole clauses stands for a comma: "别动测试 改实现".

    The spaces that a writer puts around a word in Latin letters are no pauses.
    """
    starts = [at for at, token in enumerate(tokens) if not token.joined or token.role in _PAUSES]
    before: list[Token] = []
    for start, end in pairwise([*starts, len(tokens)]):
        run = tokens[start:end]
        is_padding = bool(before) and (_is_padded(before[-1]) or all(token.text.isascii() for token in run))
        acts = any(_is_action(token) or token.role is Role.ME for token in run)
        if before and acts and not is_padding and (_is_whole(before) or _answer(before, language) == "yes"):
            yield Token(Role.COMMA)
            before = []
        yield from run
        before = run[1:] if run[0].role in _PAUSES else [*before, *run][-_LONGEST_CLAUSE:]


def _is_padded(token: Token) -> bool:
    return token.text.isascii() and not token.joined


def _is_action(token: Token) -> bool:
    return token.role is Role.VERB or (token.role is Role.NOUN and token.gloss in glosses().complete)


def _is_whole(tokens: list[Token]) -> bool:
    """Whether they are more than the name of a topic, and leave no negation or preposition waiting for its verb."""
    last = next((token for token in reversed(tokens) if _is_action(token) or token.role in _OPENING), None)
    if last is not None and not _is_action(last):
        return False
    return any(token.role in _PREDICATES for token in tokens)


def _answer(stretch: list[Token], language: Language) -> str:
    """Yes, no or the like, if nothing else stands between two pauses. Among other words, "not yet" is a negation."""
    text = "".join(("" if token.joined else " ") + token.text for token in stretch)
    answers = []
    for token in _phrases(text, language.answers, language):
        if token.role is Role.ANSWER:
            answers.append(token.gloss)
        elif token.role is not Role.FILLER:
            return ""
    return next((answer for answer in answers if answer != "yes"), "yes" if answers else "")


def _join_words(stretch: list[Token], language: Language) -> list[Token]:
    """Put together the words of a command, and the characters of an unknown word."""
    tokens: list[Token] = []
    for token in stretch:
        if token.role is Role.UNKNOWN and not language.syntax.latin:
            while tokens and token.joined and _starts_word(tokens[-1], language):
                last = tokens.pop()
                token = Token(Role.UNKNOWN, last.text + token.text, last.text + token.text, last.joined)
        elif tokens and tokens[-1].role in (Role.PROGRAM, Role.COMMAND) and not token.native:
            text = f"{tokens.pop().text} {token.text}"
            token = Token(Role.COMMAND, text, text)
        tokens += _unfold(token)
    return [Token(Role.NAME, token.text, token.text) if token.role is Role.PROGRAM else token for token in tokens]


def _unfold(token: Token) -> list[Token]:
    """A word that holds a negation, as the negation and the rest."""
    match token.role:
        case Role.BANNED:
            return [Token(Role.NOT), token._replace(role=Role.VERB)]
        case Role.NOR:
            return [Token(Role.OR), Token(Role.NOT)]
        case Role.NOTHING:
            return [Token(Role.NOT), Token(Role.NOUN, "anything")]
        case _:
            return [token]


def _starts_word(token: Token, language: Language) -> bool:
    """Where words are written apart, a known syllable or stem at the start of an unknown word is part of it."""
    stem = len(token.text) == 1 or token.role in (Role.VERB, Role.NOUN)
    return token.role is Role.UNKNOWN or (language.syntax.spaced and stem and token.native)


def _phrases(sentence: str, entries: Mapping[str, Entry], language: Language) -> Iterator[Token]:
    """The longest listed phrase at each place."""
    spans = list(_atoms(sentence, language))
    atoms = [fold(sentence[start:end]) for start, end in spans]
    at = 0
    while at < len(atoms):
        entry, last, phrase = None, at, ""
        for reach in range(at, len(atoms)):
            phrase = f"{phrase} {atoms[reach]}".lstrip()
            if phrase in entries and (language.syntax.latin or not _cuts_word(sentence, spans, at, reach)):
                entry, last = entries[phrase], reach
            if phrase not in language.starts:
                break
        start = spans[at][0]
        text = sentence[start : spans[last][1]]
        if entry := entry or _unlisted(text, language):
            borrowed = text.isascii() and (entry.loan or entry.role in (Role.NAME, Role.UNKNOWN, Role.NUMBER))
            yield Token(entry.role, entry.gloss, text, at > 0 and spans[at - 1][1] == start, not borrowed)
        at = last + 1


def _cuts_word(sentence: str, spans: list[tuple[int, int]], first: int, last: int) -> bool:
    """Two syllables on either side of a space are no phrase if the second starts a longer word."""
    end = spans[last][1]
    return last == first + 1 and spans[first][1] != spans[last][0] == end - 1 and sentence[end : end + 1].isalpha()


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
        return Entry(Role.NAME, f'"{text[1:-1].strip()}"' if text[0] in "“„«「『" else text)
    return Entry(Role.UNKNOWN, text) if text.isalpha() else None
