"""How the user answered the hook's asks. It feeds suggestions, and never a verdict."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from hook.jsonl import Json
from hook.store.decisions import for_log
from hook.store.effects import effect_json, parse_effect
from hook.store.formats import append_entry, read_entries
from policy.effect import Effect

FILE = "answers.jsonl"
LIMIT = 256 << 10


@dataclass(frozen=True, slots=True)
class Answered:
    call_id: str
    time: float
    project: str
    effects: tuple[Effect, ...]
    approved: bool


def record_answer(state: Path, call_id: str, project: str, effects: Iterable[Effect], approved: bool) -> None:
    asked = [effect_json(effect, for_log) for effect in effects if effect.privileged]
    if asked:
        entry = {"call_id": call_id, "time": time.time(), "project": project, "effects": asked, "approved": approved}
        append_entry(state / FILE, entry, LIMIT)


def read_answers(state: Path, most: int | None = None) -> list[Answered]:
    """Newest first, and one answer a call, though a restarted worker may have recorded it again."""
    return list({answer.call_id: answer for answer in islice(read_entries(state / FILE, _build), most)}.values())


def _build(entry: Json) -> Answered:
    return Answered(effects=tuple(map(parse_effect, entry.pop("effects"))), **entry)
