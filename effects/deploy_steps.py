"""Which effects on another machine are the usual steps of a deploy by hand: copy, unpack, build, restart and check."""

import posixpath
from dataclasses import replace

from effects.programs.words import words
from effects.world import within
from policy.effect import Effect, Mark
from policy.kinds import Kind

_SERVICE_ACTIONS = ("start", "stop", "restart")


def with_deploy_mark(effect: Effect) -> Effect:
    """The effect with `Mark.DEPLOYS`, if it is such a step. Its `Mark.LOOKS` has to be set."""
    return replace(effect, marks=effect.marks | Mark.DEPLOYS) if effect.scope.host and _is_a_step(effect) else effect


def _is_a_step(effect: Effect) -> bool:
    scope, is_far, listed = effect.scope, Mark.FAR in effect.marks, words("deploying")
    if effect.marks & (Mark.UNRESOLVED | Mark.CATASTROPHE):
        return False
    match effect.kind, effect.action:
        case Kind.REMOTE, "shell":
            return Mark.LOOKS in effect.marks and not scope.system
        case Kind.UPLOAD, "file":
            return effect.rule == "ssh" and bool(scope.context) and _may_hold_a_build(scope.path)
        case Kind.OUTSIDE, "edit" if is_far:
            program = posixpath.basename(effect.via[-1][0]) if effect.via and effect.via[-1] else ""
            return program in listed["placing"] and _may_hold_a_build(scope.path)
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
