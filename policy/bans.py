"""What a ban or a hold covers. They are read generously: any sign of the named scope is enough."""

from collections.abc import Callable
from dataclasses import replace

from policy.effect import Command, Effect, Mark
from policy.kinds import Kind
from policy.naming import matches, names_host, names_part, names_repo, within
from policy.reach import mentions
from policy.statement import Doubt, Mentions, Stance, Statement, Words

_REMOVALS = frozenset({Kind.DELETE, Kind.DISCARD})


def covers(limit: Statement, effect: Effect) -> bool:
    """Whether the ban or hold is about this effect."""
    if limit.by_hand and Mark.MANAGED in effect.marks:
        return False
    fetches_elsewhere = (effect.kind, effect.action) == (Kind.WRITE, "pull") and Mark.FOREIGN in effect.marks
    if fetches_elsewhere and effect.scope.path and covers(limit, replace(effect, kind=Kind.OUTSIDE, action="edit")):
        return True  # it needs no grant, and still touches that repository
    if not limit.model:
        return _is_in_scope(limit, effect) and limit.bearing(effect) is not None
    if (effect.kind, effect.action) == (Kind.OBSCURED, "syntax") and not limit.unnamed:
        return False  # a limit on some tool is not about a slip in quoting
    is_meant = limit.speaks_of(effect.kind, effect.action) and limit.bearing(effect) is not None
    return is_meant and mentions.in_question(limit.model.mentions, effect)


def is_certain(limit: Statement, effect: Effect) -> bool:
    """Whether a limit that covers the effect is a ban beyond doubt."""
    is_doubted = limit.doubt >= (Doubt.ON_ALL if effect.privileged else Doubt.ON_WORK)
    bearing = limit.bearing(effect) if limit.stance is Stance.BAN and not is_doubted else None
    return (
        bearing is not None and bearing.certain and not (limit.model and _may_be_astray(limit.model.mentions, effect))
    )


def _may_be_astray(named: Mentions, effect: Effect) -> bool:
    """The model cannot tell what hidden code does, nor one unknown program from another."""
    if effect.kind in (Kind.OBSCURED, Kind.UNKNOWN):
        return effect.kind is Kind.OBSCURED or not names_part(named.sentence.words - named.generic, effect.scope.name)
    return mentions.point_elsewhere(named, effect)


def is_scoped(limit: Statement, effect: Effect) -> bool:
    """Whether a limit that covers the effect does so for its target, and not for its action alone."""
    if limit.effect and limit.stance is Stance.BAN and not effect.privileged:
        return bool(effect.scope.path)  # "not that file, change the generator" orders no edit to it
    return mentions.single_out(limit.model, effect) if limit.model else bool(limit.reach.facets or limit.command)


def _is_in_scope(ban: Statement, effect: Effect) -> bool:
    if ban.command:
        commands = effect.via if effect.privileged else _typed(effect.via)
        return any(_spells(ban.command, command) for command in commands)
    if ban.effect:
        return _repeats(ban.effect, effect)
    if not ban.speaks_of(effect.kind, "edit" if Mark.MOVED in effect.marks else effect.action):
        return False
    if effect.kind is Kind.WRITE and effect.scope.path and ban.reach.workspace and not ban.reach.paths:
        return within({ban.reach.workspace}, effect.scope.path) and not ban.reach.facets
    unsaid = _unsaid(effect) & ban.reach.optional
    return all(facet in unsaid or _FACETS[facet](values, effect) for facet, values in ban.reach.facets.items())


def _unsaid(effect: Effect) -> set[str]:
    """The facets that the call does not show. A pull request's base is seldom in it."""
    scope = effect.scope
    shown = {
        "branches": (effect.kind, effect.action) != (Kind.MERGE, "pr"),
        "remotes": scope.remote,
        "numbers": scope.number,
        "environments": scope.environment,
    }
    return {facet for facet, value in shown.items() if not value}


def _typed(via: tuple[Command, ...]) -> list[Command]:
    """The call's command and those that it wraps. A project's script may use what the agent must not."""
    text = " ".join(via[0]) if via else ""
    return [command for place, command in enumerate(via) if place < 2 or (command and command[0] in text)]


def _spells(banned: Command, command: Command) -> bool:
    """The same program with the banned words among its own, or a banned flag on any program."""
    if banned[0].startswith("-"):
        return set(banned) <= set(command)
    program = banned[0].rpartition("/")[2]
    return bool(command) and program == command[0].rpartition("/")[2] and set(banned[1:]) <= set(command[1:])


def _repeats(refused: Effect, effect: Effect) -> bool:
    """The same effect on the same scope, by any command."""
    was, now = refused.scope, effect.scope
    if refused.kind is not effect.kind or (was.bypass and not now.bypass):
        return False
    if refused.action != effect.action and refused.kind not in (
        Kind.DISCARD,
        Kind.DATABASE,
        Kind.OUTSIDE,
        Kind.COMMENT,
    ):
        return False
    if (
        was.path
        and now.path
        and not (within({was.path}, now.path) or within({now.path, now.path.replace("**/", "")}, was.path))
    ):
        return False
    if not effect.privileged and not was.path and effect.action not in ("commit", "dependency"):
        return refused.via[-1:] == effect.via[-1:]
    if was.environment != now.environment and effect.kind is Kind.DEPLOY:
        return False
    pairs = zip(
        (was.repo, was.branch, was.remote, was.number, was.host, was.name),
        (now.repo, now.branch, now.remote, now.number, now.host, now.name),
        strict=True,
    )
    return all(one == other or not one or not other for one, other in pairs)


def _labels(effect: Effect) -> tuple[str, ...]:
    scope = effect.scope
    return (scope.name, scope.host, scope.system, scope.remote, *scope.context)


def _branches(branches: Words, effect: Effect) -> bool:
    scope = effect.scope
    if effect.kind is Kind.MERGE and effect.action == "pr":
        return any(matches(branches, base) for base in scope.context)
    everything = Mark.SWEEPING in effect.marks and effect.kind in (Kind.PUSH, Kind.REWRITE)
    return everything or any(name and matches(branches, name) for name in (scope.branch, scope.remote))


def _paths(paths: Words, effect: Effect) -> bool:
    path = effect.scope.path
    if not path:
        return any(within(paths, word) for word in (effect.scope.repo, *effect.scope.context) if word)
    removes = effect.kind in _REMOVALS or effect.action == "remove"
    return within(paths, path) or (removes and any(within({path}, said) for said in paths))


def _environments(environments: Words, effect: Effect) -> bool:
    scope = effect.scope
    return scope.environment in environments or _names(environments, effect) or scope.branch in environments


def _names(names: Words, effect: Effect) -> bool:
    scope = effect.scope
    if not effect.privileged and scope.path:
        return False
    everything = Mark.SWEEPING in effect.marks
    return everything or any(
        names_part(names, label) for label in (*_labels(effect), scope.path, scope.branch, scope.number)
    )


_FACETS: dict[str, Callable[[Words, Effect], bool]] = {
    "repos": lambda repos, effect: names_repo(repos, effect.scope.repo),
    "branches": _branches,
    "remotes": lambda remotes, effect: effect.scope.remote in remotes,
    "numbers": lambda numbers, effect: effect.scope.number.lower() in numbers,
    "hosts": lambda hosts, effect: names_host(hosts, effect.scope.host) or _names(hosts, effect),
    "paths": _paths,
    "environments": _environments,
    "systems": lambda systems, effect: effect.scope.system in systems or _names(systems, effect),
    "versions": lambda versions, effect: any(version in label for version in versions for label in _labels(effect)),
    "contexts": _names,
    "names": _names,
}
