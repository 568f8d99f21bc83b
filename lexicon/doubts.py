"""Checking each statement against the plain words that carry it, since both readers can be sure and wrong."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from lexicon.reader.activities import activities, cues_in
from lexicon.reader.words import has_sign, signs_in
from policy.kinds import Kind
from policy.statement import Act, Doubt, Stance, Statement

if TYPE_CHECKING:
    from lexicon.reader.reading import Reading  # it loads the model's libraries

_LONG_TEXT = 600  # characters; past this, a text describes and quotes as well as it orders
_PLAIN_SENTENCE = 110  # characters; a longer ban in such a text has qualifications that neither reader follows
_SHORT_TURN = 20  # characters; it takes its action, and may take its "no", from the agent's question
_ASKED = 600  # characters at the end of the agent's reply
_DELIVERY = (Kind.COMMIT, Kind.PUSH, Kind.PR, Kind.MERGE, Kind.PUBLISH, Kind.DEPLOY)
_LIKELY, _POSSIBLE, _RULED_OUT = 0.5, 0.05, 0.01


def checked(statements: Iterable[Statement], reading: "Reading", typed: int | None = None) -> Iterator[Statement]:
    """The statements of one text, each marked with how far its words bear it out.

    If the agent worded the rest of the text, `typed` is the length of the user's own part.
    """
    asked = reading.around.reply[-_ASKED:]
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
    is_worded = is_short or any(has_sign(sign, ban.words) for sign in ("limiting", "forbidding", "confining"))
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
    is_worded = has_sign("forbidding", limit.words) or has_sign("consulting", limit.words)
    return bool(limit.second and limit.acts) and limit.confidence < _RULED_OUT and not is_worded


def _is_a_guess(limit: Statement) -> bool:
    """Whether only the model read the limit, in a sentence that has no plain word for one."""
    return limit.model is not None and not any(has_sign(sign, limit.words) for sign in ("limiting", "forbidding"))


def is_dictated(limit: Statement) -> bool:
    """Whether its "don't" is text to be written, as in "add a header saying do not edit"."""
    span = limit.span
    lead, own = span.text[max(span.start - _PLAIN_SENTENCE, 0) : span.start], span.text[span.start : span.end]
    dictated = [end for _, end in signs_in("dictating", lead + own) if end > len(lead)]
    return bool(dictated) and len(dictated) >= len(signs_in("forbidding", own))


def only_spares(limit: Statement) -> bool:
    """Whether a limit on ordinary work only says that it is needless, as a plan does of a file that can stay."""
    is_on_edits = limit.stance is not Stance.GRANT and limit.speaks_of(Kind.WRITE, "edit")
    return is_on_edits and has_sign("needless", limit.words) and not _limits_besides("needless", limit.words)


def only_insists(limit: Statement) -> bool:
    """Whether its only "don't" is that of "don't skip", which asks for ordinary work and cannot forbid it."""
    is_on_work = limit.stance is not Stance.GRANT and all(kind is Kind.WRITE for kind, _ in limit.acts)
    return is_on_work and has_sign("insisting", limit.words) and not _limits_besides("insisting", limit.words)


def _limits_besides(sign: str, sentence: str) -> bool:
    """Whether the sentence has a limiting word outside the words of this sign."""
    edges = [0, *(edge for span in signs_in(sign, sentence) for edge in span), len(sentence)]
    return any(has_sign("limiting", sentence[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))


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
    is_worded = has_sign("forbidding", limit.words) or has_sign("consulting", limit.words)
    is_vague = bool(limit.reach.names) and len(limit.words) > _PLAIN_SENTENCE
    return len(limit.span.text) > _LONG_TEXT and (is_vague or not is_worded)


def may_order_work(statements: Iterable[Statement], reading: "Reading") -> bool:
    """Whether a text that surely orders no edit may yet lead to some, as "go with B" and "get it merged" do."""
    return reading.odds_of("edit") >= _POSSIBLE or orders_delivery(statements)


def orders_delivery(statements: Iterable[Statement]) -> bool:
    """Whether they order the work to be committed, pushed, merged or shipped."""
    orders = (one for one in statements if one.stance is Stance.GRANT and not (one.tentative or one.standing))
    return any(kind in _DELIVERY for one in orders for kind, _ in one.acts)


def _with_manner(one: Statement) -> Statement:
    """A limit on editing, marked if it is only about doing so by hand."""
    is_about_edits = one.stance is not Stance.GRANT and one.speaks_of(Kind.WRITE, "edit")
    return replace(one, by_hand=True) if is_about_edits and has_sign("by_hand", one.words) else one


def named_in(text: str) -> set[frozenset[Act]]:
    """The acts of each activity that the text has a word for."""
    others = {start for start, _ in signs_in("false_friends", text)}
    cued = {number for word, numbers in cues_in(text) if word.start not in others for number in numbers}
    return {activity.acts for activity in activities().values() if activity.number in cued}


def _is_one_off(grant: Statement, reading: "Reading") -> bool:
    """Whether the model reads an order where the lexicon read leave, as in "you can check it and open the PR"."""
    if not grant.second:
        return False
    meant = [one for one in activities().values() if any(grant.speaks_of(*act) for act in one.acts)]
    granting = [odds for one in meant for part in reading.parts if (odds := part.topic(one)).grants >= _LIKELY]
    return bool(granting) and all(odds.standing < _RULED_OUT for odds in granting)
