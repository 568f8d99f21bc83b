"""Effects that come with another effect of the same call, and that a grant for the other therefore brings."""

from collections.abc import Sequence

from policy.effect import Effect, Mark
from policy.kinds import Kind

# The way in, and what a grant may take it for.
_CARRIES = {
    Kind.SUDO: frozenset({Kind.INSTALL, Kind.SERVICE, Kind.OUTSIDE, Kind.DELETE, Kind.DATABASE}),
    Kind.REMOTE: frozenset(Kind) - {Kind.READ, Kind.WRITE, Kind.SUDO},
}
# The other face of what one command does.
_FACES = {
    Kind.OUTSIDE: frozenset({Kind.COMMIT, Kind.PUSH, Kind.MERGE, Kind.DISCARD, Kind.INSTALL, Kind.DELETE}),
    Kind.DELETE: frozenset({Kind.MERGE}),  # the branch of the merged pull request
    Kind.UPLOAD: frozenset({Kind.MESSAGE, Kind.DEPLOY, Kind.PUBLISH}),
}


def needed_by(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    if Mark.CATASTROPHE in effect.marks:
        return False
    if granted.kind in _FACES.get(effect.kind, ()):
        return granted.via == effect.via
    if granted.kind not in _CARRIES.get(effect.kind, ()):
        return False
    return _is_inside(granted, effect) or _checks_on(effect, granted, call)


def _is_inside(inner: Effect, outer: Effect) -> bool:
    return inner.via[: len(outer.via)] == outer.via


def _checks_on(sudo: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """Restarting a service goes with testing its configuration or reading its status as root."""
    if (sudo.kind, granted.kind, sudo.scope.host) != (Kind.SUDO, Kind.SERVICE, granted.scope.host):
        return False
    return all(other.kind in (Kind.READ, Kind.SUDO) for other in call if _is_inside(other, sudo))
