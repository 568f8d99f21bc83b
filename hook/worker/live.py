"""A session's surroundings on this machine: its folders, the user's configuration and the disk as it is now."""

import math
import os
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from effects.agent_files import AgentFiles
from effects.analyser import Analyser
from effects.call import Call
from effects.programs.specs import Specs
from effects.world import Site
from effects.worlds.disk import DiskWorld
from hook.conversation.session import Judgement, Session
from hook.interface import Agent
from hook.places import Places
from hook.store import departures
from hook.store.config import Config, load_config, main_root, with_departed
from hook.worker.conversation import Conversation
from hook.worker.host_aliases import host_aliases
from policy.statement import Statement

Guarded = tuple[AgentFiles, ...]

_PACKAGES = ("policy", "effects", "lexicon", "hook", "replay", "sayso")
# The running code is guarded wherever it was installed.
_INSTALLED = (
    (os.path.dirname(sys.executable),)
    if getattr(sys, "frozen", False)
    else tuple(str(Path(__file__).parents[2] / package) for package in _PACKAGES)
)
_MOST_ANALYSERS = 4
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
        own, records = (*map(str, places.own), *_INSTALLED), (str(places.journals),)
        world = DiskWorld(Site(str(places.home), project, env, own=own, records=records, agents=guarded))
        config = load_config(places.config, world.root, main := main_root(world), world.site.home)
        if departed := departures.observe(places.state, world, main, config.project):
            config = with_departed(config, departed)
        added, scratch = config.folders(world.site.home)
        site = replace(world.site, added=(*added, *agent.added_folders(env, project)), scratch=scratch)
        site = replace(site, protected=config.protected)
        return cls(places, config, world if site == world.site else DiskWorld(site), agent)

    def session(self) -> Session:
        return Session(_analyser(self.config.specs), self.config.vocabulary, self.world, self.agent.instructions)

    def fits(self, session: Session) -> bool:
        """Whether the session was built with the lexicon and the specs that are in force."""
        return session.vocabulary is self.config.vocabulary and session.analyser is _analyser(self.config.specs)

    def enter(self, session: Session) -> None:
        site = self.world.site
        session.world = DiskWorld(replace(site, added=(*site.added, *session.added))) if session.added else self.world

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
        return session.judge(call, use_id, standing, settings, plan_mode=mode == "plan")


def open_session(transcript: Path, env: Mapping[str, str], agent: Agent, guarded: Guarded) -> Session:
    return open_conversation(transcript, env, agent, guarded).session


def open_conversation(transcript: Path, env: Mapping[str, str], agent: Agent, guarded: Guarded) -> Conversation:
    """A conversation as the live hook sees it."""
    log = agent.logs.describe(transcript)
    surroundings = Surroundings.of(env, agent.logs.project_of(log) or "/", agent, guarded)
    conversation = Conversation(agent, transcript, log.live_id or log.session, surroundings.places.journals)
    conversation.start(surroundings.session())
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
