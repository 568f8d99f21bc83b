"""Find and stop the workers that serve this home."""

import json
import os
import signal
import socket
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from hook.client import exchange, private
from hook.places import Places
from hook.worker.launch import peer

STATUS_REQUEST = b"status"


def workers(places: Places) -> list[dict[str, Any]]:
    """The pid, socket, home, uptime in seconds and counts of calls and conversations of each worker that answers."""
    found = []
    for path in _sockets(places):
        with suppress(OSError, ValueError), socket.socket(socket.AF_UNIX) as link:
            link.settimeout(1)
            link.connect(str(path))
            found.append({"pid": peer(link), "socket": str(path)} | json.loads(exchange(link, STATUS_REQUEST)))
    return [worker for worker in found if worker.get("home") == str(places.home)]


def stop_workers(places: Places) -> int:
    """Stop this home's workers, and return how many there were.

    A call in flight is not lost: its client starts another worker, or asks.
    """
    found = workers(places)
    for worker in found:
        with suppress(OSError):
            os.unlink(worker["socket"])
        with suppress(OSError):
            if worker["pid"] > 0:
                os.kill(worker["pid"], signal.SIGTERM)
    return len(found)


def _sockets(places: Places) -> Iterator[Path]:
    for folder in places.runtime:
        with suppress(OSError):
            if private(bytes(folder)):
                yield from sorted(folder.glob("*.sock"))
