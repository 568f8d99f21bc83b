"""What Codex sends a hook, and what the hook prints. Codex takes a deny or silence, and fails on any other answer."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import orjson

from effects.call import Call, Unreadable
from effects.world import within
from hook.agents.codex import rollouts
from hook.agents.codex.tools import call_of
from hook.interface import Event, EventKind
from hook.jsonl import Json, encodable, mapping, message_from, parse_line, string
from hook.messages import reasons
from policy.verdict import Decision

GATE = "PreToolUse"
_KINDS: dict[str, EventKind] = {GATE: "call", "UserPromptSubmit": "prompt", "SessionStart": "start"}


def claims(payload: bytes, env: Mapping[str, str]) -> bool:
    """Whether the message names a rollout. Claude Code's entries can be copied into Codex's settings."""
    if b"/rollout-" not in payload:
        return False
    return any(Path(string(each, "transcript_path")).name.startswith("rollout-") for each in parse_line(payload))


def parse(payload: bytes, env: Mapping[str, str]) -> Event:
    """A subagent's event belongs to the user's conversation, and its prompt is only a brief."""
    fields = message_from("Codex", payload)
    name, cwd, session = string(fields, "hook_event_name") or GATE, string(fields, "cwd"), string(fields, "session_id")
    if not cwd.startswith("/"):
        raise ValueError("Codex's message names no absolute working folder")
    if name == GATE and not string(fields, "tool_name"):
        raise ValueError("Codex's message has no tool_name")
    is_subagent = bool(fields.get("agent_id"))
    transcript = Path(cwd, path) if (path := string(fields, "transcript_path")) else None
    if is_subagent and transcript and not (transcript := rollouts.find(session, transcript)):
        raise ValueError(
            "the transcript of this subagent's conversation is missing, so what the user said is not known"
        )
    return Event(
        kind="other" if is_subagent and name != GATE else _KINDS.get(name, "other"),
        name=name,
        session=session,
        project=_project(cwd, transcript, env),
        call=_call(fields, cwd),
        transcript=transcript,
        use_id=string(fields, "tool_use_id"),
        mode=string(fields, "permission_mode"),
        attended=False,
        can_ask=False,
        prompt_id="" if is_subagent else string(fields, "turn_id"),
        prompt=string(fields, "prompt"),
        fresh=string(fields, "source") in ("startup", "clear"),
    )


def _call(fields: Json, cwd: str) -> Call:
    call = call_of(string(fields, "tool_name"), mapping(fields, "tool_input"), cwd)
    if fields.get("tool_target_is_remote"):
        return replace(call, steps=(*call.steps, Unreadable("target", f"{call.tool} on another machine")))
    return call


def _project(cwd: str, transcript: Path | None, env: Mapping[str, str]) -> str:
    """The folder that the user works in. The message's `cwd` will not do, since the agent chooses it for each call.

    Codex starts a hook in the turn's folder, which differs from the first one if the user resumed elsewhere.
    """
    first, current = rollouts.thread_of(transcript).cwd if transcript else "", env.get("PWD", "")
    if not first.startswith("/"):
        return current if current.startswith("/") else cwd
    return current if current.startswith("/") and within(cwd, current) and not within(cwd, first) else first


def answer(event: Event, decision: Decision, reason: str) -> bytes:
    return b"" if decision is Decision.ALLOW else refusal(reason)


def failed(payload: bytes, env: Mapping[str, str], error: Exception) -> bytes:
    return refusal(reasons.error(error))


def refusal(reason: str) -> bytes:
    reason = encodable(reason)
    output = {"hookEventName": GATE, "permissionDecision": "deny", "permissionDecisionReason": reason}
    return orjson.dumps({"hookSpecificOutput": output})
