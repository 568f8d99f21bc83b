"""The entries that go under `hooks` in Codex's hooks.json."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import orjson

from hook.agents.codex.events import GATE as GATE
from hook.agents.codex.events import refusal
from hook.agents.codex.files import AGENT, own_folder
from hook.interface import Check, Hooks
from hook.jsonl import Json
from hook.worker.commands import TIMEOUT, chain, gating, noticing
from hook.worker.launch import REASON

FRAME: Json = {}


def entries(python: str | None, client: str | None, program: Sequence[str]) -> Hooks:
    failure = refusal(REASON).decode()
    commands = chain(python, client, program, AGENT, failure)
    entry = {"type": "command", "timeout": TIMEOUT}
    notice = [{"hooks": [entry | {"command": noticing(commands)}]}]
    gate = entry | {"command": gating(commands, failure), "onFailure": "block"}
    return {GATE: [{"matcher": "*", "hooks": [gate]}], "UserPromptSubmit": notice, "SessionStart": notice}


def settings_paths(env: Mapping[str, str], project: Path) -> dict[str, Path]:
    return {"user": own_folder(env) / "hooks.json", "project": project / ".codex/hooks.json"}


def managed_paths() -> list[Path]:
    return [Path("/etc/codex/hooks.json")]


def checks(env: Mapping[str, str], settings: Mapping[Path, Json]) -> list[Check]:
    from hook.agents.codex.checks import obstacles  # the worker does without its imports

    return list(obstacles(env, settings, managed_paths()))


def sample(hooks: Hooks, command: str, folder: Path) -> tuple[str, Json, Mapping[str, str]]:
    meta = {"type": "session_meta", "payload": {"id": "sample", "cwd": str(folder)}}
    if not (transcript := folder / "rollout-sample.jsonl").exists():
        transcript.write_bytes(orjson.dumps(meta) + b"\n")
    payload = {
        "hook_event_name": GATE,
        "session_id": "sample",
        "transcript_path": str(transcript),
        "cwd": str(folder),
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_use_id": f"sample-{time.monotonic_ns()}",
    }
    return hooks[GATE][0]["hooks"][0]["command"], payload, {}


def verdict_in(answer: Json) -> tuple[str, str]:
    output = answer["hookSpecificOutput"]
    return output["permissionDecision"], output["permissionDecisionReason"]
