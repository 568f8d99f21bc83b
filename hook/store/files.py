"""Reading and writing stored files so that a crash or a second writer loses nothing."""

import fcntl
import json
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

VERSION = 1  # of every format in this package
SIZE_LIMIT = 1 << 20

T = TypeVar("T")
Json = dict[str, Any]


class StoreError(ValueError):
    """A stored file cannot be used. The message names the file and the fix."""


def read_small(path: Path) -> bytes | None:
    """The file's content, or None if there is none. A repository may put a pipe or a device in its place."""
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise StoreError(f"{path}: not a regular file. Remove it.")
        if found.st_size > SIZE_LIMIT:
            raise StoreError(f"{path}: larger than the limit of {SIZE_LIMIT >> 20} MB. Shorten it.")
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise StoreError(f"{path}: cannot be read ({error.strerror}).") from None


def write_atomic(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Replace the file in one step. An existing file keeps its mode and owner, and a link keeps pointing at it."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.urandom(6).hex()}")
    try:
        with open(draft, "xb", opener=_private) as file:
            file.write(data)
            file.flush()
            with suppress(FileNotFoundError, PermissionError):
                old = target.stat()
                mode = stat.S_IMODE(old.st_mode)
                os.fchown(file.fileno(), old.st_uid, old.st_gid)
            os.fchmod(file.fileno(), mode)
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other writers of `path` out. The lock is on its folder, which outlives a replaced file."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def append_line(path: Path, data: bytes, limit: int | None = None) -> None:
    """Add one line. A file that passes `limit` bytes replaces the one older file that is kept."""
    with locked(path), open(path, "a+b", buffering=0, opener=_private) as file:
        size = file.tell()
        torn = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
        file.write(b"\n" * torn + data.removesuffix(b"\n") + b"\n")
        if limit and file.tell() > limit:
            path.replace(_older(path))


def append_entry(path: Path, entry: Mapping[str, object], limit: int) -> None:
    """Add to a log. A full or read-only disk must not change a verdict, so it costs only the entry."""
    with suppress(OSError):
        append_line(path, json.dumps({"version": VERSION, **entry}, separators=(",", ":")).encode(), limit)


def read_entries(path: Path, build: Callable[[Json], T]) -> Iterator[T]:
    """A log's entries, newest first. A line torn by a crash is passed over."""
    for part in (path, _older(path)):
        try:
            lines = part.read_bytes().splitlines()
        except FileNotFoundError:
            continue
        for line in reversed(lines):
            try:
                yield build(_current(part, json.loads(line)))
            except StoreError:
                raise
            except (ValueError, TypeError, LookupError):
                continue


def parse_document(path: Path, data: bytes, build: Callable[[Json], T]) -> T:
    try:  # `int` refuses NaN and Infinity, with which a pause or a grant would never end
        return build(_current(path, json.loads(data, parse_constant=int)))
    except StoreError:
        raise
    except json.JSONDecodeError as error:
        raise StoreError(f"{path}:{error.lineno}: not valid JSON ({error.msg}). Fix or remove the file.") from None
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise StoreError(f"{path}: not as sayso wrote it ({error}). Fix or remove the file.") from None


def write_document(path: Path, document: Mapping[str, object]) -> None:
    data = (json.dumps({"version": VERSION, **document}, indent=2) + "\n").encode()
    if len(data) > SIZE_LIMIT:
        raise StoreError(f"{path}: would pass the limit of {SIZE_LIMIT >> 20} MB. Nothing was changed.")
    write_atomic(path, data)


def refuse_newer(where: object, version: object) -> None:
    if isinstance(version, int) and version > VERSION:
        raise StoreError(f"{where}: format version {version} is newer than this sayso reads. Upgrade sayso.")


def _current(path: Path, document: Json) -> Json:
    refuse_newer(path, document["version"])
    if document.pop("version") != VERSION:
        raise ValueError(f"its version should be {VERSION}")
    return document


def _older(path: Path) -> Path:
    return path.with_name(f"{path.name}.1")


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
