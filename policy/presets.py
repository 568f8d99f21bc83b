"""Standing leave that a user can switch on in their policy."""

from policy.effect import Effect, Mark
from policy.grants import same_effect
from policy.kinds import Kind
from policy.record import Record
from policy.settings import Preset
from policy.statement import Stance


def preset_covers(presets: frozenset[Preset], effect: Effect, record: Record) -> bool:
    if Mark.FOREIGN in effect.marks or effect.scope.bypass:
        return False
    if effect.kind is Kind.COMMIT:
        return Preset.SOLO_COMMITS in presets
    if effect.kind is Kind.COMMENT and effect.action in ("comment", "resolve"):
        own = effect.scope.number == record.pull_request if effect.scope.number else bool(effect.scope.branch)
        return Preset.PR_REPLIES in presets and own
    if effect.kind is Kind.PUSH and Mark.PROTECTED not in effect.marks:
        return Preset.FOLLOW_UP_PUSHES in presets and _pushed_with_leave(effect, record)
    return False


def _pushed_with_leave(push: Effect, record: Record) -> bool:
    approved = (one.effect for one in record.unrevoked if one.stance is Stance.GRANT)
    return any(effect and same_effect(effect, push) for effect in approved) or record.pushed_with_leave(
        push.scope.branch
    )
