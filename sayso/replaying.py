"""What `replay`, `label` and `tune` share: choosing the logs, and playing them with a progress bar."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click

from hook.agents.known import AGENTS, DEFAULT
from replay.configs import ConfigSource, load_source
from replay.results import Results
from replay.run import SIZE_PER_PROCESS, Job, cores, play_all, size_of
from replay.sources import Selection, find_sources
from replay.staging import try_config
from sayso.here import places
from sayso.times import since_option

Command = TypeVar("Command", bound=Callable[..., Any])

EXISTING = click.Path(exists=True, path_type=Path)


def replay_options(command: Command) -> Command:
    """One option for each field of `ReplayOptions`."""
    options = (
        click.argument("paths", nargs=-1, type=EXISTING, metavar="[PATH]..."),
        since_option,
        click.option("--project", default="", metavar="NAME", help="Only this folder, or part of a name."),
        click.option("--session", default="", metavar="ID", help="Only sessions or cases whose id starts so."),
        click.option("--config", type=EXISTING, help="Judge under this configuration folder or policy file."),
        click.option("--jobs", type=click.IntRange(1), metavar="N", help="Processes to use.  [default: all cores]"),
    )
    for option in reversed(options):
        command = option(command)
    return command


@dataclass(frozen=True, slots=True)
class ReplayOptions:
    paths: Sequence[Path]
    since: float | None
    project: str
    session: str
    config: Path | None
    jobs: int | None

    def job(self, *, keep_lines: bool, against: Path | None = None) -> Job:
        selection = Selection(self.since, _project(self.project), self.session)
        other = _config_source(against) if against else None
        return Job(_config_source(self.config), other, selection, keep_lines)

    @contextmanager
    def replayed(self, job: Job) -> Iterator[Results]:
        own = DEFAULT.logs.folder(os.environ)
        found = [folder for agent in AGENTS.values() if (folder := agent.logs.folder(os.environ)).is_dir()]
        if not self.paths and not found:
            raise ValueError(f"there are no {DEFAULT.title} logs in {own}. Name a transcript, a folder or a case file.")
        with closing(Results()) as replayed:
            sources = find_sources(self.paths or found, job.selection, replayed.skipped)
            sizes = [size_of(source) for source in sources]
            total = sum(sizes)
            processes = min(len(sources), self.jobs or min(cores(), 1 + total // SIZE_PER_PROCESS))
            hidden = total < SIZE_PER_PROCESS or not sys.stderr.isatty()
            bar = click.progressbar(length=total, label="Replaying", show_eta=False, file=sys.stderr, hidden=hidden)
            with bar, closing(play_all(job, sources, processes)) as results:
                for played, size in zip(results, sizes, strict=True):
                    replayed.add(played)
                    bar.update(size)
            yield replayed


def _project(text: str) -> str:
    return os.path.abspath(os.path.expanduser(text)) if text.startswith((".", "~", "/")) else text.rstrip("/")


def _config_source(path: Path | None) -> ConfigSource:
    """The configuration at this path, or else the user's.

    A broken configuration stops here, with its file and line, instead of turning every verdict into an ask.
    """
    source = ConfigSource.named(path, places().config) if path else ConfigSource(places().config)
    try_config(load_source(source))
    return source
