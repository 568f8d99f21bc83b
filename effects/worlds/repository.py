"""A repository on disk. Refs and settings come from git's own files, and git is started for what they cannot say."""

import os
import re
from functools import cached_property, lru_cache, partial

from effects.git.config import entries, environment_entries, is_true
from effects.git.repo import Config, Repo, Unsaved, config_key
from effects.world import Site
from effects.worlds.files import read_text
from effects.worlds.git_program import ask_git
from effects.worlds.reftable import Reftable, ReftableError
from effects.worlds.status import WorkTree

_MOVE = re.compile(r"\tcheckout: moving from (\S+) to ")
_REF = re.compile(r"\s*(?:ref:\s*(\S+)|[0-9a-fA-F]{40,64})\s*")
_BIG = 50_000_000
_INCLUDE_DEPTH = 10  # git's own limit


def open_repo(folder: str, site: Site) -> "DiskRepo | None":
    """The repository whose root is this very folder."""
    own = f"{folder}/.git"
    if pointer := read_text(own):
        own = os.path.realpath(os.path.join(folder, pointer.removeprefix("gitdir:").strip()))
    return DiskRepo(folder, own, site) if os.path.lexists(f"{own}/HEAD") else None


class DiskRepo(Repo):
    def __init__(self, root: str, own: str, site: Site) -> None:
        shared = read_text(f"{own}/commondir")
        self._own, self._site = own, site
        super().__init__(root, os.path.realpath(os.path.join(own, shared.strip())) if shared else own, "")
        self._reftable = Reftable(f"{self.common}/reftable") if os.path.isdir(f"{self.common}/reftable") else None
        head = self._target("HEAD")
        self.head_is_readable = head not in (None, "refs/heads/.invalid")
        self.branch = head.partition("refs/heads/")[2] if head and self.head_is_readable else ""

    def _target(self, ref: str) -> str | None:
        """What a symbolic ref points to, nothing for any other, and None if it is packed, absent or unreadable."""
        folder = self._own if ref == "HEAD" else self.common
        try:
            if self._reftable:
                return (self._reftable if folder == self.common else Reftable(f"{folder}/reftable")).target(ref)
            if os.path.islink(f"{folder}/{ref}"):
                return os.readlink(f"{folder}/{ref}")
        except (ReftableError, OSError):
            return None
        found = _REF.fullmatch(read_text(f"{folder}/{ref}") or "")
        return found and (found[1] or "")

    @cached_property
    def default_branch(self) -> str:
        for remote in dict.fromkeys(("origin", *self.remotes)):
            if head := self._target(f"refs/remotes/{remote}/HEAD"):
                return head.partition(f"refs/remotes/{remote}/")[2] or "main"
        usual = (*self.config.get("init.defaultbranch", ()), "main", "master", "trunk")
        return next((name for name in usual if self.has_ref(f"refs/heads/{name}")), "main")

    @cached_property
    def config(self) -> Config:
        """Only git can say which conditional includes apply. If it cannot be asked, they all count."""
        pairs = [pair for path in self._config_files() for pair in self._entries(path, _INCLUDE_DEPTH)]
        pairs += environment_entries(self._site.env)
        if any(key.startswith("includeif.") for key, _ in pairs) and (listing := self._git("config", "--list", "-z")):
            parts = (entry.partition("\n") for entry in os.fsdecode(listing).split("\0") if entry)
            pairs = [(config_key(key), value if has_value else "true") for key, has_value, value in parts]
        found: dict[str, list[str]] = {}
        for key, value in pairs:
            found.setdefault(key, []).append(value)
        return found

    def _config_files(self) -> list[str]:
        home, env = self._site.home, self._site.env
        system = ["/etc/gitconfig", "/opt/homebrew/etc/gitconfig", "/usr/local/etc/gitconfig"]
        system = [env["GIT_CONFIG_SYSTEM"]] if "GIT_CONFIG_SYSTEM" in env else system
        user = [f"{env.get('XDG_CONFIG_HOME') or home + '/.config'}/git/config", f"{home}/.gitconfig"]
        user = [env["GIT_CONFIG_GLOBAL"]] if "GIT_CONFIG_GLOBAL" in env else user
        own = [f"{self.common}/config", f"{self._own}/config.worktree"]
        return [*([] if is_true(env.get("GIT_CONFIG_NOSYSTEM", "")) else system), *user, *own]

    def _entries(self, path: str, depth: int) -> list[tuple[str, str]]:
        found = []
        for key, value in _parsed(read_text(path) or ""):
            found.append((key, value))
            if depth and key.startswith("include") and key.endswith(".path"):
                included = self._site.home + value[1:] if value.startswith("~/") else value
                if (included := os.path.join(os.path.dirname(path), included)) != path:
                    found += self._entries(included, depth - 1)
        return found

    def has_ref(self, ref: str) -> bool:
        return self._target(ref) is not None or f" {ref}\n" in self._packed

    @cached_property
    def _packed(self) -> str:
        return read_text(f"{self.common}/packed-refs", _BIG) or ""

    @property
    def last_move(self) -> float:
        logs = (f"{self._own}/logs/HEAD", f"{self._own}/reftable/tables.list")
        return next((os.path.getmtime(log) for log in logs if os.path.exists(log)), 0)

    def previous_branch(self) -> str:
        if self._reftable:
            return os.fsdecode(self._git("rev-parse", "--abbrev-ref", "@{-1}") or b"").strip()
        moves = _MOVE.findall(read_text(f"{self._own}/logs/HEAD", _BIG) or "")
        return moves[-1] if moves else ""

    def has_annotated_tags(self) -> bool | None:
        kinds = self._git("for-each-ref", "--format=%(objecttype)", "refs/tags")
        return None if kinds is None else b"tag" in kinds.split()

    def has_conflicts(self) -> bool | None:
        unmerged = self._git("ls-files", "--unmerged", "-z")
        return None if unmerged is None else bool(unmerged)

    def is_merging(self) -> bool:
        return os.path.exists(f"{self._own}/MERGE_HEAD")

    def has_unpushed(self) -> bool:
        """A detached HEAD at a tag, as a submodule or a shallow clone has it, came from the remote."""
        questions = (
            ("--branches", "--glob=refs/stas[h]", "--not", "--remotes"),
            ("HEAD", "--not", "--remotes", "--tags"),
        )
        return any(self._git("rev-list", "-n1", *question, "--") != b"" for question in questions)

    def unsaved(self, path: str) -> list[Unsaved]:
        return self._work_tree.survey(path).unsaved(path)

    def tracks(self, path: str) -> bool:
        return self._work_tree.survey(path).tracks(path)

    @cached_property
    def _work_tree(self) -> WorkTree:
        # The repository's filters must not get to run on our behalf.
        muted = [word for key in self.config if key.startswith("filter.") for word in ("-c", f"{key}=")]
        ignores_case = is_true(self.config.get("core.ignorecase", [""])[-1])
        return WorkTree(self.root, partial(ask_git, self._site, self.root, *muted), ignores_case)

    def _git(self, *args: str) -> bytes | None:
        return ask_git(self._site, self.root, *args)


@lru_cache(maxsize=32)
def _parsed(text: str) -> tuple[tuple[str, str], ...]:
    return tuple(entries(text))
