"""Finding the conversations and cases under the paths that the user names."""

import errno
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from hook.agents.known import AGENTS, writer_of
from hook.interface import Log
from hook.jsonl import head_lines, parse_line
from replay.cases import Case, load_cases
from replay.judged import Skipped

# Matches a line of JSON, even a faulty one, so that a faulty case file gets an error instead of being passed over.
CASE_FIELD = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*+(?:[{\[](?!"parentUuid").*?)?"(?:turns|calls)"\s*+:\s*+\[', re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Selection:
    since: float | None = None  # epoch seconds
    project: str = ""  # an absolute folder, or part of a name
    session: str = ""  # the start of an id

    def takes(self, session: str, project: str) -> bool:
        if self.project.startswith("/"):
            in_project = Path(project).is_relative_to(self.project)
        else:
            in_project = self.project.lower() in project.lower()
        return in_project and session.lower().startswith(self.session.lower())

    def may_be_recent(self, log: Log) -> bool:
        return self.since is None or any(path.stat().st_mtime >= self.since for path in files_of(log))

    def is_recent(self, time: str) -> bool:
        return self.since is None or epoch(time) >= self.since


Source = Log | Case


def epoch(time: str) -> float:
    try:
        moment = datetime.fromisoformat(time)
    except ValueError:
        return 0.0
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def find_sources(paths: Sequence[Path], selection: Selection, skipped: Skipped) -> list[Source]:
    """Cases in their order, then logs from the oldest on, so that a conversation comes before its forks."""
    logs: list[Log] = []
    cases: list[Case] = []
    foreign: list[Path] = []
    for path in files_under(paths, skipped):
        try:
            found = identify(path)
        except OSError as error:
            if path in paths:
                raise
            skipped.add(f"file cannot be read ({error.strerror})", str(path))
            continue
        if isinstance(found, Log):
            logs.append(found)
        elif found == "cases":
            cases += load_cases(path)
        elif found == "empty":
            skipped.add("empty file", str(path))
        else:
            foreign.append(path)
            skipped.add("file is neither a transcript nor cases", str(path))
    if not logs and not cases and (named := [path for path in foreign if path in paths]):
        titles = " or ".join(agent.title for agent in AGENTS.values())
        raise ValueError(f"{named[0]}: neither a {titles} transcript nor a case file (JSON lines in UTF-8).")
    logs = [log for log in conversations(logs) if selection.takes(log.session, log.project)]
    return [
        *(case for case in cases if selection.takes(case.id, case.workspace)),
        *sorted(filter(selection.may_be_recent, logs), key=lambda log: (log.start, log.path)),
    ]


def files_under(paths: Sequence[Path], skipped: Skipped) -> list[Path]:
    def unreadable(error: OSError) -> None:
        skipped.add(f"folder cannot be read ({error.strerror})", error.filename)

    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
        if not (path.is_dir() or path.is_file()):
            raise ValueError(f"{path}: not a regular file or folder. Save the text to a file first.")
        below = (Path(folder, name) for folder, _, names in os.walk(path, onerror=unreadable) for name in names)
        for file in [path] if path.is_file() else sorted(f for f in below if f.suffix.lower() == ".jsonl"):
            if file.is_file():
                files.setdefault(file.resolve(), file)
    return list(files.values())


def identify(path: Path) -> Log | Literal["cases", "labels", "empty", "other"]:
    empty = True
    for line in head_lines(path):
        empty = empty and not line.strip()
        for record in parse_line(line):
            if agent := writer_of(record):
                return agent.logs.describe(path)
        if CASE_FIELD.match(line):
            return "cases"
        if is_label(line):
            return "labels"
    return "empty" if empty else "other"


def is_label(line: bytes) -> bool:
    """Whether this is a label or the header of a table of them. A `--decisions` line differs by its verdict."""
    lowered = line.lower()
    return b"tool_use_id" in lowered and b"want" in lowered and b"verdict" not in lowered


def conversations(logs: Sequence[Log]) -> Iterator[Log]:
    for name, agent in AGENTS.items():
        yield from agent.logs.conversations([log for log in logs if log.agent == name])


def files_of(log: Log) -> Sequence[Path]:
    return AGENTS[log.agent].logs.files(log)
