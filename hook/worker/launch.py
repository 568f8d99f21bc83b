"""The client's way out of trouble: start a worker, else judge in a process of its own, else ask.

Like the client, this imports only modules that cost nothing to load.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import fcntl
import posix
import sys

from hook.client import DEADLINE, exchange, folders, name, private

GATED = ("PreToolUse", "PreSkillShellCommand")  # the events that wait for a verdict; the second is a skill's `!` line
# An entry sets these for the client, which cannot afford to load its agent's code.
FAILURE_VARIABLE = "SAYSO_FAILURE"  # the answer that stops a call, with REASON inside a JSON string
PROMPT_VARIABLE = "SAYSO_PROMPT"  # set if the event is a submitted prompt
REASON = "@REASON@"

_ATTEMPTS = 2  # a worker may exit, or be killed, just as a call reaches it
_MACOS_PEER_PID = (0, 2)  # SOL_LOCAL, LOCAL_PEERPID


def event_of(request: bytes) -> str:
    """The event to answer a request under, told without parsing it. Inside a JSON string, a quote would be escaped."""
    return GATED[b'"hook_event_name":"%b"' % GATED[1].encode() in request.replace(b'": "', b'":"')]


def asking(event: str) -> str:
    """The form of a failure for entries that give none of their own."""
    return (
        f'{{"hookSpecificOutput":{{"hookEventName":"{event}","permissionDecision":"ask",'
        f'"permissionDecisionReason":"{REASON}"}}}}'
    )


def failure(cause: str, request: bytes) -> bytes:
    """The answer to a request that cannot be judged, in the form that its entry gives."""
    environment = b"\0" + request.partition(b"\0\0")[0]
    form = environment.partition(b"\0%b=" % FAILURE_VARIABLE.encode())[2].partition(b"\0")[0]
    form = form or posix.environ.get(FAILURE_VARIABLE.encode(), b"")
    return filled(form.decode() or asking(event_of(request)), cause).encode()


def filled(form: str, cause: str) -> str:
    """The form with the cause in place of each `REASON`. `json` would cost a third of a start-up."""
    text = "".join(char if char.isprintable() and char not in '"\\' else "?" for char in cause)
    return form.replace(REASON, f"sayso error: {text}")


def recover(error: BaseException, link: _socket.socket, request: bytes, program: "list[str]") -> bytes:
    """The answer to a request that the usual path failed on. The deadline's alarm arrives as KeyboardInterrupt."""
    is_prompt = PROMPT_VARIABLE.encode() in posix.environ or b'"UserPromptSubmit"' in request
    if isinstance(error, KeyboardInterrupt) and is_prompt:
        _retire(link)
        _signal.alarm(DEADLINE)  # a prompt may hold a ban, so it gets a second worker
        error = ConnectionError()
    links = [link]
    try:
        if not (request and isinstance(error, OSError)):
            raise error
        if not posix.access(program[0], posix.X_OK):
            raise FileNotFoundError(f"{program[0]} is missing")
        for connect in (*[_resident] * _ATTEMPTS, _single_use):
            try:
                links.append(connect(program))
                return exchange(links[-1], request)
            except OSError as failed:
                error = failed
        raise error
    except KeyboardInterrupt:
        _retire(links[-1])
        cause = f"no verdict within {DEADLINE} seconds"
    except Exception as failed:
        cause = str(failed) or type(failed).__name__
    _signal.alarm(0)
    cause += ", so this call was not checked. If it happens again, run `sayso doctor`."
    return failure(cause, request)


def peer(link: _socket.socket) -> int:
    """The id of the process that listens at the other end; 0 if it is out of sight."""
    if sys.platform == "darwin":
        return link.getsockopt(*_MACOS_PEER_PID)
    return int.from_bytes(link.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)[:4], sys.byteorder)


def _retire(link: _socket.socket) -> None:
    """Kill a worker that missed the deadline. It is only a cache, and would stall the next call too."""
    try:
        if (pid := peer(link)) > 0 and pid != posix.getpid() and link.getpeername():
            posix.kill(pid, _signal.SIGKILL)
    except OSError:
        return


def _resident(program: "list[str]") -> _socket.socket:
    """Connect to the worker, starting one if need be. Of several racing clients, the first to hold the lock does."""
    folder = _usable_folder(len(name(program)))
    path, link = folder + name(program), _socket.socket(_socket.AF_UNIX)
    if link.connect_ex(path):
        lock = posix.open(folder, posix.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            link = _socket.socket(_socket.AF_UNIX)
            if link.connect_ex(path):
                link = _start_at(path, program)
        finally:
            posix.close(lock)
    return link


def _start_at(path: bytes, program: "list[str]") -> _socket.socket:
    if posix.access(path, posix.F_OK):
        posix.unlink(path)
    listener, link = _socket.socket(_socket.AF_UNIX), _socket.socket(_socket.AF_UNIX)
    try:
        listener.bind(path)
        _spawn([*program, "hook", "serve"], listener, listen=True)
    finally:
        listener.close()
    link.connect(path)  # the kernel holds the call until the worker is up, and drops it if the worker dies
    return link


def _single_use(program: "list[str]") -> _socket.socket:
    link, other_end = _socket.socketpair()
    try:
        _spawn([*program, "hook", "once"], other_end, listen=False)
    finally:
        other_end.close()
    return link


def _usable_folder(name_length: int) -> bytes:
    longest = 103 if sys.platform == "darwin" else 107
    for folder in folders(posix.environ.get(b"XDG_RUNTIME_DIR", b"")):
        if len(folder) + name_length <= longest:
            try:
                posix.mkdir(folder, 0o700)
            except FileExistsError:
                pass
            except OSError:
                continue
            if private(folder):
                return folder
    raise PermissionError("there is no private folder for the socket")


def _spawn(argv: "list[str]", stdin: _socket.socket, *, listen: bool) -> None:
    """An agent waits for whoever holds the hook's output, and at a timeout kills all but double-forked processes."""
    started, starting = posix.pipe()
    if child := posix.fork():
        posix.close(starting)
        posix.read(started, 1)
        posix.close(started)
        posix.waitpid(child, 0)
        return
    try:
        posix.setsid()
        if not posix.fork():
            if listen:
                stdin.listen(_socket.SOMAXCONN)  # here, so that `peer` names this process
            nowhere = posix.open("/dev/null", posix.O_WRONLY)
            for source, target in ((stdin.fileno(), 0), (nowhere, 1), (nowhere, 2)):
                posix.dup2(source, target)
            posix.closerange(3, 1024)
            posix.chdir("/")
            kept = {key: value for key, value in posix.environ.items() if key in (b"HOME", b"PATH", b"LD_LIBRARY_PATH")}
            posix.execve(argv[0], argv, {**kept, b"LC_CTYPE": b"C.UTF-8", b"MALLOC_ARENA_MAX": b"2"})
    finally:
        posix._exit(0)
