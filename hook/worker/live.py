"""A session's surroundings on this machine: its folders, the user's configuration and the disk as it is now."""

import math
import os
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from effects.agent_files import AgentFiles
from effects.analyser import Analyser
from effects.call import Call
from effects.programs.specs import Specs
from effects.world import Site
from effects.worlds.disk import DiskWorld
from hook.conversation.floor import Floor
from hook.conversation.session import Judgement, Session
from hook.interface import Agent
from hook.places import Places
from hook.store import departures
from hook.store.config import Config, load_config, main_root, managed_alone, with_departed
from hook.store.managed import read_managed
from hook.worker.conversation import Conversation
from hook.worker.host_aliases import host_aliases
from policy.effect import Mark
from policy.statement import Statement
from policy.verdict import Decision

Guarded = tuple[AgentFiles, ...]

_PACKAGES = ("policy", "effects", "lexicon", "hook", "replay", "sayso")
# The running code is guarded wherever it was installed.
_INSTALLED = (
    (os.path.dirname(sys.executable),)
    if getattr(sys, "frozen", False)
    else tuple(str(Path(__file__).parents[2] / package) for package in _PACKAGES)
)
_MOST_ANALYSERS = 6
_analysers: dict[int, tuple[Specs, Analyser]] = {}
_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Surroundings:
    """Good for one call: the world remembers what it has seen."""

    places: Places
    config: Config
    world: DiskWorld
    agent: Agent

    @classmethod
    def of(cls, env: Mapping[str, str], project: str, agent: Agent, guarded: Guarded) -> "Surroundings":
        """`guarded` holds the files of every agent, the calling one among them."""
        places = Places.of(env)
        world = _bare_world(env, project, guarded)
        config = load_config(places.config, world.root, main := main_root(world), world.site.home, read_managed())
        if departed := departures.observe(places.state, world, main, config.project):
            config = with_departed(config, departed)
        return cls(places, config, _configured(world, config, agent.added_folders(env, project)), agent)

    @classmethod
    def managed(cls, env: Mapping[str, str], project: str, agent: Agent, guarded: Guarded) -> "Surroundings | None":
        """The surroundings by the managed layer alone, if there is one. No file of the user's can spoil them."""
        if not (layer := read_managed()):
            return None
        world = _bare_world(env, project, guarded)
        config = managed_alone(layer, world.root)
        return cls(Places.of(env), config, _configured(world, config), agent)

    @property
    def floor(self) -> Floor | None:
        if not self.config.managed:
            return None
        config = managed_alone(self.config.managed, self.config.root)
        return Floor(config, _analyser(config.specs), _configured(self.world, config))

    def session(self) -> Session:
        return Session(_analyser(self.config.specs), self.config.vocabulary, self.world, self.agent.instructions)

    def fits(self, session: Session) -> bool:
        """Whether the session was built with the lexicon and the specs that are in force."""
        return session.vocabulary is self.config.vocabulary and session.analyser is _analyser(self.config.specs)

    def enter(self, session: Session) -> None:
        site = self.world.site
        session.limited = bool(self.config.settings.limited_by)
        added = () if session.limited else session.added
        session.world = DiskWorld(replace(site, added=(*site.added, *added))) if added else self.world

    def standing(self, session: Session, cwd: str) -> tuple[Statement, ...]:
        """What the policy files and memory say."""
        return self.config.standing(session, session.setting(cwd)) if any(self.config.rules()) else ()

    def judge(
        self, session: Session, call: Call, use_id: str = "", mode: str = "", bans: tuple[Statement, ...] = ()
    ) -> Judgement:
        self.enter(session)
        standing = (*self.standing(session, call.cwd), *bans)
        settings = self.config.settings
        if aliases := host_aliases(self.world, session.footprint, self.places.state):
            settings = replace(settings, ties=(*aliases, *settings.ties))
        judge = partial(floor.judge, session) if (floor := self.floor) else session.judge
        return self._noting_protection(judge(call, use_id, standing, settings, mode == "plan"))

    def _noting_protection(self, judgement: Judgement) -> Judgement:
        """Name the layer that protects the branch, if the call stopped for no other cause."""
        first = judgement.verdict.findings[0]
        if first.decision is Decision.ALLOW or first.statement or Mark.PROTECTED not in first.effect.marks:
            return judgement
        for layer in reversed(self.config.layers):
            if any(fnmatchcase(first.effect.scope.branch, glob) for glob in layer.policy.protected):
                return replace(judgement, note=f" The {layer.name} policy protects that branch.")
        return judgement


def _bare_world(env: Mapping[str, str], project: str, guarded: Guarded) -> DiskWorld:
    places = Places.of(env)
    own, records = (*map(str, places.own), *_INSTALLED), (str(places.journals), str(places.encodings))
    return DiskWorld(Site(str(places.home), project, env, own=own, records=records, agents=guarded))


def _configured(world: DiskWorld, config: Config, more: Sequence[str] = ()) -> DiskWorld:
    """The world with just this configuration's folders and protected branches, and `more` in its workspace."""
    added, scratch = config.folders(world.site.home)
    homely = (world.site.home + folder[1:] if folder.startswith("~/") else folder for folder in more)
    added += tuple(os.path.normpath(os.path.join(world.site.project, folder)) for folder in homely)
    site = replace(world.site, added=added, scratch=scratch, protected=config.protected)
    return world if site == world.site else DiskWorld(site)


def open_session(transcript: Path, env: Mapping[str, str], agent: Agent, guarded: Guarded) -> Session:
    return open_conversation(transcript, env, agent, guarded).session


def open_conversation(transcript: Path, env: Mapping[str, str], agent: Agent, guarded: Guarded) -> Conversation:
    """A conversation as the live hook sees it."""
    log = agent.logs.describe(transcript)
    surroundings = Surroundings.of(env, agent.project_of(log) or "/", agent, guarded)
    conversation = Conversation(agent, transcript, log.live_id or log.session, surroundings.places.journals)
    conversation.start(surroundings.session())
    conversation.session.limited = bool(surroundings.config.settings.limited_by)
    conversation.catch_up(math.inf)
    return conversation


def _analyser(specs: Specs) -> Analyser:
    """The analyser for these specs.

    Each holds parser processes, so conversations share one.
    """
    with _lock:
        if id(specs) not in _analysers:
            if len(_analysers) >= _MOST_ANALYSERS:
                _analysers.pop(next(iter(_analysers)))[1].close()
            _analysers[id(specs)] = specs, Analyser(specs)
        return _analysers[id(specs)][1]
