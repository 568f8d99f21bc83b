"""Finding one of the user's conversations, with whichever agent it was."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from hook.agents.known import AGENTS, writer_of
from hook.interface import Log
from hook.jsonl import head_records
from sayso import here


def id_of(log: Log) -> str:
    """The id that the agent shows its user and sends its hooks."""
    return log.live_id or log.session


def latest() -> Log | None:
    """The conversation in the current folder or project that was last added to."""
    folders = (os.getcwd(), here.root())
    return next((log for log in _newest_first() if AGENTS[log.agent].project_of(log) in folders), None)


def meant(wanted: str | None) -> Log | None:
    """The conversation that is asked for, else the one that this command is run from, else the project's latest."""
    inherited = (os.environ.get(agent.session_variable) for agent in AGENTS.values())
    wanted = wanted or next(filter(None, inherited), "")
    return named(wanted) if wanted else latest()


def named(wanted: str) -> Log:
    """The conversation with this transcript, this id, or an id that starts so."""
    if os.path.isfile(wanted):
        if log := _described(Path(wanted).resolve()):
            return log
        raise click.ClickException(f"{wanted} is not a transcript of an agent that sayso knows.")
    found = []
    for log in _newest_first():
        if id_of(log) == wanted:
            return log
        if id_of(log).startswith(wanted):
            found.append(log)
    if not found:
        raise click.ClickException(f"no conversation under {' or '.join(map(str, _folders()))} has the id {wanted}.")
    if (count := len(set(map(id_of, found)))) > 1:
        raise click.ClickException(f"{count} conversations have ids that start with {wanted}. Give more of it.")
    return found[0]


def _folders() -> list[Path]:
    return [agent.logs.folder(os.environ) for agent in AGENTS.values()]


def _newest_first() -> Iterator[Log]:
    paths = (path for folder in _folders() for path in folder.rglob("*.jsonl") if path.is_file())
    for path in sorted(paths, key=os.path.getmtime, reverse=True):
        with suppress(OSError, ValueError):
            if (log := _described(path)) and not log.is_subagent:
                yield log


def _described(path: Path) -> Log | None:
    writers = map(writer_of, head_records(path))
    return next((agent.logs.describe(path) for agent in writers if agent), None)
