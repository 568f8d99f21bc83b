"""What it forbids to reject a permission prompt."""

from collections.abc import Sequence
from dataclasses import replace

from lexicon.cues import CUES
from lexicon.meaning.said import QUOTED
from lexicon.meaning.spelling import about
from lexicon.syntax.clause import GRANTING, Clause, Mood
from lexicon.syntax.parsing import parse
from lexicon.turns import Rejection
from lexicon.vocabulary import Vocabulary
from policy.kinds import Kind
from policy.statement import Doubt, Stance, Statement

_WITH_A_TEXT = frozenset(
    {(kind, "") for kind in (Kind.WRITE, Kind.OUTSIDE, Kind.COMMENT)}
    | {(kind, action) for kind in (Kind.PR, Kind.ISSUE) for action in ("create", "edit")}
)


def limits_of(rejection: Rejection, vocabulary: Vocabulary) -> list[Statement]:
    """A ban or a hold on the call's privileged effects, or on its writes if it has none."""
    clauses = [clause for sentence in parse(rejection.feedback, vocabulary) for clause in sentence.clauses]
    if refused := [effect for effect in rejection.effects if effect.privileged]:
        stance: Stance | None = Stance.HOLD if any(clause.has("@defer") for clause in clauses) else Stance.BAN
    else:
        refused = [effect for effect in rejection.effects if effect.kind is Kind.WRITE]
        stance = _stance_on_edit(clauses)
    words = rejection.feedback[:QUOTED] or "(rejected the prompt)"
    limits = [about(effect, stance, "rejection") for effect in refused] if stance else []
    return [
        replace(one, words=words, doubt=Doubt.ON_ALL if _invites_another_try(rejection, clauses, one) else Doubt.NONE)
        for one in limits
    ]


def as_proposal(rejection: Rejection) -> str:
    """The refused command as the agent would have offered it, if it is privileged."""
    commands = (" ".join(effect.via[0]) for effect in rejection.effects if effect.privileged and effect.via)
    return next((f"Shall I run `{command[:QUOTED]}`?" for command in commands), "")


def is_lasting(rejection: Rejection) -> bool:
    """A privileged call that is refused with a reason stays banned. Other bans soften when the user next speaks."""
    return bool(rejection.feedback) and any(effect.privileged for effect in rejection.effects)


def _invites_another_try(rejection: Rejection, feedback: Sequence[Clause], limit: Statement) -> bool:
    """Whether the feedback may be about how or when: it only asks, or the call has a text and it opens with no ban."""
    if not feedback:
        return False
    if feedback[0].has("@no") or any(clause.has(*CUES["not_to_edit"]) for clause in feedback):
        return False
    has_text = any(act in _WITH_A_TEXT or (act[0], "") in _WITH_A_TEXT for act in limit.acts)
    return rejection.feedback.rstrip().endswith(("?", "？")) or (has_text and feedback[0].mood is not Mood.BAN)


def _stance_on_edit(feedback: Sequence[Clause]) -> Stance | None:
    """Feedback on an edit is mostly about how to make it: "use a dict instead" forbids nothing."""
    if any(clause.mood in GRANTING for clause in feedback):
        return None
    forbids = any(clause.mood is Mood.BAN or clause.has(*CUES["not_to_edit"]) for clause in feedback)
    return Stance.BAN if forbids or not feedback else Stance.HOLD
