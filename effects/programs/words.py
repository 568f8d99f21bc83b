"""Word lists, in `words.toml` and tables like it."""

from functools import cache

from effects.data import table


@cache
def words(section: str, file: str = "programs/words") -> dict[str, tuple[str, ...]]:
    return {key: tuple(listed.split()) for key, listed in table(file)[section].items()}


@cache
def all_words(section: str, *keys: str) -> frozenset[str]:
    """The words of these lists in a section together. With no keys, those of all its lists."""
    lists = words(section)
    return frozenset(word for key in keys or lists for word in lists[key])
