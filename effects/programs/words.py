"""Word lists, in `words.toml` and tables like it."""

from functools import cache

from effects.data import table


@cache
def words(section: str, file: str = "programs/words") -> dict[str, tuple[str, ...]]:
    return {key: tuple(listed.split()) for key, listed in table(file)[section].items()}
