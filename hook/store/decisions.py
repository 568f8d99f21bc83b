"""The decision log: every verdict of the live hook, with secrets masked."""

import json
import os
import pwd
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from effects.text import shown
from hook.jsonl import Json
from hook.store.effects import effect_json
from hook.store.formats import append_entry, read_entries
from hook.store.masking import excerpt
from policy.effect import class_of
from policy.verdict import Finding, Rule, Verdict

FILE = "decisions.jsonl"
VERSION = 2  # version 1 lacks the fields that have a default
REPEAT = 5  # seconds within which two registrations of the hook log the same call
LIMIT = 8 << 20
_FINDINGS = 20
_TEXT = 2000
_SUBJECTS = ("command", "file_path", "notebook_path", "url", "pattern", "query", "skill", "description")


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
    user: str = ""
    host: str = ""
    agent: str = ""
    repository: str = ""  # owner/name on a forge, else its folder
    policy: str = ""  # the digest of the configuration in force; of the managed layer alone if the rest was broken
    deferral: str = ""  # the fingerprint of a call that was deferred, or approved after that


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
    redact: Callable[[str], str] = str,
    agent: str = "",
    repository: str = "",
    policy: str = "",
    deferral: str = "",
) -> Logged:
    """Log a verdict, or with None the ask that an error led to. `redact` hides secrets that are known by value."""
    findings = verdict.findings if verdict else ()
    entry: Json = {
        "id": os.urandom(4).hex(),
        "time": round(time.time(), 3),
        "call_id": call_id,
        "session": session,
        "project": project,
        "tool": tool,
        "call": for_log(redact(subject(tool, input))),
        "verdict": verdict.decision.value if verdict else "ask",
        "reason": for_log(redact(reason)),
        "printed": printed,
        "mode": mode,
        "call_class": class_of(finding.effect for finding in findings) if verdict else "",
        "findings": [finding_json(finding) for finding in findings[:_FINDINGS]],
        "user": account(),
        "host": os.uname().nodename,
        "agent": agent,
        "repository": for_log(repository),
        "policy": policy,
        "deferral": deferral,
    }
    append_entry(state / FILE, entry, LIMIT, VERSION)
    return Logged(**entry)


def account() -> str:
    """The name of the user whom this process runs as. `$USER` would be whatever they chose."""
    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:  # a container may run under an id that has no account
        return str(os.getuid())


def subject(tool: str, input: Mapping[str, Any]) -> str:
    """A built-in tool's command or target. An MCP tool's fields mean what its server says, so all of them show."""
    named = () if tool.startswith("mcp__") else map(input.get, _SUBJECTS)
    return next((value for value in named if isinstance(value, str)), "") or json.dumps(input, ensure_ascii=False)


def read_decisions(state: Path) -> Iterator[Logged]:
    """Newest first. A call that both a personal and a shared registration judged alike comes once."""
    later: dict[tuple[str, ...], float] = {}
    for entry in read_entries(state / FILE, lambda fields: Logged(**fields), VERSION):
        key = (entry.session, entry.call_id, entry.call, entry.reason)
        if not (entry.call_id and key in later and later[key] - entry.time < REPEAT):
            yield entry
        later[key] = entry.time


def finding_json(finding: Finding) -> Json:
    words = for_log(finding.cited.words) if finding.cited else ""
    verdict = {"verdict": finding.decision.value, "rule": finding.rule.value, "words": words}
    return effect_json(finding.effect, for_log) | verdict | _reader_json(finding)


def _reader_json(finding: Finding) -> Json:
    """Which reader spoke, and how sure it was. An effect that was only brought has the confidence of the words."""
    if not (statement := finding.cited) or not statement.readers:
        return {}
    bearing = None if finding.rule is Rule.IMPLIED else statement.bearing(finding.effect)
    return {"reader": statement.readers, "confidence": round((bearing or statement).confidence, 2)}


def for_log(text: str) -> str:
    return excerpt(shown(text[: 3 * _TEXT]), _TEXT)
