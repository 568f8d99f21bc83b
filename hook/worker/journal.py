"""What a transcript cannot tell: prompts that have not landed, our own asks, revocations and past effects."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import orjson

from hook.jsonl import Json, Tail
from hook.places import ENCODINGS
from hook.status_line import STATUS_FOLDER, stem_of
from hook.store.effects import parse_effect, whole_effect_json
from hook.store.files import append_line
from lexicon.reader import cache
from policy.effect import Effect

VERSION = 1
KEPT_DAYS = 30  # as long as agents keep a transcript by default


class Journal:
    """One conversation's entries. Several processes may add to them."""

    def __init__(self, folder: Path, session: str) -> None:
        self.path = folder / f"{stem_of(session)}.jsonl"
        self._tail = Tail(self.path)
        self._unsaved: list[Json] = []
        self._unsaved_read = 0

    def add(self, kind: str, **fields: object) -> None:
        """Append an entry.

        An entry that a full or read-only disk refuses is still among the `news` for as long as the worker lives.
        """
        try:
            self.save(kind, **fields)
        except (OSError, orjson.JSONEncodeError):
            self._unsaved.append(_entry(kind, fields))

    def save(self, kind: str, **fields: object) -> None:
        """Append an entry, or raise OSError."""
        append_line(self.path, orjson.dumps(_entry(kind, fields)))

    def rewind(self) -> None:
        self._tail, self._unsaved_read = Tail(self.path), 0

    def news(self) -> Iterator[Json]:
        if self._tail.rewritten():
            self.rewind()
        with suppress(PermissionError):
            for _, entry in self._tail.news():
                if entry.get("version") != VERSION:
                    raise ValueError(f"{self.path} was written by another version of sayso; start a new conversation")
                yield entry
        fresh, self._unsaved_read = self._unsaved[self._unsaved_read :], len(self._unsaved)
        yield from fresh


def _entry(kind: str, fields: Json) -> Json:
    return {"version": VERSION, "kind": kind, "time": time.time(), **fields}


def prune(folder: Path) -> None:
    """Delete old journals, and the status files and encodings that go with them."""
    cache.prune(folder.with_name(ENCODINGS), KEPT_DAYS)
    oldest = time.time() - KEPT_DAYS * 86400
    for path in (*folder.glob("*.jsonl"), *folder.with_name(STATUS_FOLDER).glob("*.json")):
        with suppress(OSError):
            if path.stat().st_mtime < oldest:
                path.unlink()


def stored(effects: Iterable[Effect]) -> list[Json]:
    return list(map(whole_effect_json, effects))


def restored(entries: Iterable[Json]) -> tuple[Effect, ...]:
    return tuple(map(parse_effect, entries))
