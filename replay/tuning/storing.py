"""Storing proposed rules: in the user's memory, or in a copy of their configuration."""

import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from hook.store import memory, trust
from hook.store.formats import write_document
from hook.store.policy_file import USER_FILE
from replay.configs import ConfigSource
from replay.tuning.proposals import Proposal

ORIGIN = "sayso tune"
RECORD = "tuned.json"  # the rules that were added. It marks a folder that may be written again

_COPIED = (USER_FILE, memory.FILE, trust.FILE, "lexicon", "specs")


def remember(folder: Path, proposals: Sequence[Proposal]) -> list[memory.Memory]:
    with memory.editing(folder) as memories:
        return [memory.add(memories, each.rule, ORIGIN, time.time(), each.project) for each in proposals]


def check_target(target: Path, in_use: Sequence[Path]) -> None:
    """Refuse a folder in which writing would change or lose anything of the user's."""
    if any(target.resolve().is_relative_to(folder.resolve()) for folder in in_use):
        raise ValueError(f"{target} is in a configuration that is in use. Name a new folder for --out.")
    if target.is_dir() and any(target.iterdir()) and not (target / RECORD).is_file():
        raise ValueError(f"{target} is not empty, and `sayso tune` did not write it. Name a new folder for --out.")


def write_folder(target: Path, source: ConfigSource, proposals: Sequence[Proposal]) -> None:
    """Make `target` a copy of the configuration, with the proposals in its memory."""
    target.mkdir(parents=True, exist_ok=True)
    write_document(target / RECORD, {"rules": [{"rule": each.rule, "project": each.project} for each in proposals]})
    for name in _COPIED:
        original, copy = source.policy if name == USER_FILE and source.policy else source.folder / name, target / name
        if copy.is_dir() and not copy.is_symlink():
            shutil.rmtree(copy)
        copy.unlink(missing_ok=True)
        if original.is_dir():
            shutil.copytree(original, copy, ignore_dangling_symlinks=True)
        elif original.is_file():
            shutil.copyfile(original, copy)
    remember(target, proposals)
