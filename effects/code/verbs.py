"""What the name of a task or of a library's function says that it does."""

import re
from collections.abc import Sequence
from functools import cache

from effects.data import table
from effects.text import fill

_WORD = re.compile(r"[A-Z]?[a-z][a-z0-9]*|[A-Z]+(?![a-z])")


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(fill(name, " "))]


def says_removal(words: Sequence[str]) -> bool:
    return not _listed("removing").isdisjoint(words)


def says_change(words: Sequence[str]) -> bool:
    changes = not _listed("changing").isdisjoint(words) and words[-1] not in _listed("setting_up")
    return changes or says_removal(words)


def database_action(words: Sequence[str]) -> str:
    """What a task or function with these words does to a database that it changes."""
    if "drop" in words and not _listed("stores").isdisjoint(words):
        return "drop"
    if "truncate" in words:
        return "truncate"
    return "migrate" if any(word.startswith("migrat") for word in words) else "write"


@cache
def _listed(key: str) -> frozenset[str]:
    return frozenset(table("code/verbs")[key].split())
