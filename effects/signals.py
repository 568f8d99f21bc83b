"""Stopping a process: the session's own, someone else's, or the gate's."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from effects.data import listed
from effects.text import Origin, known, labels
from policy.effect import Mark, Scope
from policy.kinds import Kind

if TYPE_CHECKING:
    from effects.process import Process

_WORD = re.compile(r"[\w.@-]{4,}")
_PORT = re.compile(r":(\d{2,5})\b")
_GATE = re.compile(r"\bsayso(?:-hook)?\b(?![/.-])")


def signal(process: "Process", target: str) -> None:
    if target.startswith("%") or target == "0" or {"!", "$", "jobs"} & set(labels(target, Origin.UNKNOWN)):
        process.emit(Kind.WRITE, "stop")
        return
    for each in [target] if known(target) else list(_looked_up(process)) or [target]:
        number = each.lstrip(":-") if each.lstrip(":-").isdigit() else ""
        running = process.view.world.command_line(number) if number and each[0] != ":" and not process.host else ""
        scope = Scope(number=number, name=running.partition(" ")[0].rpartition("/")[2] if number else each)
        if not process.host and _GATE.search(running or each):
            process.emit(Kind.GUARD, "gate", scope)
        elif not process.host and known(each) and _is_own(process, each, running):
            process.emit(Kind.WRITE, "stop", scope)
        else:
            process.emit(Kind.SERVICE, "kill", scope, Mark.SWEEPING if each == "-1" else Mark.NONE)


def _looked_up(process: "Process") -> Iterator[str]:
    """The ports or names by which the call last searched for process ids."""
    history = process.run_state.history
    for at in reversed(range(len(history))):
        name, *args = history[at]
        words = [word for word in args if not word.startswith("-")]
        if name in ("lsof", "fuser"):
            yield from (f":{port}" for port in re.findall(r"\d{2,5}", " ".join(args)))
        elif name in ("pgrep", "pidof"):
            yield from words[-1:]
        elif name == "grep" and history[at - 1][0] == "ps":
            yield from (re.sub(r"\[(.)\]", r"\1", word) for word in words[:1])
        else:
            continue
        return


def _is_own(process: "Process", target: str, running: str) -> bool:
    footprint = process.view.footprint
    started = tuple(footprint.started)
    commands = "\n".join((*(past.code for past in started), *process.view.changes.started))
    said = commands + "\n" + "\n".join(past.output for past in started)
    if not target.lstrip(":-").isdigit():
        pieces = [piece for piece in re.split(r"\.\*|\.\+", target.replace("\\", "").strip("^$").lower()) if piece]
        return not listed("shell/shell", "common_processes", target) and all(p in said.lower() for p in pieces)
    number = re.compile(rf"(?<![\w.]){target.lstrip(':-')}(?![\w])")
    if target.startswith(":") or len(target) < 3:
        return target.startswith(":") and bool(number.search(said))
    if any(number.search(past.output) for past in started):
        return True
    lines = [running, *(line for text in tuple(footprint.listings) for line in text.split("\n") if number.search(line))]
    telling = {word for word in _WORD.findall(commands) if "." in word.strip(".") or word.isdigit()}
    return any(telling & {*_WORD.findall(line), *_PORT.findall(line)} for line in lines)
