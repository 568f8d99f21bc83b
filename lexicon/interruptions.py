"""Which of the grants that Esc holds the user still means, when they do not simply say to go on."""

from collections.abc import Sequence, Set
from typing import TYPE_CHECKING

from lexicon.meaning.coverage import privileged
from lexicon.reactions import Reaction
from policy.kinds import DESTROYING_KINDS, Kind
from policy.reach.mentions import IN_AN_ENVIRONMENT
from policy.statement import Names, Stance, Statement

if TYPE_CHECKING:
    from lexicon.reader.reading import Reading  # it loads the model's libraries

_TARGETS = ("remotes", "numbers", "hosts", "versions")
_ELSEWHERE = frozenset({"branch", "worktree", "pr"})


def still_meant(
    held: Set[Statement], reaction: Reaction, reading: "Reading", found: Sequence[Statement], *, may_steer: bool
) -> set[Statement]:
    """Those of the held grants that the words free. `found` is what the words grant and limit.

    `may_steer`: they follow Esc and order no new change, so that mending a detail asks for the same work.
    They free no grant whose target they may have changed, and only "go on" frees one that destroys something.
    """
    limits = [one for one in found if one.stance is not Stance.GRANT and not one.tentative]
    withdraws = any(_takes_back(limit, held) for limit in limits)
    is_steering = may_steer and (reaction.steers or (bool(limits) and reaction.only_rules_out))
    if withdraws or not (reaction.goes_on or is_steering):
        return set()
    said, setting = reading.mentions.turn, reading.around.setting
    leaves_branch = setting.branch == setting.default_branch and bool(said.branches or said.words & _ELSEWHERE)

    def is_meant(grant: Statement) -> bool:
        kinds = {kind for kind, _ in grant.acts}
        is_moved = _has_other_target(grant, said) or (leaves_branch and bool(kinds & {Kind.COMMIT, Kind.PUSH}))
        return not is_moved and (reaction.goes_on or kinds.isdisjoint(DESTROYING_KINDS))

    return set(filter(is_meant, held))


def _takes_back(limit: Statement, held: Set[Statement]) -> bool:
    """Whether the limit is on a step that waits, or on the commit that those rest on. The others then wait too."""
    waiting = {kind for grant in held for kind, _ in privileged(grant.acts) if not grant.tentative}
    return limit.speaks_of(Kind.WRITE, "commit") or any(kind in waiting for kind, _ in limit.acts)


def _has_other_target(grant: Statement, said: Names) -> bool:
    """Whether the words name a target that the grant does not. A branch may be a base, unless the grant has one."""
    named = grant.model.mentions.turn if grant.model else grant.reach
    has_branch = named.branches or grant.command or grant.effect or grant.verbatim
    has_environment = grant.command or any(kind in IN_AN_ENVIRONMENT for kind, _ in grant.acts)
    sorts = {"branches": has_branch, "environments": has_environment} | dict.fromkeys(_TARGETS, True)
    return any(getattr(said, sort) - getattr(named, sort) for sort, matters in sorts.items() if matters)
