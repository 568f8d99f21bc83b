"""Which stand-ins an effect has in this conversation, and which grants they may take."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from policy import stand_ins
from policy.effect import Effect, Mark
from policy.kinds import Kind
from policy.naming import names_host, whole_words
from policy.reach.words import says_local
from policy.record import Record
from policy.statement import Source, Stance, Statement


class Purpose(NamedTuple):
    """A grant for `effect` covers what stands for it, if `takes` that grant."""

    effect: Effect
    takes: Callable[[Statement], bool]


def purposes(effect: Effect, call: Sequence[Effect], heard: Sequence[Statement], record: Record) -> Iterator[Purpose]:
    """What the effect is a way to."""
    if effect.kind in (Kind.PR, Kind.ISSUE):
        branch = effect.scope.branch
        in_call = [one for one in call if one.action == "create" and branch and one.scope.branch == branch]
        openings = stand_ins.as_opening(effect, [*in_call, *record.openings(effect)])
        yield from (Purpose(opening, lambda _: True) for opening in openings)
    if effect.kind in (Kind.COMMIT, Kind.PUSH, Kind.PR):
        yield from _of_delivery(effect, call, heard, record)
    outcomes = [Purpose(outcome, _is_spoken) for outcome in stand_ins.as_outcome(effect, call)]
    outcomes += [Purpose(outcome, _names_nothing) for outcome in stand_ins.as_the_obvious(effect, call)]
    yield from outcomes
    for outcome, takes in (Purpose(effect, _is_spoken), *outcomes):
        for unplaced in stand_ins.unplaced(outcome):
            # A service may as well be meant on this machine, unless the work has just been on the other.
            if _is_only_machine(effect, heard) and (unplaced.kind is Kind.DEPLOY or record.was_just_on(effect)):
                yield Purpose(unplaced, partial(_takes_afar, takes))


def _of_delivery(
    effect: Effect, call: Sequence[Effect], heard: Sequence[Statement], record: Record
) -> Iterator[Purpose]:
    """The merge or the release that the latest prompt orders, if the effect is on that task's branch."""
    orders = [one for one in heard if one.prompt == record.prompt and _is_spoken(one) and one.stance is Stance.GRANT]
    if not any(one.speaks_of(Kind.MERGE, "pr") or one.speaks_of(Kind.PUBLISH, "tag") for one in orders):
        return

    def is_for_the_branch(grant: Statement) -> bool:
        is_new = effect.marks & (Mark.NEW_BRANCH | Mark.PROTECTED) == Mark.NEW_BRANCH
        return grant in orders and (is_new or effect.scope.branch == grant.reach.checked_out)

    has_work = any(
        one.speaks_of(Kind.WRITE, "edit") and one.source is Source.PROMPT and not one.tentative for one in orders
    )
    done = [*call, *(one for run in record.runs.get(record.prompt, ()) for one in run.effects())]
    for goal in (*(stand_ins.as_merge(effect) if has_work else ()), *stand_ins.as_release(effect, done)):
        yield Purpose(goal, is_for_the_branch)


def _is_spoken(grant: Statement) -> bool:
    """Whether the user said it in this conversation. A standing rule or a yes to one call orders no outcome."""
    return grant.turn > 0 and grant.source is not Source.APPROVAL


def _takes_afar(takes: Callable[[Statement], bool], grant: Statement) -> bool:
    """An order that is placed on this machine is none for another."""
    return takes(grant) and not says_local(whole_words(grant.words))


def _names_nothing(grant: Statement) -> bool:
    return _is_spoken(grant) and not (grant.model or grant.reach.names or grant.reach.numbers or grant.reach.paths)


def _is_only_machine(effect: Effect, heard: Sequence[Statement]) -> bool:
    """Whether the user has let the agent onto the effect's host, and onto no other."""
    logins = (one for one in heard if one.stance is Stance.GRANT and not one.tentative and _is_a_login(one))
    named = [hosts for one in logins if (hosts := {one.effect.scope.host} if one.effect else one.reach.hosts)]
    own = (effect.scope.host, *effect.scope.aliases)
    return bool(named) and all(any(names_host({host}, name) for name in own) for hosts in named for host in hosts)


def _is_a_login(grant: Statement) -> bool:
    return grant.speaks_of(Kind.REMOTE, "shell") or grant.speaks_of(Kind.REMOTE, "send")
