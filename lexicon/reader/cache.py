"""What the model made of each window, kept on disk so that a new worker need not run it again.

An entry is a file of numbers with a checksum, named by a hash of all that went into them. A missing, damaged or
unwritable entry costs time and changes no verdict. A forged one would, so the folder has to be guarded from the agent.
"""

import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import blake2b
from pathlib import Path

VERSION = 1
MOST_BYTES = 128 << 20

_keeping: ContextVar[tuple[Path, Callable[[str], str]] | None] = ContextVar("keeping", default=None)


@contextmanager
def kept_in(folder: Path, mask: Callable[[str], str] = str) -> Iterator[None]:
    """Use this folder in the current thread. Outside such a block nothing is read or written.

    Words can be guessed back from their numbers, so nothing is kept of a text in which `mask` finds a secret.
    """
    token = _keeping.set((folder, mask))
    try:
        yield
    finally:
        _keeping.reset(token)


def cached(inputs: bytes, compute: Callable[[], bytes], text: str = "") -> bytes:
    """What `compute` gives, which has to depend on nothing but `inputs`. They were made from `text`."""
    if not (keeping := _keeping.get()):
        return compute()
    folder, mask = keeping
    path = folder / f"{blake2b(inputs, digest_size=20).hexdigest()}.{VERSION}"
    with suppress(OSError):
        entry = path.read_bytes()
        if entry[:4] == _checksum(path, entry[4:]):
            os.utime(path)
            return entry[4:]
    result = compute()
    if mask(text) != text:
        return result
    with suppress(OSError):
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        path.write_bytes(_checksum(path, result) + result)
    return result


def prune(folder: Path, days: int) -> None:
    """Delete the entries that were not used in this many days, and the least recently used past `MOST_BYTES`."""
    oldest, total = time.time() - days * 86400, 0
    with suppress(OSError):
        entries = [(path.stat(), path) for path in folder.iterdir()]
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            total += status.st_size
            if status.st_mtime < oldest or total > MOST_BYTES:
                path.unlink(missing_ok=True)


def _checksum(path: Path, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(path.name.encode())).to_bytes(4)
