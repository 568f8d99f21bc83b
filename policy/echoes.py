"""A call that repeats the user's own words, their verb and their target, where no scope was read that fits it."""

from collections.abc import Iterator
from itertools import pairwise

from policy.effect import Effect, Mark
from policy.kinds import Kind
from policy.naming import names_all, names_host, names_part, pieces
from policy.reach import places, repository
from policy.statement import NOTHING, Echo, Stance, Statement

# What has a branch or a file for its scope, or shows a secret, is granted only by a reading in full.
_GRANTABLE = frozenset(
    {Kind.DELETE, Kind.ISSUE, Kind.PR, Kind.PUBLISH, Kind.DEPLOY, Kind.CI, Kind.DATABASE, Kind.UPLOAD}
    | {Kind.INSTALL, Kind.SERVICE, Kind.EXTERNAL}
)
_DESTROYS = frozenset({"destroy", "remove", "delete", "drop", "truncate", "reset", "yank", "close", "kill", "reboot"})
_CARRIERS = frozenset({Kind.SUDO, Kind.REMOTE})  # their words are those of a command that is judged for itself
_TOO_WIDE = Mark.CATASTROPHE | Mark.SWEEPING | Mark.UNRESOLVED
_PREFIX = 2  # letters that a program's name may put before a verb, as scancel does


def grants(grant: Statement, effect: Effect) -> bool:
    """The action is the one ordered, and every part of its target stands in the order."""
    echo, scope = grant.reach.echo, effect.scope
    if not echo or effect.kind not in _GRANTABLE or effect.marks & _TOO_WIDE or scope.bypass or scope.branch:
        return False
    if scope.path and "://" not in scope.path:
        return False
    is_ordered = grant.speaks_of(effect.kind, effect.action) or _repeats_order(echo, effect)
    return is_ordered and _names_target(echo, effect) and _is_placed(grant, echo, effect)


def forbids(limit: Statement, effect: Effect) -> bool:
    """The action is the one forbidden, and every name in the ban stands in the call."""
    echo = limit.reach.echo
    if not echo or not effect.privileged:
        return False
    is_meant = limit.speaks_of(effect.kind, effect.action)
    if not (echo.alone or echo.objects) or (effect.kind in _CARRIERS and not is_meant):
        return False
    if not (echo.alone and is_meant) and (is_meant or not _has_verb(echo, effect)):
        return False
    scope = effect.scope
    labels = (scope.name, scope.number, scope.host, scope.path, scope.branch, scope.environment, scope.system)
    spoken = (*labels, *scope.context, *(word for command in effect.via[-1:] for word in command))
    return all(any(names_part({name}, word) for word in spoken) for name in echo.objects)


def is_verbatim_limit(limit: Statement, effect: Effect) -> bool:
    """Where two verbs have one action, as in "cordon it, don't drain it", the call's own word tells them apart."""
    echo = limit.reach.echo
    return echo is not None and echo.contrasts and limit.stance is not Stance.GRANT and echo.verb in _own_words(effect)


def _own_words(effect: Effect) -> Iterator[str]:
    """The parts of a command's subcommands, or of a tool's name: "stop" and "instances" for aws ec2 stop-instances."""
    if not effect.via:
        yield from (word.lower() for word in effect.scope.context if word.isalpha())
    for command in effect.via[-1:]:
        for before, word in pairwise(command):
            is_plain = word.replace("-", "").replace(":", "").isalpha() and not word.startswith("-")
            if is_plain and not before.startswith("-") and word != effect.scope.name:
                yield from pieces(word)


def _has_verb(echo: Echo, effect: Effect) -> bool:
    program = next((command[0] for command in effect.via[-1:] if command), "")
    is_program = program.endswith(echo.verb) and len(program) - len(echo.verb) <= _PREFIX
    return bool(echo.verb) and (is_program or echo.verb in _own_words(effect))


def _destroys(effect: Effect) -> bool:
    return effect.kind is Kind.DELETE or effect.action in _DESTROYS


def _repeats_order(echo: Echo, effect: Effect) -> bool:
    """Each subcommand is the user's word too, so "delete the tag v1" is no order for `gh release delete v1`."""
    strays = [word for word in _own_words(effect) if word != echo.verb and not names_part(echo.words, word)]
    is_harmless = not _destroys(effect) and effect.kind not in (Kind.PR, Kind.ISSUE, Kind.PUBLISH)
    return _has_verb(echo, effect) and len(strays) <= int(is_harmless)


def _names_target(echo: Echo, effect: Effect) -> bool:
    """What is destroyed has to be the order's object, and not the place that its object is in."""
    scope = effect.scope
    terms = echo.objects if _destroys(effect) else echo.words
    if scope.number:
        return scope.number.lower() in echo.objects
    if scope.path:
        return scope.path.lower().rstrip("/") in terms
    if scope.name and not (scope.host in echo.objects and not _destroys(effect)):
        return names_all(terms, scope.name, NOTHING) and not names_part(echo.words - terms, scope.name)
    placed = (scope.host, scope.environment, *scope.context)
    is_aimed = (echo.alone and _has_verb(echo, effect)) or scope.host in echo.objects
    return is_aimed and any(word and word.lower() in echo.words for word in placed)


def _is_placed(grant: Statement, echo: Echo, effect: Effect) -> bool:
    reach, scope = grant.reach, effect.scope
    on_named_host = bool(scope.host) and names_host(echo.words, scope.host)
    is_elsewhere = Mark.FAR in effect.marks or (scope.host and not scope.system)
    if not on_named_host and (is_elsewhere or not places.machine(reach, effect)):
        return False
    in_repo = repository.repo(reach, effect) or scope.repo.lower() in echo.words
    in_place = (on_named_host or places.environment(reach, effect)) and places.context(reach, effect)
    return in_repo and in_place and places.system(reach, effect) and repository.version(reach, effect)
