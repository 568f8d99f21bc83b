"""The one interface to disk, environment and git facts."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from effects.agent_files import AgentFiles
from effects.data import listed
from effects.git.repo import Repo


@dataclass(frozen=True, slots=True)
class Site:
    """Where a conversation takes place. All paths are absolute."""

    home: str
    project: str
    env: Mapping[str, str] = field(default_factory=dict)
    added: tuple[str, ...] = ()  # folders that the user added to the workspace
    scratch: tuple[str, ...] = ()  # and to scratch
    protected: tuple[str, ...] = ()  # globs for further protected branches
    own: tuple[str, ...] = ()  # sayso's files and folders
    records: tuple[str, ...] = ()  # those of them that record what the user said
    agents: tuple[AgentFiles, ...] = ()  # of every agent that sayso serves, whichever is calling


class World(ABC):
    """What can be asked of the disk and of git.

    Paths are absolute and normalised. An answer of None means that it cannot be told.
    """

    live = False  # whether its files already show what the session did to them

    def __init__(self, site: Site) -> None:
        self.site = site
        self._real: dict[str, str] = {}

    @cached_property
    def home(self) -> str:
        return self.real(self.site.home)

    @cached_property
    def root(self) -> str:
        """The project's work tree, else the project folder."""
        project = self.real(self.site.project)
        repo = self.repo(project)
        return repo.root if repo and self.can_be_workspace(repo.root) else project

    @cached_property
    def folders(self) -> tuple[str, ...]:
        """The workspace, less its linked worktrees."""
        return tuple(filter(self.can_be_workspace, (self.root, *map(self.real, self.site.added))))

    def can_be_workspace(self, folder: str) -> bool:
        return not within(self.home, folder) and not listed("paths/places", "system", folder)

    def work_tree(self, path: str) -> str:
        """The root of the repository that holds a path outside the workspace; empty if none does."""
        repo = self.repo(path)
        return repo.root if repo else ""

    def real(self, path: str) -> str:
        if path not in self._real:
            self._real[path] = follow(path, self)
        return self._real[path]

    def link(self, path: str) -> str | None:
        """What a symbolic link points to."""
        return None

    def modified(self, path: str) -> float | None:
        """When a file last changed, in epoch seconds."""
        return None

    def command_line(self, pid: str) -> str:
        """What a running process was started as."""
        return ""

    @abstractmethod
    def exists(self, path: str) -> bool | None: ...

    @abstractmethod
    def is_folder(self, path: str) -> bool | None: ...

    @abstractmethod
    def names(self, folder: str) -> list[str] | None: ...

    @abstractmethod
    def text(self, path: str) -> str | None:
        """A regular file's text, cut off just past the limit on code."""

    @abstractmethod
    def repo(self, folder: str) -> Repo | None:
        """The repository whose work tree holds this path."""


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + "/") or (folder == "/" and path.startswith("/"))


def lineage(path: str) -> Iterator[str]:
    """The path and then each folder above it, short of the root."""
    while path not in ("", "/"):
        yield path
        path = path.rpartition("/")[0]


_MOST_LINKS = 40  # the kernel's own limit


def follow(path: str, world: World, made: Mapping[str, str] | None = None) -> str:
    """Resolve `..` and symbolic links, including those `made` by commands that have not run yet."""
    done, todo, links = "", path.split("/")[::-1], 0
    while todo:
        name = todo.pop()
        if name == "..":
            done = done.rpartition("/")[0]
        elif name not in ("", "."):
            here = f"{done}/{name}"
            target = (made and made.get(here)) or world.link(here)
            if target and links < _MOST_LINKS:
                links += 1
                todo += target.split("/")[::-1]
                done = "" if posixpath.isabs(target) else done
            else:
                done = here
    return done or "/"
