"""The user, folder and project that a command runs for."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from hook.places import Places

if TYPE_CHECKING:
    from effects.world import World
    from hook.conversation.session import Session
    from hook.worker.live import Surroundings


def places() -> Places:
    return Places.of(os.environ)


def root() -> str:
    """The workspace that the current folder is in."""
    return world().root


def main_root() -> str:
    """The project that the current folder is in, under the name that all its worktrees share."""
    from hook.store import config

    return config.main_root(world())


def world() -> "World":
    from effects.world import Site
    from effects.worlds.disk import DiskWorld

    return DiskWorld(Site(str(places().home), os.getcwd(), os.environ))


@contextmanager
def conversation(cwd: str = ".") -> Iterator[tuple["Surroundings", "Session"]]:
    """An empty conversation in this folder, as the hook would see it."""
    from hook.agents.known import DEFAULT, FILES
    from hook.worker.live import Surroundings

    surroundings = Surroundings.of(os.environ, os.path.abspath(cwd), DEFAULT, FILES)
    session = surroundings.session()
    with closing(session.analyser):
        yield surroundings, session
