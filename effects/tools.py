"""What each of Claude Code's tools does with its input."""

from collections.abc import Callable
from functools import cache

from effects.call import Call
from effects.data import table
from effects.paths import access
from effects.process import Process
from effects.programs.addresses import host_of
from effects.programs.searches import ripgrep
from effects.shell.interpreter import Shell
from effects.shell.powershell import as_shell
from policy.effect import Mark, Scope
from policy.kinds import Kind


def use(call: Call, process: Process) -> None:
    if tool := _TOOLS.get(call.tool):
        tool(call, process)
    elif effect := _plain_effects().get(call.tool):
        process.emit(*effect, Scope(name=call.tool), rule=call.tool)
    elif call.tool.startswith("mcp__"):
        from effects.programs.mcp import run_tool

        run_tool(process.run_state.specs, call.tool, call.input, process)
    else:
        process.emit(Kind.UNKNOWN, "tool", Scope(name=call.tool))


def is_known(tool: str) -> bool:
    """Whether this built-in tool has a model."""
    return tool in _TOOLS or tool in _plain_effects()


def _shell(call: Call, process: Process) -> None:
    if call.input.get("dangerouslyDisableSandbox"):
        process.emit(Kind.READ, "look", marks=Mark.CLIENT_DECIDES, rule=call.tool)
    if not isinstance(call.input.get("command"), str):
        process.obscure("syntax", f"{call.tool} with no command")
    shell = Shell(process)
    shell.shown = True
    shell.script(call.text("command"))


def _powershell(call: Call, process: Process) -> None:
    code = as_shell(call.text("command"))
    if code:
        _shell(Call(call.tool, {**call.input, "command": code}, call.cwd), process)
    else:
        process.emit(Kind.OBSCURED, "code", Scope(name=call.tool), rule=call.tool)


def _monitor(call: Call, process: Process) -> None:
    """It watches a command's output or listens to a WebSocket."""
    socket = call.input.get("ws")
    if isinstance(socket, dict):
        _fetch(Call(call.tool, socket, call.cwd), process)
    if "command" in call.input or not isinstance(socket, dict):
        _shell(call, process)


def _path(call: Call) -> str:
    return call.text("file_path") or call.text("notebook_path") or call.text("path")


def _read(call: Call, process: Process) -> None:
    process.show(access.read(process, _path(call), load=False))


def _grep(call: Call, process: Process) -> None:
    process.emit(Kind.READ, "search")
    if call.text("output_mode") == "content":
        path, glob = _path(call) or ".", call.text("glob").rpartition("/")[2]
        process.show(access.read(process, path, load=False))
        if glob and process.view.places.is_secret(process.resolve(f"{path}/{glob}")):
            process.show(access.read(process, f"{path}/{glob}", load=False))
        if not call.text("type"):
            switches = [name for name in ("-i", "-o") if call.input.get(name)]
            around = ["-C1"] if any(map(call.input.get, ("-A", "-B", "-C", "context"))) else []
            only = ["-g", call.text("glob")] if glob else []
            process.show(
                ripgrep(["rg", "--hidden", *switches, *around, *only, "-e", call.text("pattern"), path], process)
            )


def _change(call: Call, process: Process) -> None:
    if _path(call):
        access.change_file(process, _path(call), whole=call.tool == "Write")
    else:
        process.obscure("target", f"{call.tool} with no path")


def _fetch(call: Call, process: Process) -> None:
    url = call.text("url")
    process.emit(Kind.READ, "fetch", Scope(host=host_of(url), name=url), rule=call.tool)


def _exit_worktree(call: Call, process: Process) -> None:
    loses = call.text("action") == "remove" and call.input.get("discard_changes")
    process.emit(*((Kind.DISCARD, "worktree") if loses else (Kind.WRITE, "git")), Scope(path=process.cwd))


def _agent(call: Call, process: Process) -> None:
    """A local subagent's calls are judged in their turn, and a remote one's are not."""
    if call.text("isolation") == "remote":
        process.emit(Kind.GUARD, "agent", Scope(name="remote agent"), Mark.CLIENT_DECIDES, call.tool)
    else:
        process.emit(Kind.READ, "agent", Scope(name=call.tool), rule=call.tool)


def _schedule(call: Call, process: Process) -> None:
    """A prompt scheduled for this session grants nothing. A durable one runs in later sessions, without its bans."""
    if call.input.get("durable"):
        process.emit(Kind.SERVICE, "schedule", Scope(context=(call.text("cron"),)), Mark.CLIENT_DECIDES, call.tool)
    else:
        process.emit(Kind.READ, "look", Scope(name=call.tool), rule=call.tool)


def _by_action(call: Call, process: Process) -> None:
    """A tool that does one of several things, as a field of its input says."""
    tool = table("tools")["actions"][call.tool]
    action = call.text(tool["field"])
    effect = next((effect for effect, actions in tool["effects"].items() if action in actions), tool["otherwise"])
    process.emit(*_kind_and_action(effect), Scope(name=call.tool), rule=call.tool)
    for field in tool.get("sends", ()):
        given = call.input.get(field)
        for path in given if isinstance(given, list) else [given]:
            if isinstance(path, str):
                process.show(access.read(process, path, load=False))
    if folder := call.text(tool.get("fills", "")):
        process.edit(folder)


def _kind_and_action(effect: str) -> tuple[Kind, str]:
    kind, _, action = effect.partition(":")
    return Kind(kind), action


@cache
def _plain_effects() -> dict[str, tuple[Kind, str]]:
    return {tool: _kind_and_action(effect) for effect, tools in table("tools")["effects"].items() for tool in tools}


_TOOLS: dict[str, Callable[[Call, Process], None]] = {
    "Bash": _shell,
    "PowerShell": _powershell,
    "Monitor": _monitor,
    "CronCreate": _schedule,
    **dict.fromkeys(("Agent", "Task"), _agent),
    **dict.fromkeys(table("tools")["actions"], _by_action),
    **dict.fromkeys(("Read", "NotebookRead"), _read),
    **dict.fromkeys(("Write", "Edit", "MultiEdit", "NotebookEdit"), _change),
    "Grep": _grep,
    "WebFetch": _fetch,
    "ExitWorktree": _exit_worktree,
}
