"""The resident process behind the client. It is only a cache: killing it changes no verdict."""

import gc
import os
import resource
import signal
import socket
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress

import orjson

from hook.client import DEADLINE, private
from hook.interface import Agent
from hook.places import Places
from hook.worker.control import STATUS_REQUEST
from hook.worker.gate import Gate

_IDLE = 30 * 60  # seconds
_CHECK_EVERY = 60  # seconds between looks at whether anyone can still reach the socket
_TRIM_EVERY = 1  # seconds, while there are calls
_SPARE_THREADS = 2
_RUNAWAY = 60  # seconds after the last call at which work that still goes on ends the process
_MEMORY = 2 << 30  # bytes; past this a call fails with MemoryError, and asks


class Worker:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._started = self._last_call = time.monotonic()
        self._calls = 0
        self._trim_after = self._started
        self._spare = 0  # threads that wait for a call
        self._busy = 0
        self._lock = threading.Lock()

    def serve(self, listener: socket.socket) -> None:
        path = listener.getsockname()
        if not private(os.fsencode(os.path.dirname(path))):
            return
        inode = _inode(path)
        self._add_thread(listener)
        while _inode(path) == inode:
            if time.monotonic() - self._last_call > _IDLE:
                os.unlink(path)
                return
            time.sleep(_CHECK_EVERY)

    def answer(self, link: socket.socket) -> None:
        """Reply first. The log and the preparations for the next call come after the client has gone."""
        with link, suppress(OSError):
            link.settimeout(DEADLINE)
            request = b"".join(iter(lambda: link.recv(1 << 16), b""))
            if request == STATUS_REQUEST:
                link.sendall(self._status() + b"\n")
                return
            environment, _, payload = request.partition(b"\0\0")
            env = dict(pair.partition("=")[::2] for pair in os.fsdecode(environment).split("\0"))
            self._calls += 1
            with self._gate.answering(payload, env) as reply:
                link.sendall(reply + b"\n")
                link.close()
            if time.monotonic() > self._trim_after:
                _give_back_memory()
                self._trim_after = time.monotonic() + _TRIM_EVERY

    def _add_thread(self, listener: socket.socket) -> None:
        self._spare += 1
        threading.Thread(target=self._work, args=(listener,), daemon=True).start()

    def _work(self, listener: socket.socket) -> None:
        """The thread that accepts a call answers it. Another is always left to accept, so no call waits its turn."""
        try:
            while True:
                link = listener.accept()[0]
                with self._lock:
                    self._last_call = time.monotonic()
                    self._busy += 1
                    self._spare -= 1
                    signal.alarm(_RUNAWAY)  # no client watches over the chores, and no thread can interrupt another
                    if not self._spare:
                        self._add_thread(listener)
                self.answer(link)
                with self._lock:
                    self._busy -= 1
                    if not self._busy:
                        signal.alarm(0)
                    if self._spare >= _SPARE_THREADS:
                        return
                    self._spare += 1
        except BaseException:
            os._exit(1)  # with no thread to accept, clients would hang instead of starting a new worker

    def _status(self) -> bytes:
        status = {"home": str(Places.of(os.environ).home), "uptime": round(time.monotonic() - self._started)}
        return orjson.dumps(status | {"calls": self._calls, "conversations": len(self._gate.conversations)})


def main(agents: Mapping[str, Agent], *, resident: bool) -> None:
    sys.setswitchinterval(0.001)  # a quick call soon gets its turn beside a slow one
    with suppress(ValueError, OSError):  # the limit is lower already
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    if resident:
        Worker(Gate(agents, resident=True)).serve(socket.socket(fileno=0))
    else:
        signal.alarm(DEADLINE)
        Worker(Gate(agents)).answer(socket.socket(fileno=0))
    os._exit(0)


def _give_back_memory() -> None:
    """glibc keeps what was freed, which after loading and running the model is tens of megabytes."""
    with suppress(ImportError, AttributeError):  # a Python without ctypes, or another C library
        import ctypes  # after the first answer, which would otherwise wait for it

        ctypes.CDLL(None).malloc_trim(0)


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except OSError:
        return None
