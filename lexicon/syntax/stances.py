"""Whether a directive clause grants, bans or holds, once its conditions are taken into account."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from lexicon.cues import CUES
from lexicon.syntax.clause import GRANTING, Clause, Mood
from lexicon.syntax.spans import any_has, at
from lexicon.syntax.tokens import Token
from policy.statement import Stance


def stance_of(clause: Clause) -> Stance | None:
    if clause.mood is Mood.HOLD:
        return Stance.HOLD
    if clause.mood is Mood.BAN:
        may_end = clause.has("@unasked") or any(map(_softens_ban, clause.conditions))
        return Stance.HOLD if may_end else Stance.BAN
    if clause.mood is Mood.OFFER:
        return Stance.GRANT
    if clause.mood not in GRANTING:
        return None
    if _is_postponed(clause):
        return Stance.HOLD
    limits = (_limit_on_grant(condition, clause.mood) for condition in clause.conditions)
    return next(filter(None, limits), Stance.GRANT)


def waits_for_user(condition: Clause) -> bool:
    """As in "until I say so"."""
    return condition.has("@my_word")


def _is_postponed(clause: Clause) -> bool:
    """As in "deploy tomorrow", and not in "comment that we deploy tomorrow"."""
    times = {token.text for token in clause.tokens if "@later" in token.tags}
    times |= {hour.text for word, hour in pairwise(clause.rest) if word.has("at") and hour.has("@clock")}
    times -= {time.text for time, mark in pairwise(clause.tokens) if mark.has("'s")}  # "last night's log"
    if clause.mood is Mood.PERMISSION:  # "you may push tonight" is said before leaving
        times.difference_update(CUES["same_day"])
    return bool(times.difference(token.text for token in clause.payload))


# The items of a list share their lead's condition, so each condition is judged once.
@lru_cache(maxsize=128)
def _softens_ban(condition: Clause) -> bool:
    """Whether the ban may be over without a word from the user: "until CI is green", "without asking"."""
    is_aside = condition.has("before") and condition.has(*CUES["outset"])  # "before we start, never ..."
    may_come_true = (
        condition.has("@barring") and not is_aside and not waits_for_user(condition) and not condition.has("even if")
    )
    return may_come_true or condition.has("@unasked")


@lru_cache(maxsize=128)
def _limit_on_grant(condition: Clause, mood: Mood) -> Stance | None:
    """A ban for "only when I say so", a hold for "once Sam approves", and nothing for "when the tests pass"."""
    if waits_for_user(condition) and not condition.standing and not condition.has("unless"):
        is_strict = condition.has("@not_until") or condition.tokens[0].has("@only_if", "only")
        return Stance.BAN if is_strict else Stance.HOLD
    if condition.has("@not_until"):
        return Stance.HOLD
    is_open_leave = mood is Mood.PERMISSION and condition.standing  # "you may push whenever ..."
    return None if is_open_leave or _is_on_the_work(condition) else Stance.HOLD


def _is_on_the_work(condition: Clause) -> bool:
    """Whether the agent can meet it: "when the tests pass", and not "once Sam approves" or "when a user signs up"."""
    conjunction, *words = filter(_is_telling, (condition.parent or condition).rest)
    if not words or conjunction.has("unless"):
        return True
    if _describes_app(words):
        return False
    if conjunction.has("@incidental"):
        return True
    if words[0].text.partition(" ")[0] == "you":
        return not any_has(words, "@hearing")
    return not _waits_on_others(words) and not _names_person(words)


def _is_telling(word: Token) -> bool:
    return word.has("@condition", "@work_state") or not word.has("@filler", "@only")


def _describes_app(words: Sequence[Token]) -> bool:
    """As in "when a payment fails", which says what the code should do."""
    events = (word for word in words if word.has("@other_say", "@artifact", "@request", "@app_event"))
    is_work = any_has(words, "finished", "done")  # "whenever a step is done"
    return words[0].has("@indefinite", "someone") and not is_work and any(not word.has("test") for word in events)


def _waits_on_others(words: Sequence[Token]) -> bool:
    """As in "once legal signs off", "after lunch" and "when I am back"."""
    return any_has(words, "@other_say", "@later", "@self", "@clock") or any(word.is_personal for word in words)


def _names_person(words: Sequence[Token]) -> bool:
    """An unknown subject is a person in "once Sam has it" and "if sam is happy", and a tool in "if mypy is quiet"."""
    subject = words[0]
    if subject.has("my") and at(words, 1).is_unknown:  # "after my supervisor has seen it"
        return not any_has(words[:3], "@checking", "@work")
    if not subject.is_unknown or subject.verb or any_has(words, "@checking"):
        return False
    return not subject.raw.islower() or any_has(words, "@personal")
