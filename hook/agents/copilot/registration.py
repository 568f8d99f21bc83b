"""The entries that go in a file of sayso's own among Copilot's hook files."""

import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hook.agents.copilot.events import PID_VARIABLE, printed
from hook.agents.copilot.files import AGENT, TRANSCRIPT, own_folder, read_settings
from hook.interface import Check, Hooks
from hook.jsonl import Json
from hook.worker.commands import TIMEOUT, chain, gating, noticing
from hook.worker.launch import REASON
from policy.verdict import Decision

GATE = "preToolUse"
FRAME: Json = {"version": 1}

_MANAGED = Path("/etc/github-copilot/managed-settings.json")


def entries(python: str | None, client: str | None, program: Sequence[str]) -> Hooks:
    failure = printed(Decision.ASK, REASON).decode()
    gate = gating(chain(python, client, program, AGENT, failure), failure)
    commands = {
        GATE: f"export {PID_VARIABLE}=$PPID; {gate}",
        "userPromptSubmitted": noticing(chain(python, client, program, AGENT, prompt=True)),
        "sessionStart": noticing(chain(python, client, program, AGENT)),
    }
    return {event: [{"type": "command", "command": line, "timeoutSec": TIMEOUT}] for event, line in commands.items()}


def settings_paths(env: Mapping[str, str], project: Path) -> dict[str, Path]:
    return {"user": own_folder(env) / "hooks/sayso.json", "project": project / ".github/hooks/sayso.json"}


def managed_paths() -> list[Path]:
    return [_MANAGED]


def checks(env: Mapping[str, str], settings: Mapping[Path, Json]) -> Iterator[Check]:
    user, *others = settings_paths(env, Path()).values()
    projects = [path.parents[2] for path in settings if path != user and path.match(str(others[0]))]
    paths = [own_folder(env) / "config.json", own_folder(env) / "settings.json"]
    paths += [project / f".github/copilot/settings{local}.json" for project in projects for local in ("", ".local")]
    off = [
        Check("fail", "hooks on", f"{path} sets {key}, so sayso never runs", _how_to_lift(path))
        for path, values in ({path: read_settings(path) for path in paths} | dict(settings)).items()
        for key in ("disableAllHooks", "allowManagedHooksOnly")
        if values.get(key)
    ]
    yield from off or [Check("ok", "hooks on", "no setting turns hooks off")]
    hooked = {path for path, values in settings.items() if values.get("hooks")}
    if hooked and hooked.isdisjoint((user, *managed_paths())):
        found = "Copilot runs a project's hooks only in a folder that you trust"
        yield Check("warn", "trust", found, "Trust the folder, or run `sayso install --agent copilot --scope user`.")


def _how_to_lift(path: Path) -> str:
    return "Ask your administrator to lift it." if path == _MANAGED else "Remove that key."


def sample(hooks: Hooks, command: str, folder: Path) -> tuple[str, Json, Mapping[str, str]]:
    (session := folder / ".copilot/session-state/sample").mkdir(parents=True, exist_ok=True)
    (session / TRANSCRIPT).touch()
    payload = {
        "sessionId": session.name,
        "timestamp": time.time_ns() // 1_000_000,
        "cwd": str(folder),
        "toolName": "bash",
        "toolArgs": {"command": command},
    }
    env = {"COPILOT_PROJECT_DIR": str(folder), "COPILOT_HOME": str(folder / ".copilot")}
    return hooks[GATE][0]["command"], payload, env


def verdict_in(answer: Json) -> tuple[str, str]:
    return answer["permissionDecision"], answer.get("permissionDecisionReason", "")
