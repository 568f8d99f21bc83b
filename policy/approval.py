"""What saying yes to one of the hook's own prompts covers."""

from dataclasses import replace

from policy.effect import PRODUCTION, Effect
from policy.grants import same_effect
from policy.kinds import Kind

_ONE_CALL = frozenset(
    {Kind.REWRITE, Kind.DISCARD, Kind.DELETE, Kind.DATABASE, Kind.PUBLISH}
    | {Kind.MESSAGE, Kind.SUDO, Kind.GUARD, Kind.OBSCURED}
)


def lasts(approved: Effect) -> bool:
    """Whether an approval of this effect outlives its call."""
    in_production = approved.kind is Kind.DEPLOY and approved.scope.environment == PRODUCTION
    return approved.kind not in _ONE_CALL and not in_production


def approves(earlier: Effect, later: Effect) -> bool:
    """Whether approving `earlier` covers `later`: the same kind and scope."""
    if not lasts(earlier):
        return False
    if earlier.kind in (Kind.REMOTE, Kind.COMMENT, Kind.OUTSIDE, Kind.UNKNOWN):
        later = replace(later, action=earlier.action, scope=replace(later.scope, context=earlier.scope.context))
    return same_effect(earlier, later)
