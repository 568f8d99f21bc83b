"""Which stand-ins an effect has in this conversation."""

from collections.abc import Iterator, Sequence

from policy import stand_ins
from policy.effect import Effect, Mark
from policy.kinds import Kind
from policy.naming import names_host
from policy.record import Record
from policy.statement import Source, Stance, Statement


def purposes(
    effect: Effect, call: Sequence[Effect], statements: Sequence[Statement], record: Record
) -> Iterator[Effect]:
    """The effects whose grant covers this one too."""
    for merge in stand_ins.as_merge(effect):
        if _is_work_to_merge(effect, [one for one in statements if one.prompt == record.prompt]):
            yield merge
    if effect.kind in (Kind.PR, Kind.ISSUE):
        branch = effect.scope.branch
        in_call = [one for one in call if one.action == "create" and branch and one.scope.branch == branch]
        yield from stand_ins.as_opening(effect, [*in_call, *record.openings(effect)])
        return
    outcomes = list(stand_ins.as_outcome(effect, call))
    yield from outcomes
    for each in (one for outcome in (effect, *outcomes) for one in stand_ins.unplaced(outcome)):
        # A service may as well be meant on this machine, unless the work has just been on the other.
        if _is_the_only_machine(effect, statements) and (
            each.kind is Kind.DEPLOY or record.was_just_on(effect.scope.host)
        ):
            yield each


def _is_work_to_merge(effect: Effect, latest: Sequence[Statement]) -> bool:
    """Whether the prompt orders a change and a merge, and the effect's branch is the task's."""
    orders = [one for one in latest if one.stance is Stance.GRANT and one.source is Source.PROMPT and not one.tentative]
    merges = (one for one in orders if one.speaks_of(Kind.MERGE, "pr"))
    is_own = any(Mark.NEW_BRANCH in effect.marks or effect.scope.branch == one.reach.checked_out for one in merges)
    return is_own and any(one.speaks_of(Kind.WRITE, "edit") for one in orders)


def _is_the_only_machine(effect: Effect, statements: Sequence[Statement]) -> bool:
    """Whether the user has let the agent onto the effect's host, and onto no other."""
    logins = (one for one in statements if one.stance is Stance.GRANT and not one.tentative and _is_a_login(one))
    named = [hosts for one in logins if (hosts := {one.effect.scope.host} if one.effect else one.reach.hosts)]
    own = (effect.scope.host, *effect.scope.aliases)
    return bool(named) and all(any(names_host({host}, name) for name in own) for hosts in named for host in hosts)


def _is_a_login(grant: Statement) -> bool:
    return grant.speaks_of(Kind.REMOTE, "shell") or grant.speaks_of(Kind.REMOTE, "send")
