"""A machine known only from a log: a folder and a branch. Its files come from the session's footprint."""

import posixpath
import re

from effects.git.repo import Repo
from effects.world import Site, World, within

_HOME = re.compile(r"/(?:Users|home|var/home|mnt/[a-z]/Users)/[^/]+|/root(?=/|$)")
_WORKTREES = re.compile(r"/(?:\.claude/worktrees|\.worktrees)/")


def home_of(cwd: str) -> str:
    """The home folder of whoever works in this folder."""
    match = _HOME.match(cwd)
    return match[0] if match else "/home/user"


class LoggedWorld(World):
    def __init__(self, site: Site, cwd: str, branch: str) -> None:
        super().__init__(site)
        project, cwd = self.real(site.project), self.real(cwd)
        # The client keeps the shell inside the session's folders, so wherever it stands is one of them.
        inside = within(cwd, project) and not _WORKTREES.search(cwd[len(project) :])
        self._here = Repo(project if inside else cwd, "", branch)
        main = _WORKTREES.split(project)[0]
        self._main = cwd if within(main, cwd) and self.can_be_workspace(cwd) else main
        self._here.common = f"{self._main}/.git"
        self.root = project
        self.folders = tuple(filter(self.can_be_workspace, (self._main, self._here.root, *site.added)))

    def real(self, path: str) -> str:
        """A log knows of no links."""
        return posixpath.normpath("/" + path.lstrip("/"))

    def exists(self, path: str) -> bool | None:
        return self.is_folder(path)

    def is_folder(self, path: str) -> bool | None:
        return within(self._here.root, path) or None

    def names(self, folder: str) -> None:
        return None

    def text(self, path: str) -> None:
        return None

    def repo(self, folder: str) -> Repo:
        here = self._here
        if within(folder, here.root) and not _WORKTREES.search(folder[len(here.root) :]):
            return here
        if within(folder, self._main):
            return Repo(folder if _WORKTREES.search(folder) else self._main, here.common, "")
        return Repo(folder, f"{folder}/.git", "")
