"""Reads refs from git's reftable format, which older gits on the same machine cannot open."""

from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

_DELETED, _SYMBOLIC = 0, 3


class ReftableError(Exception):
    """The tables are missing or damaged."""


class Reftable:
    """The stack of tables in one folder. A later table overrides an earlier one."""

    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)
        self._tables: list[_Table] | None = None

    def target(self, ref: str) -> str | None:
        """The ref that a symbolic one points to, nothing for any other, and None if there is no such ref."""
        try:
            if self._tables is None:
                names = self._read("tables.list").decode().split()
                self._tables = [_Table(self._read(name)) for name in reversed(names)]
            found = next(filter(None, (table.find(ref.encode()) for table in self._tables)), (_DELETED, b""))
            return None if found[0] == _DELETED else found[1].decode()
        except (OSError, ValueError, IndexError) as error:
            raise ReftableError(self._folder) from error

    def _read(self, name: str) -> bytes:
        if not (path := self._folder / name).is_file():
            raise FileNotFoundError(path)
        return path.read_bytes()


class _Table:
    def __init__(self, data: bytes) -> None:
        if data[:4] != b"REFT" or data[4] not in (1, 2):
            raise ValueError("not a reftable")
        self._data = data
        self._id_length = 32 if data[4] == 2 and data[24:28] == b"s256" else 20
        self._blocks = list(self._ref_blocks(24 if data[4] == 1 else 28, int.from_bytes(data[5:8])))

    def find(self, ref: bytes) -> tuple[int, bytes] | None:
        """The type of a ref's record, and its symbolic target."""
        after = bisect_right(self._blocks, ref, key=lambda block: next(self._records(*block))[0])
        records = self._records(*self._blocks[after - 1]) if after else ()
        return next(((kind, target) for name, kind, target in records if name == ref), None)

    def _ref_blocks(self, header: int, block_size: int) -> Iterator[tuple[int, int]]:
        """Where each block's records start and end. The first block's length includes the file's header."""
        data, start, at = self._data, 0, header
        while data[at : at + 1] == b"r":
            end = start + int.from_bytes(data[at + 1 : at + 4])
            records_end = end - 2 - 3 * int.from_bytes(data[end - 2 : end])
            if records_end <= at + 4:
                raise ValueError("an empty block")
            yield at + 4, records_end
            start = at = max(end, start + block_size) if data[end] == 0 else end

    def _records(self, at: int, end: int) -> Iterator[tuple[bytes, int, bytes]]:
        name = b""
        while at < end:
            shared, at = self._number(at)
            packed, at = self._number(at)
            length, kind = divmod(packed, 8)
            name = name[:shared] + self._data[at : at + length]
            _, at = self._number(at + length)
            size, at = self._number(at) if kind == _SYMBOLIC else (kind * self._id_length, at)
            yield name, kind, self._data[at : at + size] if kind == _SYMBOLIC else b""
            at += size

    def _number(self, at: int) -> tuple[int, int]:
        """A number of variable width, and the place after it."""
        value = self._data[at] & 0x7F
        while self._data[at] & 0x80:
            at += 1
            value = (value + 1) << 7 | self._data[at] & 0x7F
        return value, at + 1
