"""Which words could be the name of something."""

from collections.abc import Iterable, Iterator

from lexicon.cues import CUES
from lexicon.meaning.objects import Phrase
from lexicon.syntax.shapes import FORGE_LINK
from lexicon.syntax.tokens import QUOTATION, Token
from lexicon.vocabulary import Vocabulary

_NAMELESS = frozenset(CUES["nameless"])


def names_in(tokens: Iterable[Token], vocabulary: Vocabulary) -> set[str]:
    """With their short forms and aliases."""
    words = {token.text for token in tokens if token.tags.isdisjoint(_NAMELESS) or _is_quoted_name(token)}
    words.update(*[_short_forms(word, vocabulary) for word in words if not word.isalpha()])
    words.update(*[vocabulary.aliases[word] for word in words if word in vocabulary.aliases])
    return words - {QUOTATION}


def beside(phrase: Phrase, *tags: str) -> list[Token]:
    """The plain names next to a word of these classes: "the shop namespace", "branch spike"."""
    if not phrase.has(*tags):
        return []
    words = phrase.without("@called")
    sides = (side for place, word in enumerate(words) if word.has(*tags) for side in (place - 1, place + 1))
    near = (words[side] for side in sides if 0 <= side < len(words))
    return [token for token in near if token.tags.isdisjoint(_NAMELESS) or token.has(*CUES["common_name"])]


def texts(tokens: Iterable[Token]) -> set[str]:
    return {token.text for token in tokens} - {QUOTATION}


def number_of(token: Token) -> str:
    """Of "#12", or of a link to it."""
    link = FORGE_LINK.search(token.raw)
    return link[3] if link else token.text.lstrip("#!")


def name_of(token: Token) -> str:
    return number_of(token) if token.has("@number") else token.text


def linked_repos(tokens: Iterable[Token]) -> Iterator[str]:
    """The repositories that links to pull requests, issues and runs are in."""
    return (link[1] for token in tokens if token.has("@cued") and (link := FORGE_LINK.search(token.raw)))


def paths_called(names: Iterable[str], root: str) -> set[str]:
    """Patterns for a file or folder of such a name anywhere in the project, with any extension."""
    return {f"{root.lower()}*/{name}{ending}" for name in names for ending in ("", ".*")}


def _is_quoted_name(token: Token) -> bool:
    """In backticks even `staging` is a name, though `--force` and `1.2` are not."""
    return "@literal" in token.tags and token.has("@ident", "@path", "@host", "@slashed")


def _short_forms(word: str, vocabulary: Vocabulary) -> Iterator[str]:
    """A package goes without its version ("node@22"), and a table without its schema ("shop.tmp_orders")."""
    if "@" in word[1:] and word[-1].isdigit():
        yield word.rpartition("@")[0]
    last = word.rpartition(".")[2]
    if "_" in word and "/" not in word and last not in vocabulary.classes["extension"]:
        yield last
