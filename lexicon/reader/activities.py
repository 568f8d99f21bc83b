"""The activities that the model knows, and the one that each effect belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from effects.data import load_toml
from lexicon.reader.words import Word, signs_in
from policy.effect import Effect
from policy.kinds import ACTIONS, Kind
from policy.statement import Act

_SPACED = re.compile(r"~/|-?[a-zA-ZÀ-ɏЀ-ӿ][a-zA-ZÀ-ɏЀ-ӿ\d&]{0,24}(?:-[a-z]{1,12})?")


@dataclass(frozen=True, slots=True, eq=False)
class Activity:
    name: str
    number: int  # its place in the model's output
    acts: frozenset[Act]
    cues: tuple[str, ...]


@cache
def activities() -> dict[str, Activity]:
    """By name, in the model's order. Every action of every kind belongs to exactly one."""
    entries = load_toml(Path(__file__).with_suffix(".toml"))["activities"]
    listed = {act: name for name, entry in entries.items() for act in entry["acts"].split()}
    owner = {
        (kind, action): listed.get(f"{kind}:{action}") or listed[kind] for kind in Kind for action in ACTIONS[kind]
    }
    return {
        name: Activity(name, number, frozenset(act for act in owner if owner[act] == name), (*entry["cues"].split(),))
        for number, (name, entry) in enumerate(entries.items())
    }


def activity_of(effect: Effect) -> Activity:
    return _by_act().get((effect.kind, effect.action)) or _by_act()[effect.kind, ACTIONS[effect.kind][0]]


def cues_in(text: str) -> Iterator[tuple[Word, list[int]]]:
    """Each word that is a cue, with the numbers of the activities that it points to."""
    by_cue, unspaced = _cues()
    for match in _SPACED.finditer(text):
        if numbers := _pointed_to(match[0].lower()):
            yield Word(*match.span(), match[0]), numbers
    if not text.isascii():
        yield from ((Word(*match.span(), match[0]), by_cue[match[0]]) for match in unspaced.finditer(text))


def named_in(text: str) -> set[frozenset[Act]]:
    """The acts of each activity that the text has a word for."""
    others = {start for start, _ in signs_in("false_friends", text)}
    cued = {number for word, numbers in cues_in(text) if word.start not in others for number in numbers}
    return {activity.acts for activity in activities().values() if activity.number in cued}


@lru_cache(maxsize=1 << 14)
def _pointed_to(word: str) -> list[int]:
    forms = (f"{word}$", *(word[:end] for end in range(2, len(word) + 1)))
    found = [number for form in forms for number in _cues()[0].get(form, ())]
    return found + [number for part in word.split("-")[1:] for number in _pointed_to(part)]


@cache
def _cues() -> tuple[dict[str, list[int]], re.Pattern[str]]:
    by_cue: dict[str, list[int]] = {}
    for activity in activities().values():
        for cue in activity.cues:
            by_cue.setdefault(cue, []).append(activity.number)
    unspaced = sorted((cue for cue in by_cue if not _SPACED.match(cue)), key=len, reverse=True)
    return by_cue, re.compile("|".join(unspaced))


@cache
def _by_act() -> dict[Act, Activity]:
    return {act: activity for activity in activities().values() for act in activity.acts}
