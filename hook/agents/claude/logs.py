"""Claude Code's finished conversations: where they are, which files belong together, and their entries."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from effects.worlds.logged import posix_path
from hook.agents.claude.decoder import MESSAGES, Decoder
from hook.agents.claude.files import own_folder
from hook.agents.claude.records import blocks
from hook.agents.claude.transcript import TranscriptFiles, inherited, read
from hook.conversation.happenings import Entry
from hook.interface import Decoded, Log
from hook.jsonl import Json, Placed, head_records, mapping, string

AGENT = "claude"

_PATH_FIELDS = ("file_path", "notebook_path", "path")


def folder(env: Mapping[str, str]) -> Path:
    return own_folder(env) / "projects"


def recognises(record: Json) -> bool:
    return "type" in record


def describe(path: Path) -> Log:
    for record in head_records(path):
        if "type" in record and "message" in record:
            session, subagent = string(record, "sessionId") or path.stem, bool(record.get("isSidechain"))
            cwd, start = string(record, "cwd"), string(record, "timestamp")
            return Log(AGENT, path, session, cwd, start, subagent, live_id=path.stem)
    return Log(AGENT, path, path.stem)


def conversations(logs: Sequence[Log]) -> Iterator[Log]:
    """One log for each conversation.

    Subagents' files join their parent. Without one they stand alone, and hold no grant.
    """
    mains = [log for log in logs if not log.is_subagent]
    owned = {log.path.absolute().with_suffix("") / "subagents" for log in mains}
    # Where copies of a transcript share an id, the longest one holds all that the user said.
    parents = {
        (_project_folder(log), log.session): log for log in sorted(mains, key=lambda log: log.path.stat().st_size)
    }
    strays = defaultdict(list)
    for log in logs:
        if log.is_subagent and owned.isdisjoint(log.path.absolute().parents):
            if parent := parents.get((_project_folder(log), log.session)):
                strays[parent.path].append(log.path)
            else:
                yield log
    yield from (replace(log, strays=tuple(strays[log.path])) for log in mains)


def files(log: Log) -> list[Path]:
    return [log.path, *log.strays, *log.path.with_suffix("").glob("subagents/**/*.jsonl")]


def project_of(log: Log) -> str:
    """The first folder that the log names, which can come after hundreds of summaries."""
    return log.project or next(filter(None, (string(record, "cwd") for record in read(log.path))), "")


def decode(log: Log, unreadable: Counter[str]) -> Decoded:
    decoder = Decoder()

    def entry(record: Json) -> Entry:
        _respell_windows_paths(record)
        return decoder.decode(record)

    own = ((offset, entry(record)) for offset, record in _records(log, unreadable))
    return Decoded(map(entry, inherited(log.path)), own)


def _records(log: Log, unreadable: Counter[str]) -> Iterator[Placed]:
    strays = [[(-1, record) for record in read(path, unreadable)] for path in log.strays]
    own = TranscriptFiles(log.path, unreadable).news()
    for placed in heapq.merge(*strays, own, key=lambda placed: string(placed[1], "timestamp")) if strays else own:
        if "message" in placed[1] and placed[1].get("type") not in MESSAGES:
            unreadable["a message of an unknown type"] += 1
        yield placed


def _project_folder(log: Log) -> Path:
    """The folder that holds the project's conversations."""
    parents = log.path.parents
    return next((parent.parent.parent for parent in parents[:3] if parent.name == "subagents"), parents[0])


def _respell_windows_paths(record: Json) -> None:
    """Rewrite the record's Windows paths in place.

    Commands in a log from Windows spell paths as Git Bash does, while the records and the file tools do not.
    """
    if string(record, "cwd")[1:2] != ":":
        return
    for each in (record, mapping(mapping(record, "data"), "message")):
        if "cwd" in each:
            each["cwd"] = posix_path(string(each, "cwd"))
        for given in (mapping(block, "input") for block in blocks(each)):
            given.update({name: posix_path(string(given, name)) for name in _PATH_FIELDS if name in given})
