"""A session's surroundings on this machine: its folders, the user's configuration and the disk as it is now."""

import math
import os
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from effects.analyser import Analyser
from effects.call import Call
from effects.programs.specs import Specs
from effects.world import Site
from effects.worlds.disk import DiskWorld
from effects.worlds.files import read_text
from hook.conversation import Conversation
from hook.host_aliases import host_aliases
from hook.places import Places
from hook.records import mapping, string
from hook.session import Judgement, Session
from hook.store import departures
from hook.store.config import Config, load_config, main_root, with_departed
from hook.transcript import parse_line, read
from policy.statement import Statement

_PACKAGES = ("policy", "effects", "lexicon", "hook", "replay", "sayso")
# The running code is guarded wherever it was installed.
_INSTALLED = (
    (os.path.dirname(sys.executable),)
    if getattr(sys, "frozen", False)
    else tuple(str(Path(__file__).parents[1] / package) for package in _PACKAGES)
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

    @classmethod
    def of(cls, env: Mapping[str, str], project: str) -> "Surroundings":
        places = Places.of(env)
        own, records = (*map(str, places.own), *_INSTALLED), (str(places.journals),)
        world = DiskWorld(Site(str(places.home), project, env, own=own, records=records))
        config = load_config(places.config, world.root, main := main_root(world), world.site.home)
        if departed := departures.observe(places.state, world, main, config.project):
            config = with_departed(config, departed)
        added, scratch = config.folders(world.site.home)
        site = replace(world.site, added=(*added, *_in_settings(places, project)), scratch=scratch)
        site = replace(site, protected=config.protected)
        return cls(places, config, world if site == world.site else DiskWorld(site))

    def session(self) -> Session:
        return Session(_analyser(self.config.specs), self.config.vocabulary, self.world)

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


def open_session(transcript: Path, env: Mapping[str, str]) -> Session:
    """A conversation as the live hook sees it."""
    folders = (string(record, "cwd") for record in read(transcript))
    surroundings = Surroundings.of(env, next(filter(None, folders), "/"))
    conversation = Conversation(transcript, transcript.stem, surroundings.places.journals)
    conversation.start(surroundings.session())
    conversation.catch_up(math.inf)
    return conversation.session


def _analyser(specs: Specs) -> Analyser:
    """Each holds parser processes, so conversations share one."""
    with _lock:
        if id(specs) not in _analysers:
            if len(_analysers) >= _MOST_ANALYSERS:
                _analysers.pop(next(iter(_analysers)))[1].close()
            _analysers[id(specs)] = specs, Analyser(specs)
        return _analysers[id(specs)][1]


def _in_settings(places: Places, project: str) -> list[str]:
    """The folders that the user's own Claude Code settings add to every session."""
    files = (f"{places.claude}/settings.json", f"{project}/.claude/settings.local.json")
    folders = (folder for file in files for folder in _additional_directories(read_text(file) or ""))
    homely = (f"{places.home}{folder[1:]}" if folder.startswith("~/") else folder for folder in folders)
    return [os.path.normpath(os.path.join(project, folder)) for folder in homely]


@lru_cache(maxsize=16)
def _additional_directories(settings: str) -> list[str]:
    found = [mapping(fields, "permissions").get("additionalDirectories") for fields in parse_line(settings.encode())]
    return [folder for listed in found if isinstance(listed, list) for folder in listed if isinstance(folder, str)]
