"""A sentence as tokens: words and set phrases, each tagged with its classes and its shape."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat, takewhile

from effects.programs.environments import canonical_environment
from lexicon.syntax.phrases import Form
from lexicon.syntax.shapes import shape_of
from lexicon.vocabulary import Vocabulary

QUOTATION = "``"  # the text of a token that is several quoted words, which only its `raw` holds

_PIECE = re.compile(
    r"""\s*+(
      `[^`]++` | "[^"]++" | (?<!\w)'[^']++'(?!\w)                          # quoted
    | [-=]> | \+1(?!\S) | && | \.\.+(?!/) | --?(?![\w-])                   # signs of several characters
    | (?:[\w~./@\#$*<-]|!(?=\d)) (?>(?:[^\s,;()!?"`+&—–…|\[\]]++|\?(?=\w+=))*)  # a word, a path or a URL
    | \S)""",
    re.VERBOSE,
)
_QUOTES = str.maketrans("‘’“”´«»", '\'\'""\'""')
_CURL_PIPE = re.compile(r"`?\b(?:curl|wget) ?\| ?(?:ba)?sh\b`?")
_GLUED = re.compile(r"(pr|mr|issue)[#-]?(\d+)")
_PAUSES = frozenset({",", ";", ":", "-", "--", "—", "–", "|", "<-", "←", "…", "!", "?", "(", ")"})
_BEFORE_IDIOM = frozenset({"@pause", "@joiner", "@filler", "@order"})
_NO_NOUNS = ("@filler", "@standing", "@later", "@once", "@payload", "@order", "@ban", "@offer", "@fine", "@barred")
_KEPT_IN_QUOTES = frozenset({"@trunk", "@remote", "@environment", "@program", "@registry", "@known_path", "@datastore"})
_KEPT_BY_VERBS = frozenset({"@other_say"})
_SHORTEST_HASH = 7  # letters; a shorter run of them has no shape
_LONGEST_WORD = 300
_LONGEST_DICTATED = 5  # words


@dataclass(frozen=True, slots=True)
class Token:
    text: str  # in lower case and standard spelling
    raw: str
    tags: frozenset[str]  # its classes and shapes as @name, and its own text
    verb: str = ""  # the verb that it is a form of
    form: Form | None = None

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def is_base(self) -> bool:
        """Whether it is a verb as an order has it: "push", and not "pushes" or "pushed"."""
        return self.verb != "" and self.form is Form.BASE

    @property
    def is_unknown(self) -> bool:
        """Whether it has neither a class nor a shape."""
        return len(self.tags) == 1 and self.text in self.tags

    @property
    def is_personal(self) -> bool:
        """Whether it is a phrase that starts with its own subject: "I want to", "we need"."""
        return self.text.startswith(("i ", "we "))

    @property
    def is_symbol(self) -> bool:
        """Whether it is an emoji or a stray sign."""
        return self.is_unknown and not self.text[-1:].isalnum() and not self.text[:1].isalnum()


def tokenise(sentence: str, vocabulary: Vocabulary) -> list[Token]:
    return _phrases(_words(sentence, vocabulary), vocabulary, idioms=True)


def as_name(token: Token) -> Token:
    """The word as the name of something, whatever else it can mean."""
    if token.has("@path", "@slashed", "@number"):
        return token
    return Token(token.text, token.raw, frozenset({"@literal", "@ident"}))


def plain(tokens: Iterable[Token]) -> str:
    return " ".join([token.text for token in tokens])


@lru_cache(maxsize=1 << 14)
def token_of(text: str, vocabulary: Vocabulary, raw: str = "") -> Token:
    """A word or phrase of the language. A phrase is the same sort of thing as its last word."""
    tags = {text, *vocabulary.tags.get(text, ())}
    if " " in text and vocabulary.things.isdisjoint(tags) and tags.isdisjoint(_NO_NOUNS):
        tags |= vocabulary.things.intersection(vocabulary.tags.get(text.rpartition(" ")[2], ()))
    if " " in text and text in vocabulary.verbs:  # "signs off" waits for somebody, as "signs" does
        tags |= _KEPT_BY_VERBS.intersection(vocabulary.tags.get(text.partition(" ")[0], ()))
    if text != "local" and canonical_environment(text):
        tags.add("@environment")
    if text not in vocabulary.tags or "@home_file" in tags:
        tags.update(_shape(raw or text, vocabulary))
    return Token(text, raw or text, frozenset(tags), *vocabulary.verbs.get(text, ("", None)))


def _shape(word: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    is_ordinary = word.isalpha() and len(word) < _SHORTEST_HASH
    return () if is_ordinary or len(word) > _LONGEST_WORD else shape_of(word, vocabulary.classes)


def _words(sentence: str, vocabulary: Vocabulary) -> list[Token]:
    sentence = _CURL_PIPE.sub("curl pipe bash", sentence) if "|" in sentence else sentence
    pieces = _PIECE.findall((sentence if sentence.isascii() else sentence.translate(_QUOTES)).rstrip())
    words = list(chain.from_iterable(map(_words_of, pieces, repeat(vocabulary))))
    is_dictated = any(word.text in vocabulary.numbers for word in words)
    return list(_dictated(words, vocabulary)) if is_dictated else words


@lru_cache(maxsize=1 << 14)
def _words_of(piece: str, vocabulary: Vocabulary) -> tuple[Token, ...]:
    """A piece without its stress marks and full stop. A colon or an ellipsis at its end is a pause."""
    if piece.isalnum():
        return _spelled_out(piece, vocabulary)
    if piece in _PAUSES or not piece.strip("."):
        return (pause_of(piece),)
    if len(piece) > 2 and piece[0] == piece[-1] and piece[0] in "`\"'":
        return (_literal(piece[1:-1].strip(), piece[0], vocabulary),)
    word = piece if piece.endswith(("/..", "/...")) else piece.rstrip(".:'")
    is_stressed = word.startswith(("*", "_")) and word.endswith(("*", "_"))
    word = word.strip("*_") if is_stressed else word.removeprefix("**").removesuffix("**")
    pause = [pause_of(piece[-1])] if piece.endswith((":", "..")) and word != piece else []
    if len(word) > 2 and word.lower().endswith("'s") and not _is_listed(word.lower(), vocabulary):
        return (*_spelled_out(word[:-2], vocabulary), token_of("'s", vocabulary), *pause)
    return (*_spelled_out(word, vocabulary), *pause) if word else tuple(pause)


def pause_of(mark: str) -> Token:
    return Token(mark, mark, frozenset({mark, "@pause"}))


def _is_listed(word: str, vocabulary: Vocabulary) -> bool:
    return word in vocabulary.spellings or word in vocabulary.tags


def _spelled_out(word: str, vocabulary: Vocabulary) -> tuple[Token, ...]:
    standard = _standard(word.lower(), vocabulary)
    if standard:
        return tuple(token_of(part, vocabulary) for part in standard.split())
    return (token_of(word.lower(), vocabulary, word),)


def _standard(word: str, vocabulary: Vocabulary) -> str:
    """The words that "dont", "force-push", "pr12" or "commit/push" stands for; "" if it stands for itself."""
    if _is_listed(word, vocabulary):
        return vocabulary.spellings.get(word, "")
    spaced = word.replace("-", " ")
    is_phrase = spaced in vocabulary.tags or spaced in vocabulary.idioms
    if is_phrase and not word.startswith("-"):
        return spaced
    if glued := _GLUED.fullmatch(word):
        return " ".join(glued.groups())
    if "/" in word and all(_is_chained(part, vocabulary) for part in word.split("/")):
        return word.replace("/", " and/or ")
    return ""


def _is_chained(word: str, vocabulary: Vocabulary) -> bool:
    """Tells the verbs of "commit/push" from the parts of the branch "fix/deploy"."""
    return word in vocabulary.verbs and token_of(vocabulary.verbs[word][0], vocabulary).has("@step", "@chained")


def _literal(text: str, mark: str, vocabulary: Vocabulary) -> Token:
    """Quoted text is a name or a command, and never a word of the sentence."""
    if text and " " not in text:
        word = token_of(text.lower(), vocabulary, text)
        shape = _shape(text, vocabulary) or ("@ident",)
        return Token(word.text, text, word.tags & _KEPT_IN_QUOTES | {"@literal", *shape})
    keyword = token_of(text.partition(" ")[0].lower(), vocabulary)
    sql = frozenset(f"{tag}_code" for tag in keyword.tags & {"@sql_write", "@sql_drop"} if text[:4].isupper())
    return Token(QUOTATION, text, sql or frozenset({"@code" if mark == "`" else "@quote"}))


def _dictated(words: Sequence[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """Put speech into writing: "PR sixty four" is PR 64."""
    place = 0
    while place < len(words):
        word, rest = words[place], words[place + 1 : place + 1 + _LONGEST_DICTATED]
        place += 1
        yield word
        if word.has("@pr", "@issue", "@counted"):
            spoken = takewhile(lambda part: part.text in vocabulary.numbers and not part.has("@ordinal"), rest)
            if parts := [vocabulary.numbers[part.text] for part in spoken]:
                place += len(parts)
                yield token_of(str(_spoken_number(parts)), vocabulary)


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


def _phrases(words: Sequence[Token], vocabulary: Vocabulary, idioms: bool) -> list[Token]:
    """Join the words of each set phrase, the longest first. An idiom that opens a clause is put into plain words."""
    found: list[Token] = []
    beginnings = vocabulary.beginnings
    resume, opens = 0, True
    for place, word in enumerate(words):
        if place < resume:
            continue
        if opens and idioms and (idiom := _longest(words, place, vocabulary.idiom_beginnings, vocabulary.idioms)):
            found += _phrases(_words(vocabulary.idioms[idiom], vocabulary), vocabulary, idioms=False)
            resume, opens = place + idiom.count(" ") + 1, False
            continue
        if word.text in beginnings and " " in (phrase := _longest(words, place, beginnings, vocabulary.tags)):
            word, resume = token_of(phrase, vocabulary), place + phrase.count(" ") + 1
        found.append(word)
        opens = not _BEFORE_IDIOM.isdisjoint(word.tags)
    return found


def _longest(words: Sequence[Token], place: int, beginnings: Container[str], known: Container[str]) -> str:
    """The longest known phrase that starts here and has no quoted word in it."""
    found, text = "", words[place].text
    while "@literal" not in words[place].tags:
        if text in known:
            found = text
        place += 1
        if text not in beginnings or place == len(words):
            break
        text = f"{text} {words[place].text}"
    return found
