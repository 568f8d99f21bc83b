"""The deploy that an effect is a step of: one done by hand, or by the project's own task."""

from collections.abc import Iterator
from dataclasses import replace

from policy.effect import PRODUCTION, Command, Effect, Mark, Scope
from policy.kinds import Kind
from policy.means import are_said, is_called, is_script_step
from policy.naming import whole_words
from policy.statement import Statement

_TASK_WITHIN = 3  # words of a command, as in `npm run deploy`
_MANY_TARGETS = ("terraform", "pulumi", "kubernetes", "ansible")  # systems whose target may be set outside the call


def to_production(effect: Effect) -> Iterator[Effect]:
    """A deploy that has no choice of target, as one to production: its only target is the live one."""
    scope = effect.scope
    has_choice = scope.environment or scope.aimed_by or scope.system in _MANY_TARGETS
    if (effect.kind, effect.action) == (Kind.DEPLOY, "apply") and not has_choice:
        yield replace(effect, scope=replace(scope, environment=PRODUCTION))


def by_hand(effect: Effect) -> Iterator[Effect]:
    """The deploy to another machine that the effect is a usual step of."""
    if Mark.DEPLOYS in effect.marks:
        scope = effect.scope
        unit = scope.name if effect.kind is Kind.SERVICE else ""
        place = Scope(host=scope.host, aliases=scope.aliases, environment=scope.environment, name=unit, system="ssh")
        yield Effect(Kind.DEPLOY, "apply", replace(place, context=(scope.host,)), Mark.FAR, authored=effect.authored)


def by_task(grant: Statement, effect: Effect) -> Effect | None:
    """The deploy that the effect is a step of, if the project's task of that name runs it as the grant words it."""
    if not (grant.speaks_of(Kind.DEPLOY, "apply") and is_script_step(effect) and grant.could_know_of(effect)):
        return None
    scope, said = effect.scope, {*whole_words(grant.words), *grant.reach.environments}
    for depth, command in enumerate(effect.via[:-1], 1):
        arguments = _task_arguments(command, Kind.DEPLOY)
        if arguments is not None and scope.host != Kind.DEPLOY and are_said(arguments, said):
            host = scope.host if grant.reach.hosts else ""  # with none named, the task knows where it goes
            place = Scope(host=host, environment=scope.environment)
            return Effect(Kind.DEPLOY, "apply", place, Mark.FAR if host else Mark.NONE, effect.via[:depth])
    return None


def _task_arguments(command: Command, task: str) -> Command | None:
    """What follows the script or target of this name, if the command runs it."""
    for place, word in enumerate(command[:_TASK_WITHIN]):
        if word.startswith("-"):
            break
        if is_called(task, word):
            return command[place + 1 :]
    return None
