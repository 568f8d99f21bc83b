"""Calls that ended an unattended run to wait for a person, and those of them that a person has approved."""

import json
import time
from collections.abc import Iterable
from pathlib import Path

from hook.store.effects import effect_json
from hook.store.files import append_line
from hook.store.formats import VERSION, read_entries
from hook.store.trust import digest
from policy.effect import Effect

FILE = "approvals.jsonl"
LIMIT = 256 << 10


def fingerprint(session: str, call_id: str, call: str, asked: Iterable[Effect]) -> str:
    """Names one call of one conversation, for as long as it would do the same."""
    effects = sorted(json.dumps(effect_json(effect, str)) for effect in asked)
    return digest(json.dumps([session, call_id, call, effects]).encode())


def approve(state: Path, deferral: str, user: str) -> None:
    """Raises OSError if the approval cannot be stored."""
    entry = {"version": VERSION, "deferral": deferral, "user": user, "time": round(time.time(), 3)}
    append_line(state / FILE, json.dumps(entry).encode(), LIMIT)


def approver(state: Path, deferral: str) -> str:
    """Who approved the call with this fingerprint, if anyone did."""
    approvals = read_entries(state / FILE, lambda entry: (entry["deferral"], str(entry["user"])))
    return next((user for approved, user in approvals if approved == deferral), "")
