"""Loads the TOML tables that sit beside the modules of this package, and the functions that they name."""

import fnmatch
import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import tomli

OWN_FILES = "[!.]*.[Tt][Oo][Mm][Ll]"  # in a user's folder. Editors keep locks and drafts under dotted names


def load_toml(path: Path) -> dict[str, Any]:
    """The content of a TOML file that ships with sayso. A file that a person wrote goes through `effects.tomlfile`."""
    return tomli.loads(path.read_text(encoding="utf-8"))


@cache
def table(name: str) -> dict[str, Any]:
    """The table in `name`.toml, relative to this folder."""
    return load_toml(Path(__file__).parent / f"{name}.toml")


@cache
def function(place: str) -> Callable[..., Any]:
    """The function at "module:name" in this package. Its module loads when it is first needed."""
    module, _, name = place.partition(":")
    found: Callable[..., Any] = getattr(import_module(f"effects.{module}"), name)
    return found


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """One expression for several globs. Case is ignored, as it is by the file system of a Mac."""
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)", re.IGNORECASE)


@cache
def _globs(name: str, key: str) -> re.Pattern[str]:
    return any_of(table(name)[key])


@lru_cache(maxsize=4096)  # a conversation asks about the same few paths again and again
def listed(name: str, key: str, word: str) -> bool:
    """Whether `word` matches one of the globs under `key` in a table."""
    return _globs(name, key).match(word) is not None
