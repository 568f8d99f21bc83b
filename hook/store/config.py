"""Everything that the user has configured for one project, put together."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from effects.tomlfile import Checked
from effects.world import World
from hook.store import departures, memory, trust
from hook.store.environments import ties_of
from hook.store.files import StoreError, read_small
from hook.store.policy_file import PROJECT_FILE, USER_FILE, PolicyFile, parse_policy
from hook.store.projects import managed_folder
from hook.store.rules import Reader, StandingRule, file_rules
from lexicon.turns import Setting
from policy.settings import Settings
from policy.statement import Statement

if TYPE_CHECKING:
    from effects.programs.specs import Specs
    from lexicon.vocabulary import Vocabulary

Stamp = tuple[tuple[str, int, int], ...]  # each file of a folder, with its size and time of change


@dataclass(frozen=True, eq=False)
class Config:
    folder: Path
    root: str
    user: PolicyFile | None
    project: PolicyFile | None
    trusted: bool  # the user accepted the project's file as it stands
    memories: tuple[memory.Memory, ...]
    lexicon_stamp: Stamp
    specs_stamp: Stamp
    departed: PolicyFile | None = None  # limits that have left the project's file, and still hold
    _standing: dict[tuple[Setting, int], tuple[Statement, ...]] = field(default_factory=dict, init=False)

    @cached_property
    def settings(self) -> Settings:
        baselines = [file.content.baseline for file in self._loosening if file.content.baseline]
        lowered = any(file and file.content.baseline == "read" for file in (self.project, self.departed))
        presets = frozenset(preset for file in self._loosening for preset in file.content.presets)
        ties = tuple(
            tie
            for file in self._tightening
            for tie in ties_of(file.content.environments, only_limits=not any(file is own for own in self._loosening))
        )
        return Settings("read" if lowered or baselines[-1:] == ["read"] else "write", presets, ties)

    @property
    def protected(self) -> tuple[str, ...]:
        return tuple(branch for file in self._tightening for branch in file.content.protected)

    @property
    def workspace(self) -> tuple[str, ...]:
        return tuple(folder for file in self._loosening for folder in file.content.workspace)

    @property
    def scratch(self) -> tuple[str, ...]:
        return tuple(folder for file in self._loosening for folder in file.content.scratch)

    @property
    def allow_writes(self) -> bool:
        return any(file.content.allow_writes for file in self._loosening)

    @property
    def show_grants(self) -> bool:
        return all(file.content.show_grants for file in self._loosening)

    @property
    def files(self) -> list[PolicyFile]:
        return [file for file in (self.user, self.project) if file]

    @property
    def vocabulary(self) -> "Vocabulary":
        return _vocabulary(self.folder / "lexicon" if self.lexicon_stamp else None, self.lexicon_stamp)

    @property
    def specs(self) -> "Specs":
        return _specs(self.folder / "specs" if self.specs_stamp else None, self.specs_stamp)

    def folders(self, home: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The extra workspace and scratch folders. A relative one starts at the project."""

        def absolute(folder: str) -> str:
            start, rest = (home, folder[2:]) if folder.partition("/")[0] == "~" else (self.root or home, folder)
            return os.path.normpath(os.path.join(start, rest))

        return tuple(map(absolute, self.workspace)), tuple(map(absolute, self.scratch))

    def rules(self) -> Iterator[StandingRule]:
        """The standing rules in force, from the loosest to the strictest."""
        yield from (rule for file in self._loosening for rule in file_rules(file, "allow"))
        yield from (StandingRule("memory", kept.text, kept) for kept in self.memories if not kept.expired)
        yield from (rule for file in self._tightening for rule in file_rules(file, "ask"))
        yield from (rule for file in self._tightening for rule in file_rules(file, "deny"))

    def standing(self, reader: Reader, setting: Setting) -> tuple[Statement, ...]:
        setting = replace(setting, cwd=setting.root, branch="")  # a rule means the same wherever the agent has gone
        key = (setting, sum(kept.expired for kept in self.memories))
        statements = self._standing.get(key)
        if statements is None:
            statements = tuple(statement for rule in self.rules() for statement in self._read(rule, reader, setting))
            if len(self._standing) >= 64:
                self._standing.clear()
            self._standing[key] = statements
        return statements

    def _read(self, rule: StandingRule, reader: Reader, setting: Setting) -> tuple[Statement, ...]:
        try:
            return rule.read(reader, setting)
        except StoreError:
            if rule.origin is self.departed:  # it never held, and no file is left to mend
                return ()
            raise

    @property
    def _loosening(self) -> list[PolicyFile]:
        return [file for file in self.files if file is self.user or self.trusted]

    @property
    def _tightening(self) -> list[PolicyFile]:
        return [*self.files, self.departed] if self.departed else self.files


def main_root(world: World) -> str:
    """The one name that a project has in all its linked worktrees: its main work tree, or its bare repository."""
    repo = world.repo(world.root)
    if not repo or repo.root != world.root or "/.git/modules/" in repo.common:
        return world.root
    return repo.common.removesuffix("/.git")


@lru_cache(maxsize=16)
def with_departed(config: Config, limits: departures.Limits) -> Config:
    return replace(config, departed=Checked(Path(config.root, PROJECT_FILE), "", departures.as_policy(limits)))


def load_config(folder: Path, root: str = "", main: str = "", home: str = "") -> Config:
    """The configuration as it is on disk now. It is the same object for as long as no file changes.

    What the user stored for `main`, the project's `main_root`, applies in `root` too. So do memories for the folder
    under `home` in which a tool keeps this project's worktrees.
    """
    user = read_small(folder / USER_FILE)
    project = read_small(Path(root, PROJECT_FILE)) if root else None
    trusted = read_small(folder / trust.FILE) if project is not None else None
    memories = read_small(folder / memory.FILE)
    lexicon = _stamp(folder / "lexicon") + _stamp(folder / "lexicon/languages")
    names = (root, main or root, managed_folder(root, home) if home else "")
    return _build(folder, names, user, project, trusted, memories, lexicon, _stamp(folder / "specs"))


@lru_cache(maxsize=64)
def _build(
    folder: Path,
    names: tuple[str, str, str],
    user: bytes | None,
    project: bytes | None,
    trusted: bytes | None,
    memories: bytes | None,
    lexicon: Stamp,
    specs: Stamp,
) -> Config:
    root, main, _ = names
    return Config(
        folder,
        root,
        None if user is None else parse_policy(folder / USER_FILE, user),
        None if project is None else parse_policy(Path(root, PROJECT_FILE), project),
        project is not None and trust.digest(project) in map(trust.parse_trust(folder, trusted).get, (root, main)),
        tuple(kept for kept in memory.parse_memories(folder, memories) if kept.project in ("", *names)),
        lexicon,
        specs,
    )


def _stamp(folder: Path) -> Stamp:
    try:
        with os.scandir(folder) as entries:
            files = [(entry.name, entry.stat()) for entry in entries if _is_data(entry.name)]
    except OSError as error:
        if not os.path.isdir(folder):
            return ()
        raise StoreError(f"{error.filename}: cannot be read ({error.strerror}).") from None
    return tuple(sorted((name, found.st_size, found.st_ctime_ns) for name, found in files))


def _is_data(name: str) -> bool:
    return name.endswith(".toml") and not name.startswith(".")  # editors keep locks and drafts under dotted names


@lru_cache(maxsize=4)
def _vocabulary(folder: Path | None, stamp: Stamp) -> "Vocabulary":
    from lexicon.vocabulary import load_vocabulary

    try:
        return load_vocabulary(folder)
    except ValueError as error:
        raise StoreError(str(error)) from None


@lru_cache(maxsize=4)
def _specs(folder: Path | None, stamp: Stamp) -> "Specs":
    from effects.programs.specs import load_specs

    try:
        return load_specs(folder)
    except ValueError as error:
        raise StoreError(str(error)) from None
