"""One sense of a verb, made ready from its entry in a lexicon file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from lexicon.schema import ActionEntry, Target
from lexicon.syntax.phrases import expand
from policy.kinds import PRIVILEGED
from policy.statement import Act

# The target of an entry that gives none, by the first kind that it means.
_TARGETS: dict[str, Target] = {
    "push": "branch",
    "commit": "branch",
    "merge": "merge",
    "deploy": "deploy",
    "database": "database",
    "service": "service",
    "remote": "host",
    "message": "recipient",
}


class Wording(frozenset[str]):
    """Words, @classes and runs of words to look for anywhere in a clause."""

    @cached_property
    def _runs(self) -> list[str]:
        return [f" {phrase} " for phrase in self if " " in phrase]

    def found_in(self, tags: frozenset[str], text: str) -> bool:
        """`text` has a space at either end."""
        return not self.isdisjoint(tags) or any(map(text.__contains__, self._runs))


@dataclass(frozen=True, slots=True, eq=False)
class Action:
    """ActionEntry explains the fields. In a set a word stands for itself, and @name for a class or a shape."""

    name: str
    nouns: frozenset[str]
    objects: frozenset[str]
    but: frozenset[str]
    toward: frozenset[str]
    places: Wording
    unless: Wording
    means: frozenset[Act]
    forbids: frozenset[Act]
    target: Target
    scope: Mapping[str, list[str]]
    routine: bool = False
    also: bool = False
    weak: bool = False
    everyday: bool = False
    category: bool = False
    wide: bool = False
    those_are_all: bool = False
    whole: bool = False
    points: bool = False
    needs_name: bool = False
    needs_secret: bool = False
    until_work: bool = False
    confines: bool = False
    keeps: bool = False

    @property
    def competes(self) -> bool:
        return not (self.also or self.weak)

    @property
    def is_trivial(self) -> bool:
        """Whether it is weak and grants nothing privileged, as "fix" is."""
        return self.weak and PRIVILEGED.isdisjoint([kind for kind, _ in self.means])


def action_of(name: str, entry: ActionEntry, acts: Callable[[Iterable[str]], frozenset[Act]]) -> Action:
    means = entry.get("means", [])
    return Action(
        name,
        nouns=frozenset(expand(entry.get("nouns", ()))),
        objects=frozenset(expand(entry.get("objects", ()))),
        but=frozenset(expand(entry.get("but", ()))),
        toward=frozenset(expand(entry.get("toward", ()))),
        places=Wording(expand(entry.get("places", ()))),
        unless=Wording(expand(entry.get("unless", ()))),
        means=acts(means),
        forbids=acts(entry.get("forbids", means)),
        target=entry.get("target") or _TARGETS.get("".join(means[:1]).partition(":")[0], "name"),
        scope=cast(Mapping[str, list[str]], entry.get("scope", {})),
        **{switch: value for switch, value in entry.items() if isinstance(value, bool)},
    )
