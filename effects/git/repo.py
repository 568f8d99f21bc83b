"""What is known of a git repository. Each world fills in as much as it can."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Config = Mapping[str, Sequence[str]]

_URL = re.compile(r"(?:[a-z][a-z+]*://(?:[^/@]*@)?([^/:]+)(?::\d+)?/|(?:[^/@:]+@)?([^/:]+):(?!//))(.*)", re.DOTALL)


class Unsaved(NamedTuple):
    """A file or folder that git could not bring back as it is."""

    path: str
    ignored: bool = False
    tracked: bool = False  # then only its changes are lost
    staged: bool = False  # and the index has them
    nested: bool = False  # it is a repository of its own, which has to be asked in turn
    unknown: bool = False  # git gave no answer


class Repo:
    """What is known of a repository. An answer of None means that it cannot be told."""

    head_is_readable = True

    def __init__(self, root: str, common: str, branch: str, default_branch: str = "main") -> None:
        self.root = root
        self.common = common  # the git folder that all its worktrees share
        self.branch = branch  # empty if detached or unknown
        self._default_branch = default_branch

    @property
    def default_branch(self) -> str:
        return self._default_branch

    @property
    def config(self) -> Config:
        """Every value of each key, spelled as by `config_key`."""
        return {}

    @property
    def name(self) -> str:
        """owner/name on a forge, else the root folder."""
        urls = self.config.get("remote.origin.url") or next(iter(self.remotes.values()), ("",))
        return split_remote(urls[0])[1] or self.common.removesuffix("/.git")

    @property
    def remotes(self) -> dict[str, Sequence[str]]:
        return {key[7:-4]: urls for key, urls in self.config.items() if key[:7] == "remote." and key[-4:] == ".url"}

    def has_ref(self, ref: str) -> bool | None:
        return None

    @property
    def last_move(self) -> float:
        """When git last moved this work tree's HEAD, in epoch seconds. 0 if that is not known."""
        return 0

    def previous_branch(self) -> str:
        return ""

    def has_annotated_tags(self) -> bool | None:
        return None

    def has_conflicts(self) -> bool | None:
        return None

    def is_merging(self) -> bool | None:
        return None

    def has_unpushed(self) -> bool:
        """Whether it may hold a commit or a stash that no remote has."""
        return True

    def tracks(self, path: str) -> bool | None:
        """Whether git has this file, or any below this folder."""
        return None

    def unsaved(self, path: str) -> list[Unsaved] | None:
        """What git could not restore at or below a path."""
        return None


def config_key(key: str) -> str:
    """The one spelling of a setting's key. Section and name ignore case, and the subsection between them does not."""
    section, _, rest = key.partition(".")
    middle, dot, name = rest.rpartition(".")
    return f"{section.lower()}.{middle}{dot}{name.lower()}"


def split_remote(url: str) -> tuple[str, str]:
    """The host and the owner/name of a remote's URL. Both are empty for a local path."""
    match = _URL.fullmatch(url)
    return ((match[1] or match[2]).lower(), match[3].strip("/").removesuffix(".git")) if match else ("", "")
