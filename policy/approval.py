"""What saying yes to one of the hook's own prompts covers, and for how long."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto

from policy import bans
from policy.effect import PRODUCTION, Effect, Mark, Scope
from policy.grants import same_effect
from policy.kinds import DESTROYING_KINDS, Kind
from policy.statement import Doubt, Source, Stance, Statement

_ONE_CALL = DESTROYING_KINDS | {Kind.PUBLISH, Kind.MESSAGE, Kind.GUARD, Kind.OBSCURED}
# A yes to one of these actions covers the others beside it, on the same scope.
_ALIKE = {
    Kind.PR: {"edit", "label"},
    Kind.ISSUE: {"edit", "label"},
    Kind.SERVICE: {"start", "restart"},
}
_DELETE = "DELETE"  # the method of a request


class Lifetime(Enum):
    CALL = auto()
    PROMPT = auto()  # until the user speaks again
    SESSION = auto()


def lifetime(approved: Effect) -> Lifetime:
    """How long an approval of this effect lasts."""
    kind, scope, marks = approved.kind, approved.scope, approved.marks
    looks = Mark.LOOKS in marks
    if kind in _ONE_CALL or (kind is Kind.SUDO and not looks) or (kind, scope.environment) == (Kind.DEPLOY, PRODUCTION):
        return Lifetime.CALL
    if marks & (Mark.HELD | Mark.UNRESOLVED | Mark.DRASTIC):
        return Lifetime.PROMPT
    is_routine = (looks and scope.host) or scope.work_tree or kind is Kind.UNKNOWN
    return Lifetime.SESSION if is_routine else Lifetime.PROMPT


def lasts(approved: Effect) -> bool:
    """Whether an approval of this effect outlives its call."""
    return lifetime(approved) is not Lifetime.CALL


def grants_of(approved: Iterable[Effect], words: str = "") -> list[Statement]:
    """The grants that a yes to these effects leaves behind."""
    return [
        Statement(
            Stance.GRANT,
            frozenset({(effect.kind, effect.action)}),
            words=words,
            standing=lifetime(effect) is Lifetime.SESSION,
            effect=replace(effect, authored=0),
            source=Source.APPROVAL,
            rule="approval",
        )
        for effect in dict.fromkeys(one for each in approved if lasts(each) for one in (each, *_brought_by(each)))
    ]


def _brought_by(approved: Effect) -> Iterator[Effect]:
    """The lesser things that the same yes is for. One to an effect that a limit held is for that alone."""
    scope, marks = approved.scope, approved.marks
    if marks & (Mark.HELD | Mark.UNRESOLVED):
        return
    match approved.kind, approved.action:
        case Kind.PUSH, _ if Mark.PROTECTED in marks and not scope.bypass:
            yield replace(approved, kind=Kind.COMMIT, action="commit")
        case Kind.SERVICE, "stop":
            yield replace(approved, action="start")
        case Kind.COMMENT, "comment" if scope.number:  # a thread is resolved by its id, which shows no number
            yield replace(approved, action="resolve", scope=replace(scope, number="", context=()))


def approves(earlier: Effect, later: Effect) -> bool:
    """Whether approving `earlier` covers `later`: the same kind and scope, and nothing graver."""
    if not (lasts(earlier) and lasts(later)) or later.marks & ~earlier.marks & Mark.DRASTIC:
        return False
    if earlier.scope.work_tree and Mark.UNRESOLVED not in earlier.marks | later.marks:
        return earlier.scope.work_tree == later.scope.work_tree
    if lifetime(earlier) is Lifetime.SESSION and earlier.action != later.action:
        return False
    if later.action == "approve" and earlier.action != "approve":
        return False  # a yes to a comment is none to a sign-off
    scope = _within(earlier, later)
    if scope.host in earlier.scope.aliases and earlier.scope.host in scope.aliases:  # two names of one machine
        scope = replace(scope, host=earlier.scope.host, aliases=earlier.scope.aliases)
    is_alike = earlier.action != later.action and {earlier.action, later.action} == _ALIKE.get(earlier.kind)
    if is_alike or earlier.kind in (Kind.REMOTE, Kind.COMMENT, Kind.OUTSIDE, Kind.UNKNOWN):
        later, scope = replace(later, action=earlier.action), replace(scope, context=earlier.scope.context)
    return same_effect(earlier, replace(later, scope=scope))


def _within(earlier: Effect, later: Effect) -> Scope:
    """The later scope, with the earlier one's details where they do not make it another scope."""
    was, now = earlier.scope, later.scope
    match later.kind, later.action:
        case Kind.OUTSIDE, _ if Mark.NEW_FOLDER in earlier.marks and now.path.startswith(was.path + "/"):
            return replace(now, path=was.path)
        case Kind.UPLOAD, "request" if now.host and (_DELETE in was.context or _DELETE not in now.context):
            return replace(now, context=was.context)
        case Kind.REMOTE, "fetch" if earlier.action == "fetch":
            return replace(now, path=was.path)
        case Kind.SECRET, "show" if now.path and not was.name:
            return replace(now, name="")
    return now


def waives(approval: Statement, limit: Statement, effect: Effect) -> bool:
    """Whether a yes to a call that a limit held ends that limit for this effect, so that older grants apply again.

    It ends a rejection and a limit that may be misread: for all ordinary work, and else for the approved scope.
    "Ask me first" and a policy's rule ask each time.
    """
    approved = approval.effect
    if not approved or approved.kind is not effect.kind or approval.turn <= limit.turn:
        return False
    if limit.source in (Source.POLICY, Source.MEMORY) or not bans.covers(limit, approved):
        return False
    if effect.privileged and (limit.source is Source.INSTRUCTIONS or not approves(approved, effect)):
        return False
    if limit.stance is Stance.BAN:
        return not bans.is_certain(limit, effect)
    if limit.effect and limit.source is Source.REJECTION:
        return True
    return limit.doubt is Doubt.ON_ALL or bool(limit.doubt and (limit.model or not effect.privileged))
