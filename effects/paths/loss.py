"""Whether deleting something loses work: git cannot restore it, and neither a build nor the session made it."""

import posixpath
from collections.abc import Iterator

from effects.git.repo import Unsaved
from effects.limits import LISTED
from effects.paths.globs import covers, everything_in, fixed_part, is_glob
from effects.paths.places import is_named
from effects.paths.view import View
from effects.world import lineage, within


def loses_work(view: View, target: str, recursive: bool) -> bool:
    """`target` is resolved, and may be a glob."""
    if view.is_past:
        return False
    entry = view.changes.files.get(target)
    if entry and entry.origin and not entry.fresh:
        target = entry.origin
    elif entry and (entry.fresh or entry.gone):
        return False
    literal = not is_glob(target) or bool(view.world.exists(target))
    start = target if literal else fixed_part(target)
    repo = view.repo(start)
    if _is_history(target, recursive, repo.root if repo else ""):
        return not view.made_by_session(target) and not (repo and view.made_by_session(repo.root))
    if _is_built(view, target):
        return False
    unsaved = repo.unsaved(start) if repo else _files(view, start)
    if unsaved is None:
        sweeping = recursive and everything_in(target) in view.world.folders
        return sweeping or (is_precious(view, target) and not view.made_by_session(target))
    return any(
        (covers(target, each.path, below=recursive) or within(start, each.path)) and _is_work(view, each, target)
        for each in unsaved
    )


def is_precious(view: View, path: str) -> bool:
    return is_named("precious", posixpath.basename(path)) or view.places.is_secret(path)


def _is_history(target: str, recursive: bool, root: str) -> bool:
    if "/.git/" in target:
        return not target.endswith((".lock", ".sample", "_MSG", "_HEAD")) and "/.git/hooks" not in target
    return recursive and (target == root or target.endswith("/.git") or covers(target, f"{root}/.git", below=False))


def _is_built(view: View, path: str) -> bool:
    """Whatever lies in a build folder is the build's, but .env.test is no test binary."""
    names = list(_names_in_workspace(view, path))
    return any(is_named("built", name) for name in names[view.places.is_secret(path) :])


def _names_in_workspace(view: View, path: str) -> Iterator[str]:
    repo = view.world.repo(fixed_part(path))
    for folder in lineage(path):
        if folder in view.world.folders or (repo and folder == repo.root and view.world.live):
            return
        yield posixpath.basename(folder)


def _is_work(view: View, unsaved: Unsaved, target: str) -> bool:
    path = target if within(target, unsaved.path) else unsaved.path
    if _is_built(view, path):
        return False
    if unsaved.tracked:
        return not view.footprint.changed(path)
    if not unsaved.ignored:
        return not view.made_by_session(path) and not (view.footprint.changed(path) and view.world.text(path) == "")
    if view.made_by_session(path):
        return False
    if any(is_named("precious", name) for name in _names_in_workspace(view, path)) or is_precious(view, path):
        return True
    inside = _files(view, path) or ()
    return any(is_precious(view, each.path) and not view.made_by_session(each.path) for each in inside)


def _files(view: View, start: str) -> list[Unsaved] | None:
    """The files at or below a path, less what is built."""
    world = view.world
    found: list[Unsaved] = []
    todo = [start] if world.exists(start) else []
    while todo and len(found) + len(todo) <= LISTED:
        path = todo.pop()
        names = world.names(path) if world.is_folder(path) and not world.link(path) else None
        if names is None:
            found.append(Unsaved(path))
        else:
            todo += [f"{path}/{name}" for name in names if not is_named("built", name)]
    return found + [Unsaved(path) for path in todo]
