"""What Gemini CLI sends a hook, and what the hook prints."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import orjson

from effects.call import UseMcp
from hook.agents.gemini import markup
from hook.agents.gemini.denials import Denial, denials
from hook.agents.gemini.process import PID_VARIABLE, ClientProcess
from hook.agents.gemini.tools import call_of
from hook.agents.gemini.transcript import scheduled_id
from hook.interface import Env, Event, EventKind
from hook.jsonl import Json, encodable, mapping, message_from, string
from hook.messages import reasons
from policy.verdict import Decision

GATE, PROMPT, START = "BeforeTool", "BeforeAgent", "SessionStart"

_KINDS: dict[str, EventKind] = {GATE: "call", PROMPT: "prompt", START: "start"}
_OWN_EVENT = re.compile(rb'"hook_event_name": ?"Before(?:Tool|Agent)"')
_CLIENT_VARIABLES = (PID_VARIABLE, "CI", "GITHUB_ACTIONS", "HOME", "GEMINI_CLI_HOME")


def claims(payload: bytes, env: Env) -> bool:
    """Whether Gemini CLI sent it. `gemini hooks migrate` copies Claude Code's entries into its own settings."""
    return "GEMINI_SESSION_ID" in env and _OWN_EVENT.search(payload) is not None


def parse(payload: bytes, env: Env) -> Event:
    fields = message_from("Gemini CLI", payload)
    name = string(fields, "hook_event_name") or GATE
    project, session, path = (string(fields, key) for key in ("cwd", "session_id", "transcript_path"))
    if name in _KINDS and not project.startswith("/"):
        raise ValueError("Gemini CLI's message names no absolute working folder")
    if name != GATE:
        _client.cache_clear()  # a process id can be used again, and policies change
    process, denied = _client(session, project, *map(env.get, _CLIENT_VARIABLES))
    event = Event(
        kind=_KINDS.get(name, "other"),
        name=name,
        session=session,
        project=project,
        call=call_of(string(fields, "tool_name"), mapping(fields, "tool_input"), project),
        transcript=Path(project, path) if path else None,
        attended=process.interactive,
        fresh=string(fields, "source") in ("startup", "clear"),
    )
    if name == GATE:
        return _with_call(event, fields, denied)
    text = string(fields, "prompt")
    words = None if process.interactive else _argument_words(markup.submitted(text), process)
    return replace(event, prompt=text, prompt_id=markup.prompt_id(session, text), argument_words=words)


def _with_call(event: Event, fields: Json, denied: tuple[Denial, ...]) -> Event:
    call, mcp = event.call, mapping(fields, "mcp_context")
    if not (call.tool and isinstance(fields.get("tool_input"), dict)):
        raise ValueError("Gemini CLI's message has no tool_name or no tool_input")
    use_id = scheduled_id(event.transcript, call, event.project) if event.transcript else ""
    if server := string(mcp, "server_name"):
        call = replace(call, steps=(UseMcp(server, string(mcp, "tool_name"), call.input),))
    can_ask = event.attended and not any(denial.may_cover(call) for denial in denied)
    return replace(event, call=call, use_id=use_id, can_ask=can_ask)


@lru_cache(maxsize=32)
def _client(session: str, project: str, *values: str | None) -> tuple[ClientProcess, tuple[Denial, ...]]:
    """The process behind a conversation's events, and its rules. `values` are those of `_CLIENT_VARIABLES`."""
    env = {name: value for name, value in zip(_CLIENT_VARIABLES, values, strict=True) if value}
    process = ClientProcess.of(env)
    return process, tuple(denials(env, project, process.arguments)) if process.interactive else ()


def _argument_words(text: str, process: ClientProcess) -> int | None:
    """How many words at the end of a headless prompt were the argument. None if it all came on standard input."""
    if (argument := process.prompt) and argument.strip():
        return len(argument.split()) if argument.startswith("/") or markup.ends_with(text, argument) else 0
    endings = (query for query in process.possible_queries() if text.endswith(f"\n\n{query.strip()}"))
    return max((len(query.split()) for query in endings), default=None)


def answer(event: Event, decision: Decision, reason: str) -> bytes:
    return printed(decision, reason)


def failed(payload: bytes, env: Env, error: Exception) -> bytes:
    decision = Decision.DENY
    with suppress(Exception):  # it may be this very message that cannot be understood
        decision = Decision.ASK if (event := parse(payload, env)).kind == "call" and event.can_ask else decision
    return printed(decision, reasons.error(error))


def printed(decision: Decision, reason: str) -> bytes:
    """The model is told a refusal's `reason`, and the user is shown the `systemMessage`."""
    reason = encodable(reason)
    shown = {"systemMessage": reason} if decision is Decision.ASK else {}
    return orjson.dumps({"decision": decision, "reason": reason, **shown})
