"""A sentence as tokens: words and set phrases, each tagged with its classes and its shape."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from effects.programs.environments import canonical_environment
from lexicon.syntax.phrases import Form
from lexicon.syntax.shapes import shape_of
from lexicon.vocabulary import Vocabulary

_PIECE = re.compile(
    r"""`[^`]+`|"[^"]+"|(?<!\w)'[^']+'(?!\w)|[-=]>|\+1(?!\S)|&&|\.\.+(?!/)|--?(?![\w-])"""
    r"""|(?:[\w~./@#$*<-]|!(?=\d))(?:[^\s,;()!?"`+&—–|\[\]]|\?(?=\w+=))*|\S"""
)
_QUOTES = str.maketrans("‘’“”´«»", '\'\'""\'""')
_GLUED = re.compile(r"(pr|mr|issue)[#-]?(\d+)")
_PAUSES = frozenset({",", ";", ":", "-", "--", "—", "–", "|", "..", "...", "…", "!", "?", ".", "(", ")"})
_LONGEST_WORD = 300


@dataclass(frozen=True, slots=True)
class Token:
    text: str  # in lower case and standard spelling
    raw: str
    tags: frozenset[str]  # its classes and shapes as @name, and its own text
    verb: str = ""  # the verb that it is a form of
    form: Form | None = None

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)


def tokenise(sentence: str, vocabulary: Vocabulary) -> list[Token]:
    words = [word for piece in _PIECE.findall(sentence.translate(_QUOTES)) for word in _words(piece, vocabulary)]
    if any(word.text == "slash" or word.text in vocabulary.numbers for word in words):
        words = list(_dictated(words, vocabulary))
    return list(_phrases(words, vocabulary))


def as_name(token: Token) -> Token:
    """The word as the name of something, whatever else it can mean."""
    return (
        token
        if token.has("@path", "@slashed", "@number")
        else Token(token.text, token.raw, frozenset({"@literal", "@ident"}))
    )


def plain(tokens: Iterable[Token]) -> str:
    return " ".join(token.text for token in tokens)


@lru_cache(maxsize=1 << 14)
def token_of(text: str, vocabulary: Vocabulary, raw: str = "") -> Token:
    """A word or phrase of the language. A phrase is the same sort of thing as its last word."""
    tags = {text, *vocabulary.tags.get(text, ())}
    if " " in text and vocabulary.things.isdisjoint(tags) and tags.isdisjoint(_NO_NOUNS):
        tags |= vocabulary.things.intersection(vocabulary.tags.get(text.rpartition(" ")[2], ()))
    if text != "local" and canonical_environment(text):
        tags.add("@environment")
    if text not in vocabulary.tags:
        tags.update(_shape(raw or text, vocabulary))
    return Token(text, raw or text, frozenset(tags), *vocabulary.verbs.get(text, ("", None)))


_NO_NOUNS = ("@filler", "@standing", "@later", "@once", "@payload", "@order", "@ban", "@offer", "@fine", "@barred")


def _shape(word: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    if len(word) > _LONGEST_WORD or (word.isalpha() and len(word) < 7):
        return ()
    return shape_of(word, vocabulary.classes)


@lru_cache(maxsize=1 << 14)
def _words(piece: str, vocabulary: Vocabulary) -> tuple[Token, ...]:
    if piece in _PAUSES or set(piece) == {"."}:
        return (Token(piece, piece, frozenset({piece, "@pause"})),)
    if len(piece) > 2 and piece[0] == piece[-1] and piece[0] in "`\"'":
        return (_literal(piece[1:-1].strip(), piece[0], vocabulary),)
    word = piece.rstrip(".:'")
    if word.endswith("/") and piece.endswith(".."):
        word = piece
    after = _words(":", vocabulary) if piece.endswith(":") else _words(".", vocabulary) if piece.endswith("..") else ()
    word = word.strip("*_") if word[:1] in "*_" and word[-1:] in "*_" else word.removeprefix("**").removesuffix("**")
    return (*_parts(word, vocabulary), *after) if word else after


def _parts(word: str, vocabulary: Vocabulary) -> Iterator[Token]:
    lower = word.lower()
    spaced = lower.replace("-", " ")
    if lower in vocabulary.spellings:
        yield from (token_of(part, vocabulary) for part in vocabulary.spellings[lower].split())
    elif lower in vocabulary.tags:
        yield token_of(lower, vocabulary, word)
    elif lower[0] != "-" and (spaced in vocabulary.tags or spaced in vocabulary.idioms):
        yield from (token_of(part, vocabulary) for part in spaced.split())
    elif glued := _GLUED.fullmatch(lower):
        yield from (token_of(part, vocabulary) for part in glued.groups())
    elif "/" in lower and all(_is_action(part, vocabulary) for part in lower.split("/")):
        yield from (token_of(part, vocabulary) for part in lower.replace("/", " and/or ").split())
    elif lower.endswith(("'s", "s'")):
        yield from _parts(word[:-2] or "s", vocabulary)
        yield token_of("'s", vocabulary)
    else:
        yield token_of(lower, vocabulary, word)


def _is_action(word: str, vocabulary: Vocabulary) -> bool:
    """Tells "commit/push" from the branch "release/deploy"."""
    base = vocabulary.verbs.get(word, ("",))[0]
    return base in vocabulary.classes["step"] or base in (
        "restart",
        "stop",
        "start",
        "close",
        "comment",
        "delete",
        "edit",
    )


def _literal(text: str, mark: str, vocabulary: Vocabulary) -> Token:
    """Quoted text is a name or a command, and never a word of the sentence."""
    if " " in text or not text:
        sql = (
            token_of(text.partition(" ")[0].lower(), vocabulary).tags & {"@sql_write", "@sql_drop"}
            if text[:4].isupper()
            else ()
        )
        return Token(
            "\0",
            text,
            frozenset({*(f"{tag}_code" for tag in sql), *(() if sql else ("@code" if mark == "`" else "@quote",))}),
        )
    word = token_of(text.lower(), vocabulary, text)
    kept = word.tags & {"@trunk", "@remote", "@environment", "@program", "@registry", "@known_path", "@datastore"}
    return Token(word.text, text, frozenset({"@literal", *kept, *(_shape(text, vocabulary) or ["@ident"])}))


def _dictated(words: Sequence[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """ "PR sixty four" is PR 64, and "tmp slash shader cache" is tmp/shader-cache."""
    place = 0
    while place < len(words):
        word, rest = words[place], words[place + 1 : place + 6]
        place += 1
        if rest[1:] and rest[0].text == "slash":
            name = list(
                takewhile(lambda token: not token.has("@joiner", "@pause", "@preposition", "@filler"), rest[1:])
            )
            place += 1 + len(name)
            word = token_of(f"{word.text}/{'-'.join(token.text for token in name)}", vocabulary)
        yield word
        if word.has("@pr", "@issue", "number", "port", "request"):
            spoken = takewhile(lambda token: token.text in vocabulary.numbers and not token.has("@ordinal"), rest)
            digits = [vocabulary.numbers[token.text] for token in spoken]
            if digits:
                place += len(digits)
                yield token_of(str(_spoken_number(digits)), vocabulary)


def _spoken_number(parts: list[int]) -> int:
    total = 0
    for part in parts:
        if part >= 100:
            total = max(total, 1) * part
        elif total % (10 ** len(str(part))) == 0:
            total += part
        else:
            total = int(f"{total}{part}")  # "two fourteen"
    return total


def _phrases(words: Sequence[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """Join the words of each set phrase, the longest first, and put an idiom into plain words."""
    place = 0
    fresh = True
    while place < len(words):
        word = words[place]
        if fresh and (idiom := _longest(words, place, vocabulary.idiom_beginnings, vocabulary.idioms, alone=True)):
            place += idiom.count(" ") + 1
            yield from tokenise(vocabulary.idioms[idiom], vocabulary)
            fresh = False
            continue
        if word.text in vocabulary.beginnings and (
            phrase := _longest(words, place, vocabulary.beginnings, vocabulary.tags)
        ):
            place += phrase.count(" ")
            word = token_of(phrase, vocabulary)
        place += 1
        fresh = word.has("@pause", "@joiner", "@filler", "@order")
        yield word


def _longest(
    words: Sequence[Token], start: int, beginnings: Container[str], known: Container[str], alone: bool = False
) -> str:
    text = words[start].text
    found = text if alone and text in known else ""
    for place in range(start + 1, len(words)):
        if text not in beginnings or words[place].has("@literal"):
            break
        text = f"{text} {words[place].text}"
        if text in known:
            found = text
    return "" if words[start].has("@literal") else found
