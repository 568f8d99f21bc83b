"""From a path as it is typed, with its globs and holes, to the paths that it stands for."""

import posixpath

from effects.paths.globs import is_glob
from effects.run_state import StatefulActor
from effects.text import fill, known, known_prefix
from effects.world import within

_MOST_MATCHES = 40  # a glob with more is reported as the glob


def target_of(process: StatefulActor, path: str, follow_last: bool = True) -> str:
    """The resolved path, with a star for each hole. It is relative if not even its first folder is known."""
    folder, name = posixpath.split(path)
    if follow_last or name in ("", ".", "..", "~") or not known_prefix(path):
        resolved = process.resolve(path)
    else:
        resolved = posixpath.join(process.resolve(folder or "."), name)
    if known(resolved):
        return resolved
    return fill(resolved, "*") if known_prefix(resolved).count("/") > 1 else fill(resolved, "*").lstrip("/")


def targets_of(process: StatefulActor, path: str, follow_last: bool = True) -> list[str]:
    whole = target_of(process, path, follow_last)
    if not known(path) or not is_glob(whole) or process.view.places.is_vital(whole):
        return [whole]
    return [process.resolve(match) if follow_last else match for match in matches_of(process, whole)]


def matches_of(process: StatefulActor, pattern: str) -> list[str]:
    view = process.view
    if process.host or not is_glob(pattern) or "**" in pattern or not is_placed(pattern) or view.exists(pattern):
        return [pattern]
    found = view.glob(pattern) or [pattern]
    if len(found) <= _MOST_MATCHES:
        return found
    elsewhere = (path for path in found if not within(view.real(path), posixpath.dirname(path)))
    return [pattern, *elsewhere, *(path for path in found if view.places.guard(path) or view.places.is_secret(path))]


def spellings_of(process: StatefulActor, target: str, typed: str) -> list[str]:
    """The names by which a path is judged: where it leads, and how it was typed.

    A link called .env or settings.json leads to a secret or to settings, whatever the file at its end is called.
    """
    unresolved = posixpath.normpath(posixpath.join(process.cwd, typed))
    plain = unresolved == target or typed.startswith("~") or is_glob(typed) or not known(unresolved)
    return [target] if plain else [target, unresolved]


def is_placed(target: str) -> bool:
    return target.startswith(("/", "~"))


def in_workspace(process: StatefulActor, target: str) -> bool:
    return not process.host and process.view.in_workspace(target)


def is_local(process: StatefulActor, target: str) -> bool:
    return in_workspace(process, target) or (not process.host and process.view.places.is_scratch(target))
