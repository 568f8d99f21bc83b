"""Searches through folders, which show a secret if they print a line of a file that holds one."""

import posixpath
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from effects.data import any_of
from effects.paths.places import is_usually_built
from effects.paths.targets import targets_of
from effects.programs.abbreviations import parse_by
from effects.programs.options import Arguments, parse
from effects.programs.picking import leaves_only_names, picked
from effects.programs.selection import MatchedCommand
from effects.programs.words import words
from effects.run_state import StatefulActor
from effects.text import Origin, hole, known, traces

_MOST_FOLDERS = 150  # the nearest ones, which is where settings and keys are kept
_LINE_LENGTH = 300
_LIKELY_SECRET = any_of(words("searches")["likely_secrets"])
_BASIC_SIGN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|[|{}?+()]")
_CLASS = re.compile(r"\[:(\w+):\]")
_CLASSES = {
    "alpha": "a-zA-Z",
    "upper": "A-Z",
    "lower": "a-z",
    "digit": r"\d",
    "alnum": r"a-zA-Z\d",
    "space": r"\s",
    "blank": r" \t",
}
_REPEAT = re.compile(r"[*+{]")
_REPEATED_GROUP = re.compile(r"(?<!\\)\)[{+*]")
_LISTS_UNMATCHED = "--files --files-without-match"
_MOST_REPEATS = 3  # with more, or with a repeated group, trying a pattern on a line can take too long


@dataclass(frozen=True, slots=True)
class _Searched:
    """Which files a search opens."""

    only: Sequence[str] = ()  # globs for file names
    never: Sequence[str] = ()  # globs for the names of files and folders
    hidden: bool = True
    ignored: bool = True


def grep(argv: Sequence[str], process: StatefulActor) -> str:
    arguments = parse_by(process.run_state.specs.program(argv[0]) or {}, argv)
    reach = _Searched(arguments.values("--include"), arguments.values("--exclude --exclude-dir"))
    return _search(arguments, reach, process, _is_basic(argv[0], arguments), fixed=argv[0].endswith("fgrep"))


def _is_basic(program: str, arguments: Arguments) -> bool:
    extended = arguments.has("-E --extended-regexp -P --perl-regexp") or program.endswith(("egrep", "pcregrep"))
    return program.endswith("grep") and not extended


def picked_lines(process: StatefulActor, selection: MatchedCommand, content: str) -> str:
    """The secrets in what a search prints of `content`."""
    does, program, arguments = selection.match.does, posixpath.basename(selection.program), selection.match.arguments
    patterns, is_grep = selection.first(does["picks"]), program in words("searches")["programs"]
    if not _is_line_by_line(arguments):
        return traces(content)
    cuts = arguments.has("-o --only-matching") and not (program == "rg" and arguments.has("-r"))
    if cuts and leaves_only_names(content, patterns):
        return ""
    expression = _expression(arguments, _is_basic(program, arguments), program == "fgrep") if is_grep else None
    return picked(process, content, patterns, expression, selection.all(does.get("reads", "")))


def _is_line_by_line(arguments: Arguments) -> bool:
    """Whether the search prints no line but those that fit."""
    return {option.name for option in arguments.options} <= set(words("searches")["line_by_line"])


def secrets_below(process: StatefulActor, start: str, names: Sequence[str] = ()) -> list[str]:
    """The secret files in a folder, relative to it. It looks only if one of `names` may fit such a file."""
    if process.host or not known(start) or (names and not any(map(_may_be_secret, names))):
        return []
    folder = process.resolve(start)
    found = _secret_files([folder], _Searched(), process) if process.view.is_folder(folder) else ()
    return [posixpath.relpath(path, folder) for path in found]


def ls(argv: Sequence[str], process: StatefulActor) -> str:
    """The names of the secret files that a listing shows."""
    arguments = parse(argv[1:], "-I|--ignore")
    hidden, names = arguments.has("-a -A --all --almost-all"), []
    for operand in () if process.host or not known("".join(argv)) else arguments.operands or (".",):
        for path in targets_of(process, operand):
            if not process.view.is_folder(path):
                names += [_named(path, process)] if _is_secret_file(path, process) else []
            elif not arguments.has("-d --directory"):
                inside = (name for name in process.view.world.names(path) or () if hidden or name[0] != ".")
                secret = [name for name in inside if _is_secret_file(f"{path}/{name}", process)]
                process.run_state.swept.update(f"{path}/{name}" for name in secret)
                names += [f"{name}\n" for name in secret]
    return "".join(names)


def untracked_secrets(process: StatefulActor, arguments: Arguments) -> str:
    """The names of the secret files among those that `git ls-files --others` lists."""
    wants_ignored, standard = arguments.has("-i --ignored"), arguments.has("--exclude-standard")
    found = _secret_files([process.cwd], _Searched(), process) if not process.host else ()
    return "".join(
        _named(path, process)
        for path in found
        if (not standard or _is_ignored(path, process) == wants_ignored)
        and any(fnmatchcase(path, f"{process.resolve(each)}*") for each in arguments.operands or (".",))
    )


def _is_secret_file(path: str, process: StatefulActor) -> bool:
    view = process.view
    return (
        bool(_LIKELY_SECRET.match(posixpath.basename(path)))
        and view.places.is_secret(path)
        and not view.is_folder(path)
    )


def _named(path: str, process: StatefulActor) -> str:
    """The line by which a listing names a secret file."""
    process.run_state.swept.add(path)
    return posixpath.relpath(path, process.cwd) + "\n"


def surviving_names(argv: Sequence[str], process: StatefulActor) -> str:
    """The lines of a filter's input that name a secret file which a listing came upon, and that may get through it."""
    program, lists = posixpath.basename(argv[0]), words("searches")
    if program not in (*lists["filters"], *lists["programs"]):
        return ""
    lines = (process.stdin or "").splitlines()
    names = [line for line in lines if known(line) and process.resolve(line) in process.run_state.swept]
    if program in lists["programs"]:
        arguments = parse_by(process.run_state.specs.program(program) or {}, argv)
        expression = _expression(arguments, _is_basic(program, arguments), program == "fgrep")
        names = [name for name in names if _prints_line(name, expression, arguments)]
    return "".join(f"\n{name}\n" for name in names)


def without_silent_files(argv: Sequence[str], process: StatefulActor) -> Sequence[str]:
    """A search's command line, with /dev/null for each secret file that `find` handed it and that has no such line."""
    if posixpath.basename(argv[0]) not in words("searches")["programs"]:
        return argv
    arguments = parse_by(process.run_state.specs.program(argv[0]) or {}, argv)
    expression = _expression(arguments, _is_basic(argv[0], arguments), argv[0].endswith("fgrep"))
    files = {at + 1: process.resolve(argv[at + 1]) for at in arguments.positions[not arguments.has("-e -f") :]}
    swept = {at: path for at, path in files.items() if path in process.run_state.swept}
    silent = {at for at, path in swept.items() if not _prints_line(process.text(path), expression, arguments)}
    return ["/dev/null" if at in silent else word for at, word in enumerate(argv)]


def git_grep(typed: Sequence[str], process: StatefulActor) -> str:
    """A `git grep` that also opens untracked files. Only `--untracked` passes over ignored ones by default."""
    arguments = parse_by(process.run_state.specs.program("grep") or {}, ["grep", *typed])
    ignored = arguments.has("--no-exclude-standard") or not arguments.has("--untracked --exclude-standard")
    basic = not arguments.has("-E --extended-regexp -P --perl-regexp")
    files = "".join(process.read(path) for path in arguments.operands[not arguments.has("-e -f") :])
    return traces(files) + _search(arguments, _Searched(ignored=ignored), process, basic)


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
    return _search(arguments, _Searched(only, never, hidden or bool(only), ignored or bool(only)), process)


def _search(
    arguments: Arguments, reach: _Searched, process: StatefulActor, basic: bool = False, fixed: bool = False
) -> str:
    """The secrets in its output, or the names of the secret files if it only lists files."""
    given = arguments.has("-e -f --files")
    starts = arguments.operands[not given :] or (() if process.stdin is not None else (".",))
    if process.host or (reach.only and not any(map(_may_be_secret, reach.only))):
        return ""
    starts = tuple(start.removesuffix("/**") for start in starts)  # as `find` names all that a folder holds
    folders = [folder for start in starts for folder in targets_of(process, start) if process.view.is_folder(folder)]
    found = []
    for path in _secret_files(folders, reach, process):
        expression = _expression(arguments, basic, fixed)
        matched = arguments.has(_LISTS_UNMATCHED) or _prints_line(process.text(path), expression, arguments)
        if not matched or (not reach.ignored and _is_ignored(path, process)):
            continue
        if arguments.has(f"-l --files-with-matches {_LISTS_UNMATCHED}"):
            found.append(_named(path, process))
        else:
            process.read(path)  # so that a ban on reading it applies
            secret, patterns = hole(path, Origin.SECRET), arguments.values("-e") or arguments.operands[:1]
            found.append(
                picked(process, secret, patterns, expression, [path]) if _is_line_by_line(arguments) else secret
            )
    return "".join(found)


def _may_be_secret(glob: str) -> bool:
    glob = glob.rpartition("/")[2]
    return bool(_LIKELY_SECRET.match(glob)) or any(_fits(name, glob) for name in words("searches")["samples"])


def _secret_files(folders: Sequence[str], reach: _Searched, process: StatefulActor) -> Iterator[str]:
    view, waiting = process.view, deque(folders)
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return
        folder = waiting.popleft()
        for name in view.world.names(folder) or ():
            likely, path = _LIKELY_SECRET.match(name), f"{folder}/{name}"
            if ("." in name[1:] and not likely) or (name[0] == "." and not reach.hidden):
                continue
            if any(fnmatchcase(name, glob.strip("/")) for glob in reach.never):
                continue
            if view.is_folder(path):
                if name != ".git" and not is_usually_built(name) and not view.world.link(path):
                    waiting.append(path)
            elif view.places.is_secret(path) and (not reach.only or any(_fits(path, glob) for glob in reach.only)):
                yield path


def _fits(path: str, glob: str) -> bool:
    """Whether the path's end fits a glob, which may hold one list of choices, as `*.{js,env}` does."""
    before, _, rest = glob.partition("{")
    choices, _, after = rest.partition("}")
    name, start = (path, "*/") if "/" in glob else (posixpath.basename(path), "")
    return any(fnmatchcase(name, start + before + choice + after) for choice in choices.split(","))


def _is_ignored(path: str, process: StatefulActor) -> bool:
    repo = process.view.repo(path)
    return bool(repo and any(each.ignored for each in repo.unsaved(path) or ()))


def _expression(arguments: Arguments, basic: bool, fixed: bool) -> re.Pattern[str] | None:
    """The patterns as one expression, or None if what they match cannot be told."""
    patterns = arguments.values("-e") if arguments.has("-e -f") else arguments.operands[:1]
    if not patterns or arguments.has("-f") or not known("".join(patterns)):
        return None
    lines = [line for pattern in patterns for line in pattern.split("\n")]
    if fixed or arguments.has("-F --fixed-strings --literal"):
        source = "|".join(map(re.escape, lines))
    else:
        source = "|".join(_BASIC_SIGN.sub(_as_extended, line) if basic else line for line in lines)
        source = (
            _CLASS.sub(lambda name: _CLASSES.get(name[1], r"\S"), source).replace(r"\<", r"\b").replace(r"\>", r"\b")
        )
        if _REPEATED_GROUP.search(source) or any(
            len(_REPEAT.findall(part)) > _MOST_REPEATS for part in source.split("|")
        ):
            source = "|".join(map(_longest_word, source.split("|")))
    source = rf"(?<!\w)(?:{source})(?!\w)" if arguments.has("-w --word-regexp") else source
    any_case = arguments.has("-i --ignore-case") or (arguments.has("-S --smart-case") and source.islower())
    try:
        return re.compile(source, re.IGNORECASE if any_case else 0)
    except re.error:
        return None


def _longest_word(pattern: str) -> str:
    """Letters that a line must hold for the pattern to match it."""
    required = re.sub(r"\\.|\[[^\]]*\]|\([^()]*\)[*?{]|.[*?]|.?\{[^}]*\}", " ", pattern)
    return max(["", *re.findall(r"\w+", required)], key=len)


def _as_extended(sign: re.Match[str]) -> str:
    """One sign of a basic regular expression, as an extended one spells it.

    In a basic expression these signs are plain, and a backslash gives them their meaning.
    """
    text = sign[0]
    return text if text[-1] not in "|{}?+()" else text[1] if len(text) == 2 else f"\\{text}"


def _prints_line(text: str | None, expression: re.Pattern[str] | None, arguments: Arguments) -> bool:
    if text is None or expression is None:
        return True
    with_neighbours = arguments.has("-A -B -C -z")
    lines = [line[:_LINE_LENGTH] for line in text.splitlines() if line.strip() and (with_neighbours or line[0] != "#")]
    if arguments.has("-v --invert-match"):
        return not all(map(expression.search, lines))
    if arguments.has("-o --only-matching"):  # a name alone is no secret
        return any(found.end() > line.find("=") + 1 for line in lines for found in expression.finditer(line))
    return any(map(expression.search, lines))
