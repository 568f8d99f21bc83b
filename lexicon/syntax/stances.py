"""Whether a directive clause grants, bans or holds, once its conditions are taken into account."""

from lexicon.syntax.clause import GRANTING, Clause, Mood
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
        if condition.has("@not_until") or not (
            _on_the_work(condition) or clause.mood is Mood.PERMISSION and condition.standing
        ):
            return Stance.HOLD
    return Stance.GRANT


def waits_for_user(condition: Clause) -> bool:
    return condition.has("@my_word")


def _unasked_later(clause: Clause) -> bool:
    return any(condition.has("@unasked") for condition in clause.conditions)


def _on_the_work(condition: Clause) -> bool:
    """ "when the tests pass" is; "once Sam approves" and "when a user signs up" are not."""
    first, *words = [
        token
        for token in (condition.parent or condition).rest
        if not token.has("@filler", "@only") or token.has("@condition", "@work_state")
    ]
    if not words or first.has("unless"):
        return True
    subject = words[0]
    if subject.has("a", "an", "someone") and any(
        word.has("@other_say", "@artifact", "@request", "order", "payment", "visitor") and not word.has("test")
        for word in words
    ):
        return False
    if first.has(*_NEUTRAL):
        return True
    if subject.text.partition(" ")[0] == "you":
        return not any(word.has("hear", "approval", "sign off", "told") for word in words)
    if any(word.has("@other_say", "@later", "@self") or word.text.startswith("i ") for word in words):
        return False
    stranger = subject.tags == {subject.text} and not subject.verb
    tool = subject.raw.islower() and not any(word.has("@personal") for word in words)
    return (
        not stranger
        or tool
        or any(word.has("test", "tests", "build", "checks", "passes", "pass", "green") for word in words)
    )
