"""Copilot's tools as neutral calls."""

import re
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from pathlib import Path

import orjson

from effects.call import (
    Act,
    ApplyPatch,
    Call,
    EditFile,
    Fetch,
    ReadFile,
    ReadTask,
    RunPowerShell,
    RunShell,
    SearchFiles,
    Step,
    Unreadable,
    UseMcp,
    WriteFile,
)
from effects.data import load_toml
from hook.jsonl import Json, parse_line, string
from hook.tool_tables import act_of, effects_by_tool
from policy.effect import Scope
from policy.kinds import Kind

_TABLE = load_toml(Path(__file__).with_name("tools.toml"))
_EFFECTS = effects_by_tool(_TABLE)
_BUILT_IN_SERVERS = ("github-mcp-server",)
_LEAVES_DATABASE = re.compile(r"\battach\b[^;]{0,500}\bas\b|\bvacuum\b|\bload_extension\b", re.IGNORECASE)


def call_of(tool: str, given: Json, cwd: str, servers: Iterable[str] = ()) -> Call:
    """The call that a tool and its input amount to. Any field of the input may be missing or hold another type.

    An MCP tool is called SERVER-TOOL, and both may hold hyphens. `servers` are the names that could be meant.
    """
    return Call(tool, given, cwd, tuple(_steps(tool, given, servers)))


def input_of(arguments: object) -> Json:
    """A call's arguments as an object. A patch comes as bare text, and older clients send JSON as text."""
    if isinstance(arguments, str):
        parsed = parse_line(arguments.encode(errors="replace")) if arguments.startswith("{") else []
        return parsed[0] if parsed else {"input": arguments}
    return arguments if isinstance(arguments, dict) else {}


def own_name(tool: str, given: Json) -> str:
    """Copilot's name for a tool that it announced under Claude Code's."""
    return "apply_patch" if tool == "Edit" and "input" in given else str(_TABLE["claude_names"].get(tool, tool))


def use_key(session: str, given: Json) -> str:
    """What a call's event shares with its record. The tool's name is left out, since it differs between them."""
    return blake2b(orjson.dumps([session, given], option=orjson.OPT_SORT_KEYS), digest_size=10).hexdigest()


def _steps(tool: str, given: Json, servers: Iterable[str]) -> Iterator[Step]:
    if steps := _TOOLS.get(tool):
        yield from steps(given)
    elif effect := _EFFECTS.get(tool):
        yield act_of(effect, tool)
        yield from [ReadTask(string(given, "shellId"))] if tool == "read_bash" else []
    elif "-" in tool:
        named = (name for name in (*servers, *_BUILT_IN_SERVERS) if tool.startswith(f"{name}-"))
        server = max(named, key=len, default=tool.partition("-")[0])
        yield UseMcp(server, tool[len(server) + 1 :], given)


def _bash(given: Json) -> Iterator[Step]:
    if not isinstance(given.get("command"), str):
        yield Unreadable("syntax", "bash with no command")
    yield RunShell(string(given, "command"), given.get("mode") == "async" or bool(given.get("detach")))


def _keystrokes(given: Json) -> Iterator[Step]:
    """What is typed into a running shell is judged as a command."""
    yield RunShell(string(given, "input").replace("{enter}", "\n"))


def _grep(given: Json) -> Iterator[Step]:
    if string(given, "output_mode") != "content":
        yield Act(Kind.READ, "search")
        return
    switches = ("-i",) * bool(given.get("-i")) + ("-C1",) * any(map(given.get, ("-A", "-B", "-C")))
    pattern = None if string(given, "type") or given.get("multiline") else string(given, "pattern")
    paths = given.get("paths") or string(given, "path")
    for path in paths if isinstance(paths, list) else [paths]:
        yield SearchFiles(str(path), pattern, string(given, "glob"), switches)


def _sql(given: Json) -> Iterator[Step]:
    """The database is the conversation's own notebook, unless the query reaches for another file."""
    if _LEAVES_DATABASE.search(string(given, "query")):
        yield Unreadable("code", "SQL that opens another file")
    yield Act(Kind.READ, "look", Scope(name="sql"), rule="sql")


def _editor(given: Json) -> Iterable[Step]:
    """Older clients have one tool for files, whose `command` says what it does."""
    command = string(given, "command")
    return _TOOLS[command if command in ("view", "create") else "edit"](given)


_TOOLS: dict[str, Callable[[Json], Iterable[Step]]] = {
    "bash": _bash,
    "write_bash": _keystrokes,
    "powershell": lambda given: [RunPowerShell(string(given, "command"))],
    "view": lambda given: [ReadFile(string(given, "path"), whole="view_range" not in given)],
    "create": lambda given: [WriteFile(string(given, "path"), string(given, "file_text"))],
    "edit": lambda given: [
        EditFile(string(given, "path"), ((string(given, "old_str"), string(given, "new_str"), False),))
    ],
    "str_replace_editor": _editor,
    "apply_patch": lambda given: [ApplyPatch(string(given, "input") or string(given, "patch"))],
    "grep": _grep,
    "rg": _grep,
    "web_fetch": lambda given: [Fetch(string(given, "url"))],
    "sql": _sql,
}
