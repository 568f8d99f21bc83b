"""Files of JSON lines, read as they grow, and JSON objects in which any field may be missing or hold another type."""

import json
import os
import re
import stat
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from hook.limits import HEAD_LINES, MAX_LINE

Json = dict[str, Any]
Placed = tuple[int, Json]  # a record and the offset of its line; -1 outside the main transcript

NOT_A_RECORD = "not a JSON object"

_BATCH = 1 << 16
_SEAM = 256  # bytes that must still stand before the offset for the file to count as the same one
_NOT_BLANK = re.compile(r"\S")
_SURROGATE = re.compile("[\ud800-\udfff]")


def string(source: Json, key: str) -> str:
    value = source.get(key)
    return value if isinstance(value, str) else ""


def mapping(source: Json, key: str) -> Json:
    value = source.get(key)
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def strings(value: object) -> list[str]:
    """The texts in a value that is one text or a list of them."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def encodable(text: str) -> str:
    """The text without lone surrogates, which a file name can hold and JSON cannot."""
    return text.encode(errors="replace").decode()


def object_in(text: str) -> Json:
    """The first JSON object in the text. Empty if there is none."""
    return next(iter(parse_line(text.encode(errors="replace"))), {})


def message_from(sender: str, payload: bytes) -> Json:
    """Raises ValueError unless the payload is exactly one JSON object."""
    match parse_line(payload):
        case [fields]:
            return fields
    raise ValueError(f"{sender}'s message is not one JSON object")


def parse_line(line: bytes) -> list[Json]:
    """The records on a line. Clients sometimes write two on one, or cut a string inside a surrogate pair."""
    try:
        values = [orjson.loads(line)]
    except orjson.JSONDecodeError:
        values = list(_salvaged(line.decode("utf-8-sig", "replace").strip()))
    return [value for value in values if isinstance(value, dict)]


def _salvaged(text: str) -> Iterator[object]:
    decoder, at = json.JSONDecoder(), 0
    try:
        while at < len(text):
            value, at = decoder.raw_decode(text, at)
            at = found.start() if (found := _NOT_BLANK.search(text, at)) else len(text)
            yield json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except (ValueError, RecursionError):
        return


def head_lines(path: Path) -> Iterator[bytes]:
    """The lines at the start of a log that tell whose it is. One past the size limit comes in parts."""
    with path.open("rb") as file:
        yield from islice(iter(lambda: file.readline(MAX_LINE), b""), HEAD_LINES)


def head_records(path: Path) -> Iterator[Json]:
    return (record for line in head_lines(path) for record in parse_line(line))


class Tail:
    """A file of JSON lines, each of which is read once."""

    def __init__(self, path: Path | str, skipped: Counter[str] | None = None) -> None:
        self.path = path
        self._offset = 0
        self._seam = b""
        self._stamp: tuple[int, int, int] | None = None
        self._skipped = Counter[str]() if skipped is None else skipped

    def rewritten(self) -> bool:
        """Whether what was read has since been cut, replaced or removed."""
        stamp = self._current_stamp()
        if stamp == self._stamp or not self._stamp:
            return False
        if not stamp or stamp[0] != self._stamp[0] or stamp[1] <= self._stamp[1]:
            return True
        with open(self.path, "rb") as file:
            return os.pread(file.fileno(), len(self._seam), self._offset - len(self._seam)) != self._seam

    def news(self) -> Iterator[Placed]:
        stamp = self._current_stamp()
        if stamp in (None, self._stamp):
            return
        while lines := self._next_lines():
            for line in lines:
                records, whole = parse_line(line), line.endswith(b"\n")
                if not records and line.strip():
                    self._skipped[NOT_A_RECORD if whole else "cut short"] += 1
                if records or whole:
                    start, self._offset, self._seam = self._offset, self._offset + len(line), line[-_SEAM:]
                    yield from ((start, record) for record in records)
            if not whole:
                break
        self._stamp = stamp

    def _next_lines(self) -> list[bytes]:
        """The next batch. The file is not held open: subagents can outnumber the files that a process may have."""
        with open(self.path, "rb", buffering=_BATCH) as file:
            file.seek(self._offset)
            batch = file.read(_BATCH)
            rest = file.readline(MAX_LINE) if len(batch) == _BATCH else b""
        if len(rest) == MAX_LINE:
            raise ValueError(f"{self.path} has a record of over {MAX_LINE >> 20} MB")
        return BytesIO(batch + rest).readlines()

    def _current_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = os.stat(self.path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        if not stat.S_ISREG(status.st_mode):
            raise ValueError(f"{self.path} is not a regular file")
        return status.st_ino, status.st_size, status.st_mtime_ns
