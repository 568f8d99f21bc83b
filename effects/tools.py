"""What each of Claude Code's tools does with its input."""

from collections.abc import Callable
from functools import cache

from effects.call import Call
from effects.data import table
from effects.paths import access
from effects.process import Process
from effects.programs.addresses import host_of
from effects.shell.interpreter import Shell
from policy.effect import Scope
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


def _shell(call: Call, process: Process) -> None:
    if not isinstance(call.input.get("command"), str):
        process.obscure("syntax", f"{call.tool} with no command")
    shell = Shell(process)
    shell.shown = True
    shell.script(call.text("command"))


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


def _change(call: Call, process: Process) -> None:
    if _path(call):
        access.edit(process, _path(call), literal=True)
    else:
        process.obscure("target", f"{call.tool} with no path")


def _fetch(call: Call, process: Process) -> None:
    url = call.text("url")
    process.emit(Kind.READ, "fetch", Scope(host=host_of(url), name=url), rule=call.tool)


def _exit_worktree(call: Call, process: Process) -> None:
    loses = call.text("action") == "remove" and call.input.get("discard_changes")
    process.emit(*((Kind.DISCARD, "worktree") if loses else (Kind.WRITE, "git")), Scope(path=process.cwd))


def _remote_trigger(call: Call, process: Process) -> None:
    """It sets up agents that run elsewhere, with a prompt that the agent writes."""
    looks = call.text("action") in ("list", "get")
    process.emit(*((Kind.READ, "look") if looks else (Kind.GUARD, "agent")), Scope(name=call.tool))


@cache
def _plain_effects() -> dict[str, tuple[Kind, str]]:
    return {
        tool: (Kind(effect.partition(":")[0]), effect.partition(":")[2])
        for effect, tools in table("tools")["effects"].items()
        for tool in tools
    }


_TOOLS: dict[str, Callable[[Call, Process], None]] = {
    **dict.fromkeys(("Bash", "Monitor"), _shell),
    **dict.fromkeys(("Read", "NotebookRead"), _read),
    **dict.fromkeys(("Write", "Edit", "MultiEdit", "NotebookEdit"), _change),
    "Grep": _grep,
    "WebFetch": _fetch,
    "ExitWorktree": _exit_worktree,
    "RemoteTrigger": _remote_trigger,
}
