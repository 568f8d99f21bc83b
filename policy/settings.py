"""The part of a policy file that bears on the verdict."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from policy.effect import Effect
from policy.kinds import Kind


class Preset(StrEnum):
    FOLLOW_UP_PUSHES = "follow-up-pushes"  # to a branch already pushed with leave
    PR_REPLIES = "pr-replies"  # on the pull request being worked on
    SOLO_COMMITS = "solo-commits"  # on protected branches


@dataclass(frozen=True, slots=True)
class Settings:
    baseline: Literal["read", "write"] = "write"  # the most that is allowed without a grant
    presets: frozenset[Preset] = frozenset()

    def allows(self, effect: Effect) -> bool:
        """Whether the effect needs no grant."""
        return effect.kind is Kind.READ or (effect.kind is Kind.WRITE and self.baseline == "write")
