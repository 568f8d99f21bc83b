"""The registered command: it hands one event to the worker and prints the answer.

Every call pays for this file, so it holds only the usual path and imports only built-in modules.
It runs under `python -I -S`, version 3.8 or later.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import posix
import sys

DEADLINE = 4  # seconds


def folders(runtime: bytes) -> "list[bytes]":
    return [b"%b/sayso-%d" % (base, posix.getuid()) for base in (runtime, b"/tmp") if base[:1] == b"/"]


def private(folder: bytes) -> bool:
    status = posix.lstat(folder)
    return status.st_uid == posix.getuid() and status.st_mode & 0o170077 == 0o040000


def name(program: "list[str]") -> bytes:
    """One socket for each build and home. The home's device tells apart containers that share /tmp."""
    home = posix.environ.get(b"HOME", b"")
    device = posix.stat(home).st_dev if posix.access(home, 0) else 0
    built = [posix.stat(path).st_mtime_ns for path in (program[0], __file__) if posix.access(path, 0)]
    return b"/%x.sock" % (int.from_bytes(ascii((program, built, home, device)).encode(), "big") % (2**48 - 59))


def exchange(link: _socket.socket, request: bytes) -> bytes:
    link.sendall(request)
    link.shutdown(_socket.SHUT_WR)
    reply = b""
    while reply[-1:] != b"\n":
        if not (more := link.recv(65536)):
            raise ConnectionError("the worker stopped without an answer")
        reply += more
    return reply[:-1]


def run(program: "list[str]") -> None:
    """`program` is the command that runs sayso."""
    _signal.signal(_signal.SIGALRM, _signal.default_int_handler)
    _signal.alarm(DEADLINE)
    link, request = _socket.socket(_socket.AF_UNIX), b""
    try:
        environment = b"\0".join(map(b"=".join, posix.environ.items()))
        request = b"%b\0\0%b" % (environment, sys.stdin.buffer.read(1 << 26))
        folder = folders(posix.environ.get(b"XDG_RUNTIME_DIR", b""))[0]
        if not private(folder):
            raise PermissionError
        link.connect(folder + name(program))
        reply = exchange(link, request)
    except BaseException as error:
        sys.path.append(__file__.rpartition("/")[0].rpartition("/")[0])  # the registered command imports this bare
        sys.modules["hook.client"] = sys.modules[__name__]
        from hook.worker.launch import recover

        reply = recover(error, link, request, program)
    posix.write(1, reply)
    posix._exit(0)  # shutting the interpreter down would add a sixth to the run
