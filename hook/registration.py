"""The entries that go under `hooks` in Claude Code's settings."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from effects.worlds.files import read_text
from hook.launch import GATED, failure

CLIENT_FILES = (Path(__file__).with_name("client.py"), Path(__file__).with_name("launch.py"))

_TIMEOUT = 15  # seconds; the client's own deadline comes well before, even when it is the fallback's turn
_SIGNATURE = " # sayso hook"
_NOT_INSTALLED = "sayso did not start. Install it again, or remove its hooks from the settings."


def entries(python: str | None, client: str | None, program: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
    """`program` runs sayso. With a `python`, the faster plain `client` goes first and the program stands behind it."""
    commands = [[*program, "hook", "call", *program]]
    if python and client:
        # An import uses cached bytecode, where a script would be compiled on every call.
        code = "import sys;sys.path.append(sys.argv[1]);import client;client.run(sys.argv[2:])"
        commands.insert(0, [python, "-I", "-S", "-c", code, os.path.dirname(client), *program])
    chain = " || ".join(map(shlex.join, commands))
    # Whatever these print goes to the model, and a failure could block the user's prompt.
    notice = _entry(f"{{ {chain}; }} >/dev/null 2>&1 || true")
    return {
        **{event: [{"matcher": "*", "hooks": [_gate(chain, event)]}] for event in GATED},
        "UserPromptSubmit": [{"hooks": [notice]}],
        "SessionStart": [{"hooks": [dict(notice)]}],
    }


def outdated(claude: Path, project: str) -> str:
    """What to tell a user whose settings register sayso without all its gates, as after an upgrade by pip."""
    paths = settings_paths(claude, Path(project)).values()
    ours = [line for path in paths for line in (read_text(str(path)) or "").splitlines() if _SIGNATURE in line]
    missing = [event for event in GATED if not any(event in line for line in ours)]
    notice = f"sayso is not registered for {', '.join(missing)}, so such commands run unchecked. Run `sayso install`."
    return notice if ours and missing else ""


def settings_paths(claude: Path, project: Path) -> dict[str, Path]:
    """Claude Code's settings files, by scope. Each overrides those before it."""
    folder = project / ".claude"
    return {
        "user": claude / "settings.json",
        "project": folder / "settings.json",
        "local": folder / "settings.local.json",
    }


def is_ours(entry: object) -> bool:
    return isinstance(entry, dict) and str(entry.get("command")).endswith(_SIGNATURE)


def _gate(chain: str, event: str) -> dict[str, Any]:
    """Older clients ignore onFailure and run the call, so the shell's last resort is a printed ask."""
    return _entry(f"{chain} || echo {shlex.quote(failure(_NOT_INSTALLED, event))}") | {"onFailure": "block"}


def _entry(command: str) -> dict[str, Any]:
    return {"type": "command", "command": command + _SIGNATURE, "timeout": _TIMEOUT}
