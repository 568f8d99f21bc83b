"""The machine that the call is about to run on."""

import os
import subprocess
from itertools import islice

from effects.git.repo import Repo
from effects.limits import LISTED
from effects.world import Site, World
from effects.worlds.files import read_text
from effects.worlds.repository import open_repo

_PS_SECONDS = 1


class DiskWorld(World):
    """It remembers what it has seen, so each call needs a new one."""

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
        if os.path.isdir("/proc/self"):
            return (read_text(f"/proc/{pid}/cmdline") or "").replace("\0", " ").strip()
        try:
            asked = ["/bin/ps", "-ww", "-o", "command=", "-p", pid]
            return os.fsdecode(subprocess.run(asked, capture_output=True, timeout=_PS_SECONDS).stdout).strip()
        except (OSError, subprocess.SubprocessError):
            return ""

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
