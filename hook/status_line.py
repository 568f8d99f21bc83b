"""`sayso statusline`: it prints what the worker last wrote down for a conversation, after the mode.

An agent runs it after every message, so it imports only built-in modules. `json` would double its time.
"""

import _json
import posix
import sys
import time

SWITCH_FILE = "switch.json"  # in the state folder
STATUS_FOLDER = "status"  # there too, with a file for each conversation that sums up its statements

_VERSION = 1  # of both
_MINUTE = 60


class _Dialect:
    """What the scanner of `json` wants to know."""

    strict, object_hook, object_pairs_hook = True, None, None
    parse_float, parse_int, parse_constant = float, int, str


def stem_of(session: str) -> str:
    """The start of the name of each of a conversation's files."""
    return "".join(char if char.isascii() and (char.isalnum() or char == "-") else "_" for char in session[:200])


def main() -> None:
    """The agent describes its session on standard input. From a terminal, only the mode is printed."""
    sys.stdout.buffer.write(f"{line(b'' if sys.stdin.isatty() else sys.stdin.buffer.read())}\n".encode())


def line(payload: bytes) -> str:
    try:
        switch = _stored(SWITCH_FILE)
        left = float(str(switch.get("paused_until", 0))) - time.time()
        mode = f"paused {int(left // _MINUTE) + 1}m" if left > 0 else switch.get("mode", "enforce")
        session = _parsed(payload).get("session_id")
        summary = _stored(f"{STATUS_FOLDER}/{stem_of(str(session))}.json").get("line") if session else ""
    except (OSError, ValueError, OverflowError):
        return "sayso: its state or the session cannot be read. Run `sayso doctor`."
    return f"sayso {mode} · {summary}" if summary else f"sayso {mode}"


def _stored(name: str) -> dict[str, object]:
    """A document in the state folder; empty if there is none."""
    state = posix.environ.get(b"XDG_STATE_HOME", b"")
    state = state if state[:1] == b"/" else posix.environ.get(b"HOME", b"") + b"/.local/state"
    try:
        with open(b"%b/sayso/%b" % (state, name.encode()), "rb") as file:
            document = _parsed(file.read())
    except FileNotFoundError:
        return {}
    if document.get("version") != _VERSION:
        raise ValueError(name)
    return document


def _parsed(data: bytes) -> dict[str, object]:
    scan = _json.make_scanner(_Dialect())  # type: ignore[arg-type]
    try:
        found = scan(data.decode().lstrip("\ufeff \t\r\n") or "{}", 0)[0]
    except (StopIteration, SystemError):  # its ways to report bad text while `json` is not loaded
        found = None
    if not isinstance(found, dict):
        raise ValueError("not a JSON object")
    return found
