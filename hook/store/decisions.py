"""The decision log: every verdict of the live hook, with secrets masked."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from effects.text import shown
from hook.store.files import Json, append_entry, read_entries
from hook.store.masking import mask
from policy.effect import Effect, Scope, class_of
from policy.verdict import Finding, Verdict

FILE = "decisions.jsonl"
LIMIT = 8 << 20
_FINDINGS = 20
_TEXT = 2000
_SUBJECTS = ("command", "file_path", "notebook_path", "url", "query", "pattern", "skill", "description")


@dataclass(frozen=True, slots=True)
class Logged:
    id: str
    time: float
    call_id: str
    session: str
    project: str
    tool: str
    call: str
    verdict: str
    reason: str
    printed: bool
    mode: str
    call_class: str
    findings: list[Json]


def record(
    state: Path,
    verdict: Verdict | None,
    *,
    call_id: str,
    session: str,
    project: str,
    tool: str,
    input: Mapping[str, Any],
    reason: str,
    printed: bool,
    mode: str = "enforce",
) -> None:
    """Log a verdict, or with None the ask that an error led to."""
    findings = verdict.findings if verdict else ()
    subject = next((input[key] for key in _SUBJECTS if isinstance(input.get(key), str)), None)
    entry = {
        "id": os.urandom(4).hex(),
        "time": round(time.time(), 3),
        "call_id": call_id,
        "session": session,
        "project": project,
        "tool": tool,
        "call": _safe(subject or json.dumps(input, ensure_ascii=False)),
        "verdict": verdict.decision.value if verdict else "ask",
        "reason": _safe(reason),
        "printed": printed,
        "mode": mode,
        "call_class": class_of(finding.effect for finding in findings) if verdict else "",
        "findings": [finding_json(finding) for finding in findings[:_FINDINGS]],
    }
    append_entry(state / FILE, entry, LIMIT)


def read_decisions(state: Path) -> Iterator[Logged]:
    """Newest first."""
    return read_entries(state / FILE, lambda entry: Logged(**entry))


def finding_json(finding: Finding) -> Json:
    words = _safe(finding.statement.words) if finding.statement else ""
    return effect_json(finding.effect) | {"verdict": finding.decision.value, "rule": finding.rule.value, "words": words}


def effect_json(effect: Effect) -> Json:
    values = ((part.name, getattr(effect.scope, part.name)) for part in fields(Scope))
    return {
        "kind": effect.kind.value,
        "action": effect.action,
        "scope": {
            name: _safe(value) if isinstance(value, str) else [_safe(word) for word in value]
            for name, value in values
            if value
        },
        "marks": [str(mark.name).lower() for mark in effect.marks],
    }


def _safe(text: str) -> str:
    # Masking sees more than is kept, so that the cut leaves no half of a secret behind.
    masked = mask(shown(text[: 3 * _TEXT]))
    return masked if len(masked) <= _TEXT and len(text) <= 3 * _TEXT else f"{masked[:_TEXT]}…"
