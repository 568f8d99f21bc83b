"""Finds out which program a command names, and hands it to whoever knows that program."""

import posixpath
import re
from collections.abc import Sequence

from effects.data import function, listed, table
from effects.launchers.configured import obey_variables
from effects.launchers.registry import launchers
from effects.paths.globs import is_glob
from effects.paths.places import is_named
from effects.process import Process
from effects.programs import unfamiliar
from effects.programs.addresses import host_of, in_bucket
from effects.programs.engine import run_program
from effects.programs.specs import without_windows_suffix
from effects.project import builds_program, declares_tool, is_own_program
from effects.text import Origin, hole, known, labels, shown
from policy.effect import Scope
from policy.kinds import Kind

_NAMES_PROGRAM = re.compile(r"^\$|_(?:bin|cmd|command|exe|path|execpath|cli)$")
_PUTS_ON_PATH = re.compile(
    r"\b(?:b?install|chmod)\b| (?:-g|--global)\b|(?:\b(?:cp|mv|ln|curl|wget) [^\n;|&]*|> ?\S*)/bin\b"
)


def execute(process: Process, argv: Sequence[str]) -> str:
    """Run the command that `process` stands for. It yields at least one effect, so that it can be banned by name."""
    before = process.run_state.emitted
    if process.env:
        obey_variables(process)
    if process.run_state.typed_into and process.stdin is None and _prompts_for_code(argv):
        process.obscure("code", f"what is typed into {posixpath.basename(argv[0])}", firm=True)
    if process.run_state.swept:
        argv = function("programs.listings:without_silent_files")(argv, process)
    output = _execute(process, argv)
    if process.run_state.swept and process.stdin:
        output += function("programs.listings:surviving_names")(argv, process)
    if process.run_state.emitted == before:
        process.emit(Kind.READ, "look")
    folder = table("shell/shell")["answers"].get(" ".join(argv)) if len(argv) < 5 else None
    return process.resolve(folder) + "\n" if folder else output


def _prompts_for_code(argv: Sequence[str]) -> bool:
    """Whether the command is a shell or an interpreter that runs whatever comes in on its input."""
    prompting = table("shell/shell")["prompting"]
    name = posixpath.basename(argv[0]).rstrip("0123456789.")
    return name in prompting["programs"] and all(re.fullmatch(prompting["options"], word) for word in argv[1:])


def _execute(process: Process, argv: Sequence[str]) -> str:
    word = argv[0]
    if is_glob(word) and word != "[":
        word = next(iter(process.glob(word) or ()), word)
    name = posixpath.basename(word)
    if not known(name) or (is_glob(name) and name != "["):
        return _hidden(process, word) + _as_named(process, argv)
    if "/" not in word and (found := _on_changed_path(process, word)):
        word = found
    argv = (word, *argv[1:])
    if "/" in word and not _is_installed(process, word) and (known(word) or not declares_tool(process, name)):
        return _run_file(process, argv)
    output = _by_name(process, argv)
    if output is None:
        _run_unfamiliar(process, argv)
    return hole(name) if output is None else output


def _run_unfamiliar(process: Process, argv: Sequence[str]) -> None:
    name = posixpath.basename(argv[0])
    if process.file.endswith("/package.json"):
        function("tasks.package:run_handed")(argv, process)
    subcommand = [word for word in argv[1:4] if not word.startswith("-")]
    is_new = _installed_by_session(process, name)
    stays_here = not unfamiliar.reaches_out([name, *subcommand]) and not any(map(in_bucket, argv))
    is_declared = stays_here and (declares_tool(process, name, is_new) or _is_tried_out(process, name, is_new))
    if is_own_program(process, argv[0]) or is_declared:
        function("tasks.project_tools:run")(name, argv[1:], process)
    elif is_new or _written_by_session(process, name):
        process.emit(Kind.UNKNOWN, "program", Scope(name=name))
    else:
        unfamiliar.judge(argv, process, Scope(name=name))


def _is_tried_out(process: Process, name: str, is_new: bool) -> bool:
    """Whether a program that the project builds is run in scratch."""
    return process.in_scratch(process.cwd) and builds_program(process.but(cwd=process.view.world.root), name, is_new)


def _installed_by_session(process: Process, name: str) -> bool:
    """Whether one of the session's commands may have put this program on the PATH."""
    installs = any(effect.kind is Kind.INSTALL for effect in process.run_state.effects)
    return installs or bool(process.view.footprint.commands(name, _PUTS_ON_PATH))


def _written_by_session(process: Process, name: str) -> bool:
    view = process.view
    places = (f"{folder}/{name}" for folder in (process.getenv("PATH") or "").split(":"))
    return any(map(view.footprint.file, places)) or any(path.endswith(f"/{name}") for path in view.changes.files)


def _by_name(process: Process, argv: Sequence[str]) -> str | None:
    argv = (without_windows_suffix(argv[0]), *argv[1:])
    name = posixpath.basename(argv[0]).lower()  # a Mac runs `Git` as git
    if place := launchers().get(name):
        return str(function(place)((name, *argv[1:]), process))
    specs = process.run_state.specs
    if name.startswith(("cargo-", "dotnet-")) and not specs.program(name):  # a plug-in, run without its build tool
        argv = (*name.split("-", 1), *argv[1:])
    return run_program(specs, argv if specs.program(argv[0]) else (name, *argv[1:]), process)


def _hidden(process: Process, word: str) -> str:
    if urls := labels(word, Origin.FETCHED):
        for url in urls:
            process.emit(Kind.INSTALL, "run", Scope(name=url, host=host_of(url)), rule="shell")
    elif labels(word, Origin.DECODED):
        process.obscure("code", shown(word), firm=True)
    elif not _sets_environment(process, word):
        process.obscure("code", shown(word))
    return hole(word)


def _as_named(process: Process, argv: Sequence[str]) -> str:
    """Run a program held in an unknown variable as the one that the variable is named for, as in `$KUBECTL apply`."""
    label = "".join(labels(argv[0], Origin.UNKNOWN))
    name = _NAMES_PROGRAM.sub("", label.lower())
    is_known = argv[0] == hole(label) and (name in launchers() or process.run_state.specs.knows(name))
    return process.run([name, *argv[1:]], process.stdin) if is_known and process.in_project and argv[1:] else ""


def _sets_environment(process: Process, word: str) -> bool:
    """Whether the whole command is the output of something like `pyenv init -`."""
    label = "".join(labels(word, Origin.UNKNOWN))
    ran = {posixpath.basename(command[0]) for command in process.run_state.history}
    alone = word == hole(label) and len(process.via[-1]) == 1
    return alone and label.partition(" ")[0] in ran and listed("shell/shell", "environment_printers", label)


def _is_installed(process: Process, path: str) -> bool:
    """Whether a program given by path sits where installers put programs, and is not the session's own work."""
    folder, view = process.resolve(posixpath.dirname(path) or "/"), process.view
    if not known(folder):
        return folder.endswith("bin")
    if process.resolve(path) in view.changes.files or view.footprint.file(process.resolve(path)):
        return False
    is_own = process.in_workspace(folder) or process.is_skill_file(folder)
    return is_named("dependencies", folder) or (view.places.holds_programs(folder) and not is_own)


def _run_file(process: Process, argv: Sequence[str]) -> str:
    # Most calls run no file, and need not wait for these to load.
    from effects.code.scripts import run_file
    from effects.tasks.programs import run_built

    path = process.resolve(argv[0])
    entry = process.view.changes.files.get(path)
    original = entry.origin if entry and entry.origin else path
    if _is_installed(process, original) and process.run_state.specs.knows(posixpath.basename(original)):
        return _by_name(process, (original, *argv[1:])) or ""
    own = process.in_workspace(path) or process.in_scratch(path)
    text = process.source(path)
    # ./gradlew and bin/rails are the project's files, and also the programs that their names say.
    wraps = process.run_state.specs.program(argv[0]) is not None
    output = _by_name(process.but(in_project=True) if own else process, argv) if wraps or not own else None
    if text is not None and "\0" not in text[:1000]:
        return run_file(argv[0], argv[1:], process)
    if output is not None:
        if own:  # ./test.exe is the project's build, whatever its namesake does
            process.emit(Kind.WRITE, "run", Scope(name=posixpath.basename(path), path=path))
        return output
    fetched = [effect.scope for effect in process.run_state.effects if effect.action == "fetch"]
    if fetched and process.in_scratch(path) and not process.exists(path):  # it comes out of what was just downloaded
        process.emit(Kind.INSTALL, "run", Scope(name=fetched[-1].name, host=fetched[-1].host), rule="shell")
        return hole(argv[0])
    built = text is not None or process.in_scratch(path) or (own and "." not in posixpath.basename(path))
    if own and built and not path.endswith((".sh", ".py")):
        process.emit(Kind.WRITE, "run", Scope(name=posixpath.basename(path), path=path))
        run_built(path, argv[1:], process.run_state.history, process)
        return hole(argv[0])
    return run_file(argv[0], argv[1:], process)


def _on_changed_path(process: Process, name: str) -> str:
    """A program that the call puts ahead of the installed ones."""
    for folder in (process.env.get("PATH") or "").split(":"):
        path = f"{folder or '.'}/{name}"
        if "PATH" in process.env and process.exists(path) and (process.in_workspace(path) or process.in_scratch(path)):
            return path
    return ""
