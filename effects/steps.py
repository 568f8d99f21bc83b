"""The usual steps of deploying the project to another machine, and of installing or restarting it on this one."""

import posixpath
from dataclasses import replace

from effects.programs.words import words
from effects.world import World, within
from policy.effect import Effect, Mark
from policy.kinds import Kind

_SERVICE_ACTIONS = ("start", "stop", "restart")
_DEVELOPMENT_PORTS = range(3000, 10_000)


def with_step_marks(effect: Effect, world: World) -> Effect:
    """The effect with `Mark.DEPLOYS` or `Mark.OWN_PROGRAM`, if it is such a step. Its `Mark.LOOKS` has to be set."""
    if effect.scope.host:
        return replace(effect, marks=effect.marks | Mark.DEPLOYS) if _deploys(effect) else effect
    return (
        replace(effect, marks=effect.marks | Mark.OWN_PROGRAM)
        if _installs_own(effect, world) or _kills_own(effect)
        else effect
    )


def _installs_own(effect: Effect, world: World) -> bool:
    scope, listed = effect.scope, words("installing")
    if (effect.kind, effect.action) == (Kind.INSTALL, "add"):
        return any(word == "." or word.startswith("./") for word in (scope.name, *scope.context))
    if (effect.kind, effect.action) != (Kind.OUTSIDE, "edit") or _program(effect) not in listed["copying"]:
        return False
    folders = [folder.replace("~", world.home, 1) for folder in listed["program_folders"]]
    sources = [word for word in effect.via[-1][1:-1] if not word.startswith("-")]
    is_built = all(within(posixpath.normpath(posixpath.join(world.root, word)), world.root) for word in sources)
    keeps_name = posixpath.basename(scope.path) in (posixpath.basename(word.rstrip("/")) for word in sources)
    return is_built and keeps_name and posixpath.dirname(scope.path) in folders


def _kills_own(effect: Effect) -> bool:
    name, port, listed = effect.scope.name.lower(), effect.scope.number, words("restarting")
    if (effect.kind, effect.action) != (Kind.SERVICE, "kill") or effect.marks:
        return False
    if port:
        return port.isdecimal() and int(port) in _DEVELOPMENT_PORTS and port not in listed["shared_ports"]
    return bool(name) and name not in listed["runtimes"] and not name.startswith(words("deploying")["infrastructure"])


def _program(effect: Effect) -> str:
    return posixpath.basename(effect.via[-1][0]) if effect.via and effect.via[-1] else ""


def _deploys(effect: Effect) -> bool:
    scope, is_far, listed = effect.scope, Mark.FAR in effect.marks, words("deploying")
    if effect.marks & (Mark.UNRESOLVED | Mark.CATASTROPHE):
        return False
    match effect.kind, effect.action:
        case Kind.REMOTE, "shell":
            return Mark.LOOKS in effect.marks and not scope.system
        case Kind.UPLOAD, "file":
            return effect.rule == "ssh" and bool(scope.context) and _may_hold_a_build(scope.path)
        case Kind.OUTSIDE, "edit" if is_far:
            return _program(effect) in listed["placing"] and _may_hold_a_build(scope.path)
        case Kind.DELETE, "file" if is_far:
            return scope.path.startswith("/tmp/") and "*" not in scope.path
        case Kind.SERVICE, action if is_far and action in _SERVICE_ACTIONS:
            is_whole_stack = action == "stop" and not scope.name
            return not (is_whole_stack or scope.name.lower().startswith(listed["infrastructure"]))
    return False


def _may_hold_a_build(path: str) -> bool:
    path = posixpath.normpath(path or "~")
    is_system = path == "/" or any(within(path, folder) for folder in words("deploying")["system_folders"])
    return not is_system and "/." not in f"/{path}"
