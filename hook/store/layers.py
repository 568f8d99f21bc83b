"""A layer of configuration: one party's policy file, with the lexicon and the specs that come with it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from effects.data import OWN_FILES
from hook.store.files import StoreError, read_small
from hook.store.policy_file import Policy, PolicyFile

if TYPE_CHECKING:
    from effects.programs.specs import Specs
    from lexicon.vocabulary import Vocabulary

Name = Literal["managed", "user", "project"]
Stamp = tuple[tuple[str, int, int], ...]  # each file below a layer's folder, with its size and time of change

PROJECT_FOLDER = ".sayso"
LEXICON = ("lexicon", "lexicon/languages")
SPECS = "specs"

_DEFAULTS = Policy()


@dataclass(frozen=True, slots=True)
class Layer:
    """Two layers are equal for as long as none of their files changes."""

    name: Name
    folder: Path  # holds lexicon/ and specs/
    file: PolicyFile | None = field(default=None, hash=False)
    lexicon: Stamp = ()
    specs: Stamp = ()
    loosens: bool = True  # if not, only its limits apply, and its lexicon and specs do not

    @property
    def policy(self) -> Policy:
        return self.file.content if self.file else _DEFAULTS

    @property
    def data_files(self) -> list[Path]:
        return [self.folder / name for name, *_ in (*self.lexicon, *self.specs)]

    def data(self) -> Iterator[tuple[str, bytes]]:
        """Each lexicon and spec file's name below the folder, and its content now."""
        return ((name, read_small(self.folder / name) or b"") for name, *_ in (*self.lexicon, *self.specs))


def stamped(name: Name, folder: Path, file: PolicyFile | None = None) -> Layer:
    """The layer with the lexicon and spec files that its folder holds now."""
    return Layer(name, folder, file, _stamp(folder, *LEXICON), _stamp(folder, SPECS))


def _stamp(folder: Path, *parts: str) -> Stamp:
    files: list[tuple[str, os.stat_result]] = []
    for part in parts:
        try:
            with os.scandir(f"{folder}/{part}") as entries:
                files += [
                    (f"{part}/{entry.name}", entry.stat()) for entry in entries if fnmatchcase(entry.name, OWN_FILES)
                ]
        except OSError as error:
            if os.path.isdir(folder / part):
                raise StoreError(f"{error.filename}: cannot be read ({error.strerror}).") from None
    return tuple(sorted((name, found.st_size, found.st_ctime_ns) for name, found in files))


@lru_cache(maxsize=8)
def vocabulary_of(stamps: tuple[tuple[Path, Stamp], ...]) -> "Vocabulary":
    """The built-in lexicon under that of each layer's folder. A later one overrides."""
    from lexicon.loading import load_vocabulary

    try:
        return load_vocabulary(*(folder / LEXICON[0] for folder, _ in stamps))
    except ValueError as error:
        raise StoreError(str(error)) from None


@lru_cache(maxsize=8)
def specs_of(stamps: tuple[tuple[Path, Stamp], ...]) -> "Specs":
    """The built-in specs under those of each layer's folder. A later one overrides."""
    from effects.programs.specs import load_specs

    try:
        return load_specs(*(folder / SPECS for folder, _ in stamps))
    except ValueError as error:
        raise StoreError(str(error)) from None
