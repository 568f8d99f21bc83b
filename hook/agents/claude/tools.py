"""Claude Code's tools as neutral calls."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from effects.call import (
    Act,
    Call,
    EditFile,
    EnterWorktree,
    Fetch,
    FillFolder,
    LeaveWorktree,
    ReadFile,
    ReadTask,
    RunPowerShell,
    RunShell,
    SearchFiles,
    SendFile,
    Step,
    Unreadable,
    UseMcp,
    WriteFile,
)
from effects.data import load_toml
from hook.jsonl import Json, mappings, string
from hook.tool_tables import act_of, effects_by_tool
from policy.effect import Mark, Scope
from policy.kinds import Kind

TABLE = load_toml(Path(__file__).with_name("tools.toml"))

_EFFECTS = effects_by_tool(TABLE)
_TASK_FIELDS = ("task_id", "bash_id", "shell_id")


def call_of(tool: str, given: Json, cwd: str) -> Call:
    """The call that a tool and its input amount to. Any field of the input may be missing or hold another type."""
    return Call(tool, given, cwd, tuple(_steps(tool, given)))


def is_known(tool: str) -> bool:
    """Whether this built-in tool has a model."""
    return tool in _TOOLS or tool in _EFFECTS


def _steps(tool: str, given: Json) -> Iterator[Step]:
    if steps := _TOOLS.get(tool):
        yield from steps(tool, given)
    elif effect := _EFFECTS.get(tool):
        yield act_of(effect, tool)
        yield from (ReadTask(task) for field in _TASK_FIELDS if (task := string(given, field)))
    elif tool.startswith("mcp__"):
        server, _, name = tool.removeprefix("mcp__").partition("__")
        yield UseMcp(server, name, given)


def _shell(tool: str, given: Json) -> Iterator[Step]:
    if given.get("dangerouslyDisableSandbox"):
        yield Act(Kind.READ, "look", marks=Mark.CLIENT_DECIDES, rule=tool)
    if tool == "PowerShell":
        yield RunPowerShell(string(given, "command"))
        return
    if not isinstance(given.get("command"), str):
        yield Unreadable("syntax", f"{tool} with no command")
    yield RunShell(string(given, "command"), bool(given.get("run_in_background")) or tool == "Monitor")


def _monitor(tool: str, given: Json) -> Iterator[Step]:
    """It watches a command's output or listens to a WebSocket."""
    socket = given.get("ws")
    if isinstance(socket, dict):
        yield Fetch(string(socket, "url"))
    if "command" in given or not isinstance(socket, dict):
        yield from _shell(tool, given)


def _path(given: Json) -> str:
    return string(given, "file_path") or string(given, "notebook_path") or string(given, "path")


def _grep(tool: str, given: Json) -> Iterator[Step]:
    if string(given, "output_mode") != "content":
        yield Act(Kind.READ, "search")
        return
    switches = [name for name in ("-i", "-o") if given.get(name)]
    around = ["-C1"] if any(map(given.get, ("-A", "-B", "-C", "context", "multiline"))) else []
    pattern = None if string(given, "type") else string(given, "pattern")
    yield SearchFiles(_path(given), pattern, string(given, "glob"), (*switches, *around))


def _edit(tool: str, given: Json) -> Iterator[Step]:
    edits = mappings(given["edits"]) if isinstance(given.get("edits"), list) else [given]
    replacements = (
        (str(edit.get("old_string", "")), str(edit.get("new_string", "")), bool(edit.get("replace_all")))
        for edit in edits
    )
    yield EditFile(_path(given), tuple(replacements))


def _exit_worktree(tool: str, given: Json) -> Iterator[Step]:
    yield LeaveWorktree(string(given, "action") == "remove" and bool(given.get("discard_changes")))


def _agent(tool: str, given: Json) -> Iterator[Step]:
    """A local subagent's calls are judged in their turn, and a remote one's are not."""
    if string(given, "isolation") == "remote":
        yield Act(Kind.GUARD, "agent", Scope(name="remote agent"), Mark.CLIENT_DECIDES, tool)
    else:
        yield act_of("read:agent", tool)


def _schedule(tool: str, given: Json) -> Iterator[Step]:
    """A prompt scheduled for this session grants nothing. A durable one runs in later sessions, without its bans."""
    if given.get("durable"):
        yield Act(Kind.SERVICE, "schedule", Scope(context=(string(given, "cron"),)), Mark.CLIENT_DECIDES, tool)
    else:
        yield act_of("read:look", tool)


def _by_action(tool: str, given: Json) -> Iterator[Step]:
    """A tool that does one of several things, as a field of its input says."""
    row = TABLE["actions"][tool]
    action = string(given, row["field"])
    yield act_of(next((effect for effect, names in row["effects"].items() if action in names), row["otherwise"]), tool)
    for paths in map(given.get, row.get("sends", ())):
        yield from (SendFile(path) for path in (paths if isinstance(paths, list) else [paths]) if isinstance(path, str))
    if folder := string(given, row.get("fills", "")):
        yield FillFolder(folder)


_TOOLS: dict[str, Callable[[str, Json], Iterable[Step]]] = {
    **dict.fromkeys(("Bash", "PowerShell"), _shell),
    **dict.fromkeys(("Agent", "Task"), _agent),
    **dict.fromkeys(TABLE["actions"], _by_action),
    **dict.fromkeys(("Edit", "MultiEdit", "NotebookEdit"), _edit),
    "Monitor": _monitor,
    "CronCreate": _schedule,
    "Read": lambda _, given: [ReadFile(_path(given), whole=not {"offset", "limit"} & given.keys())],
    "NotebookRead": lambda _, given: [ReadFile(_path(given), whole=False)],
    "Write": lambda _, given: [WriteFile(_path(given), string(given, "content"))],
    "Grep": _grep,
    "WebFetch": lambda _, given: [Fetch(string(given, "url"))],
    "EnterWorktree": lambda _, given: [EnterWorktree(string(given, "name"))],
    "ExitWorktree": _exit_worktree,
}
