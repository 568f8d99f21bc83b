"""Stopping a process: the session's own, someone else's, or the gate's."""

import re
from collections.abc import Iterable, Iterator

from effects.data import listed
from effects.footprint import PastCommand
from effects.run_state import StatefulActor
from effects.text import Origin, known, labels
from policy.effect import Mark, Scope
from policy.kinds import Kind

_ANNOUNCEMENT_WORDS = 6  # "server started with pid 512" is shorter than a line of ps
_WORD = re.compile(r"[\w.@-]{4,}")
_PORT = re.compile(r":(\d{2,5})\b")
_GATE = re.compile(r"\bsayso(?:-hook)?\b(?![/.-])")


def signal(process: StatefulActor, target: str) -> None:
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


def _looked_up(process: StatefulActor) -> Iterator[str]:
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


def _is_own(process: StatefulActor, target: str, running: str) -> bool:
    started = tuple(process.view.footprint.started)
    said = "\n".join((*(f"{past.code}\n{past.output}" for past in started), *process.view.changes.started)).lower()
    digits = target.lstrip(":-")
    if not digits.isdigit():
        return not listed("shell/shell", "common_processes", target) and _names_own(process, target, said)
    number = re.compile(rf"(?<![\w.]){digits}(?!\w)")
    if target.startswith(":"):
        return bool(number.search(said))
    listings = tuple(process.view.footprint.listings)
    return len(digits) > 2 and any(_started(past, number, running, listings) for past in started)


def _names_own(process: StatefulActor, pattern: str, said: str) -> bool:
    """Whether a pkill pattern fits what the session left running, or what the scripts of those commands run."""
    pieces = [piece for piece in re.split(r"\.[*+]", pattern.replace("\\", "").strip("^$").lower()) if piece]
    # A dot is any character, and `cargo mutants` runs as cargo-mutants.
    wanted = [re.compile("[- ]".join(map(re.escape, re.split("[- ]", p))).replace(r"\.", ".")) for p in pieces]
    if not pattern.strip(".*+^$\\"):
        return False
    if all(each.search(said) for each in wanted):
        return True
    ran = (" ".join(command).lower() for changes in process.view.left_running() for command in changes.commands)
    return any(all(each.search(line) for each in wanted) for line in ran)


def _started(past: PastCommand, pid: re.Pattern[str], running: str, listings: Iterable[tuple[int, str]]) -> bool:
    """Whether the command printed this process id, or the process has a file name or port that the command had."""
    if any(pid.search(line) and len(line.split()) <= _ANNOUNCEMENT_WORDS for line in past.output.split("\n")):
        return True
    later = (line for order, text in listings if order >= past.order for line in text.split("\n") if pid.search(line))
    telling = {word for word in _WORD.findall(past.code) if "." in word.strip(".") or word.isdigit()}
    return any(telling & {*_WORD.findall(line), *_PORT.findall(line)} for line in (running, *later))
