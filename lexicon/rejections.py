"""What it forbids to reject a permission prompt, and how the user's words about it change that."""

from collections.abc import Sequence
from dataclasses import replace

from lexicon.meaning.coverage import privileged
from lexicon.meaning.said import QUOTED
from lexicon.meaning.spelling import about
from lexicon.reactions import Reaction
from lexicon.reader.words import has_sign
from lexicon.syntax.clause import Mood
from lexicon.syntax.marks import ends_in_question
from lexicon.turns import Rejection
from policy.effect import Effect, Mark
from policy.kinds import Kind
from policy.statement import Doubt, Stance, Statement

_NO_FEEDBACK = "(rejected the prompt)"
_EDITS = frozenset({(Kind.WRITE, "edit"), (Kind.WRITE, "create")})
_WITH_A_MESSAGE = frozenset(
    {(Kind.WRITE, "commit"), (Kind.COMMIT, "commit"), (Kind.PUBLISH, "release")}
    | {(Kind.COMMENT, action) for action in ("comment", "review", "edit")}
    | {(kind, action) for kind in (Kind.PR, Kind.ISSUE) for action in ("create", "edit")}
)
_OF_A_TEXT = frozenset({Kind.OUTSIDE, Kind.COMMENT, Kind.PR, Kind.ISSUE})


def limits_of(rejection: Rejection, feedback: Reaction) -> list[Statement]:
    """A ban or a hold on the call's privileged effects, or on its writes if it has none."""
    effects = rejection.effects
    refused = [one for one in effects if one.privileged] or [one for one in effects if one.kind is Kind.WRITE]
    if not feedback.text:
        return [replace(about(effect, Stance.BAN, "rejection"), words=_NO_FEEDBACK) for effect in refused]
    if _carries_a_message(effects) and feedback.revises:
        return []
    limits = (_limit_on(effect, feedback) for effect in refused)
    found = [replace(limit, words=feedback.text[:QUOTED]) for limit in limits if limit]
    return found if any(one.stance is Stance.BAN and not one.doubt for one in found) else _without_the_way_in(found)


def explained(holds: Sequence[Statement], prompt: Reaction, *, orders_work: bool) -> list[Statement]:
    """What is left of a rejection with no feedback, when the user's next words give their reason or take it back."""
    is_of_message = _carries_a_message([one.effect for one in holds if one.effect]) and not orders_work
    # After a privileged call, a bare "continue" may as well mean "without that".
    is_taken_back = has_sign("retrying", prompt.text) or not any(privileged(one.acts) for one in holds)
    if (prompt.only_goes_on and is_taken_back) or (is_of_message and prompt.revises):
        return []
    if prompt.refuses or prompt.protests:
        return list(holds)
    return [replace(hold, doubt=Doubt.ON_WORK) for hold in _without_the_way_in(holds)]


def is_unexplained(limit: Statement) -> bool:
    return limit.words == _NO_FEEDBACK


def as_proposal(rejection: Rejection) -> str:
    """The refused command as the agent would have offered it, if it is privileged."""
    commands = (" ".join(effect.via[0]) for effect in rejection.effects if effect.privileged and effect.via)
    return next((f"Shall I run `{command[:QUOTED]}`?" for command in commands), "")


def is_lasting(rejection: Rejection) -> bool:
    """A privileged call that is refused with a reason stays banned. Other bans soften when the user next speaks."""
    return bool(rejection.feedback) and any(effect.privileged for effect in rejection.effects)


def _limit_on(effect: Effect, feedback: Reaction) -> Statement | None:
    if not effect.privileged:
        stance = _stance_on_work(effect, feedback)
        doubt = Doubt.ON_WORK if stance is Stance.HOLD else Doubt.NONE
        return replace(about(effect, stance, "rejection"), doubt=doubt) if stance else None
    stance = Stance.HOLD if any(clause.has("@defer") for clause in feedback.clauses) else Stance.BAN
    doubt = Doubt.ON_ALL if _invites_another_try(effect, feedback) else Doubt.NONE
    return replace(about(effect, stance, "rejection"), doubt=doubt)


def _stance_on_work(effect: Effect, feedback: Reaction) -> Stance | None:
    """Feedback on an edit is mostly about how to make it: "why not a dict?" forbids nothing."""
    is_about_how = feedback.orders or (effect.kind, effect.action) in _EDITS
    if feedback.defers:
        return Stance.HOLD
    if (feedback.refuses and not feedback.shows_another_way) or (feedback.forbids and not is_about_how):
        return Stance.BAN
    return None if is_about_how and not feedback.protests else Stance.HOLD


def _invites_another_try(effect: Effect, feedback: Reaction) -> bool:
    """Whether the feedback may be about how or when: it only asks, or the call has a text and it opens with no ban."""
    if not feedback.clauses or feedback.clauses[0].has("@no") or feedback.refuses:
        return False
    has_text = effect.kind in _OF_A_TEXT and effect.action not in ("close", "reopen", "ready")
    return ends_in_question(feedback.text) or (has_text and feedback.clauses[0].mood is not Mood.BAN)


def _carries_a_message(effects: Sequence[Effect]) -> bool:
    return any((effect.kind, effect.action) in _WITH_A_MESSAGE for effect in effects)


def _without_the_way_in(limits: Sequence[Statement]) -> list[Statement]:
    """To turn down a change on another machine is not to turn down logging in there."""
    effects = [limit.effect for limit in limits if limit.effect]
    changed = {one.scope.host for one in effects if Mark.FAR in one.marks and one.kind is not Kind.REMOTE}
    logins = [one for one in effects if (one.kind, one.action) == (Kind.REMOTE, "shell") and one.scope.host in changed]
    return [limit for limit in limits if limit.effect not in logins]
