"""The effects of each kind of step in a call."""

from collections.abc import Sequence

from effects.call import (
    Act,
    ApplyPatch,
    Call,
    EditFile,
    EnterWorktree,
    Fetch,
    FillFolder,
    LeaveWorktree,
    ReadFile,
    RunPowerShell,
    RunShell,
    SearchFiles,
    SendFile,
    Step,
    Unreadable,
    UseMcp,
    WriteFile,
)
from effects.patch_format import file_changes
from effects.paths import access
from effects.process import Process
from effects.programs.addresses import host_of
from effects.programs.searches import ripgrep
from effects.shell.interpreter import Shell
from effects.text import Origin, known, labels
from policy.effect import Scope
from policy.kinds import Kind


def use(call: Call, process: Process) -> None:
    """Emit the effects of each of the call's steps."""
    if not call.steps:
        process.emit(Kind.UNKNOWN, "tool", Scope(name=call.tool))
    for step in call.steps:
        _take(step, call.tool, process)


def _take(step: Step, tool: str, process: Process) -> None:
    match step:
        case RunShell(command, _, typed_into):
            process.run_state.typed_into = typed_into
            _shell(command, process)
        case RunPowerShell(command):
            _powershell(command, tool, process)
        case ReadFile(path) | SendFile(path):
            process.show(access.read(process, path, load=False))
        case SearchFiles():
            _search(step, process)
        case WriteFile(path) | EditFile(path):
            _change(path, tool, process, whole=isinstance(step, WriteFile))
        case FillFolder(path):
            process.edit(path)
        case ApplyPatch(text):
            _patch(text, tool, process)
        case Fetch(url):
            process.emit(Kind.READ, "fetch", Scope(host=host_of(url), name=url), rule=tool)
        case UseMcp(server, name, arguments):
            from effects.programs.mcp import run_tool

            run_tool(process.run_state.specs, server, name, arguments, process)
        case EnterWorktree():
            process.emit(Kind.WRITE, "branch", Scope(name=tool), rule=tool)
        case LeaveWorktree(discards):
            process.emit(*((Kind.DISCARD, "worktree") if discards else (Kind.WRITE, "git")), Scope(path=process.cwd))
        case Unreadable(part, why):
            process.obscure(part, why)
        case Act(kind, action, scope, marks, rule):
            process.emit(kind, action, scope, marks, rule)


def _shell(command: str, process: Process) -> None:
    shell = Shell(process)
    shell.shown = True
    shell.script(command)


def _powershell(command: str, tool: str, process: Process) -> None:
    from effects.shell.powershell.statements import as_shell  # most machines never need it

    if code := as_shell(command):
        _shell(code, process)
    else:
        process.emit(Kind.OBSCURED, "code", Scope(name=tool), rule=tool)


def _search(search: SearchFiles, process: Process) -> None:
    path, name = search.path or ".", search.glob.rpartition("/")[2]
    process.emit(Kind.READ, "search")
    is_secret = name and process.view.places.is_secret(process.resolve(f"{path}/{name}"))
    for file in (path, f"{path}/{name}") if is_secret else (path,):
        content = access.read(process, file, load=False)
        if search.pattern and labels(content, Origin.SECRET):
            content = process.run(["rg", *search.switches, "-e", search.pattern, file])
        process.show(content)
    if search.pattern is not None:
        only = ["-g", search.glob] if name else []
        process.show(ripgrep(["rg", "--hidden", *search.switches, *only, "-e", search.pattern, path], process))


def _change(path: str, tool: str, process: Process, *, whole: bool) -> None:
    if path:
        access.change_file(process, path, whole=whole)
    else:
        process.obscure("target", f"{tool} with no path")


def apply_patch(argv: Sequence[str], process: Process) -> str:
    """The command that some agents put on their shell's PATH. It takes a patch as its operand or on its input."""
    text = argv[1] if argv[1:] else process.stdin or ""
    if not known(text):
        process.obscure("target", f"{argv[0]} with a patch that is computed")
    _patch(text, argv[0], process)
    return ""


def _patch(text: str, tool: str, process: Process) -> None:
    if not (changes := file_changes(text)):
        process.obscure("target", f"{tool} with a patch that names no file")
    for change in changes:
        if change.verb == "delete" and change.path:
            access.delete(process, change.path)
            continue
        _change(change.path, tool, process, whole=change.verb == "add")
        if change.moved_to:
            _change(change.moved_to, tool, process, whole=True)
            access.delete(process, change.path, saved=True)
