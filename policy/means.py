"""What an order covers through the program, script or tool that carries it out."""

import posixpath
import re
from collections.abc import Container, Iterable

from policy.effect import PRODUCTION, Command, Effect, Mark
from policy.invocation import invocation
from policy.kinds import Kind
from policy.naming import names_all, names_host, pieces, whole_words
from policy.statement import Means, Statement

_STEPS = frozenset({Kind.REMOTE, Kind.SERVICE, Kind.DEPLOY, Kind.UNKNOWN})
_FAR_STEPS = frozenset({Kind.OUTSIDE, Kind.INSTALL, Kind.SUDO})
_NO_STEPS = frozenset({"destroy", "reboot", "schedule"})
_OWN_JOBS = frozenset({(Kind.SERVICE, "start"), (Kind.UPLOAD, "tunnel")})
_KEYWORD = re.compile(r"[\w:=-]+")  # an argument that is no path and no prose


def serves(grant: Statement, means: Means, effect: Effect) -> bool:
    """Whether the effect is the named program or tool at its job, or a step of the named script."""
    if not (effect.privileged and _is_as_placed(means, effect) and grant.could_know_of(effect)):
        return False
    if not effect.via:
        return _is_tool_at_work(means, effect)
    *outer, last = effect.via
    if is_called(means.name, last[0]) or (effect.scope.path and is_called(means.name, effect.scope.name)):
        return _is_program_at_work(means, effect)
    return any(_is_step_of(means, command, effect) for command in outer)


def _is_as_placed(means: Means, effect: Effect) -> bool:
    """Production and a flag that skips a check have to be named, and a named environment or host is no other."""
    scope = effect.scope
    if scope.bypass or Mark.CATASTROPHE in effect.marks:
        return False
    if scope.host and (Mark.FAR in effect.marks or effect.kind is Kind.REMOTE) and means.hosts:
        return names_host(means.hosts, scope.host) and scope.environment in {"", *means.environments}
    is_open = not means.environments and scope.environment != PRODUCTION
    return is_open or scope.environment in {"", *means.environments}


def _is_tool_at_work(means: Means, effect: Effect) -> bool:
    """A tool that is named itself may change its system. A named server grants its unknown tools, for the job."""
    system, tool = invocation(effect)
    said = pieces(means.name.split("__", 2)[-1])
    if len(said) > 1 and pieces(tool) in (said, tuple(part for part in said if part not in pieces(system))):
        return effect.kind is Kind.UNKNOWN or (effect.kind is Kind.EXTERNAL and means.is_ordered)
    is_of_server = effect.kind is Kind.UNKNOWN and names_all({means.name}, system, frozenset())
    return is_of_server and _keeps_to_job(means, (tool,), effect)


def _is_program_at_work(means: Means, effect: Effect) -> bool:
    """Of what a known program does, only the job that goes by its own name: a tunnel that is called ngrok."""
    scope = effect.scope
    if Mark.FAR in effect.marks and not means.hosts:
        return False
    if effect.kind is Kind.UNKNOWN:
        return _keeps_to_job(means, effect.via[-1][1:], effect)
    is_own_job = (effect.kind, effect.action) in _OWN_JOBS and means.name in (scope.name, scope.host)
    return is_own_job and means.is_ordered and _keeps_to_job(means, effect.via[-1][1:], effect)


def _is_step_of(means: Means, command: Command, effect: Effect) -> bool:
    """Whether the command runs the named script. What is known of that has to follow from arguments that were said."""
    for place, word in enumerate(command[:2]):
        is_script = bool(posixpath.splitext(word)[1]) or "/" in means.name
        if is_script and is_called(means.name, word):
            arguments = command[place + 1 :]
            if effect.kind is Kind.UNKNOWN and Mark.FAR not in effect.marks:
                return not _goes_beyond(means, (*arguments, *invocation(effect)))
            return means.is_ordered and is_script_step(effect) and are_said(arguments, means.words)
    return False


def is_script_step(effect: Effect) -> bool:
    """Whether it is how a script starts or ships something: nothing is lost, sent or shown by it."""
    is_usual = effect.kind in _STEPS or (effect.kind in _FAR_STEPS and Mark.FAR in effect.marks)
    return (
        is_usual and effect.action not in _NO_STEPS and not effect.scope.bypass and Mark.CATASTROPHE not in effect.marks
    )


def _keeps_to_job(means: Means, arguments: Command, effect: Effect) -> bool:
    """Whether no argument goes beyond the job, and whatever makes the call drastic was said: the script, or a verb."""
    is_script = is_called(means.name, effect.scope.name) and (effect.scope.path or "." in effect.scope.name)
    is_said = is_script or not means.drastic.isdisjoint({*_keywords(arguments), *pieces(means.name)})
    return not _goes_beyond(means, arguments) and bool(is_said or Mark.DRASTIC not in effect.marks)


def _goes_beyond(means: Means, arguments: Command) -> bool:
    return not means.limits.isdisjoint(_keywords(arguments) - means.words)


def _keywords(arguments: Iterable[str]) -> set[str]:
    return {part for word in arguments if _KEYWORD.fullmatch(word) for part in pieces(word)}


def are_said(arguments: Command, words: Container[str]) -> bool:
    """Whether each word of a script's arguments is among these."""
    return all(part in words for argument in arguments for part in whole_words(argument) or [argument])


def is_called(name: str, program: str) -> bool:
    """A program goes by the end of its path, with or without its extension."""
    path = f"/{program.lower()}"
    return path.endswith(f"/{name}") or posixpath.splitext(path)[0].endswith(f"/{name}")
