"""Codex's transcripts, one for each thread: finding them, and reading one with its subagents and its ancestors."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import takewhile
from pathlib import Path

from hook.jsonl import Json, Placed, Tail, mapping, parse_line, string
from hook.limits import MAX_FORKS, MAX_LINE

_THREAD_ID = re.compile(r"[\w-]{1,64}")
_TIMED_ID = re.compile(r"(0[0-9a-f]{7})-([0-9a-f]{4})-7")  # a version 7 UUID starts with its time in milliseconds
_USERS_SOURCES = ("cli", "exec", "vscode")


@dataclass(frozen=True, slots=True)
class Thread:
    """What a rollout's first record says."""

    id: str = ""
    cwd: str = ""
    branch: str = ""
    start: str = ""
    parent: str = ""  # of a subagent
    is_subagent: bool = False
    is_users: bool = False  # a person, or the program that they run Codex from, writes its prompts
    records_nested_calls: bool = False  # those that a script makes
    base: str = ""  # the thread whose start it continues without copying it
    base_size: int = 0  # in bytes

    @classmethod
    def of(cls, meta: Json) -> "Thread":
        source, base = meta.get("source", "cli"), mapping(meta, "history_base")
        spawn = mapping(mapping(mapping(meta, "source"), "subagent"), "thread_spawn")
        size = base.get("end_byte_offset")
        return cls(
            id=string(meta, "id"),
            cwd=string(meta, "cwd"),
            branch=string(mapping(meta, "git"), "branch"),
            start=string(meta, "timestamp"),
            parent=string(meta, "parent_thread_id") or string(spawn, "parent_thread_id"),
            is_subagent="subagent" in mapping(meta, "source"),
            is_users=source in _USERS_SOURCES and meta.get("thread_source") in (None, "user"),
            records_nested_calls=meta.get("history_mode") == "paginated",
            base=string(base, "thread_id"),
            base_size=size if isinstance(size, int) else 0,
        )


def thread_of(path: Path) -> Thread:
    """An empty `Thread` if the file is missing or does not start as a rollout does."""
    if not path.is_file():
        return Thread()
    with path.open("rb") as file:
        lines = iter(lambda: file.readline(MAX_LINE), b"")
        records = parse_line(next(filter(bytes.strip, lines), b""))
    metas = (mapping(record, "payload") for record in records if record.get("type") == "session_meta")
    return next(map(Thread.of, metas), Thread())


def find(thread_id: str, relative: Path) -> Path | None:
    """The rollout of a thread that is related to the one in this file."""
    if not _THREAD_ID.fullmatch(thread_id):
        return None
    found = (max(folder.glob(f"*{thread_id}*.jsonl"), default=None) for folder in _folders(thread_id, relative))
    return next(filter(None, found), None)


def _folders(thread_id: str, relative: Path) -> Iterator[Path]:
    """Rollouts are filed by the local day on which they began, until they are archived."""
    yield relative.parent
    if not (own := next((up.parent for up in relative.parents[:4] if up.name.endswith("sessions")), None)):
        return
    if timed := _TIMED_ID.match(thread_id):
        day = date(1970, 1, 1) + timedelta(milliseconds=int(timed[1] + timed[2], 16))
        yield from (own / f"sessions/{day + timedelta(days):%Y/%m/%d}" for days in (0, -1, 1))
    yield own / "archived_sessions"


def ancestry(path: Path) -> list[tuple[Thread, Path | None]]:
    """Each fork on the way to this rollout, oldest first, with its base's file if that is still there."""
    forks: list[tuple[Thread, Path | None]] = []
    at: Path | None = path
    while at and len(forks) < MAX_FORKS and (thread := thread_of(at)).base:
        base = find(thread.base, at)
        forks.insert(0, (thread, at := None if base == at else base))
    return forks


def inherited(fork: Thread, base: Path) -> Iterator[Json]:
    return (record for _, record in takewhile(lambda placed: placed[0] < fork.base_size, Tail(base).news()))


class TranscriptFiles:
    """A rollout and its subagents' rollouts, as one stream in order of time."""

    def __init__(self, path: Path, skipped: Counter[str], subagents: Sequence[Path] = ()) -> None:
        self.main = Tail(path, skipped)
        self._path, self._skipped = path, skipped
        self._tails = {path: self.main} | {each: Tail(each, skipped) for each in subagents}
        self._named: set[str] = set()
        self._awaited: set[str] = set()  # subagents whose files have not been found

    def news(self) -> Iterator[tuple[Path, Placed]]:
        """The records not yet given, each with its file. A subagent joins in at the record that names it."""
        heap: list[tuple[str, bool, Path, Placed, Iterator[Placed]]] = []

        def advance(path: Path, stream: Iterator[Placed]) -> None:
            if placed := next(stream, None):  # in a tie, a subagent's call spends a grant before the next prompt
                heapq.heappush(heap, (string(placed[1], "timestamp"), path == self._path, path, placed, stream))

        self._adopt(set(self._awaited))
        for path, tail in self._tails.items():
            advance(path, tail.news())
        while heap:
            _, _, path, placed, stream = heapq.heappop(heap)
            yield path, placed
            advance(path, stream)
            for adopted in self._adopt(_subagents_in(placed[1]) - self._named):
                advance(adopted, self._tails[adopted].news())

    def _adopt(self, thread_ids: set[str]) -> list[Path]:
        """Follow these threads from now on. Returns the files that are new."""
        adopted = []
        for thread_id in thread_ids:
            self._named.add(thread_id)
            self._awaited.add(thread_id)
            if path := find(thread_id, self._path):
                self._awaited.discard(thread_id)
                if path not in self._tails:
                    self._tails[path] = Tail(path, self._skipped)
                    adopted.append(path)
        return adopted


def _subagents_in(record: Json) -> set[str]:
    payload = mapping(record, "payload")
    match payload.get("item", payload):
        case {"tool": "spawn_agent", "receiver_thread_ids": list(ids)}:
            return set(map(str, ids))
        case {"kind": "started", "agent_thread_id": str(thread_id)} | {"new_thread_id": str(thread_id)}:
            return {thread_id}
        case {"type": "function_call_output", "output": str(text)} if text.startswith('{"agent_id":'):
            return {string(spawned, "agent_id") for spawned in parse_line(text.encode())}
    return set()
