"""Ending scripts and tasks that run themselves, by whatever route."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

_MAX_ROUNDS = 3  # of a task that passes itself other arguments each time
_running: ContextVar[tuple[tuple[str, ...], ...]] = ContextVar("running", default=())


@contextmanager
def entered(file: str, words: Sequence[str]) -> Iterator[bool]:
    """Yields False if the file is already running with these words, since a second round adds no effect."""
    key, running = (file, *words), _running.get()
    token = _running.set((*running, key))
    try:
        yield key not in running and sum(each[:2] == key[:2] for each in running) < _MAX_ROUNDS
    finally:
        _running.reset(token)
