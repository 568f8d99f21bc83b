"""Limits that have left a project's policy file without the user seeing them go. They hold until `sayso trust`.

A hand edit is seen. A change is not if git made it, or a call of the agent's that can replace files it does not name.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

from effects.world import World
from hook.jsonl import Json
from hook.store.files import locked, read_small
from hook.store.formats import parse_document, write_document
from hook.store.policy_file import PROJECT_FILE, Policy, PolicyFile
from policy.effect import Effect
from policy.kinds import Kind

FILE = "limits.json"

Limits = tuple[tuple[str, str], ...]  # each a key of the policy and one value under it

_LISTS = ("deny", "ask", "protected")
_ENVIRONMENT = "environments."
_LOWERED = ("baseline", "read")
_LIMITED = ("prompts", "limit")
_REPLACING_PROGRAMS = frozenset({"git", "gh", "glab", "gt", "jj", "patch", "rsync", "tar", "unzip"})
_REPLACING_KINDS = (Kind.WRITE, Kind.DISCARD, Kind.MERGE, Kind.REWRITE)


@dataclass(frozen=True, slots=True)
class _Sighting:
    present: Limits = ()
    departed: Limits = ()
    head: str = ""  # changes whenever git moves the work tree
    exposed: bool = False  # the agent's latest call can replace the file


def observe(state: Path, world: World, main_root: str, file: PolicyFile | None) -> Limits:
    """Take note of the project's file as it is now, and return the limits that hold although it lacks them."""
    sightings, present = _read(state), _limits_of(file.content) if file else ()
    # A new worktree starts from what its repository's main one had.
    last = sightings.get(world.root) or replace(sightings.get(main_root, _Sighting()), exposed=main_root in sightings)
    if not (present or last.present or last.departed):
        return ()
    repo = world.repo(world.root)
    head = f"{repo.branch} {repo.last_move}" if repo else ""
    gone = [limit for limit in last.present if limit not in present]
    by_git = gone and repo and head != last.head and not repo.unsaved(f"{world.root}/{PROJECT_FILE}")
    unseen = dict.fromkeys((*last.departed, *(gone if by_git or last.exposed else ())))
    departed = tuple(limit for limit in unseen if limit not in present)
    now = _Sighting(present, departed, head, last.exposed and world.root in sightings)
    if now != sightings.get(world.root):
        with suppress(OSError):  # they hold for this call all the same
            _change(state, world.root, lambda _: now)
    return departed


def note_call(state: Path, root: str, effects: Iterable[Effect]) -> None:
    """Take note of the effects of the agent's latest call, which may be about to run."""
    if (last := _read(state).get(root)) and last.exposed != (exposed := any(map(_can_replace_files, effects))):
        with suppress(OSError):
            _change(state, root, lambda sighting: replace(sighting, exposed=exposed))


def release(state: Path, root: str) -> None:
    """The user has seen the departed limits go."""
    _change(state, root, lambda sighting: replace(sighting, departed=()))


def as_policy(limits: Limits) -> Policy:
    deny, ask, protected = (tuple(value for key, value in limits if key == name) for name in _LISTS)
    environments: dict[str, tuple[str | int, ...]] = {}
    for name, place in (
        (key.removeprefix(_ENVIRONMENT), value) for key, value in limits if key.startswith(_ENVIRONMENT)
    ):
        environments[name] = (*environments.get(name, ()), place)
    baseline: Literal["read"] | None = "read" if _LOWERED in limits else None
    prompts: Literal["grant", "limit"] = "limit" if _LIMITED in limits else "grant"
    return Policy(
        deny=deny, ask=ask, protected=protected, baseline=baseline, prompts=prompts, environments=environments
    )


def _limits_of(policy: Policy) -> Limits:
    listed = tuple((name, value) for name in _LISTS for value in getattr(policy, name))
    listed += tuple((_ENVIRONMENT + name, str(one)) for name, places in policy.environments.items() for one in places)
    return (*listed, *((key, value) for key, value in (_LOWERED, _LIMITED) if getattr(policy, key) == value))


def _can_replace_files(effect: Effect) -> bool:
    program, *words = effect.via[-1] if effect.via and effect.via[-1] else ("",)
    only_records = program == "git" and words[:1] in (["add"], ["commit"])
    return effect.kind in _REPLACING_KINDS and program.rpartition("/")[2] in _REPLACING_PROGRAMS and not only_records


def _change(state: Path, root: str, change: Callable[[_Sighting], _Sighting]) -> None:
    with locked(state / FILE):
        sightings = {folder: kept for folder, kept in _read(state).items() if kept.departed or Path(folder).exists()}
        sightings[root] = change(sightings.get(root, _Sighting()))
        write_document(state / FILE, {"projects": {folder: asdict(kept) for folder, kept in sightings.items()}})


def _read(state: Path) -> dict[str, _Sighting]:
    data = read_small(state / FILE) if os.access(state / FILE, os.F_OK) else None
    return {} if data is None else _parsed(state, data)


@lru_cache(maxsize=4)
def _parsed(state: Path, data: bytes) -> dict[str, _Sighting]:
    return parse_document(
        state / FILE, data, lambda document: {root: _sighting(kept) for root, kept in document["projects"].items()}
    )


def _sighting(stored: Json) -> _Sighting:
    present, departed = (tuple((key, value) for key, value in stored[name]) for name in ("present", "departed"))
    return _Sighting(present, departed, stored["head"], stored["exposed"])
