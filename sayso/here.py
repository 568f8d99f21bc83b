"""The user, folder and project that a command runs for."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from hook.places import Places

if TYPE_CHECKING:
    from hook.live import Surroundings
    from hook.session import Session


def places() -> Places:
    return Places.of(os.environ)


def root() -> str:
    """The workspace that the current folder is in."""
    from effects.world import Site
    from effects.worlds.disk import DiskWorld

    return DiskWorld(Site(str(places().home), os.getcwd(), os.environ)).root


@contextmanager
def conversation(cwd: str = ".") -> Iterator[tuple["Surroundings", "Session"]]:
    """An empty conversation in this folder, as the hook would see it."""
    from hook.live import Surroundings

    surroundings = Surroundings.of(os.environ, os.path.abspath(cwd))
    session = surroundings.session()
    with closing(session.analyser):
        yield surroundings, session
