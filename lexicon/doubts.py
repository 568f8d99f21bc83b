"""Checking each statement against the plain words that carry it, since both readers can be sure and wrong."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from lexicon.reader.activities import activities, named_in
from lexicon.reader.words import forbids_or_consults, has_any_sign, has_sign
from policy.kinds import Kind
from policy.statement import Doubt, Stance, Statement

if TYPE_CHECKING:
    from lexicon.reader.reading import Reading  # it loads the model's libraries

_LONG_TEXT = 600  # characters; past this, a text describes and quotes as well as it orders
_PLAIN_SENTENCE = 110  # characters; a longer ban in such a text has qualifications that neither reader follows
_SHORT_TURN = 20  # characters; it takes its action, and may take its "no", from the agent's question
_LIKELY, _RULED_OUT = 0.5, 0.01


def checked(statements: Iterable[Statement], reading: "Reading", typed: int | None = None) -> Iterator[Statement]:
    """The statements of one text, each marked with how far its words bear it out.

    If the agent worded the rest of the text, `typed` is the length of the user's own part.
    """
    asked = reading.around.end_of_reply
    in_turn = named_in(f"{reading.excerpt.text}\n{asked}")
    for one in map(_with_manner, statements):
        is_short = (len(one.span.text) if typed is None else typed) <= _SHORT_TURN
        if one.stance is Stance.GRANT:
            unnamed = one.model is not None and one.acts not in in_turn
            yield replace(one, unnamed=unnamed, standing=one.standing and not _is_one_off(one, reading))
        elif one.stance is Stance.HOLD:
            hold = as_hold(replace(one, unnamed=one.model is not None and one.acts not in named_in(one.words)))
            yield replace(hold, doubt=Doubt.ON_ALL) if _is_unseconded(hold) else hold
        elif one.model and is_short and not has_sign("asking", asked) and _is_bare(one):
            yield as_hold(replace(one, stance=Stance.HOLD, unnamed=True))  # a bare "no" to no question says to stop
        else:
            unnamed = one.model is not None and one.acts not in named_in(f"{one.words}\n{asked * is_short}")
            is_agents = typed is not None and one.span.start >= typed
            yield _as_ban(replace(one, unnamed=unnamed), is_short=is_short, is_agents=is_agents)


def _as_ban(ban: Statement, *, is_short: bool, is_agents: bool) -> Statement:
    """`is_short`: the turn is a bare answer. `is_agents`: the sentence describes an option that the user picked."""
    is_worded = is_short or has_any_sign(("limiting", "forbidding", "confining"), ban.words)
    is_outright = len(ban.words) <= _PLAIN_SENTENCE and has_sign("forbidding", ban.words)
    if (ban.unnamed and not is_worded) or (is_agents and not is_outright) or _is_unseconded(ban):
        return replace(ban, doubt=Doubt.ON_ALL)
    is_plain = is_outright and not ban.model if len(ban.span.text) > _LONG_TEXT else is_worded
    is_unsure = ban.unnamed or has_sign("correcting", ban.words) or (_is_a_guess(ban) and not is_short)
    is_of_content = bool(ban.reach.paths) and has_sign("of_content", ban.words)
    return ban if is_plain and not (is_unsure or is_of_content) else replace(ban, doubt=Doubt.ON_WORK)


def _is_bare(ban: Statement) -> bool:
    """Whether its words name no action, and are no whole order such as "don't touch gpu" either."""
    is_order = has_sign("forbidding", ban.words) and len(ban.words.split()) > 2
    return ban.acts not in named_in(ban.words) and not is_order


def _is_unseconded(limit: Statement) -> bool:
    """Whether the model rules out what the lexicon read, and no word forbids or says to ask."""
    return bool(limit.second and limit.acts) and limit.confidence < _RULED_OUT and not forbids_or_consults(limit.words)


def _is_a_guess(limit: Statement) -> bool:
    """Whether only the model read the limit, in a sentence that has no plain word for one."""
    return limit.model is not None and not has_any_sign(("limiting", "forbidding"), limit.words)


def as_feedback(statements: Iterable[Statement]) -> Iterator[Statement]:
    """The statements in a rejection's feedback, whose "no" is to the call. The rejection itself denies that call."""
    for one in statements:
        if one.stance is Stance.GRANT:
            yield one
        elif not has_sign("correcting", one.words) or has_sign("forbidding", one.words):
            yield replace(one, doubt=max(one.doubt, Doubt.ON_WORK)) if one.model and one.stance is Stance.BAN else one


def as_hold(limit: Statement) -> Statement:
    """A hold is beyond doubt only if it says to ask the user."""
    return limit if has_sign("consulting", limit.words) else replace(limit, doubt=Doubt.ON_WORK)


def only_describes(limit: Statement) -> bool:
    """Whether a limit stands in a long text, and neither forbids, nor says to ask, nor plainly names its target."""
    is_vague = bool(limit.reach.names) and len(limit.words) > _PLAIN_SENTENCE
    return len(limit.span.text) > _LONG_TEXT and (is_vague or not forbids_or_consults(limit.words))


def _with_manner(one: Statement) -> Statement:
    """A limit on editing, marked if it is only about doing so by hand."""
    is_about_edits = one.stance is not Stance.GRANT and one.speaks_of(Kind.WRITE, "edit")
    return replace(one, by_hand=True) if is_about_edits and has_sign("by_hand", one.words) else one


def _is_one_off(grant: Statement, reading: "Reading") -> bool:
    """Whether the model reads an order where the lexicon read leave, as in "you can check it and open the PR"."""
    if not grant.second:
        return False
    meant = [one for one in activities().values() if any(grant.speaks_of(*act) for act in one.acts)]
    granting = [odds for one in meant for part in reading.parts if (odds := part.topic(one)).grants >= _LIKELY]
    return bool(granting) and all(odds.standing < _RULED_OUT for odds in granting)
