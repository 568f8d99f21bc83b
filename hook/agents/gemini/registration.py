"""The entries that go under `hooks` in Gemini CLI's settings."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from hook.agents.gemini import events
from hook.agents.gemini.files import AGENT, SYSTEM, own_folder, settings_files
from hook.agents.gemini.process import PID_VARIABLE
from hook.agents.gemini.tools import SHELL
from hook.interface import Check, Env, Hooks
from hook.jsonl import Json
from hook.worker.commands import TIMEOUT, chain, gating, noticing
from hook.worker.launch import REASON
from policy.verdict import Decision

GATE = events.GATE
FRAME: Json = {}
NAME = "sayso"  # of each entry, which the client shows in place of its command


def entries(python: str | None, client: str | None, program: Sequence[str]) -> Hooks:
    """A failure is a refusal: with no worker, nothing tells whether anybody would see an ask."""
    failure = events.printed(Decision.DENY, REASON).decode()
    return {
        GATE: [{"matcher": "*", **_group(gating(chain(python, client, program, AGENT, failure), failure))}],
        events.PROMPT: [_group(noticing(chain(python, client, program, AGENT, prompt=True)))],
        events.START: [_group(noticing(chain(python, client, program, AGENT)))],
    }


def _group(command: str) -> Json:
    command = f"export {PID_VARIABLE}=$PPID; {command}"
    return {"hooks": [{"type": "command", "name": NAME, "command": command, "timeout": TIMEOUT * 1000}]}


def settings_paths(env: Env, project: Path) -> dict[str, Path]:
    return dict(zip(("user", "project"), map(Path, settings_files(own_folder(env), str(project))), strict=True))


def managed_paths() -> list[Path]:
    return [Path(os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or SYSTEM / "settings.json")]


def checks(env: Env, settings: Mapping[Path, Json]) -> list[Check]:
    from hook.agents.gemini import checks  # the worker does without their imports

    return [
        checks.hooks_on(settings, NAME),
        checks.folder_trusted(env, settings, Path.cwd()),
        *checks.sandbox(env, settings),
    ]


def sample(hooks: Hooks, command: str, folder: Path) -> tuple[str, Json, Env]:
    (transcript := folder / "sample.jsonl").touch()
    payload = {
        "hook_event_name": GATE,
        "session_id": "sample",
        "transcript_path": str(transcript),
        "cwd": str(folder),
        "tool_name": SHELL,
        "tool_input": {"command": command},
    }
    return hooks[GATE][0]["hooks"][0]["command"], payload, {"GEMINI_PROJECT_DIR": str(folder)}


def verdict_in(answer: Json) -> tuple[str, str]:
    return answer["decision"], answer["reason"]
