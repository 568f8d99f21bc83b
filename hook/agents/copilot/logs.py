"""Copilot's finished conversations: where they are, and their entries."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from hook.agents.copilot.decoder import Decoder
from hook.agents.copilot.files import AGENT, sessions_folder
from hook.interface import Decoded, Log
from hook.jsonl import Json, Tail, head_records, mapping, string

_OPENINGS = ("session.start", "session.resume")


def folder(env: Mapping[str, str]) -> Path:
    return sessions_folder(env)


def recognises(record: Json) -> bool:
    return record.get("type") in (*_OPENINGS, "user.message") and isinstance(record.get("data"), dict)


def describe(path: Path) -> Log:
    for record in head_records(path):
        if record.get("type") in _OPENINGS:
            data = mapping(record, "data")
            session = string(data, "sessionId") or path.parent.name
            return Log(AGENT, path, session, string(mapping(data, "context"), "cwd"), string(record, "timestamp"))
    return Log(AGENT, path, path.parent.name)


def conversations(logs: Sequence[Log]) -> Sequence[Log]:
    return logs


def files(log: Log) -> list[Path]:
    return [log.path]


def decode(log: Log, unreadable: Counter[str]) -> Decoded:
    decoder = Decoder()
    return Decoded((), ((offset, decoder.decode(record)) for offset, record in Tail(log.path, unreadable).news()))
