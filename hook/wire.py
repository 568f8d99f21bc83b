"""What Claude Code sends a hook, and what the hook prints."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import orjson

from effects.call import Call
from hook.limits import MAX_PAYLOAD
from hook.records import Json, string
from hook.transcript import parse_line
from policy.kinds import Kind
from policy.record import Record
from policy.verdict import Decision, Finding, Rule, Verdict

_LOCAL_HOSTS = ("localhost", "127.0.0.1", "0.0.0.0", "::1", "[::1]")


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    session: str
    transcript: Path | None
    project: str
    mode: str
    attended: bool  # someone can answer an ask
    prompt_id: str
    prompt: str
    source: str
    use_id: str
    call: Call

    @classmethod
    def parse(cls, payload: bytes, env: Mapping[str, str]) -> "Event":
        if len(payload) > MAX_PAYLOAD:
            raise ValueError(f"the call is larger than the limit of {MAX_PAYLOAD >> 20} MB")
        match parse_line(payload):
            case [fields]:
                return cls._of(fields, env)
        raise ValueError("Claude Code's message is not one JSON object")

    @classmethod
    def _of(cls, fields: Json, env: Mapping[str, str]) -> "Event":
        name = string(fields, "hook_event_name") or "PreToolUse"
        tool, arguments = string(fields, "tool_name"), fields.get("tool_input")
        if name == "PreToolUse" and not (tool and isinstance(arguments, dict)):
            raise ValueError("Claude Code's message has no tool_name or no tool_input")
        project = env.get("CLAUDE_PROJECT_DIR") or string(fields, "cwd")
        cwd, transcript = string(fields, "cwd") or project, string(fields, "transcript_path")
        if not (cwd.startswith("/") and project.startswith("/")):
            raise ValueError("Claude Code's message names no absolute working folder")
        return cls(
            name=name,
            session=string(fields, "session_id"),
            transcript=Path(cwd, transcript) if transcript else None,
            project=project,
            mode=string(fields, "permission_mode"),
            attended=env.get("CLAUDE_CODE_SESSION_ATTENDED") != "0",
            prompt_id=string(fields, "prompt_id"),
            prompt=string(fields, "prompt"),
            source=string(fields, "source"),
            use_id=string(fields, "tool_use_id"),
            call=Call(tool, arguments if isinstance(arguments, dict) else {}, cwd),
        )


def printed(decision: Decision, reason: str) -> bytes:
    reason = reason.encode(errors="replace").decode()  # a file name need not be valid Unicode
    output = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}
    return orjson.dumps({"hookSpecificOutput": output})


def is_printed(verdict: Verdict, record: Record, mode: str, *, allow_writes: bool = False) -> bool:
    """A printed allow skips Claude Code's own prompt. Where that would loosen the user's mode, nothing is printed."""
    findings, bypass = verdict.findings, mode == "bypassPermissions"
    if verdict.decision is not Decision.ALLOW:
        return bypass or not all(map(_merely_unknown, (f for f in findings if f.decision is not Decision.ALLOW)))
    effects = [finding.effect for finding in findings]
    if any((effect.kind, effect.action) == (Kind.READ, "answer") for effect in effects):
        return False
    if bypass:
        return True
    fetched = (effect.scope.host for effect in effects if (effect.kind, effect.action) == (Kind.READ, "fetch"))
    if not all(host in _LOCAL_HOSTS or host.endswith(".localhost") or record.names(host) for host in fetched):
        return False
    writes = any(effect.kind is Kind.WRITE for effect in effects)
    return not writes or allow_writes or mode == "acceptEdits" or any(effect.privileged for effect in effects)


def _merely_unknown(finding: Finding) -> bool:
    return finding.effect.kind is Kind.UNKNOWN and finding.rule in (Rule.UNGRANTED, Rule.SPENT, Rule.LAPSED)
