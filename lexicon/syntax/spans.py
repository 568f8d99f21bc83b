"""Looking through a run of tokens."""

from collections.abc import Iterable, Sequence

from lexicon.syntax.tokens import Token

END = Token("", "", frozenset())  # what stands beyond either end of a run: it has no tags and is no verb


def at(tokens: Sequence[Token], place: int) -> Token:
    """The token in this place, or END."""
    return tokens[place] if -len(tokens) <= place < len(tokens) else END


def any_has(tokens: Iterable[Token], *tags: str) -> bool:
    """Tag tests are most of a parse, and a loop is faster than any() over a generator."""
    for token in tokens:
        if token.tags.isdisjoint(tags):
            continue
        return True
    return False


def first_without(tokens: Iterable[Token], *tags: str) -> Token:
    for token in tokens:
        if token.tags.isdisjoint(tags):
            return token
    return END


def place_of(tokens: Sequence[Token], *tags: str) -> int:
    """Where the first token with one of the tags stands, or the length of the run."""
    for place, token in enumerate(tokens):
        if not token.tags.isdisjoint(tags):
            return place
    return len(tokens)


def without(tokens: Iterable[Token], *tags: str) -> list[Token]:
    return [token for token in tokens if token.tags.isdisjoint(tags)]
