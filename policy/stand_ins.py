"""People order an outcome, and a call is one way to it. These are the plainer effects that an effect may stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from policy.effect import Effect, Mark, Scope
from policy.kinds import Kind
from policy.reach.repository import USUAL_REMOTE

_PLAIN_STEPS = {
    (Kind.REWRITE, "force"): (Kind.PUSH, "push"),
    (Kind.REWRITE, "amend"): (Kind.COMMIT, "commit"),
    (Kind.WRITE, "amend"): (Kind.WRITE, "commit"),
}


def as_plain_step(effect: Effect) -> Iterator[Effect]:
    """The step of delivery that it carries out by a graver way. It spends a grant for that step, and needs its own."""
    if act := _PLAIN_STEPS.get((effect.kind, effect.action)):
        yield replace(effect, kind=act[0], action=act[1])


def as_opening(effect: Effect, openings: Sequence[Effect]) -> Iterator[Effect]:
    """The opening of the pull request or issue that it fills in, which could have set the same text and labels.

    `openings` opened the effect's number or branch. A new base is another request.
    """
    scope = effect.scope
    if effect.action == "label" or (effect.action == "edit" and {scope.number}.issuperset(scope.context)):
        foreign = effect.marks & Mark.FOREIGN
        for opening in openings:
            is_there = not foreign or opening.scope.repo == scope.repo
            if opening.kind is effect.kind and opening.marks & Mark.FOREIGN == foreign and is_there:
                yield opening


def as_merge(effect: Effect) -> Iterator[Effect]:
    """The merge that new work cannot get to without this push or pull request."""
    scope = effect.scope
    is_plain = not (scope.bypass or effect.marks & ~Mark.NEW_BRANCH) and scope.remote in ("", USUAL_REMOTE)
    if is_plain and (effect.kind, effect.action) in ((Kind.PUSH, "push"), (Kind.PR, "create")):
        yield Effect(Kind.MERGE, "pr", Scope(repo=scope.repo, branch=scope.branch))


def as_outcome(effect: Effect, call: Sequence[Effect]) -> Iterator[Effect]:
    """The restart or the deploy that it is a part of."""
    scope = effect.scope
    if effect.kind is Kind.SERVICE and effect.action in ("start", "stop") and _is_started(effect, call):
        yield replace(effect, action="restart")
    if Mark.DEPLOYS in effect.marks:
        unit = scope.name if effect.kind is Kind.SERVICE else ""
        place = Scope(host=scope.host, aliases=scope.aliases, environment=scope.environment, name=unit)
        yield Effect(Kind.DEPLOY, "apply", replace(place, context=(scope.host,)), Mark.FAR, authored=effect.authored)


def unplaced(effect: Effect) -> Iterator[Effect]:
    """A deploy or a change to a service on another machine, as an order that names no machine has it."""
    if Mark.FAR in effect.marks and effect.kind in (Kind.DEPLOY, Kind.SERVICE) and effect.action != "reboot":
        yield replace(effect, scope=replace(effect.scope, host="", aliases=()), marks=effect.marks & ~Mark.FAR)


def spent_by(effect: Effect, call: Sequence[Effect]) -> Iterator[Effect]:
    """The outcomes whose one-off grants are used by the effect. A look uses none."""
    outcomes = [] if Mark.LOOKS in effect.marks else list(as_outcome(effect, call))
    yield from outcomes
    for each in (effect, *outcomes):
        yield from unplaced(each)


def _is_started(effect: Effect, call: Sequence[Effect]) -> bool:
    """Whether the call leaves the same service running that it stops."""
    actions = [one.action for one in call if one.kind is Kind.SERVICE and one.scope == effect.scope]
    return "stop" in actions and actions[-1] == "start"
