"""Reading, writing and listing files."""

import posixpath
import re

from effects import aim
from effects.code.limits import MAX_DATA_ITEMS
from effects.code.operations import groups, texts
from effects.code.runtime import Runtime
from effects.code.values import UNKNOWN, WILD, Ref, Value, derived, items_of, options, text_of
from effects.text import known

_FILE = "file"
_STANDARD_OUTPUT = ("stdout", "/dev/stdout", "/dev/stderr", "php://stdout", "php://output")
_MANIFESTS = (".json", ".toml", ".yml", ".yaml")
_PERL_MODE = re.compile(r"\s*(\+?>>?|\+?<|\|-?|-\|)?(?::\S+)?\s*(.*?)\s*(\|?)\s*", re.DOTALL)


def _paths(value: Value) -> list[str]:
    """The paths that an argument names, which in some languages is a list."""
    values = [each for item in value for each in _paths(item)] if isinstance(value, list | tuple) else options(value)
    return [_path(each) for each in values if each is not None and not isinstance(each, dict | int)]


def _path(value: Value) -> str:
    if isinstance(value, Ref) and value.name == _FILE:
        value = value.slots.get("path")
    return text_of(value).removeprefix("file://").replace(WILD, "*")


def read(runtime: Runtime, path: Value) -> Value:
    if path in (0, "/dev/stdin", "-", "php://stdin"):
        return runtime.stdin
    if _path(path).startswith(("http://", "https://")):
        return runtime.actor.run(["curl", _path(path)])
    runtime.opened.update(_paths(path))
    return "".join(runtime.actor.read(each) for each in _paths(path)) if path is not None else UNKNOWN


def read_into(runtime: Runtime, holder: Value, path: Value) -> None:
    groups.remember(runtime, holder, "content", derived(read(runtime, path)))


def filter_lines(runtime: Runtime, path: Value, in_place: Value) -> Value:
    paths = path or list(runtime.argv[1:]) or "-"
    if in_place:
        edit(runtime, paths)
    return UNKNOWN if in_place else read(runtime, paths)


def write(runtime: Runtime, path: Value, text: Value = None, append: Value = False) -> None:
    content = None if text is None else text_of(text)
    for each in _paths(path):
        if each in _STANDARD_OUTPUT:
            runtime.output.append(content or "")
        elif target := aim.target_at(each) if "://" in each else None:
            aim.report_target(runtime.actor, target, each)
        else:
            # Writing back a file that was read edits it and loses nothing, but a manifest must still parse afterwards.
            edited = each in runtime.opened and not each.endswith(_MANIFESTS)
            runtime.actor.write(each, content, append=bool(append) or edited)


def save(runtime: Runtime, path: Value, content: Value = None) -> Value:
    """A library's own way to store something, which may also be given an open file or nothing."""
    if isinstance(path, str):
        write(runtime, path, derived(content))
    elif isinstance(path, Ref):
        put(runtime, path, [derived(content)])
    return derived(content)


def open_file(runtime: Runtime, path: Value, mode: Value = "r") -> Value:
    """Open a file. A file that is open for reading is its text. Any other is an object that remembers its path."""
    if isinstance(path, Ref) and path.name == _FILE:
        return path
    if isinstance(mode, str) and not known(mode):
        mode = "a"
    flags = mode.partition(":")[0] if isinstance(mode, str) else "a" if isinstance(mode, Ref) else "r"
    if not set(flags) & set("wax+"):
        return read(runtime, path)
    content = read(runtime, path) if "r" in flags else UNKNOWN
    file = Ref(_FILE, {"path": path, "written": None if set(flags) & set("ar") else ""}, content)
    if "w" in flags and not runtime.actor.in_project:
        unread = (each for each in _paths(path) if each not in (*runtime.opened, *_STANDARD_OUTPUT))
        runtime.emptied |= dict.fromkeys((runtime.actor.resolve(each) for each in unread if known(each)), file)
    edit(runtime, path)
    return file


def close(runtime: Runtime, file: Value) -> None:
    if isinstance(file, Ref) and file.slots.get("written") == "":
        write(runtime, file, "")


def open_perl(runtime: Runtime, mode: Value, rest: list[Value]) -> Value:
    """Perl's `open` takes the mode as a sign before the path, and a bar at either end makes the path a command."""
    match = _PERL_MODE.fullmatch(text_of(mode)[:4096])
    sign, named, bar = match.groups("") if match else ("", UNKNOWN, "")
    words = [text_of(word) for word in rest] or [named]
    if "|" in sign or bar:
        return runtime.actor.shell(words[0]) if len(words) == 1 else runtime.actor.run(words)
    return open_file(runtime, words[0], {">": "w", "+>": "w", ">>": "a", "+>>": "a", "+<": "r+"}.get(sign, "r"))


def put(runtime: Runtime, target: Value, values: list[Value], end: Value = "") -> None:
    """Print to an open file, or else to standard output."""
    for value in values:
        for option in options(value):
            text = text_of(option) + text_of(end)
            if isinstance(target, Ref) and target.name == _FILE:
                _add_to_file(runtime, target, text)
            else:
                runtime.output.append(text)


def _add_to_file(runtime: Runtime, file: Ref, text: str) -> None:
    """A file that is being replaced is replaced by its first text, so that opening it does not count as emptying it."""
    is_first = file.slots.get("written") == ""
    if is_first:
        file.slots["written"] = text
    write(runtime, file, text, append=not is_first)


def put_first(runtime: Runtime, values: list[Value]) -> None:
    """Print, where the first argument may be the file."""
    to_file = bool(values) and isinstance(values[0], Ref) and values[0].name == _FILE
    put(runtime, values[0] if to_file else None, values[to_file:])


def edit(runtime: Runtime, path: Value) -> None:
    for each in _paths(path):
        runtime.actor.edit(each)


def mkdir(runtime: Runtime, path: Value) -> None:
    for each in _paths(path):
        runtime.actor.mkdir(each)


def delete(runtime: Runtime, path: Value, recursive: Value = False) -> None:
    for each in _paths(path):
        runtime.actor.delete(each, recursive=bool(recursive))


def copy(runtime: Runtime, source: Value, target: Value, move: bool = False, link: bool = False) -> Value:
    for each in _paths(source):
        for place in _paths(target):
            runtime.actor.copy(each, place, move=move, link=link)
    return target


def replace_or_move(runtime: Runtime, value: Value, args: list[Value]) -> Value:
    """Move a file, or replace text.

    Paths are text here, so only the number of arguments tells `Path.replace` from `str.replace`.
    """
    if len(args) == 1:
        return copy(runtime, value, args[0], move=True)
    return texts.replace(runtime, value, *args[:3]) if args else derived(value)


def temporary(runtime: Runtime, folder: Value = None, opened: bool = False, paired: bool = False) -> Value:
    """A new name in the temp folder. It is the process's own, so any name stands for it."""
    base = text_of(folder) if isinstance(folder, str) else runtime.getenv("TMPDIR") or "/tmp"
    path = posixpath.join(base, f"tmp{runtime.steps}")
    if paired:
        return [open_file(runtime, path, "w"), path]
    if opened:
        return open_file(runtime, path, "w")
    mkdir(runtime, path)
    return path


def glob(runtime: Runtime, pattern: Value, folder: Value = None, deep: bool = False) -> list[Value]:
    """The matches if they are few, else one path that stands for them all."""
    found: list[Value] = []
    for each in items_of(pattern) if isinstance(pattern, list | tuple) else [pattern]:
        full = posixpath.join(_path(folder) if folder is not None else "", "**" if deep else "", _path(each))
        matches = runtime.actor.glob(full) if known(full) and "**" not in full else None
        matches = [path if full.startswith("/") else path.removeprefix(f"{runtime.cwd}/") for path in matches or ()]
        found += matches if matches and len(matches) <= MAX_DATA_ITEMS else [full.replace("*", WILD)]
    return found


def names(runtime: Runtime, folder: Value) -> list[Value]:
    return [posixpath.basename(path) for path in glob(runtime, "*", folder or ".")]


def walk(runtime: Runtime, folder: Value) -> list[Value]:
    return [(posixpath.join(text_of(folder), WILD + WILD), [WILD], [WILD])]


def change_folder(runtime: Runtime, path: Value) -> None:
    runtime.cwd = runtime.actor.resolve(_path(path))


def show(runtime: Runtime, path: Value) -> None:
    runtime.output.append(text_of(read(runtime, path)))
