"""Read a conversation's files: as they grow, with its subagents, and back through a fork."""

import heapq
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from hook.agents.claude.records import blocks, texts
from hook.jsonl import Json, Placed, Tail, string
from hook.limits import MAX_FORKS

_EARLIER_TRANSCRIPT = re.compile(r"read the full transcript at: (/[^\n]{1,4096}?\.jsonl)")


class TranscriptFiles:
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
    return (record for _, record in TranscriptFiles(path, skipped).news())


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
