"""Everything that is configured for one project, put together: by the administrator, the user and the project."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from effects.tomlfile import Checked
from effects.world import World
from hook.store import departures, memory, trust
from hook.store.environments import ties_of
from hook.store.files import StoreError, read_small
from hook.store.layers import PROJECT_FOLDER, Layer, specs_of, stamped, vocabulary_of
from hook.store.policy_file import PROJECT_FILE, USER_FILE, PolicyFile, parse_policy
from hook.store.projects import worktrees_folder
from hook.store.rules import Reader, StandingRule, file_rules
from lexicon.turns import Setting
from policy.settings import Settings
from policy.statement import Statement

if TYPE_CHECKING:
    from effects.programs.specs import Specs
    from lexicon.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Config:
    folder: Path
    root: str
    user: PolicyFile | None = None
    project: PolicyFile | None = None
    trusted: bool = False  # the user accepted the project's policy, lexicon and specs as they stand
    memories: tuple[memory.Memory, ...] = ()
    user_data: Layer | None = None  # the lexicon and specs that go with `user`
    project_data: Layer | None = None
    managed: Layer | None = None
    departed: PolicyFile | None = None  # limits that have left the project's file, and still hold
    _standing: dict[tuple[Setting, int], tuple[Statement, ...]] = field(default_factory=dict, init=False)

    @cached_property
    def layers(self) -> list[Layer]:
        """Those that hold anything, from the weakest to the strongest."""
        user = replace(self.user_data or Layer("user", self.folder), file=self.user)
        project = self.project_data or Layer("project", Path(self.root, PROJECT_FOLDER))
        layers = (user, replace(project, file=self.project, loosens=self.trusted), self.managed)
        return [layer for layer in layers if layer and (layer.file or layer.lexicon or layer.specs)]

    @cached_property
    def settings(self) -> Settings:
        baselines = [layer.policy.baseline for layer in self._loosening if layer.name != "managed"]
        chosen = next(filter(None, reversed(baselines)), None)
        lowered = any(layer.policy.baseline == "read" for layer in self._tightening if layer.name != "user")
        presets = frozenset(preset for layer in self._loosening for preset in layer.policy.presets)
        # Of two ties for one place the first names its environment, so the administrator's come first.
        tying = sorted(self._tightening, key=lambda layer: layer.name != "managed")
        ties = tuple(
            tie for layer in tying for tie in ties_of(layer.policy.environments, only_limits=not layer.loosens)
        )
        limiting = (layer.name for layer in tying if layer.policy.prompts == "limit")
        return Settings("read" if lowered or chosen == "read" else "write", presets, ties, next(limiting, ""))

    @property
    def protected(self) -> tuple[str, ...]:
        return tuple(branch for layer in self._tightening for branch in layer.policy.protected)

    @property
    def workspace(self) -> tuple[str, ...]:
        return tuple(folder for layer in self._loosening for folder in layer.policy.workspace)

    @property
    def scratch(self) -> tuple[str, ...]:
        return tuple(folder for layer in self._loosening for folder in layer.policy.scratch)

    @property
    def allow_writes(self) -> bool:
        return any(layer.policy.allow_writes for layer in self._loosening)

    @property
    def syslog(self) -> bool:
        return any(layer.policy.syslog for layer in self._loosening)

    @property
    def defers(self) -> bool:
        """Whether an ask that nobody is there to answer ends the run, to wait for `sayso approve`."""
        return next(filter(None, (layer.policy.unattended for layer in reversed(self._loosening))), "") == "defer"

    @property
    def show_grants(self) -> bool:
        return all(layer.policy.show_grants for layer in self._loosening)

    @property
    def files(self) -> list[PolicyFile]:
        return [layer.file for layer in self.layers if layer.file]

    @property
    def vocabulary(self) -> "Vocabulary":
        return vocabulary_of(tuple((layer.folder, layer.lexicon) for layer in self._loosening if layer.lexicon))

    @property
    def specs(self) -> "Specs":
        return specs_of(tuple((layer.folder, layer.specs) for layer in self._loosening if layer.specs))

    @property
    def digest(self) -> str:
        """A SHA-256 of all that is in force. It takes in no path, so machines with the same setup have the same."""
        remembered = [kept.text for kept in self.memories if not kept.expired]
        return trust.digest(ascii((self._layer_digests, remembered)).encode())

    @cached_property
    def _layer_digests(self) -> list[tuple[str, bool, str]]:
        return [(layer.name, layer.loosens, _digest_in_force(layer)) for layer in self._tightening]

    def folders(self, home: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The extra workspace and scratch folders. A relative one starts at the project."""

        def absolute(folder: str) -> str:
            start, rest = (home, folder[2:]) if folder.partition("/")[0] == "~" else (self.root or home, folder)
            return os.path.normpath(os.path.join(start, rest))

        return tuple(map(absolute, self.workspace)), tuple(map(absolute, self.scratch))

    def rules(self) -> Iterator[StandingRule]:
        """The standing rules in force, from the loosest to the strictest."""
        yield from (rule for layer in self._loosening for rule in file_rules(layer.file, "allow", layer.name))
        yield from (StandingRule("memory", kept.text, kept) for kept in self.memories if not kept.expired)
        yield from (rule for layer in self._tightening for rule in file_rules(layer.file, "ask", layer.name))
        yield from (rule for layer in self._tightening for rule in file_rules(layer.file, "deny", layer.name))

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
        except StoreError as error:
            if rule.origin is self.departed:  # it never held, and no file is left to mend
                return ()
            if rule.origin is self.project and not self.trusted and self.project_data and self.project_data.lexicon:
                hint = "If it is in the project's own words, run `sayso trust`: they apply only then."
                raise StoreError(f"{error} {hint}") from None
            raise

    @cached_property
    def _loosening(self) -> list[Layer]:
        return [layer for layer in self.layers if layer.loosens]

    @cached_property
    def _tightening(self) -> list[Layer]:
        departed = Layer("project", Path(self.root, PROJECT_FOLDER), self.departed, loosens=False)
        return [*self.layers, departed] if self.departed else self.layers


def _digest_in_force(layer: Layer) -> str:
    text = (layer.file.text or repr(layer.policy)) if layer.file else ""  # departed limits have no text
    return trust.setup_digest(text.encode(), layer.data() if layer.loosens else ())


def main_root(world: World) -> str:
    """The one name that a project has in all its linked worktrees: its main work tree, or its bare repository."""
    repo = world.repo(world.root)
    if not repo or repo.root != world.root or "/.git/modules/" in repo.common:
        return world.root
    return repo.common.removesuffix("/.git")


@lru_cache(maxsize=16)
def with_departed(config: Config, limits: departures.Limits) -> Config:
    return replace(config, departed=Checked(Path(config.root, PROJECT_FILE), "", departures.as_policy(limits)))


@lru_cache(maxsize=16)
def managed_alone(managed: Layer, root: str) -> Config:
    return Config(managed.folder, root, managed=managed)


def load_config(folder: Path, root: str = "", main: str = "", home: str = "", managed: Layer | None = None) -> Config:
    """The configuration as it is on disk now. It is the same object for as long as no file changes.

    What the user stored for `main`, the project's `main_root`, applies in `root` too. So do memories for the folder
    under `home` in which a tool keeps this project's worktrees.
    """
    user = read_small(folder / USER_FILE)
    project = read_small(Path(root, PROJECT_FILE)) if root else None
    shipped = _shipped(root)
    trusted = read_small(folder / trust.FILE) if project is not None or shipped else None
    memories = read_small(folder / memory.FILE)
    names = (root, main or root, worktrees_folder(root, home) if home else "")
    return _build(names, user, project, trusted, memories, stamped("user", folder), shipped, managed)


def _shipped(root: str) -> Layer | None:
    """The project's lexicon and specs. Those that cannot be listed count as none, so their trust is over."""
    if root and os.path.isdir(f"{root}/{PROJECT_FOLDER}"):
        with suppress(StoreError):
            return stamped("project", Path(root, PROJECT_FOLDER))
    return None


@lru_cache(maxsize=64)
def _build(
    names: tuple[str, str, str],
    user: bytes | None,
    project: bytes | None,
    trusted: bytes | None,
    memories: bytes | None,
    own: Layer,
    shipped: Layer | None,
    managed: Layer | None,
) -> Config:
    (root, main, _), folder = names, own.folder
    accepted = [digest for name, digest in trust.parse_trust(folder, trusted).items() if name in (root, main)]
    return Config(
        folder,
        root,
        None if user is None else parse_policy(folder / USER_FILE, user),
        None if project is None else parse_policy(Path(root, PROJECT_FILE), project),
        bool(accepted) and _is_among(accepted, project, shipped),
        tuple(kept for kept in memory.parse_memories(folder, memories) if kept.project in ("", *names)),
        own,
        shipped,
        managed,
    )


def _is_among(accepted: list[str], project: bytes | None, shipped: Layer | None) -> bool:
    try:
        return trust.setup_digest(project or b"", shipped.data() if shipped else ()) in accepted
    except StoreError:  # a file that cannot be read is not one that the user accepted
        return False
