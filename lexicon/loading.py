"""Finding the lexicon's files, and making a vocabulary of them."""

from functools import cache
from pathlib import Path
from typing import cast

from effects.data import load_toml
from lexicon.schema import LexiconFile
from lexicon.vocabulary import Vocabulary

BUILTIN = Path(__file__).parent / "builtin"


def load_vocabulary(*folders: Path | None) -> Vocabulary:
    """The built-in lexicon with these folders' on top. Raises ValueError, naming file and line, for a faulty one."""
    if not (own := tuple(filter(None, folders))):
        return _builtin_vocabulary()
    from lexicon.validation import read_own_files  # it loads pydantic, which the built-in lexicon does not need

    files = (file.content for folder in own for file in read_own_files(folder, builtin_files()))
    return Vocabulary([*builtin_files(), *files], own)


@cache
def builtin_files() -> tuple[LexiconFile, ...]:
    """In the order of their paths. Actions are put together only once every class is known."""
    return tuple(cast(LexiconFile, load_toml(path)) for path in sorted(BUILTIN.rglob("*.toml")))


@cache
def _builtin_vocabulary() -> Vocabulary:
    return Vocabulary(builtin_files())
