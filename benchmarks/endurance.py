"""The worker's memory and idle time after many calls. It is called on its socket, and measured through /proc."""

import json
import os
import socket
import time
from itertools import count, islice
from pathlib import Path

from benchmarks import calls
from benchmarks.bench import Bench
from benchmarks.driver import Chat, Json, Said
from hook.client import exchange
from hook.places import Places
from hook.worker.control import workers

CONVERSATIONS = 200
IDLE = 3  # seconds
_AT_ONCE = 10
_CALLS_A_PROMPT = 20


def endure(here: Bench, total: int) -> tuple[list[float], float]:
    """The megabytes in use after each quarter of the calls, and the milliseconds of CPU that idling then takes."""
    here.hook.stop()
    here.chat()
    (worker,) = workers(Places.of(here.hook.env))
    environment = "\0".join(f"{name}={value}" for name, value in here.hook.env.items())

    def send(payload: Json) -> Said:
        with socket.socket(socket.AF_UNIX) as link:
            link.connect(worker["socket"])
            return Said.of(exchange(link, f"{environment}\0\0{json.dumps(payload)}".encode()))

    stream, numbers, sizes = calls.synthetic(here.project), count(), []
    for done in range(_AT_ONCE, CONVERSATIONS + 1, _AT_ONCE):
        chats = [Chat(send, here.home, here.project) for _ in range(_AT_ONCE)]
        for step in range(total // CONVERSATIONS):
            for chat, call in zip(chats, islice(stream, _AT_ONCE), strict=True):
                if step % _CALLS_A_PROMPT == 0:
                    chat.reply("That part is done, and the tests pass. " * 20)
                    chat.say(calls.prompt(next(numbers)))
                if (said := chat.run(call, "ok\n" * 300)).reason.startswith("sayso error:"):
                    raise RuntimeError(said.reason)
        for chat in chats:
            chat.transcript.unlink()
        if done % (CONVERSATIONS // 4) == 0:
            sizes.append(_megabytes(worker["pid"]))
    time.sleep(1)
    before = _cpu(worker["pid"])
    time.sleep(IDLE)
    return sizes, _cpu(worker["pid"]) - before


def _megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def _cpu(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) * 1000 / os.sysconf("SC_CLK_TCK")
