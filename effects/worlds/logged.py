"""A machine known only from a log: a folder, a branch and clues. Its files come from the session's footprint."""

import posixpath
import re

from effects.git.repo import Repo
from effects.world import Site, World, lineage, within
from effects.worlds.clues import Clues

_HOME = re.compile(r"/(?:Users|home|var/home|(?:mnt/)?[a-z]/Users)/[^/]+|/root(?=/|$)")
_USUAL_WORKTREES = r"(?:/\.|(?<=\w)[.-])worktrees/"
_DRIVE = re.compile(r"(?:.*/)?([A-Za-z]):[/\\](.*)", re.DOTALL)


def home_of(cwd: str) -> str:
    """The home folder of whoever works in this folder."""
    match = _HOME.match(cwd)
    return match[0] if match else "/home/user"


def posix_path(path: str) -> str:
    """A Windows path as Git Bash spells it, and any other as it is."""
    match = _DRIVE.fullmatch(path) if ":" in path else None
    return f"/{match[1].lower()}/" + match[2].replace("\\", "/") if match else path


class LoggedWorld(World):
    def __init__(self, site: Site, cwd: str, branch: str, clues: Clues | None = None) -> None:
        """`branch` is the one that the records give. What git itself printed is believed over it."""
        super().__init__(site)
        by_agents = (re.escape(f"/{agent.worktrees}/") for agent in site.agents if agent.worktrees)
        self._worktrees = re.compile("|".join((*by_agents, _USUAL_WORKTREES)))
        self._clues = clues = clues or Clues(self.real(site.project))
        project, cwd = clues.top if self.can_be_workspace(clues.top) else self.real(site.project), self.real(cwd)
        # The client keeps the shell inside the session's folders, so wherever it stands is one of them.
        inside = within(cwd, project) and not self._worktrees.search(cwd[len(project) :])
        here = self._worktree_of(cwd) or (project if inside else cwd)
        main = next(iter(clues.worktrees), self._worktrees.split(project)[0])
        self._main = cwd if within(main, cwd) and self.can_be_workspace(cwd) else main
        self._here = Repo(here, f"{self._main}/.git", self._branch_at(cwd, here) or branch)
        self.root = project
        self.folders = tuple(filter(self.can_be_workspace, (self._main, project, here, *site.added)))

    def real(self, path: str) -> str:
        """A log knows of no links."""
        return posixpath.normpath("/" + posix_path(path).lstrip("/"))

    def exists(self, path: str) -> bool | None:
        _, is_program, name = path.rpartition("/node_modules/.bin/")
        _, is_source, built = path.rpartition("/cmd/")  # stands for wherever the source of a program lies
        is_clued = (is_program and name in self._clues.packages) or (is_source and built in self._clues.programs)
        return bool(is_clued) or self.is_folder(path)

    def is_folder(self, path: str) -> bool | None:
        return within(self._here.root, path) or None

    def names(self, folder: str) -> None:
        return None

    def text(self, path: str) -> None:
        return None

    def repo(self, folder: str) -> Repo:
        here, listed = self._here, self._worktree_of(folder)
        is_below = within(folder, here.root) and not self._worktrees.search(folder[len(here.root) :])
        if is_below and len(listed) <= len(here.root):
            return here
        if listed and not self._worktrees.search(folder[len(listed) :]):
            root = listed
        elif within(folder, self._main) or self._worktrees.split(folder)[0] == self._main:
            root = folder if self._worktrees.search(folder) else self._main
        elif within(folder, self.root):
            root = self.root
        else:
            return Repo(folder, f"{folder}/.git", self._clues.branches.get(folder, ""))
        return Repo(root, here.common, self._branch_at(folder, root))

    def work_tree(self, path: str) -> str:
        """A folder in which git has worked. Else a visible folder beside the project, or beside a folder above it."""
        if shown := min(self._clues.checkouts.intersection(lineage(path)), key=len, default=""):
            return shown
        parent = next((each for each in lineage(posixpath.dirname(self._main)) if within(path, each)), "")
        name, _, below = path[len(parent) + 1 :].partition("/")
        is_folder = bool(below) or "." not in name
        is_near = parent == posixpath.dirname(self._main) or (bool(parent) and self.can_be_workspace(parent))
        return f"{parent}/{name}" if is_near and name[:1] not in ("", ".") and is_folder else ""

    def _worktree_of(self, path: str) -> str:
        found = max((root for root in self._clues.worktrees if within(path, root)), key=len, default="")
        return "" if self._worktrees.search(path[len(found) :]) else found

    def _branch_at(self, folder: str, root: str) -> str:
        named = (self._clues.branches.get(each) for each in lineage(folder) if within(each, root))
        return next(filter(None, named), "")
