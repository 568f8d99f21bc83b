"""Ties from the user's ssh configuration. An alias that the agent may have made or changed can only tighten."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from effects.footprint import MAKES_FILE, Footprint
from effects.programs.addresses import is_local
from effects.programs.environments import environment_of
from effects.ssh_config import Alias, read_ssh_config
from effects.world import World
from hook.store.files import locked, read_small
from hook.store.formats import parse_document, write_document
from policy.effect import PRODUCTION
from policy.ties import Tie

FILE = "ssh-aliases.json"
_VERSIONS_KEPT = 8

_Version = tuple[float, tuple[Alias, ...]]  # when the configuration last changed, and its aliases then


def host_aliases(world: World, footprint: Footprint, state: Path | None = None) -> tuple[Tie, ...]:
    """`state` keeps earlier versions of the configuration, which show what it was before the session."""
    config = read_ssh_config(world)
    modified = max((world.modified(world.real(path)) or 0 for path in config.files), default=0)
    versions = _versions(state, (modified, config.aliases)) if state else []
    began = footprint.began or math.inf
    if modified < began and not any(_is_written(path, footprint) for path in config.files):
        return _ties(config.aliases, config.aliases)
    earlier = [aliases for time, aliases in versions[:-1] if time < began]
    return _ties(config.aliases, earlier[-1] if earlier else ())


def _is_written(path: str, footprint: Footprint) -> bool:
    """A file's time of change can be set back, so the session's own calls count too."""
    file = footprint.file(path)
    return bool((file and file.changed) or footprint.commands("/".join(path.split("/")[-2:]), MAKES_FILE))


@lru_cache(maxsize=16)
def _ties(now: tuple[Alias, ...], before: tuple[Alias, ...]) -> tuple[Tie, ...]:
    unchanged = set(now) & set(before)
    by_host: dict[str, list[Alias]] = defaultdict(list)
    for alias in dict.fromkeys((*before, *now)):
        by_host[f"{alias.host} {alias.route}" if is_local(alias.host) else alias.host].append(alias)
    return tuple(
        Tie(name, alias=other, environment=_production(other), configured=True, only_limits=not is_sure)
        for aliases in by_host.values()
        for name, other, is_sure in _pairs(aliases, unchanged)
    )


def _pairs(aliases: list[Alias], unchanged: set[Alias]) -> Iterator[tuple[str, str, bool]]:
    """For the aliases of one host: each name with each other one, and whether both surely lead to the same machine."""
    for alias in aliases:
        is_sure = alias in unchanged
        if not is_local(alias.host):
            yield alias.name, alias.host, is_sure and all(other.route == alias.route for other in aliases)
            yield alias.host, alias.name, is_sure and not alias.route
        for other in (other for other in aliases if other.name != alias.name):
            yield alias.name, other.name, is_sure and other in unchanged and other.route == alias.route


def _production(name: str) -> str:
    """A machine that goes by a production name is one under its other names too."""
    return PRODUCTION if environment_of(name) == PRODUCTION else ""


def _versions(state: Path, current: _Version) -> list[_Version]:
    """The versions that have been seen, oldest first. The current one is stored as the last."""
    versions = _read(state)
    if (versions[-1][1] if versions else ()) == current[1]:
        return [*versions, current]
    with suppress(OSError), locked(state / FILE):  # without the record, a changed configuration only tightens
        write_document(state / FILE, {"versions": [*_read(state), current][-_VERSIONS_KEPT:]})
    return [*versions, current]


def _read(state: Path) -> list[_Version]:
    data = read_small(state / FILE) if os.access(state / FILE, os.F_OK) else None
    return [] if data is None else _parsed(state, data)


@lru_cache(maxsize=2)
def _parsed(state: Path, data: bytes) -> list[_Version]:
    return parse_document(
        state / FILE,
        data,
        lambda document: [(float(time), tuple(Alias(*each) for each in kept)) for time, kept in document["versions"]],
    )
