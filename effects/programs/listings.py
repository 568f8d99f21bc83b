"""Listings that name secret files, and the commands to which they hand those names."""

import posixpath
from collections.abc import Sequence
from fnmatch import fnmatchcase

from effects.paths.targets import targets_of
from effects.programs.abbreviations import parse_by
from effects.programs.options import Arguments, parse
from effects.programs.search_patterns import expression_of, prints_line
from effects.programs.secret_files import Reach, is_ignored, is_secret_file, listed_name, secret_files
from effects.programs.words import words
from effects.run_state import StatefulActor
from effects.text import known


def ls(argv: Sequence[str], process: StatefulActor) -> str:
    """The names of the secret files that a listing shows."""
    arguments = parse(argv[1:], "-I|--ignore")
    hidden, names = arguments.has("-a -A --all --almost-all"), []
    for operand in () if process.host or not known("".join(argv)) else arguments.operands or (".",):
        for path in targets_of(process, operand):
            if not process.view.is_folder(path):
                names += [listed_name(path, process)] if is_secret_file(path, process) else []
            elif not arguments.has("-d --directory"):
                inside = (name for name in process.view.world.names(path) or () if hidden or name[0] != ".")
                secret = [name for name in inside if is_secret_file(f"{path}/{name}", process)]
                process.run_state.swept.update(f"{path}/{name}" for name in secret)
                names += [f"{name}\n" for name in secret]
    return "".join(names)


def untracked_secrets(process: StatefulActor, arguments: Arguments) -> str:
    """The names of the secret files among those that `git ls-files --others` lists."""
    wants_ignored, standard = arguments.has("-i --ignored"), arguments.has("--exclude-standard")
    found = secret_files([process.cwd], Reach(), process) if not process.host else ()
    return "".join(
        listed_name(path, process)
        for path in found
        if (not standard or is_ignored(path, process) == wants_ignored)
        and any(fnmatchcase(path, f"{process.resolve(each)}*") for each in arguments.operands or (".",))
    )


def surviving_names(argv: Sequence[str], process: StatefulActor) -> str:
    """The lines of a filter's input that name a secret file which a listing came upon, and that may get through it."""
    program, lists = posixpath.basename(argv[0]), words("searches")
    if program not in (*lists["filters"], *lists["programs"]):
        return ""
    lines = (process.stdin or "").splitlines()
    names = [line for line in lines if known(line) and process.resolve(line) in process.run_state.swept]
    if program in lists["programs"]:
        arguments = parse_by(process.run_state.specs.program(program) or {}, argv)
        expression = expression_of(program, arguments)
        names = [name for name in names if prints_line(name, expression, arguments)]
    return "".join(f"\n{name}\n" for name in names)


def without_silent_files(argv: Sequence[str], process: StatefulActor) -> Sequence[str]:
    """A search's command line, with /dev/null for each secret file that `find` handed it and that has no such line."""
    if posixpath.basename(argv[0]) not in words("searches")["programs"]:
        return argv
    arguments = parse_by(process.run_state.specs.program(argv[0]) or {}, argv)
    expression = expression_of(argv[0], arguments)
    files = {at + 1: process.resolve(argv[at + 1]) for at in arguments.positions[not arguments.has("-e -f") :]}
    swept = {at: path for at, path in files.items() if path in process.run_state.swept}
    silent = {at for at, path in swept.items() if not prints_line(process.text(path), expression, arguments)}
    return ["/dev/null" if at in silent else word for at, word in enumerate(argv)]
