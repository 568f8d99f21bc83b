"""The entries that go under `hooks` in Claude Code's settings."""

import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from effects.worlds.files import read_text
from hook.agents.claude.files import own_folder
from hook.interface import Check, Hooks
from hook.jsonl import Json
from hook.worker.commands import SIGNATURE, TIMEOUT, chain, gating, noticing
from hook.worker.launch import GATED, asking

GATE = GATED[0]
FRAME: Json = {}
MANAGED = Path("/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code")


def entries(python: str | None, client: str | None, program: Sequence[str]) -> Hooks:
    commands = chain(python, client, program)
    gates = {event: _entry(gating(commands, asking(event))) | {"onFailure": "block"} for event in GATED}
    return {
        **{event: [{"matcher": "*", "hooks": [gate]}] for event, gate in gates.items()},
        "UserPromptSubmit": [{"hooks": [_entry(noticing(commands))]}],
        "SessionStart": [{"hooks": [_entry(_telling(commands))]}],
    }


def outdated(env: Mapping[str, str], project: str) -> str:
    """What to tell a user whose settings register sayso without all its gates, as after an upgrade by pip."""
    paths = settings_paths(env, Path(project)).values()
    ours = [line for path in paths for line in (read_text(str(path)) or "").splitlines() if SIGNATURE in line]
    missing = [event for event in GATED if not any(event in line for line in ours)]
    notice = f"sayso is not registered for {', '.join(missing)}, so such commands run unchecked. Run `sayso install`."
    return notice if ours and missing else ""


def settings_paths(env: Mapping[str, str], project: Path) -> dict[str, Path]:
    """Claude Code's settings files, by scope. Each overrides those before it."""
    folder = project / ".claude"
    return {
        "user": own_folder(env) / "settings.json",
        "project": folder / "settings.json",
        "local": folder / "settings.local.json",
    }


def managed_paths() -> list[Path]:
    return [MANAGED / "managed-settings.json", *sorted(MANAGED.glob("managed-settings.d/*.json"))]


def checks(env: Mapping[str, str], settings: Mapping[Path, Json]) -> list[Check]:
    from hook.agents.claude.checks import client_version, switched_off  # the worker does without their imports

    return [*switched_off(env, settings, managed_paths()), client_version()]


def sample(hooks: Hooks, command: str, folder: Path) -> tuple[str, Json, Mapping[str, str]]:
    (transcript := folder / "sample.jsonl").touch()
    payload = {
        "hook_event_name": GATED[0],
        "session_id": "sample",
        "transcript_path": str(transcript),
        "cwd": str(folder),
        "permission_mode": "bypassPermissions",
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_use_id": f"sample-{time.monotonic_ns()}",
    }
    env = {"CLAUDE_PROJECT_DIR": str(folder), "CLAUDE_CODE_SESSION_ATTENDED": "1"}
    return hooks[GATED[0]][0]["hooks"][0]["command"], payload, env


def verdict_in(answer: Json) -> tuple[str, str]:
    output = answer["hookSpecificOutput"]
    return output["permissionDecision"], output.get("permissionDecisionReason", "")


def _telling(commands: str) -> str:
    """The command for an event that may have a notice for the user. Any other output would go to the model."""
    return f"""{{ {commands}; }} 2>/dev/null | grep '^{{"systemMessage"' || true{SIGNATURE}"""


def _entry(command: str) -> Json:
    return {"type": "command", "command": command, "timeout": TIMEOUT}
