"""The configurations that a replay judges under."""

import os
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from hook.status_line import SWITCH_FILE
from hook.store import memory, trust
from hook.store.config import Config, load_config
from hook.store.managed import read_managed
from hook.store.policy_file import PROJECT_FILE, USER_FILE, parse_policy

_CONTENTS = (USER_FILE, "lexicon", "specs", memory.FILE, trust.FILE, SWITCH_FILE)


@dataclass(frozen=True, slots=True)
class ConfigSource:
    """A configuration folder, and perhaps a file that stands in for its policy."""

    folder: Path
    policy: Path | None = None

    @classmethod
    def named(cls, path: Path, current: Path) -> "ConfigSource":
        if not path.is_dir():
            return cls(current, path)
        names = {entry.name for entry in path.iterdir()}
        if names and names.isdisjoint(_CONTENTS):
            raise ValueError(f"{path} is no configuration folder: it holds none of {', '.join(_CONTENTS)}.")
        return cls(path)


@lru_cache(maxsize=16)
def load_source(source: ConfigSource | None, root: str = "") -> Config:
    """The source under this machine's managed layer. None gives the built-in configuration alone.

    It is read once, so that an edit in the middle of a replay does not split it.
    """
    if not source:
        return load_config(Path(os.devnull), root)
    config = load_config(source.folder, root, managed=read_managed())
    if source.policy:
        return replace(config, user=parse_policy(source.policy, source.policy.read_bytes()))
    return config


def with_project_policy(config: Config, root: str, text: str | None) -> Config:
    """A case's own policy file, which nobody has trusted."""
    project = None if text is None else parse_policy(Path(root, PROJECT_FILE), text.encode())
    return replace(config, root=root, project=project)
