"""The word lists in `words.toml`."""

from functools import cache

from effects.data import table


@cache
def words(section: str) -> dict[str, tuple[str, ...]]:
    return {key: tuple(listed.split()) for key, listed in table("programs/words")[section].items()}
