"""The shell commands that an agent's settings hold, and how to know them again."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from hook.worker.launch import FAILURE_VARIABLE, PROMPT_VARIABLE, filled

AGENT_VARIABLE = "SAYSO_AGENT"
CLIENT_FILES = ("hook/client.py", "hook/worker/launch.py")  # all that the plain client needs, from `PACKAGES`
PACKAGES = Path(__file__).parents[2]
SIGNATURE = " # sayso hook"
TIMEOUT = 15  # seconds; the client's own deadline comes well before, even when it is the fallback's turn

_NOT_INSTALLED = "sayso did not start. Install it again, or remove its hooks from the settings."
_NOT_FOUND = (
    "this project checks tool calls with sayso, which is not installed here or did not start. "
    "To get it, run ./install.sh in a clone of sayso, or pipx install its git URL."
)
_ON_PATH = 'PATH="$PATH:$HOME/.local/bin" sayso hook call'  # a desktop app's PATH may lack that folder


def chain(
    python: str | None,
    client: str | None,
    program: Sequence[str],
    agent: str = "",
    failure: str = "",
    *,
    prompt: bool = False,
) -> str:
    """The command that hands one event to sayso, and fails if sayso cannot start.

    `program` runs sayso, and with none the shell looks for it. With a `python`, the faster plain `client` goes
    first and the program stands behind it.
    Every agent but the default gives its name, and `failure`: its answer that stops a call, with `REASON` in it.
    `prompt` marks the entry for a submitted prompt, which is tried again after a timeout.
    """
    commands = [[*program, "hook", "call", *program]]
    if python and client:
        # An import uses cached bytecode, where a script would be compiled on every call.
        code = "import sys;sys.path.append(sys.argv[1]);import client;client.run(sys.argv[2:])"
        commands.insert(0, [python, "-I", "-S", "-c", code, os.path.dirname(client), *program])
    variables = {AGENT_VARIABLE: agent, FAILURE_VARIABLE: failure, PROMPT_VARIABLE: "1" * prompt}
    setting = "".join(f"{name}={shlex.quote(value)} " for name, value in variables.items() if value)
    return " || ".join(setting + shlex.join(command) for command in commands) if program else setting + _ON_PATH


def gating(commands: str, failure: str) -> str:
    """The command for an event that waits for a verdict. The shell's last resort is to print the failure."""
    cause = _NOT_FOUND if _ON_PATH in commands else _NOT_INSTALLED
    return f"{commands} || echo {shlex.quote(filled(failure, cause))}{SIGNATURE}"


def noticing(commands: str) -> str:
    """The command for any other event. Its output would go to the model, and a failure could block the prompt."""
    return f"{{ {commands}; }} >/dev/null 2>&1 || true{SIGNATURE}"


def is_ours(entry: object) -> bool:
    return isinstance(entry, dict) and str(entry.get("command")).endswith(SIGNATURE)
