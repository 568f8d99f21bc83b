"""The machine that the call is about to run on."""

import os
from itertools import islice

from effects.git.repo import Repo
from effects.limits import LISTED
from effects.world import Site, World
from effects.worlds.files import read_text
from effects.worlds.repository import open_repo


def command_line(pid: str) -> list[str]:
    """What a running process was started as. It needs no /proc, which macOS lacks."""
    if not pid.isdecimal():
        return []
    import psutil  # slow to load, and few calls name a process

    try:
        return psutil.Process(int(pid)).cmdline()
    except (psutil.Error, OverflowError):
        return []


class DiskWorld(World):
    """The real disk. It remembers what it has seen, so each call needs a new one."""

    live = True

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self._links: dict[str, str | None] = {}
        self._repos: dict[str, Repo | None] = {"": None}

    def link(self, path: str) -> str | None:
        if path.startswith(("/dev/", "/proc/")):  # their links would describe this process, not the call's
            return None
        if path not in self._links:
            try:
                self._links[path] = os.readlink(path)
            except (OSError, ValueError):
                self._links[path] = None
        return self._links[path]

    def modified(self, path: str) -> float | None:
        try:
            return os.lstat(path).st_mtime
        except (OSError, ValueError):
            return None

    def command_line(self, pid: str) -> str:
        return " ".join(command_line(pid))

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def names(self, folder: str) -> list[str] | None:
        try:
            with os.scandir(folder) as found:
                names = [entry.name for entry in islice(found, LISTED + 1)]
        except (OSError, ValueError):
            return []
        return sorted(names) if len(names) <= LISTED else None

    def text(self, path: str) -> str | None:
        return None if path.startswith(("/dev/", "/proc/")) else read_text(path)

    def repo(self, folder: str) -> Repo | None:
        if folder not in self._repos:
            self._repos[folder] = open_repo(folder, self.site) or self.repo(folder.rpartition("/")[0])
        return self._repos[folder]
