"""Whether deleting or overwriting something loses work: git cannot restore it, and no build or the session made it."""

import posixpath
from collections import deque
from collections.abc import Iterator

from effects.git.repo import Repo, Unsaved
from effects.limits import LISTED, NESTED_REPOSITORIES
from effects.paths.globs import covers, everything_in, expand, fixed_part, is_glob
from effects.paths.places import is_named
from effects.paths.view import View
from effects.world import lineage, within


def loses_work(view: View, target: str, recursive: bool, from_index: bool = False) -> bool:
    """Whether removing or replacing `target` loses something that cannot be had again.

    `target` is resolved, and may be a glob. With `from_index` only what git tracks goes, and its staged copy too.
    """
    if view.is_past:
        return False
    loss = _Loss(view, from_index)
    entry = view.changes.files.get(target)
    replaced = entry and (entry.fresh or entry.gone or entry.origin)
    return loss.by_moves(target, recursive) or (
        not replaced and view.in_workspace(target) and loss.in_place(target, recursive)
    )


def is_precious(view: View, path: str) -> bool:
    return is_named("precious", posixpath.basename(path)) or view.places.is_secret(path)


def is_history(view: View, path: str) -> bool:
    """Whether this is one of git's own files that hold commits, refs or the index, in a repository that was there."""
    root, inside, name = path.lower().rpartition("/.git/")
    if not inside or name.endswith((".lock", ".sample", "_msg", "_head")):
        return False
    return (name.startswith("*") or is_named("history", name)) and not view.made_by_session(path[: len(root)])


class _Loss:
    def __init__(self, view: View, from_index: bool) -> None:
        self._view, self._from_index = view, from_index
        self._followed: set[str] = set()
        self._nested = 0

    def by_moves(self, target: str, recursive: bool) -> bool:
        """Whether it holds work that the session moved there from somewhere else."""
        for origin, landing in self._view.moves_near(fixed_part(target)):
            if within(target, landing):
                origin, landing = origin + target[len(landing) :], target
            elif not covers(target, landing, below=recursive):
                continue
            if origin not in self._followed:
                self._followed.add(origin)
                if self.by_moves(origin, recursive=True) or self._was_work(origin, landing):
                    return True
        return False

    def _was_work(self, origin: str, landing: str) -> bool:
        view = self._view
        if view.places.is_scratch(origin) and not view.in_workspace(origin):
            return False
        if self._is_there(origin) is not False:
            return self.in_place(origin, recursive=True, even_if_gone=True)
        repo = view.repo(fixed_part(origin))  # the move has happened, so git has no word on what the origin held
        saved = (repo and repo.tracks(origin)) or view.made_by_session(origin) or self._is_built(repo, Unsaved(origin))
        return not saved and bool(self._is_there(landing))

    def _is_there(self, path: str) -> bool | None:
        world = self._view.world
        return bool(expand(path, world.names)) or world.exists(path) if is_glob(path) else world.exists(path)

    def in_place(self, target: str, recursive: bool, even_if_gone: bool = False) -> bool:
        """Whether it holds work that the world shows there."""
        view = self._view
        start = fixed_part(target) if is_glob(target) and not view.world.exists(target) else target
        repo = view.repo(start)
        if "/.git/" in target.lower():
            return is_history(view, target)
        if (
            (recursive or target.lower().endswith("/.git"))
            and _takes_repository(target, repo.root if repo else "")
            and not self._from_index
        ):
            return not view.made_by_session(target) and not (repo and view.made_by_session(repo.root))
        installed = any(is_named("installed", name) for name in map(posixpath.basename, self._inside_workspace(start)))
        if installed and not (repo and repo.tracks(start)):
            return False
        unsaved = repo.unsaved(start) if repo else self._files(start)
        if unsaved is None:
            sweeping = recursive and everything_in(target) in view.world.folders
            precious = is_precious(view, target) and not self._is_built(repo, Unsaved(target))
            return sweeping or (precious and not view.made_by_session(target))
        return any(
            self._is_work(repo, each._replace(path=target) if within(start, each.path) and start == target else each)
            for each in unsaved
            if covers(target.lower(), each.path.lower(), below=recursive) or within(start.lower(), each.path.lower())
            if even_if_gone or not view.is_gone(each.path)
            if each.tracked or not self._from_index or (each.path == target and not each.ignored) or each.unknown
        )

    def _is_work(self, repo: Repo | None, unsaved: Unsaved) -> bool:
        view, path = self._view, unsaved.path
        if unsaved.nested:
            return self._repository_has_work(path)
        if unsaved.staged and not self._from_index:
            return False
        if unsaved.tracked:
            made = view.footprint.changed(path) or view.made_by_session(path)
            return not made and not is_named("generated", posixpath.basename(path))
        if view.made_by_session(path):
            return False
        if self._is_built(repo, unsaved):
            return is_named("built_or_source", posixpath.basename(path)) and self._has_clone_with_work(path)
        if not unsaved.ignored:
            return not (view.footprint.changed(path) and view.world.text(path) == "")
        if any(is_named("precious", posixpath.basename(folder)) for folder in self._inside_workspace(path)):
            return True
        return is_precious(view, path) or any(
            self._repository_has_work(each.path) if each.nested else is_precious(view, each.path)
            for each in self._files(path)
            if not view.made_by_session(each.path)
        )

    def _has_clone_with_work(self, folder: str) -> bool:
        world = self._view.world
        inside = (f"{folder}/{name}" for name in world.names(folder) or ())
        return any(world.exists(f"{path}/.git") and self._repository_has_work(path) for path in (folder, *inside))

    def _repository_has_work(self, root: str) -> bool:
        """Whether the repository at `root` holds unsaved or unpushed work.

        A submodule, a linked worktree or a clone inside what is deleted. Past a limit each is presumed to.
        """
        repo = self._view.world.repo(root)
        if repo is None or repo.root != root:
            return False
        self._nested += 1
        if self._nested > NESTED_REPOSITORIES or (within(repo.common, root) and repo.has_unpushed()):
            return True
        return any(self._is_work(repo, each._replace(staged=False)) for each in repo.unsaved(root) or ())

    def _is_built(self, repo: Repo | None, unsaved: Unsaved) -> bool:
        """Whether it has a name that builds use, or lies in such a folder, and git shows no source there."""
        paths = list(self._inside_workspace(unsaved.path))
        for at, path in enumerate(paths):
            name = posixpath.basename(path)
            if at == 0 and self._view.places.is_secret(path):  # .env.test is no test binary
                continue
            if is_named("installed", name) or is_named("generated", name):
                return True
            if is_named("built_or_source", name):
                among_sources = any(is_named("sources", posixpath.basename(folder)) for folder in paths[at + 1 :])
                if unsaved.ignored or not (among_sources or (repo and repo.tracks(path))):
                    return True
        return False

    def _inside_workspace(self, path: str) -> Iterator[str]:
        """The path and the folders above it, short of the workspace's or a repository's root."""
        world = self._view.world
        repo = world.repo(fixed_part(path))
        for folder in lineage(path):
            if folder in world.folders or (repo and folder == repo.root and world.live and folder != path):
                return
            yield folder

    def _files(self, start: str) -> list[Unsaved]:
        """The files and repositories at or below a path, nearest first, less what builds make."""
        world = self._view.world
        found: list[Unsaved] = []
        todo = deque([start] if world.exists(start) else [])
        while todo and len(found) + len(todo) <= LISTED:
            path = todo.popleft()
            names = world.names(path) if world.is_folder(path) and not world.link(path) else None
            if names is None or ".git" in names:
                found.append(Unsaved(path, nested=names is not None))
            else:
                todo += (f"{path}/{name}" for name in names if not is_named("installed", name))
        return found + [Unsaved(path, nested=bool(world.exists(f"{path}/.git"))) for path in todo]


def _takes_repository(target: str, root: str) -> bool:
    target, root = target.lower(), root.lower()
    return target == root or target.endswith("/.git") or covers(target, f"{root}/.git", below=False)
