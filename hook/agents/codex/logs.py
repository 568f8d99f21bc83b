"""Codex's finished conversations: where they are, which files belong together, and their entries."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hook.agents.codex.conversations import Transcript
from hook.agents.codex.decoder import Decoder
from hook.agents.codex.files import AGENT, own_folder
from hook.agents.codex.rollouts import thread_of
from hook.interface import Decoded, Log
from hook.jsonl import Json
from hook.limits import MAX_FORKS


def folder(env: Mapping[str, str]) -> Path:
    return own_folder(env) / "sessions"


def recognises(record: Json) -> bool:
    return "payload" in record and record.get("type") in ("session_meta", "turn_context", "response_item", "event_msg")


def describe(path: Path) -> Log:
    thread = thread_of(path)
    return Log(AGENT, path, thread.id or path.stem, thread.cwd, thread.start, thread.is_subagent)


def conversations(logs: Sequence[Log]) -> Iterator[Log]:
    """One log for each conversation. A subagent's joins its parent's, or else stands alone and holds no grant."""
    by_id = {log.session: log for log in logs}
    parents = {log.path: by_id.get(thread_of(log.path).parent) for log in logs if log.is_subagent}
    strays = defaultdict(list)
    for log in logs:
        root = log
        for _ in range(MAX_FORKS):
            root = parents.get(root.path) or root
        if root is not log:
            strays[root.path].append(log.path)
    yield from (replace(log, strays=tuple(strays[log.path])) for log in logs if not parents.get(log.path))


def files(log: Log) -> list[Path]:
    return [log.path, *log.strays]


def decode(log: Log, unreadable: Counter[str]) -> Decoded:
    decoder = Decoder(with_branch=True)
    own = Transcript(log.path, decoder, unreadable, log.strays).news(with_ancestors=False)
    return Decoded(decoder.before_fork(log.path), own)
