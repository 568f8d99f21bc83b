"""How this copy of sayso is started, whichever way it was installed."""

import os
import sys
import sysconfig
from pathlib import Path

import hook
from hook.agents.known import DEFAULT
from hook.interface import Agent, Hooks
from hook.jsonl import Json
from hook.worker.commands import AGENT_VARIABLE
from hook.worker.launch import FAILURE_VARIABLE

FROZEN = getattr(sys, "frozen", False)


def build_folder() -> Path:
    return Path(sys.executable).resolve().parent if FROZEN else Path(sys.prefix).resolve()


def current_build() -> Path | None:
    """The link to the current build, if install.sh made this one. It stays the same across upgrades."""
    current = build_folder().parent / "current"
    return current if current.is_symlink() and build_folder().name.startswith("build-") else None


def _system_twin() -> Path | None:
    """The system's Python of our version. One that links libpython dynamically, as pyenv's does, starts more slowly."""
    twin = Path(f"/usr/bin/python{sysconfig.get_python_version()}")
    is_slower = sys.platform == "linux" and sysconfig.get_config_var("Py_ENABLE_SHARED")
    return twin if is_slower and os.access(twin, os.X_OK) else None


def command() -> list[str]:
    """The command that runs sayso, also after an upgrade."""
    current = current_build()
    executable = str(current / ("sayso" if FROZEN else "bin/python")) if current else sys.executable
    return [executable] if FROZEN else [executable, "-I", "-m", "sayso"]


def shared_entries(agent: Agent = DEFAULT) -> Hooks:
    """Entries that name no path of this machine, for a file that a team commits."""
    return agent.registration.entries(None, None, ())


def managed_entries(agent: Agent = DEFAULT) -> Hooks:
    """Entries for an administrator's file. A user's variables cannot make them pass for another agent's."""

    def sealed(entry: Json) -> Json:
        if "hooks" in entry:
            return entry | {"hooks": list(map(sealed, entry["hooks"]))}
        return entry | {"command": f"unset {AGENT_VARIABLE} {FAILURE_VARIABLE}; {entry['command']}"}

    return {event: list(map(sealed, groups)) for event, groups in hook_entries(agent).items()}


def hook_entries(agent: Agent = DEFAULT) -> Hooks:
    client = Path(hook.__file__).resolve().with_name("client.py")
    python = None if FROZEN else _system_twin() or Path(sys.executable).resolve()
    if current := current_build():
        client = current / client.relative_to(build_folder())
        python = current / "python" if (current / "python").exists() else python
    return agent.registration.entries(str(python) if python else None, str(client), command())
