"""What Claude Code sends a hook, and what the hook prints."""

import re
from collections.abc import Mapping
from pathlib import Path

import orjson

from hook.agents.claude.registration import outdated
from hook.agents.claude.tools import call_of
from hook.interface import Event, EventKind
from hook.jsonl import Json, encodable, message_from, string
from hook.messages import reasons
from hook.worker.launch import GATED, event_of
from policy.effect import Mark
from policy.kinds import Kind
from policy.record import Record
from policy.verdict import Decision, Finding, Verdict

_KINDS: dict[str, EventKind] = {**dict.fromkeys(GATED, "call"), "UserPromptSubmit": "prompt", "SessionStart": "start"}

_LOCAL_HOSTS = ("localhost", "127.0.0.1", "0.0.0.0", "::1", "[::1]")
_CALL_FIELDS = ("tool_name", "tool_input", "toolName", "toolArgs", "tool", "tool_call", "tool_info", "command")
_BEFORE_A_CALL = re.compile(r"(?:pre|before)\w*(?:tool|shell|command|mcp|file)", re.IGNORECASE)
_NO_VERDICT_DUE = re.compile(r"post|after|Permission(?:Request|Denied)$", re.IGNORECASE)
_DEFERRING = orjson.dumps({"hookSpecificOutput": {"hookEventName": GATED[0], "permissionDecision": "defer"}})


class ForeignCallError(ValueError):
    """The message announces a tool call, and not as Claude Code does. Other agents load Claude Code's hooks too."""


def claims(payload: bytes, env: Mapping[str, str]) -> bool:
    return True


def parse(payload: bytes, env: Mapping[str, str]) -> Event:
    fields = message_from("Claude Code", payload)
    name = _event_name(fields)
    tool, arguments = string(fields, "tool_name"), fields.get("tool_input")
    if name in GATED and not (tool and isinstance(arguments, dict)):
        raise ValueError("Claude Code's message has no tool_name or no tool_input")
    project = env.get("CLAUDE_PROJECT_DIR") or string(fields, "cwd")
    cwd, transcript = string(fields, "cwd") or project, string(fields, "transcript_path")
    if name in _KINDS and not (cwd.startswith("/") and project.startswith("/")):
        raise ValueError("Claude Code's message names no absolute working folder")
    return Event(
        kind=_KINDS.get(name, "other"),
        name=name,
        session=string(fields, "session_id"),
        transcript=Path(cwd, transcript) if transcript else None,
        project=project,
        mode=string(fields, "permission_mode"),
        attended=env.get("CLAUDE_CODE_SESSION_ATTENDED") != "0",
        deferring=_DEFERRING if name == GATED[0] and _can_defer(fields, env) else b"",
        prompt_id=string(fields, "prompt_id"),
        prompt=string(fields, "prompt"),
        client_pid=env.get("CLAUDE_PID", ""),
        fresh=string(fields, "source") in ("startup", "clear"),
        use_id=string(fields, "tool_use_id"),
        call=call_of(tool, arguments if isinstance(arguments, dict) else {}, cwd),
        expanding=string(fields, "invoked_by") == "user",
        loads_skill=tool == "Skill",
    )


def _can_defer(fields: Json, env: Mapping[str, str]) -> bool:
    """Whether the run can end and resume at this call. A terminal would run it, and a subagent is never resumed."""
    is_printing = env.get("CLAUDE_CODE_SESSION_ATTENDED") == "0" and env.get("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"
    return is_printing and bool(fields.get("tool_use_id")) and not fields.get("agent_id")


def _event_name(fields: Json) -> str:
    """Raises ForeignCallError for a call under a name or in a shape that sayso does not know."""
    name = string(fields, "hook_event_name") or string(fields, "hookEventName")
    holds_call = any(field in fields for field in _CALL_FIELDS)
    if name in _KINDS or _NO_VERDICT_DUE.match(name) or not (holds_call or _BEFORE_A_CALL.match(name)):
        return name or GATED[0]
    if not name and "tool_name" in fields:
        return GATED[0]
    raise ForeignCallError(
        f"the event {name[:40] or 'with no name'} is not one of Claude Code's, and sayso cannot judge its call. "
        "Stop this agent from loading Claude Code's hooks, or upgrade sayso"
    )


def answer(event: Event, decision: Decision, reason: str) -> bytes:
    return _printed(event.name, decision, reason)


def failed(payload: bytes, env: Mapping[str, str], error: Exception) -> bytes:
    if isinstance(error, ForeignCallError):
        return _refusal(reasons.error(ValueError(error)))
    return _printed(event_of(payload), Decision.ASK, reasons.error(error))


def _refusal(reason: str) -> bytes:
    """A deny for a caller that is not known, in the words of each agent that could be it. Some ignore an ask."""
    claude = {"hookSpecificOutput": _decided(GATED[0], Decision.DENY, reason), "decision": "block", "reason": reason}
    cursor = {"permission": "deny", "user_message": reason, "agent_message": reason}
    return orjson.dumps(claude | cursor | {"permissionDecision": "deny", "permissionDecisionReason": reason})


def _printed(event: str, decision: Decision, reason: str) -> bytes:
    return orjson.dumps({"hookSpecificOutput": _decided(event, decision, reason)})


def greeted(answer: bytes, event: Event, env: Mapping[str, str]) -> bytes:
    notice = outdated(env, event.project)
    return with_notice(answer, notice) if notice else answer


def with_notice(answer: bytes, line: str) -> bytes:
    """A `systemMessage` is shown to the user and not to the model."""
    fields = orjson.loads(answer or b"{}")
    lines = filter(None, (fields.get("systemMessage"), encodable(line)))
    return orjson.dumps(fields | {"systemMessage": "\n".join(lines)})


def _decided(event: str, decision: Decision, reason: str) -> Json:
    reason = encodable(reason)
    return {"hookEventName": event, "permissionDecision": decision, "permissionDecisionReason": reason}


def is_printed(verdict: Verdict, record: Record, mode: str, *, allow_writes: bool = False) -> bool:
    """Whether to answer. An allow skips Claude Code's own prompt, so one that would loosen the mode is left out."""
    findings, bypass = verdict.findings, mode == "bypassPermissions"
    if verdict.decision is not Decision.ALLOW:
        return bypass or not all(map(_merely_unknown, (f for f in findings if f.decision is not Decision.ALLOW)))
    effects = [finding.effect for finding in findings]
    if any((effect.kind, effect.action) == (Kind.READ, "answer") for effect in effects):
        return False
    if any(Mark.CLIENT_DECIDES in effect.marks for effect in effects):
        return False
    if bypass:
        return True
    fetched = (effect.scope.host for effect in effects if (effect.kind, effect.action) == (Kind.READ, "fetch"))
    if not all(host in _LOCAL_HOSTS or host.endswith(".localhost") or record.names(host) for host in fetched):
        return False
    writes = any(effect.kind is Kind.WRITE for effect in effects)
    return not writes or allow_writes or mode == "acceptEdits" or any(effect.privileged for effect in effects)


def _merely_unknown(finding: Finding) -> bool:
    return finding.effect.kind is Kind.UNKNOWN and finding.rule.lacks_a_grant
