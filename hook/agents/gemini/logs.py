"""Gemini CLI's finished conversations: where they are, which files belong together, and their entries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from effects.worlds.files import read_text
from hook.agents.gemini.decoder import Decoder
from hook.agents.gemini.files import AGENT, own_folder
from hook.agents.gemini.transcript import TranscriptFiles, subagents_folder, workspace_in
from hook.interface import Decoded, Env, Log
from hook.jsonl import Json, Tail, string, strings


def folder(env: Env) -> Path:
    return Path(own_folder(env), "tmp")


def recognises(record: Json) -> bool:
    return "sessionId" in record and "projectHash" in record


def describe(path: Path) -> Log:
    header, opening, *_ = *(record for _, record in islice(Tail(path).news(), 2)), Json(), Json()
    marked = (read_text(f"{path.absolute().parent.parent}/.project_root") or "").strip()
    project = next(filter(None, (*workspace_in(opening), *strings(header.get("directories")), marked)), "")
    session = string(header, "sessionId") or path.stem
    return Log(AGENT, path, session, project, string(header, "startTime"), header.get("kind") == "subagent")


def conversations(logs: Sequence[Log]) -> Iterator[Log]:
    """Subagents' files join their parent. Without one they stand alone, and hold no grant.

    Resuming leaves a second file with the same id and no prompt, so of several the longest is the conversation.
    """
    by_size = sorted((log for log in logs if not log.is_subagent), key=lambda log: log.path.stat().st_size)
    mains = {log.path.absolute().parent / log.session: log for log in by_size}
    yield from mains.values()
    yield from (log for log in logs if log.is_subagent and log.path.absolute().parent not in mains)


def files(log: Log) -> list[Path]:
    subagents = subagents_folder(log.path)
    return [log.path, *(Path(subagents).glob("*.jsonl") if subagents else ())]


def decode(log: Log, unreadable: Counter[str]) -> Decoded:
    decoder, records = Decoder(log.project), TranscriptFiles(log.path, unreadable).news()
    return Decoded((), ((offset, decoder.decode(record, subagent)) for offset, record, subagent in records))
