"""The part of a policy file that bears on the verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal

from policy.effect import Effect
from policy.kinds import Kind
from policy.ties import Tie, placed


class Preset(StrEnum):
    FOLLOW_UP_PUSHES = "follow-up-pushes"  # to a branch already pushed with leave
    PR_REPLIES = "pr-replies"  # on the pull request being worked on
    SOLO_COMMITS = "solo-commits"  # on protected branches


@dataclass(frozen=True, slots=True)
class Settings:
    baseline: Literal["read", "write"] = "write"  # the most that is allowed without a grant
    presets: frozenset[Preset] = frozenset()
    ties: tuple[Tie, ...] = ()  # from policy files and the ssh configuration
    limited_by: str = ""  # the layer whose policy lets no conversation grant, if any

    def allows(self, effect: Effect) -> bool:
        """Whether the effect needs no grant."""
        return effect.kind is Kind.READ or (effect.kind is Kind.WRITE and self.baseline == "write")

    def readings(self, effects: Sequence[Effect]) -> Iterator["Settings"]:
        """The settings without the ties that only limit and, if those bear on the effects, with them in full."""
        sure = tuple(tie for tie in self.ties if not tie.only_limits)
        yield replace(self, ties=sure)
        if any(placed(effect, self.ties) != placed(effect, sure) for effect in effects):
            yield replace(self, ties=tuple(replace(tie, only_limits=False) for tie in self.ties))
