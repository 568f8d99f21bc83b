"""A repository on disk. Its facts come from git's own files; only `unsaved`, which a deletion needs, starts git."""

import os
import re
import shutil
import subprocess
from functools import cached_property, lru_cache

from effects.git.config import entries
from effects.git.repo import Config, Repo, Unsaved
from effects.world import Site
from effects.worlds.files import read_text

_TRUSTED_PATH = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin:/run/current-system/sw/bin"
_MOVE = re.compile(r"\tcheckout: moving from (\S+) to ")
_BIG = 50_000_000
_GIT_SECONDS = 2
_INCLUDE_DEPTH = 5


def open_repo(folder: str, site: Site) -> "DiskRepo | None":
    """The repository whose root is this very folder."""
    own = f"{folder}/.git"
    head = read_text(f"{own}/HEAD")
    if head is None and (pointer := read_text(own)):
        own = os.path.realpath(os.path.join(folder, pointer.removeprefix("gitdir:").strip()))
        head = read_text(f"{own}/HEAD")
    return None if head is None else DiskRepo(folder, own, head.strip(), site)


class DiskRepo(Repo):
    def __init__(self, root: str, own: str, head: str, site: Site) -> None:
        shared = read_text(f"{own}/commondir")
        self._own, self._site = own, site
        super().__init__(root, os.path.realpath(os.path.join(own, shared.strip())) if shared else own, "")
        if head == "ref: refs/heads/.invalid":  # the reftable format keeps HEAD in a binary file
            head = "ref: " + (self._git("symbolic-ref", "-q", "HEAD") or "").strip()
        self.branch = head.partition("ref: refs/heads/")[2]

    @cached_property
    def default_branch(self) -> str:
        for remote in dict.fromkeys(("origin", *self.remotes)):
            if head := read_text(f"{self.common}/refs/remotes/{remote}/HEAD"):
                return head.strip().partition(f"refs/remotes/{remote}/")[2] or "main"
        usual = (*self.config.get("init.defaultbranch", ()), "main", "master", "trunk")
        return next((name for name in usual if self.has_ref(f"refs/heads/{name}")), "main")

    @cached_property
    def config(self) -> Config:
        home, env = self._site.home, self._site.env
        user = [f"{env.get('XDG_CONFIG_HOME') or home + '/.config'}/git/config", f"{home}/.gitconfig"]
        if "GIT_CONFIG_GLOBAL" in env:
            user = [env["GIT_CONFIG_GLOBAL"]]
        found: dict[str, list[str]] = {}
        for path in ("/etc/gitconfig", *user, f"{self.common}/config", f"{self._own}/config.worktree"):
            self._gather(path, found, _INCLUDE_DEPTH)
        return found

    def _gather(self, path: str, found: dict[str, list[str]], depth: int) -> None:
        """A conditional include counts whatever its condition."""
        for key, value in _parsed(read_text(path) or ""):
            found.setdefault(key, []).append(value)
            if depth and key.startswith("include") and key.endswith(".path"):
                included = self._site.home + value[1:] if value.startswith("~/") else value
                self._gather(os.path.join(os.path.dirname(path), included), found, depth - 1)

    def has_ref(self, ref: str) -> bool | None:
        if os.path.isfile(f"{self.common}/{ref}") or f" {ref}\n" in self._packed:
            return True
        return None if self.config.get("extensions.refstorage") else False

    @cached_property
    def _packed(self) -> str:
        return read_text(f"{self.common}/packed-refs", _BIG) or ""

    @property
    def last_move(self) -> float:
        logs = (f"{self._own}/logs/HEAD", f"{self._own}/reftable/tables.list")
        return next((os.path.getmtime(log) for log in logs if os.path.exists(log)), 0)

    def previous_branch(self) -> str:
        moves = _MOVE.findall(read_text(f"{self._own}/logs/HEAD", _BIG) or "")
        return moves[-1] if moves else ""

    def unsaved(self, path: str) -> list[Unsaved]:
        # The repository's configuration must not get to run programs on our behalf.
        muted = [word for key in self.config if key.startswith("filter.") for word in ("-c", f"{key}=")]
        status = ("status", "--porcelain", "-z", "-uall", "--ignored=matching", "--no-renames", "--ignore-submodules")
        output = self._git(*muted, "-c", "core.fsmonitor=false", *status, "--", os.path.relpath(path, self.root))
        if output is None:
            return [Unsaved(path)]
        return [
            Unsaved(f"{self.root}/{line[3:].rstrip('/')}", ignored=line[1] == "!", tracked=line[1] not in "!?")
            for line in output.split("\0")
            if line and line[1] not in " D"
        ]

    def _git(self, *args: str) -> str | None:
        git = shutil.which("git", path=_TRUSTED_PATH)
        if git is None:
            return None
        env = {
            "HOME": self._site.home,
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_LITERAL_PATHSPECS": "1",
            "GIT_NO_LAZY_FETCH": "1",
        }
        try:
            output = subprocess.check_output(
                [git, "-C", self.root, *args],
                env=env,
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=_GIT_SECONDS,
            )
        except (OSError, ValueError, subprocess.SubprocessError):
            return None
        return os.fsdecode(output)


@lru_cache(maxsize=32)
def _parsed(text: str) -> tuple[tuple[str, str], ...]:
    return tuple(entries(text))
