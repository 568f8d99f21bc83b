"""Searches through folders, which show a secret if they print a line of a file that holds one."""

import posixpath
from collections.abc import Sequence

from effects.paths.targets import targets_of
from effects.programs.abbreviations import parse_by
from effects.programs.options import Arguments
from effects.programs.picking import leaves_only_names, picked
from effects.programs.search_patterns import expression_of, prints_line
from effects.programs.secret_files import Reach, is_ignored, listed_name, may_be_secret, secret_files
from effects.programs.selection import MatchedCommand
from effects.programs.words import words
from effects.run_state import StatefulActor
from effects.text import Origin, hole, traces

_LISTS_UNMATCHED = "--files --files-without-match"


def grep(argv: Sequence[str], process: StatefulActor) -> str:
    arguments = parse_by(process.run_state.specs.program(argv[0]) or {}, argv)
    reach = Reach(arguments.values("--include"), arguments.values("--exclude --exclude-dir"))
    return _search(argv[0], arguments, reach, process)


def picked_lines(process: StatefulActor, selection: MatchedCommand, content: str) -> str:
    """The secrets in what a search prints of `content`."""
    does, program, arguments = selection.match.does, posixpath.basename(selection.program), selection.match.arguments
    patterns, is_grep = selection.first(does["picks"]), program in words("searches")["programs"]
    if not _is_line_by_line(arguments):
        return traces(content)
    cuts = arguments.has("-o --only-matching") and not (program == "rg" and arguments.has("-r"))
    if cuts and leaves_only_names(content, patterns):
        return ""
    expression = expression_of(program, arguments) if is_grep else None
    return picked(process, content, patterns, expression, selection.all(does.get("reads", "")))


def _is_line_by_line(arguments: Arguments) -> bool:
    """Whether the search prints no line but those that fit."""
    return {option.name for option in arguments.options} <= set(words("searches")["line_by_line"])


def git_grep(typed: Sequence[str], process: StatefulActor) -> str:
    """A `git grep` that also opens untracked files. Only `--untracked` passes over ignored ones by default."""
    arguments = parse_by(process.run_state.specs.program("grep") or {}, ["grep", *typed])
    ignored = arguments.has("--no-exclude-standard") or not arguments.has("--untracked --exclude-standard")
    files = "".join(process.read(path) for path in arguments.operands[not arguments.has("-e -f") :])
    return traces(files) + _search("grep", arguments, Reach(ignored=ignored), process)


def ripgrep(argv: Sequence[str], process: StatefulActor) -> str:
    """Read a recursive search, and return its output.

    rg and ag pass over hidden files and what git ignores, unless told otherwise. ack does not.
    """
    arguments = parse_by(process.run_state.specs.program(argv[0]) or {}, argv)
    program, globs = posixpath.basename(argv[0]), arguments.values("-g --iglob")
    level = sum(option.name in ("-u", "--unrestricted") for option in arguments.options)
    everything = program == "ack" or level >= (2 if program == "rg" else 1)
    only = [glob.replace("**/", "*") for glob in globs if not glob.startswith("!")]
    if arguments.has("-t") and not only:  # a type stands for the extensions of a language
        return ""
    never = [glob[1:].removeprefix("**/").partition("/")[0] for glob in globs if glob.startswith("!")]
    hidden = everything or arguments.has("--hidden -.")
    ignored = everything or level > 0 or arguments.has("--no-ignore --no-ignore-vcs --skip-vcs-ignores")
    # A glob that fits a file's name overrides both.
    return _search(program, arguments, Reach(only, never, hidden or bool(only), ignored or bool(only)), process)


def _search(program: str, arguments: Arguments, reach: Reach, process: StatefulActor) -> str:
    """The secrets in its output, or the names of the secret files if it only lists files."""
    given = arguments.has("-e -f --files")
    starts = arguments.operands[not given :] or (() if process.stdin is not None else (".",))
    if process.host or (reach.only and not any(map(may_be_secret, reach.only))):
        return ""
    starts = tuple(start.removesuffix("/**") for start in starts)  # as `find` names all that a folder holds
    folders = [folder for start in starts for folder in targets_of(process, start) if process.view.is_folder(folder)]
    found = []
    for path in secret_files(folders, reach, process):
        expression = expression_of(program, arguments)
        matched = arguments.has(_LISTS_UNMATCHED) or prints_line(process.text(path), expression, arguments)
        if not matched or (not reach.ignored and is_ignored(path, process)):
            continue
        if arguments.has(f"-l --files-with-matches {_LISTS_UNMATCHED}"):
            found.append(listed_name(path, process))
        else:
            process.read(path)  # so that a ban on reading it applies
            secret, patterns = hole(path, Origin.SECRET), arguments.values("-e") or arguments.operands[:1]
            found.append(
                picked(process, secret, patterns, expression, [path]) if _is_line_by_line(arguments) else secret
            )
    return "".join(found)
