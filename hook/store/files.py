"""Reading and writing stored files so that a crash or a second writer loses nothing."""

import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SIZE_LIMIT = 1 << 20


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
        with open(draft, "xb", opener=private) as file:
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
    with locked(path), open(path, "a+b", opener=private) as file:
        size = file.tell()
        torn = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
        file.write(b"\n" * torn + data.removesuffix(b"\n") + b"\n")
        file.flush()
        if limit and file.tell() > limit:
            path.replace(older(path))


def older(path: Path) -> Path:
    return path.with_name(f"{path.name}.1")


def private(path: str, flags: int) -> int:
    """An `opener` for files that only their owner may read."""
    return os.open(path, flags, 0o600)
