"""The word lists in `words.toml`."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def words(table: str) -> dict[str, tuple[str, ...]]:
    return {key: tuple(listed.split()) for key, listed in _tables()[table].items()}


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
