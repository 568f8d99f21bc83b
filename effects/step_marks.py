"""The usual steps of deploying the project to another machine, and of installing or restarting it on this one."""

import posixpath
from dataclasses import replace
from functools import reduce
from operator import or_

from effects.programs.words import words
from effects.world import World, within
from policy.effect import Effect, Mark
from policy.kinds import Kind
from policy.naming import pieces

_SERVICE_ACTIONS = ("start", "stop", "restart")
_DEVELOPMENT_PORTS = range(3000, 10_000)


def with_step_marks(effect: Effect, world: World) -> Effect:
    """The effect with a mark for each sort of step that it is. Its `Mark.LOOKS` has to be set."""
    if not effect.privileged:
        return effect
    if effect.scope.host:
        steps = {
            Mark.DEPLOYS: _deploys(effect),
            Mark.BY_PRODUCT: _is_by_product(effect),
            Mark.CATCHES_UP: _pulls(effect),
        }
    else:
        is_server = _kills_a_server(effect)
        is_own = is_server or _installs_own(effect, world) or _kills_own(effect)
        steps = {Mark.OWN_PROGRAM: is_own, Mark.DEV_SERVER: is_server}
    return replace(effect, marks=reduce(or_, (mark for mark, is_one in steps.items() if is_one), effect.marks))


def _installs_own(effect: Effect, world: World) -> bool:
    scope, listed = effect.scope, words("installing")
    if (effect.kind, effect.action) == (Kind.INSTALL, "add"):
        return any(word == "." or word.startswith("./") for word in (scope.name, *scope.context))
    folders = (folder.replace("~", world.home, 1) for folder in listed["program_folders"])
    if (effect.kind, effect.action) != (Kind.OUTSIDE, "edit") or posixpath.dirname(scope.path) not in folders:
        return False
    if _program(effect) not in listed["copying"]:
        return _program(effect) in listed["compiling"] and "-o" in effect.via[-1]
    sources = [word for word in effect.via[-1][1:-1] if not word.startswith("-")]
    is_built = all(within(posixpath.normpath(posixpath.join(world.root, word)), world.root) for word in sources)
    return is_built and posixpath.basename(scope.path) in (posixpath.basename(word.rstrip("/")) for word in sources)


def _is_one_kill(effect: Effect) -> bool:
    return (effect.kind, effect.action) == (Kind.SERVICE, "kill") and not effect.marks


def _kills_own(effect: Effect) -> bool:
    """Whether it kills by a name that is no runtime's and no shared service's."""
    name = "" if effect.scope.number else effect.scope.name.lower()
    is_shared = name in words("restarting")["runtimes"] or name.startswith(words("deploying")["infrastructure"])
    return _is_one_kill(effect) and bool(name) and not is_shared


def _kills_a_server(effect: Effect) -> bool:
    if not _is_one_kill(effect):
        return False
    port, listed = effect.scope.port, words("restarting")
    if port:
        return int(port) in _DEVELOPMENT_PORTS and port not in listed["shared_ports"]
    patterns = effect.scope.name.lower().split("|")
    return all(not set(pieces(pattern)).isdisjoint(listed["servers"]) for pattern in patterns)


def _pulls(effect: Effect) -> bool:
    return effect.kind is Kind.OUTSIDE and _program(effect) == "git" and effect.via[-1][1:2] in (("pull",), ("fetch",))


def _is_by_product(effect: Effect) -> bool:
    if (effect.kind, effect.action) != (Kind.OUTSIDE, "edit") or effect.marks != Mark.FAR:
        return False
    path = posixpath.normpath(effect.scope.path or "/")
    is_log = posixpath.splitext(path)[1] in words("deploying")["log_extensions"] and not within(path, "/var/log")
    return "*" not in path and _may_hold_a_build(path) and (is_log or path.startswith("/tmp/"))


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
    is_data = not set(posixpath.basename(path).lower().split(".")).isdisjoint(words("deploying")["data_names"])
    return not (is_system or is_data) and "/." not in f"/{path}"
