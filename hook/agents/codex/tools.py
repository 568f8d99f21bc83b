"""Codex's tools as neutral calls."""

import posixpath
import shlex
from collections.abc import Iterator
from pathlib import Path

from effects.call import ApplyPatch, Call, ReadFile, RunShell, Step, Unreadable, UseMcp
from effects.data import load_toml
from hook.jsonl import Json, string
from hook.tool_tables import act_of, effects_by_tool

_TABLE = load_toml(Path(__file__).with_name("tools.toml"))
_EFFECTS = effects_by_tool(_TABLE)
_SHELLS = ("exec_command", "shell_command", "shell", "local_shell", "container.exec")
_CONNECTORS = "codex_apps"  # one MCP server in front of many services

UNHOOKED: list[str] = _TABLE["unhooked"]


def call_of(tool: str, given: Json, cwd: str) -> Call:
    """The call that a tool and its input, as a hook is told them, amount to."""
    return Call(tool, given, cwd, tuple(_steps(tool, given)))


def recorded_call(name: str, namespace: str, given: Json, cwd: str) -> Call:
    """The call that a hook was told of for this one in a transcript. A freeform tool's text is under `input`."""
    if namespace.startswith("mcp__"):
        return call_of(f"{namespace.rstrip('_')}__{name.lstrip('_')}", given, cwd)
    if name in _SHELLS:
        command = command_text(given.get("cmd", given.get("command")))
        folder = posixpath.normpath(posixpath.join(cwd, string(given, "workdir"))) if cwd else ""
        return call_of("Bash", {"command": command}, folder)
    if name == "apply_patch":
        return call_of(name, {"command": string(given, "input")}, cwd)
    return call_of(namespace.removeprefix("functions") + name, given, cwd)


def command_text(command: object) -> str | None:
    """The shell text for a command that is recorded as text or as a list of arguments."""
    match command:
        case str():
            return command
        case [str(shell), "-c" | "-lc", str(text)] if posixpath.basename(shell) in ("sh", "bash", "zsh"):
            return text
        case list():
            return shlex.join(map(str, command))
    return None


def _steps(tool: str, given: Json) -> Iterator[Step]:
    if tool == "Bash" and isinstance(given.get("command"), str):
        yield RunShell(given["command"], typed_into=True)
    elif tool == "Bash":
        yield Unreadable("syntax", f"{tool} with no command")
    elif tool == "apply_patch":
        yield ApplyPatch(string(given, "command"))
    elif tool in ("view_image", "read_file"):
        yield ReadFile(string(given, "path") or string(given, "file_path"), whole=False)
    elif tool.startswith("mcp__"):
        yield _mcp(tool, given)
    elif tool.endswith("automation_update") and given.get("mode") == "view":
        yield act_of("read:look", tool)
    elif effect := _plain_effect(tool):
        yield act_of(effect, tool)


def _mcp(tool: str, given: Json) -> UseMcp:
    server, _, name = tool.removeprefix("mcp__").partition("__")
    if server == _CONNECTORS:
        server, _, name = name.partition("_")
    return UseMcp(server, name.lstrip("_"), given)


def _plain_effect(tool: str) -> str:
    namespace = next((each for each in _TABLE["namespaces"] if tool.startswith(each)), "")
    name = tool.removeprefix(namespace).lstrip("_")
    return _EFFECTS.get(tool) or _EFFECTS.get(name) or _EFFECTS.get(f"{namespace}.{name}", "")
