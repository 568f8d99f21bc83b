"""What `replay` and `label` share: choosing the logs, and playing them with a progress bar."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from sayso.here import places
from sayso.times import duration

if TYPE_CHECKING:
    from replay.configs import ConfigSource
    from replay.ledger import Ledger
    from replay.run import Job

Command = TypeVar("Command", bound=Callable[..., Any])

EXISTING = click.Path(exists=True, path_type=Path)


def history_options(command: Command) -> Command:
    options = (
        click.argument("paths", nargs=-1, type=EXISTING, metavar="[PATH]..."),
        click.option("--since", type=moment, metavar="WHEN", help="Only calls since a date (2026-11-30) or age (7d)."),
        click.option(
            "--project", type=project, default="", metavar="NAME", help="Only this folder, or part of a name."
        ),
        click.option("--session", default="", metavar="ID", help="Only sessions or cases whose id starts so."),
        click.option("--config", type=EXISTING, help="Judge under this configuration folder or policy file."),
        click.option("--jobs", type=click.IntRange(1), metavar="N", help="Processes to use.  [default: all cores]"),
    )
    for option in reversed(options):
        command = option(command)
    return command


def moment(text: str) -> float:
    try:
        return datetime.fromisoformat(text.strip()).timestamp()
    except ValueError:
        pass
    try:
        return time.time() - duration(text)
    except click.BadParameter:
        raise click.BadParameter(f"{text!r} is neither a date (2026-11-30) nor an age (12h, 7d, 4w).") from None


def project(text: str) -> str:
    return os.path.abspath(os.path.expanduser(text)) if text.startswith((".", "~", "/")) else text.rstrip("/")


def config_source(path: Path | None) -> "ConfigSource":
    """A broken configuration stops here, with its file and line, instead of turning every verdict into an ask."""
    from replay.configs import ConfigSource, load_source
    from replay.staging import try_config

    source = ConfigSource.named(path, places().config) if path else ConfigSource(places().config)
    try_config(load_source(source))
    return source


@contextmanager
def replayed(job: "Job", paths: Sequence[Path], jobs: int | None) -> Iterator["Ledger"]:
    from replay.ledger import Ledger
    from replay.run import SIZE_PER_PROCESS, cores, play_all, size_of
    from replay.sources import find_sources

    own = places().claude / "projects"
    if not paths and not own.is_dir():
        raise ValueError(f"there are no Claude Code logs in {own}. Name a transcript, a folder or a case file.")
    with closing(Ledger()) as ledger:
        sources = find_sources(paths or [own], job.selection, ledger.skipped)
        sizes = [size_of(source) for source in sources]
        processes = min(len(sources), jobs or min(cores(), 1 + sum(sizes) // SIZE_PER_PROCESS))
        hidden = sum(sizes) < SIZE_PER_PROCESS or not sys.stderr.isatty()
        bar = click.progressbar(length=sum(sizes), label="Replaying", show_eta=False, file=sys.stderr, hidden=hidden)
        with bar, closing(play_all(job, sources, processes)) as results:
            for played, size in zip(results, sizes, strict=True):
                ledger.add(played)
                bar.update(size)
        yield ledger
