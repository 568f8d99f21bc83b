"""Read a conversation's files: as they grow, with its subagents, and from the end for the call that is due."""

import heapq
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from effects.call import Call
from hook.agents.gemini import markup
from hook.agents.gemini.tools import call_of
from hook.jsonl import Json, Tail, mapping, mappings, parse_line, string

Sourced = tuple[int, Json, str]  # a record's offset, the record, and the subagent that it is from

_END = 1 << 17  # bytes in which a call that is due is looked for
_WORKSPACE = re.compile(r"\*\*Workspace Directories:\*\*\n((?:  - .*\n)+)")
_SESSION_ID = re.compile(r"[\w-]{1,200}")


class TranscriptFiles:
    """The main file and its subagents' files, as one stream in order of time."""

    def __init__(self, path: Path, skipped: Counter[str] | None = None) -> None:
        self.main = Tail(path, skipped)
        self._path, self._skipped = path, skipped
        self._folder = ""
        self._subagents: dict[str, Tail] = {}

    def news(self) -> Iterator[Sourced]:
        self._folder = self._folder or subagents_folder(self._path)
        with suppress(FileNotFoundError, NotADirectoryError):
            for name in sorted(os.listdir(self._folder)):
                if name.endswith(".jsonl") and name not in self._subagents:
                    self._subagents[name] = Tail(f"{self._folder}/{name}", self._skipped)
        main = ((offset, record, "") for offset, record in self.main.news())
        if not self._subagents:
            return main
        # A subagent's records are listed first, so that a tie with the user's next prompt spends the grant.
        return heapq.merge(*map(_of_subagent, self._subagents, self._subagents.values()), main, key=_written)


def _of_subagent(name: str, tail: Tail) -> Iterator[Sourced]:
    return ((-1, record, name.removesuffix(".jsonl")) for _, record in tail.news() if "toolCalls" in record)


def _written(sourced: Sourced) -> str:
    """The record's latest time. A message that is written again keeps its own, while its calls get new ones."""
    return max(string(each, "timestamp") for each in (sourced[1], *mappings(sourced[1].get("toolCalls"))))


def subagents_folder(path: Path) -> str:
    """Where the conversation's subagents keep their files. Empty until its own first line is written."""
    session = next((string(record, "sessionId") for _, record in Tail(path).news()), "")
    return f"{path.parent}/{session}" if _SESSION_ID.fullmatch(session) else ""


def workspace_in(record: Json) -> list[str]:
    """The workspace's folders, the project first, if this is the message that opens a conversation."""
    text = "".join(markup.texts(record.get("content")))
    found = _WORKSPACE.search(text) if text.startswith("<session_context>") else None
    return [line.removeprefix("  - ") for line in found[1].splitlines()] if found else []


def scheduled_id(path: Path, call: Call, project: str) -> str:
    """The id under which the main agent's call was recorded just before its event, which has none; else empty."""
    try:
        file = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return ""
    try:
        end = os.pread(file, _END, max(os.fstat(file).st_size - _END, 0))
    finally:
        os.close(file)
    if (at := end.rfind(b'"toolCalls":')) < 0:
        return ""
    for record in parse_line(end[end.rfind(b"\n", 0, at) + 1 :].partition(b"\n")[0]):
        due = [each for each in mappings(record.get("toolCalls")) if each.get("status") == "scheduled"]
        same = [each for each in due if _is_same(call_of(string(each, "name"), mapping(each, "args"), project), call)]
        if len(same) == 1:  # of two alike, one may be approved and the other refused
            return string(same[0], "id")
    return ""


def _is_same(one: Call, other: Call) -> bool:
    """Whether two calls do the same. Their inputs may differ: the client drops its own fields before the event."""
    return (one.tool, one.cwd, one.steps) == (other.tool, other.cwd, other.steps)
