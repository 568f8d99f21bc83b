"""Which of the statements that speak to an effect has the last word."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from policy import bans, grants
from policy.approval import approves
from policy.effect import Effect
from policy.kinds import Kind
from policy.naming import whole_words
from policy.reach import mentions
from policy.statement import Doubt, Source, Stance, Statement
from policy.ties import spellings

_MOST_SPECIFIC = 99
_GLOB_DEPTH = 9  # a pattern such as *.lock is more specific than any folder that holds its files


class _Rank(NamedTuple):
    """The higher rank has the last word. Each field counts only where those before it are equal."""

    turn: int
    outright: bool  # it is about the effect itself, and does not only bring it
    specific: int  # the parts of a scope that it names, and two more for the very command
    depth: int  # of its deepest path
    exact: bool  # the user worded it, and it speaks of few kinds


@dataclass(frozen=True, slots=True)
class Voice:
    statement: Statement
    implied: bool = False  # a grant for something else brings the effect


@dataclass(frozen=True, slots=True)
class Outcome:
    limit: Statement | None = None  # the ban or hold that stands
    doubt: bool = False  # a later grant covers the effect too, without naming the banned scope
    grants: tuple[Voice, ...] = ()  # those given since the last limit, the latest first, spent or not
    held_back: bool = False  # an instruction file holds the effect back whenever no grant is live


def weigh(statements: Sequence[Statement], effect: Effect, lapsed_before: int = 0, resumed: int = 0) -> Outcome:
    """Go through what was said in order: the latest wins, and within a prompt the more specific.

    One-off grants of prompts before `lapsed_before` are left out of the outcome where they cannot change the verdict.
    `resumed` is the latest prompt in which the user ordered work or said to go on.
    """
    voices = sorted(_voices(statements, effect, lapsed_before), key=lambda voice: _rank(voice, effect))
    standing: list[Statement] = []
    given: list[Voice] = []
    for voice in voices:
        statement = voice.statement
        if statement.stance is Stance.GRANT:
            standing = [limit for limit in standing if not _lifts(voice, limit, effect)]
            given.insert(0, voice)
        elif statement.prompt < resumed and is_a_pause(statement):
            given = [each for each in given if not each.statement.turn]  # standing rules apply again
        elif given or not _only_cancels(statement):
            standing = [limit for limit in standing if not _softens(statement, limit)] + [statement]
            given.clear()
    held_back = any(voice.statement.source is Source.INSTRUCTIONS for voice in voices)
    if not standing:
        return Outcome(grants=tuple(given), held_back=held_back)
    limit = max(reversed(standing), key=lambda limit: (limit.stance is Stance.BAN, limit.model is None))
    overtaken = effect.privileged and any(voice.statement.turn > limit.turn for voice in given)
    alongside = (voice.statement.stance for voice in voices if voice.statement.turn == limit.turn)
    disputed = limit.model is not None and Stance.GRANT in alongside
    return Outcome(limit, limit.source is not Source.POLICY and (overtaken or disputed))


def _voices(statements: Sequence[Statement], effect: Effect, lapsed_before: int) -> list[Voice]:
    """With no limit to lift, a lapsed grant counts only as the latest. Asking the model about each would be slow."""
    if any(_voice(one, effect) for one in statements if one.stance is not Stance.GRANT):
        return [voice for one in statements if (voice := _voice(one, effect))]
    found: list[Voice] = []
    for grant in reversed([one for one in statements if one.stance is Stance.GRANT]):
        is_idle = found and grant.turn < found[0].statement.turn and grant.prompt < lapsed_before and not grant.standing
        if not is_idle and (voice := _voice(grant, effect)):
            found.append(voice)
    return found[::-1]


def _voice(statement: Statement, effect: Effect) -> Voice | None:
    return next(filter(None, (_voice_on(statement, one) for one in spellings(effect))), None)


def _voice_on(statement: Statement, effect: Effect) -> Voice | None:
    if statement.stance is not Stance.GRANT:
        if not bans.covers(statement, effect):
            return None
        return Voice(statement if bans.is_certain(statement, effect) else replace(statement, stance=Stance.HOLD))
    if statement.source is Source.APPROVAL and statement.effect:
        return Voice(statement) if approves(statement.effect, effect) else None
    if grants.covers(statement, effect):
        return Voice(statement)
    return Voice(statement, implied=True) if grants.brings(statement, effect) else None


def _only_cancels(limit: Statement) -> bool:
    """A general "wait" takes back what was granted before it, and says nothing of the rest."""
    return limit.stance is Stance.HOLD and limit.sweeping and limit.turn > 0 and limit.speaks_of(Kind.GUARD, "")


def is_a_pause(limit: Statement) -> bool:
    """Whether it is a hold about the moment, such as "wait", or one that is likely misread or outdated.

    It cancels earlier grants, and yields to any later one.
    """
    is_idle = limit.unnamed or (limit.doubt is Doubt.ON_ALL and not limit.effect)
    return _only_cancels(limit) or (limit.stance is Stance.HOLD and is_idle)


def _lifts(grant: Voice, limit: Statement, effect: Effect) -> bool:
    """A grant lifts a limit for the scope that it names: a bare "push" does not lift "never push to main"."""
    if limit.source is Source.POLICY:
        return grant.statement.source is Source.POLICY and grant.statement.words == limit.words
    if means := grant.statement.means:  # it takes back only a pause, or a limit on that very program
        is_about_it = means.is_ordered and means.name in whole_words(limit.words) and effect.kind is Kind.UNKNOWN
        return grant.statement.turn > limit.turn and (is_about_it or is_a_pause(limit))
    if limit.source is Source.INSTRUCTIONS and (grant.implied or not grant.statement.turn):
        return False
    if (
        grant.statement.unnamed and effect.kind is Kind.SUDO and not limit.effect
    ):  # "install it" takes back no ban on sudo
        return False
    is_any_work = limit.spares_edits and grant.statement.speaks_of(Kind.WRITE, "edit")  # "fix it" after "no new files"
    is_overtaken = limit.doubt is Doubt.ON_ALL and is_a_pause(limit) and grant.statement.turn > limit.turn
    if is_overtaken or not (is_any_work or bans.is_scoped(limit, effect)):
        return True
    return not grant.implied and grants.names_scope(grant.statement, effect)


def _softens(later: Statement, limit: Statement) -> bool:
    """ "Ask me first" replaces an earlier ban on the same thing. A general "wait" does not."""
    as_narrow = len(later.reach.facets) >= len(limit.reach.facets)
    is_plain = not (later.model or limit.model)
    return (
        is_plain and later.turn > limit.turn and as_narrow and not later.sweeping and limit.source is not Source.POLICY
    )


def _rank(voice: Voice, effect: Effect) -> _Rank:
    statement = voice.statement
    if statement.verbatim:
        return _Rank(statement.turn, True, _MOST_SPECIFIC, 0, exact=True)
    if (
        statement.model
    ):  # it has weighed the whole turn, so its limit has the last word there, unless it names another target
        is_limit = statement.stance is not Stance.GRANT
        if is_limit and mentions.point_elsewhere(statement.model.mentions, effect):
            return _Rank(statement.turn, False, -_MOST_SPECIFIC, 0, exact=False)
        return _Rank(statement.turn, is_limit, _MOST_SPECIFIC * is_limit, 0, exact=False)
    if statement.proposed:  # "yes, but don't merge" holds however exactly the merge was proposed
        return _Rank(statement.turn, not voice.implied, 0, 0, exact=False)
    spelled = bool(statement.command or statement.effect)
    depth = max((path.count("/") + _GLOB_DEPTH * ("*" in path) for path in statement.reach.paths), default=0)
    facets = len(statement.reach.facets) - statement.sweeping
    return _Rank(statement.turn, not voice.implied, facets + 2 * spelled, depth, not statement.sweeping)
