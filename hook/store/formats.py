"""The two shapes in which sayso stores data, a JSON document and a log of JSON lines. Both carry a version."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from hook.jsonl import Json
from hook.store.files import SIZE_LIMIT, StoreError, append_line, older, write_atomic

VERSION = 1  # of each format in this package that names none of its own

T = TypeVar("T")


def append_entry(path: Path, entry: Mapping[str, object], limit: int, version: int = VERSION) -> None:
    """Add to a log. A full or read-only disk must not change a verdict, so it costs only the entry."""
    with suppress(OSError):
        append_line(path, json.dumps({"version": version, **entry}, separators=(",", ":")).encode(), limit)


def read_entries(path: Path, build: Callable[[Json], T], newest: int = VERSION) -> Iterator[T]:
    """A log's entries of any version up to `newest`, the latest first. A line torn by a crash is passed over."""
    for part in (path, older(path)):
        try:
            lines = part.read_bytes().splitlines()
        except FileNotFoundError:
            continue
        for line in reversed(lines):
            try:
                yield build(_current(part, json.loads(line), newest))
            except StoreError:
                raise
            except (ValueError, TypeError, LookupError):
                continue


def parse_document(path: Path, data: bytes, build: Callable[[Json], T]) -> T:
    try:
        return build(_current(path, json.loads(data, parse_constant=_no_number)))
    except StoreError:
        raise
    except json.JSONDecodeError as error:
        raise StoreError(f"{path}:{error.lineno}: not valid JSON ({error.msg}). Fix or remove the file.") from None
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        cause = error if isinstance(error, ValueError) else "a field is missing, unknown or of the wrong type"
        raise StoreError(f"{path}: not as sayso wrote it ({cause}). Fix or remove the file.") from None


def write_document(path: Path, document: Mapping[str, object]) -> None:
    data = (json.dumps({"version": VERSION, **document}, indent=2) + "\n").encode()
    if len(data) > SIZE_LIMIT:
        raise StoreError(f"{path}: would pass the limit of {SIZE_LIMIT >> 20} MB. Nothing was changed.")
    write_atomic(path, data)


def refuse_newer(where: object, version: object, newest: int = VERSION) -> None:
    if isinstance(version, int) and version > newest:
        raise StoreError(f"{where}: format version {version} is newer than this sayso reads. Upgrade sayso.")


def _current(path: Path, document: Json, newest: int = VERSION) -> Json:
    refuse_newer(path, document["version"], newest)
    if document.pop("version") not in range(1, newest + 1):
        raise ValueError(f"its version should be {newest}")
    return document


def _no_number(word: str) -> None:
    """With NaN or Infinity as its end, a pause or a grant would last for ever."""
    raise ValueError(f"{word} is not a number")
