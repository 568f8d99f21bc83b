"""Grants and bans that the user stored on purpose."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from hook.jsonl import Json
from hook.store.files import locked, read_small
from hook.store.formats import parse_document, write_document

FILE = "memory.json"


@dataclass(frozen=True, slots=True)
class Memory:
    id: str
    text: str
    origin: str  # the command that stored it
    created: float
    project: str = ""  # the workspace root; empty for every project
    expires: float | None = None

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires <= time.time()


def parse_memories(folder: Path, data: bytes | None) -> list[Memory]:
    return [] if data is None else parse_document(folder / FILE, data, _build)


def read_memories(folder: Path) -> list[Memory]:
    return parse_memories(folder, read_small(folder / FILE))


@contextmanager
def editing(folder: Path) -> Iterator[list[Memory]]:
    """The memories as a list to change. It is stored unless the block raises."""
    with locked(folder / FILE):
        memories = read_memories(folder)
        yield memories
        write_document(folder / FILE, {"memories": [asdict(memory) for memory in memories]})


def add(
    memories: list[Memory], text: str, origin: str, created: float, project: str, expires: float | None = None
) -> Memory:
    """Append a memory under the next id. It replaces one in the same words, and those that have expired go."""
    number = 1 + max((int(kept.id) for kept in memories if kept.id.isdecimal()), default=0)
    memories[:] = [kept for kept in memories if not kept.expired and (kept.text, kept.project) != (text, project)]
    memories.append(Memory(str(number), text, origin, created, project, expires))
    return memories[-1]


def _build(document: Json) -> list[Memory]:
    memories = [Memory(**entry) for entry in document["memories"]]
    for memory in memories:
        texts = (memory.id, memory.text, memory.origin, memory.project)
        times = (memory.created, 0 if memory.expires is None else memory.expires)
        if not (all(isinstance(text, str) for text in texts) and all(isinstance(at, int | float) for at in times)):
            raise ValueError(f"memory {memory.id} has a value of the wrong type")
    return memories
