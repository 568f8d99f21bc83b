"""Read a conversation's files: as they grow, with its subagents, and back through a fork."""

import heapq
import json
import os
import re
import stat
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import takewhile
from pathlib import Path

import orjson

from hook.limits import MAX_FORKS, MAX_LINE
from hook.records import Json, blocks, string, texts

Placed = tuple[int, Json]  # a record and the offset of its line; -1 outside the main transcript

NOT_A_RECORD = "not a JSON object"

_BATCH = 1 << 16
_SEAM = 256  # bytes that must still stand before the offset for the file to count as the same one
_NOT_BLANK = re.compile(r"\S")
_SURROGATE = re.compile("[\ud800-\udfff]")
_EARLIER_TRANSCRIPT = re.compile(r"read the full transcript at: (/[^\n]{1,4096}?\.jsonl)")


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
        """The file is not held open, since a conversation can have more subagents than a process may have files."""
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


class Transcript:
    """The main file and its subagents' files, as one stream in order of time."""

    def __init__(self, path: Path, skipped: Counter[str] | None = None) -> None:
        self.main = Tail(path, skipped)
        self._skipped = skipped
        self._folder = f"{os.path.splitext(path)[0]}/subagents"
        self._subagents: dict[str, Tail] = {}

    def news(self) -> Iterator[Placed]:
        for folder, _, names in os.walk(self._folder):
            for name in sorted(names):
                if name.endswith(".jsonl") and (path := f"{folder}/{name}") not in self._subagents:
                    self._subagents[path] = Tail(path, self._skipped)
        if not self._subagents:
            return self.main.news()
        # A subagent's records are listed first, so that a tie with the user's next prompt spends the grant.
        streams = [*map(_of_subagent, self._subagents.values()), self.main.news()]
        return heapq.merge(*streams, key=lambda placed: string(placed[1], "timestamp"))


def _of_subagent(tail: Tail) -> Iterator[Placed]:
    return ((-1, record | {"isSidechain": True}) for _, record in tail.news() if "message" in record)


def read(path: Path, skipped: Counter[str] | None = None) -> Iterator[Json]:
    """Every record of a finished conversation. `skipped` counts the unreadable lines by cause."""
    return (record for _, record in Transcript(path, skipped).news())


def forked_from(path: Path) -> tuple[Path, str] | None:
    """If the transcript opens with a compaction: the one that it was forked from, and the uuid of the cut."""
    boundary = ""
    for _, record in Tail(path).news():
        if record.get("subtype") == "compact_boundary":
            boundary = string(record, "uuid")
        elif record.get("type") in ("user", "assistant"):
            # The model writes the summary, and the client appends the path.
            named = _EARLIER_TRANSCRIPT.findall("".join(texts(blocks(record))))
            if boundary and record.get("isCompactSummary") and named and Path(named[-1]).name != path.name:
                return Path(named[-1]), boundary
            return None
    return None


def inherited(path: Path, depth: int = MAX_FORKS) -> Iterable[Json]:
    """The records that a fork left behind: those before the last compaction of the conversation that it copies."""
    if depth and (fork := forked_from(path)):
        earlier, boundary = fork
        if earlier.is_relative_to(path.parent.parent) and any(r.get("uuid") == boundary for r in read(earlier)):
            yield from inherited(earlier, depth - 1)
            yield from takewhile(lambda record: record.get("uuid") != boundary, read(earlier))
