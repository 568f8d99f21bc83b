"""Which stand-ins an effect has in this conversation, and which grants they may take."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from policy import stand_ins
from policy.effect import PRODUCTION, Effect, Mark
from policy.kinds import Kind
from policy.naming import names_host, pieces, whole_words
from policy.reach.words import says_local
from policy.record import Record
from policy.statement import Source, Stance, Statement

_LIVE = frozenset({"prod", "prd", PRODUCTION})
_TRUNKS = ("main", "master")
_TAGGING = frozenset({(Kind.PUBLISH, "tag"), (Kind.WRITE, "tag")})


class Purpose(NamedTuple):
    """A grant for `effect` covers what stands for it, if `takes` that grant."""

    effect: Effect
    takes: Callable[[Statement], bool]


def purposes(effect: Effect, call: Sequence[Effect], heard: Sequence[Statement], record: Record) -> Iterator[Purpose]:
    """What the effect is a way to."""
    if effect.kind in (Kind.PR, Kind.ISSUE):
        branch = effect.scope.branch
        in_call = [one for one in call if one.action == "create" and branch and one.scope.branch == branch]
        openings = stand_ins.as_opening(effect, [*in_call, *_openings(effect, record)])
        yield from (Purpose(opening, lambda _: True) for opening in openings)
    if effect.kind in (Kind.COMMIT, Kind.PUSH, Kind.PR):
        yield from _of_delivery(effect, call, heard, record)
    outcomes = [Purpose(outcome, _is_spoken) for outcome in stand_ins.as_outcome(effect, call)]
    outcomes += [Purpose(outcome, _names_nothing) for outcome in stand_ins.as_the_obvious(effect, call)]
    yield from (Purpose(outcome, partial(_takes_there, effect, takes)) for outcome, takes in outcomes)
    for outcome, takes in (Purpose(effect, _is_spoken), *outcomes):
        for unplaced in stand_ins.unplaced(outcome):
            # A service may as well be meant on this machine, unless the work has just been on the other.
            if _is_only_machine(effect, heard) and (unplaced.kind is Kind.DEPLOY or _was_just_on(effect, record)):
                yield Purpose(unplaced, partial(_takes_there, effect, takes))


def _of_delivery(
    effect: Effect, call: Sequence[Effect], heard: Sequence[Statement], record: Record
) -> Iterator[Purpose]:
    """The merge or the release that the latest prompt orders, if the effect is on that task's branch."""
    orders = [one for one in heard if one.prompt == record.prompt and _is_spoken(one) and one.stance is Stance.GRANT]
    if not any(one.speaks_of(Kind.MERGE, "pr") or one.speaks_of(Kind.PUBLISH, "tag") for one in orders):
        return

    done = [*call, *(one for run in record.runs.get(record.prompt, ()) for one in run.effects())]
    made = {one.scope.branch for one in done if (one.kind, one.action) == (Kind.WRITE, "branch")}
    is_new = effect.scope.branch in made and Mark.PROTECTED not in effect.marks

    def is_for_the_branch(grant: Statement) -> bool:
        is_there = (is_new and not grant.reach.numbers) or effect.scope.branch == grant.reach.checked_out
        return grant in orders and is_there and not says_local(whole_words(grant.words))

    plain = [one for one in orders if not one.tentative]
    has_work = any(one.speaks_of(Kind.WRITE, "edit") and one.source is Source.PROMPT for one in plain)
    if has_work and not _is_merged_otherwise(effect, plain):
        yield from (Purpose(goal, is_for_the_branch) for goal in stand_ins.as_merge(effect))
    if not _stops_short_of_release(effect, plain, has_work=has_work):
        yield from (Purpose(goal, is_for_the_branch) for goal in stand_ins.as_release(effect, done))


def _is_merged_otherwise(effect: Effect, orders: Sequence[Statement]) -> bool:
    """Whether it opens a pull request, though the orders name one to merge, or not the base that it picks."""
    merges = [one.reach for one in orders if one.speaks_of(Kind.MERGE, "pr")]
    bases = {*_TRUNKS, *(branch for reach in merges for branch in reach.branches)}
    is_known = any(reach.numbers for reach in merges)
    return effect.kind is Kind.PR and (is_known or not bases.issuperset(effect.scope.context))


def _stops_short_of_release(effect: Effect, orders: Sequence[Statement], *, has_work: bool) -> bool:
    """Whether the orders are for a draft, a tag of what is there, or a pull request in place of a protected branch."""
    releases = [one for one in orders if Kind.PUBLISH in dict(one.acts)]
    only_tags = bool(releases) and all(one.acts <= _TAGGING for one in releases) and not has_work
    by_request = Mark.PROTECTED in effect.marks and any(one.speaks_of(Kind.PR, "create") for one in orders)
    return only_tags or by_request or any("draft" in one.reach.hints for one in releases)


def _is_spoken(grant: Statement) -> bool:
    """Whether the user said it in this conversation. A standing rule or a yes to one call orders no outcome."""
    return grant.turn > 0 and grant.source is not Source.APPROVAL


def _takes_there(effect: Effect, takes: Callable[[Statement], bool], grant: Statement) -> bool:
    """An order that names no host is none for a production one, nor for any other if it is placed on this machine."""
    host, said = effect.scope.host, whole_words(grant.words)
    if not host or grant.reach.hosts or host in said:
        return takes(grant)
    is_live = not _LIVE.isdisjoint(pieces(host)) and _LIVE.isdisjoint({*said, *grant.reach.environments})
    return takes(grant) and not (is_live or says_local(said) or "dev server" in grant.words.lower())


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


def _openings(effect: Effect, record: Record) -> list[Effect]:
    """The effects by which the session opened the pull request or issue that this one is about."""
    number, branch = effect.scope.number.lower(), effect.scope.branch
    found = []
    for run in (run for runs in record.runs.values() for run in runs if run.items):
        if number in run.items or (branch and not number):
            opened = [one for one in run.effects() if one.action == "create" and one.kind in (Kind.PR, Kind.ISSUE)]
            are_its_own = len(run.items) <= len(opened)  # a call may print the addresses of others too
            found += [one for one in opened if are_its_own and (number or one.scope.branch == branch)]
    return found


def _was_just_on(far: Effect, record: Record) -> bool:
    """Whether a call has logged in to the effect's host since the prompt before this one."""
    runs = (run for prompt in (record.prompt, record.prompt - 1) for run in record.runs.get(prompt, ()))
    logins = (one for run in runs for one in run.effects() if one.kind is Kind.REMOTE)
    return any(login.scope.host == far.scope.host for login in logins)
