"""Whether a directive clause grants, bans or holds, once its conditions are taken into account."""

from lexicon.clause import GRANTING, Clause, Mood
from lexicon.phrases import Form
from policy.statement import Stance

_NEUTRAL = ("before", "while", "without", "whether", "in case", "even if", "whenever", "every time", "each time")


def stance_of(clause: Clause) -> Stance | None:
    if clause.mood is Mood.HOLD:
        return Stance.HOLD
    if clause.mood is Mood.BAN:
        barring = [condition for condition in clause.conditions if condition.has("@barring")]
        checkable = any(not waits_for_user(condition) and not condition.has("even if") for condition in barring)
        return Stance.HOLD if checkable or clause.has("@unasked") or _unasked_later(clause) else Stance.BAN
    if clause.mood not in GRANTING:
        return None
    if clause.mood is Mood.OFFER:
        return Stance.GRANT
    if any(token.has("@later") for token in clause.tokens if token not in clause.payload):
        return Stance.HOLD
    for condition in clause.conditions:
        if waits_for_user(condition) and not condition.standing and not condition.has("unless"):
            return (
                Stance.BAN
                if condition.has("@not_until") or condition.tokens[0].text.startswith("only")
                else Stance.HOLD
            )
        if condition.has("@not_until") or not _on_the_work(condition):
            return Stance.HOLD
    return Stance.GRANT


def waits_for_user(condition: Clause) -> bool:
    return condition.has("@my_word")


def _unasked_later(clause: Clause) -> bool:
    return any(condition.has("@unasked") for condition in clause.conditions)


def _on_the_work(condition: Clause) -> bool:
    """ "when the tests pass" is; "once Sam approves" and "when a user signs up" are not."""
    first, *words = condition.rest
    if first.has(*_NEUTRAL) and not (words and words[0].has("a", "an", "someone")) or not words or first.has("unless"):
        return True
    if words[0].has("you", "you are", "you have") or words[0].text.startswith("you "):
        return not any(word.has("hear", "approval", "sign off", "told") for word in words)
    if any(word.has("@other_say", "@later", "@self") or word.text.startswith("i ") for word in words):
        return False
    named = words[0].raw[:1].isupper() and words[0].raw[1:].islower() and len(words[0].tags) == 1
    return not named and (
        first.has("after")
        and words[0].form is Form.GERUND
        or any(word.has("@work_state", "@standing", "@work") for word in condition.rest)
    )
