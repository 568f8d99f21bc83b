"""What the checks share: looking for a grant's words in an effect."""

from collections.abc import Iterable

from policy.effect import LOCAL, Effect
from policy.naming import names_all, names_part
from policy.statement import Reach


def named(reach: Reach, value: str) -> bool:
    """Whether the grant, or the words near it, name this value."""
    return names_all(reach.names | reach.hints, value, reach.generic)


def spelled_in(terms: Iterable[str], effect: Effect) -> bool:
    """Whether one of the terms is among the words that place the effect, or those of its commands."""
    arguments = (word for command in effect.via for word in command if " " not in word)
    return any(names_part(terms, word) for word in (effect.scope.name, *effect.scope.context, *arguments))


def says_local(words: Iterable[str]) -> bool:
    """Whether a lower-case word is a form of this machine's environment, as "locally" and "localhost" are."""
    return any(word.startswith(LOCAL) for word in words)
