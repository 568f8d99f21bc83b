"""Effects that come with another effect of the same call, and that a grant for the other therefore brings."""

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


def needed_by(effect: Effect, granted: Effect) -> bool:
    if Mark.CATASTROPHE in effect.marks:
        return False
    if granted.kind in _FACES.get(effect.kind, ()):
        return granted.via == effect.via
    return granted.kind in _CARRIES.get(effect.kind, ()) and granted.via[: len(effect.via)] == effect.via
