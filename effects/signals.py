"""Stopping a process: the session's own, someone else's, or the gate's."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from effects.data import listed, table
from effects.footprint import DETACHES, PastCommand
from effects.run_state import StatefulActor
from effects.text import Origin, known, labels
from policy.effect import Mark, Scope
from policy.kinds import Kind

_ANNOUNCEMENT_WORDS = 6  # "server started with pid 512" is shorter than a line of ps
_WORD = re.compile(r"[\w.@-]{4,}")
_PORT = re.compile(r":(\d{2,5})\b")
_LISTENER = re.compile(r"^\S+ +(\d+) .*:(\d{2,5}) \(LISTEN\)", re.MULTILINE)  # a line of lsof
_DEV_SCRIPT = re.compile(r"(?:npm|pnpm|yarn|bun) (?:\S+ ){0,3}(?:dev|start|serve|preview)(?::\S+)?(?: |$)")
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
            scope = replace(scope, port=number if each.startswith(":") else _port_of(process, number))
            process.emit(Kind.SERVICE, "kill", scope, Mark.SWEEPING if each == "-1" else Mark.NONE)


def _port_of(process: StatefulActor, pid: str) -> str:
    """The one port on which the latest listing that has this process shows it listening."""
    for _, text in reversed(tuple(process.view.footprint.listings)) if pid and not process.host else ():
        if ports := {port for listed_pid, port in _LISTENER.findall(text) if listed_pid == pid}:
            return ports.pop() if len(ports) == 1 else ""
    return ""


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
    in_call = (*process.view.changes.started, *filter(DETACHES.search, map(" ".join, process.run_state.history)))
    said = "\n".join((*(f"{past.code}\n{past.output}" for past in started), *in_call)).lower()
    digits = target.lstrip(":-")
    if not digits.isdigit():
        patterns = target.split("|")
        is_common = any(listed("shell/shell", "common_processes", each) for each in patterns)
        return not is_common and all(_names_own(process, each, said) for each in patterns)
    number = re.compile(rf"(?<![\w.]){digits}(?!\w)")
    if target.startswith(":"):
        return bool(number.search(said))
    listings = tuple(process.view.footprint.listings)
    if len(digits) < 3:
        return False
    if any(_started(past, number, running, listings) for past in started):
        return True
    since = started[-1].order if started else 0
    lines = (line for order, text in listings if order >= since for line in text.split("\n") if number.search(line))
    return any(_is_own_server(process, line) for line in (running, *lines) if line)


def _is_own_server(process: StatefulActor, line: str) -> bool:
    """Whether a line that describes a process shows a server that the session left running, out of its workspace."""
    here = any(process.in_workspace(word) for word in line.split() if word.startswith("/"))
    return here and any(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", line) for name in _servers(process))


def _servers(process: StatefulActor) -> Iterator[str]:
    """The names that the session's development servers go by in a list of processes.

    Where the project's scripts cannot be read, as in replay, its `dev` script may start any of them.
    """
    servers: dict[str, list[str]] = table("shell/shell")["servers"]
    for changes in process.view.left_running():
        for program, *words in changes.commands:
            if _DEV_SCRIPT.match(" ".join((program, *words))) and process.exists("package.json") is None:
                yield from chain.from_iterable(servers.values())
            yield from servers.get(posixpath.basename(program), ())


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
    is_server = pattern.replace(".*", " ").lower() in _servers(process)
    return is_server or any(all(each.search(line) for each in wanted) for line in ran)


def _started(past: PastCommand, pid: re.Pattern[str], running: str, listings: Iterable[tuple[int, str]]) -> bool:
    """Whether the command printed this process id, or the process has a file name or port that the command had."""
    if any(pid.search(line) and len(line.split()) <= _ANNOUNCEMENT_WORDS for line in past.output.split("\n")):
        return True
    later = (line for order, text in listings if order >= past.order for line in text.split("\n") if pid.search(line))
    telling = {word for word in _WORD.findall(past.code) if "." in word.strip(".") or word.isdigit()}
    return any(telling & {*_WORD.findall(line), *_PORT.findall(line)} for line in (running, *later))
