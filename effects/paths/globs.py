"""Shell globs, in which * stops at a slash and ** does not."""

from collections.abc import Callable
from fnmatch import fnmatchcase

from effects.limits import LISTED


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path or "[" in path


def fixed_part(pattern: str) -> str:
    """The path up to the first name that holds a wildcard."""
    while is_glob(pattern):
        pattern = pattern.rpartition("/")[0]
    return pattern or "/"


def everything_in(path: str) -> str:
    """The folder, if the path is a glob for all that it holds, and else the path."""
    folder, _, name = path.rpartition("/")
    return everything_in(folder or "/") if name in ("*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*") else path


def covers(pattern: str, path: str, *, below: bool) -> bool:
    """Whether the pattern matches the path or, with `below`, a folder above it."""
    names = path.split("/")
    reached = {0}
    deep = False
    for part in pattern.split("/"):
        if part == "**":
            reached, deep = set(range(min(reached, default=len(names) + 1), len(names) + 1)), True
        else:
            reached = {at + 1 for at in reached if at < len(names) and _fits(names[at], part, deep)}
    return bool(reached) if below else len(names) in reached


def expand(pattern: str, names_in: Callable[[str], list[str] | None]) -> list[str] | None:
    """The paths that an absolute pattern matches, or None if a folder cannot be listed or there are too many."""
    start = fixed_part(pattern.rpartition("/")[0])
    parts, deep = pattern.split("/"), "**" in pattern
    found: list[str] = []
    todo, seen = [start.rstrip("/")], 0
    while todo:
        folder = todo.pop()
        names = names_in(folder or "/")
        seen += len(names or ())
        if names is None or seen > LISTED:
            return None
        at = folder.count("/") + 1
        if not any("**" in part for part in parts[: at + 1]):  # the folder fits, so only the name is in question
            names = [name for name in names if at < len(parts) and _fits(name, parts[at], dotted=False)]
        paths = [f"{folder}/{name}" for name in names]
        if deep:
            found += [path for path in paths if covers(pattern, path, below=False)]
        (todo if deep or at < len(parts) - 1 else found).extend(paths)
    return sorted(found)


def _fits(name: str, part: str, dotted: bool) -> bool:
    hidden = name.startswith(".") and not part.startswith(".") and not dotted
    return name == part or (not hidden and fnmatchcase(name, part.replace("[^", "[!")))
