"""What Copilot sends a hook, and what the hook prints.

Its own entries get camelCase fields. Claude Code's, which it loads from a project, get snake_case ones.
An allow is never printed: it would override the user's own deny rules and folder limits.
"""

import re
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache

import orjson

from effects.worlds.disk import command_line
from hook.agents.copilot import tools
from hook.agents.copilot.files import TRANSCRIPT, mcp_servers, sessions_folder
from hook.agents.copilot.subagents import conversation_of
from hook.interface import Event, EventKind
from hook.jsonl import Json, encodable, message_from, parse_line, string
from hook.messages import reasons
from policy.verdict import Decision

PID_VARIABLE = "SAYSO_CLIENT_PID"

_KINDS: dict[str, EventKind] = {"PreToolUse": "call", "UserPromptSubmit": "prompt", "SessionStart": "start"}
_ID = re.compile(r"\w[\w.-]*")  # it becomes a folder's name
_HEADLESS = re.compile(r"-p|--prompt(?:=.*)?|--autopilot", re.DOTALL)


def claims(payload: bytes, env: Mapping[str, str]) -> bool:
    """Whether Copilot sent it. An agent that Copilot started may inherit its variables, but names a transcript."""
    return "COPILOT_PROJECT_DIR" in env and not any("transcript_path" in fields for fields in parse_line(payload))


def parse(payload: bytes, env: Mapping[str, str]) -> Event:
    fields = message_from("Copilot", payload)
    kind, name = _kind(fields), string(fields, "hook_event_name")
    arguments = fields.get("toolArgs", fields.get("tool_input"))
    given = tools.input_of(arguments)
    tool = string(fields, "toolName") or tools.own_name(string(fields, "tool_name"), given)
    if kind == "call" and not (tool and isinstance(arguments, dict | str)):
        raise ValueError("Copilot's message names no tool or no arguments")
    cwd, sessions = string(fields, "cwd"), sessions_folder(env)
    project = env.get("COPILOT_PROJECT_DIR") or cwd
    if not (cwd.startswith("/") and project.startswith("/")):
        raise ValueError("Copilot's message names no absolute working folder")
    speaker = string(fields, "sessionId") or string(fields, "session_id")
    parent = string(fields, "parentAgentId") or string(fields, "parent_agent_id")
    if not _ID.fullmatch(parent or speaker):
        raise ValueError("Copilot's message names no session. Run `copilot update`")
    session = conversation_of(sessions, speaker, parent) if parent else speaker
    key, moment = tools.use_key(session, given), _milliseconds(fields.get("timestamp"))
    return Event(
        kind="other" if parent and kind != "call" else kind,  # a subagent's brief is announced as a prompt
        name=name or kind,
        session=session,
        project=project,
        call=tools.call_of(tool, given, cwd, mcp_servers(env, project) if "-" in tool else ()),
        transcript=sessions / session / TRANSCRIPT,
        use_key=key,
        stamp=moment and f"{kind} {speaker} {moment} {key}",
        attended=not _is_headless(env.get(PID_VARIABLE, ""), session),
        prompt_id=moment if kind == "prompt" else "",
        prompt=string(fields, "prompt"),
        fresh=string(fields, "source") in ("new", "startup"),
        loads_skill=tool == "skill",
    )


def _kind(fields: Json) -> EventKind:
    """Copilot's own entries are not told the event's name. Whatever is neither a prompt nor a start needs a verdict."""
    if name := string(fields, "hook_event_name"):
        return _KINDS.get(name, "other")
    if "toolName" in fields:
        return "call"
    return "prompt" if "prompt" in fields else "start" if "source" in fields else "call"


def _milliseconds(timestamp: object) -> str:
    """The time of an event as the transcript spells it, or nothing."""
    if isinstance(timestamp, str):
        return str(round(datetime.fromisoformat(timestamp).timestamp() * 1000))
    return str(timestamp or "")


@lru_cache(maxsize=64)
def _is_headless(pid: str, session: str) -> bool:
    """Whether the client was started with nobody to ask. The session tells apart two clients that had one pid."""
    return any(map(_HEADLESS.fullmatch, command_line(pid)[1:]))


def answer(event: Event, decision: Decision, reason: str) -> bytes:
    return printed(decision, reason)


def failed(payload: bytes, env: Mapping[str, str], error: Exception) -> bytes:
    return printed(Decision.ASK, reasons.error(error))


def printed(decision: Decision, reason: str) -> bytes:
    """The form that both kinds of entry understand. Copilot's own ignore Claude Code's, and let the call run."""
    reason = encodable(reason)
    return orjson.dumps({"permissionDecision": decision, "permissionDecisionReason": reason})
