"""Commands that work on a throwaway project in scratch, where nothing is lost and no hook gates anything."""

import re
from collections.abc import Sequence

from effects.actor import Actor
from policy.kinds import Kind

_BEFORE_VALUE = re.compile(r"^[^=/]*=|^-\w(?=[/~.])")
_MACHINE_WIDE = ("-g", "--global", "--system", "--user")
_SERVER_BOUND = ("p4",)  # its server says where its files are, whatever the current folder is


def is_trial(kind: Kind, action: str, program: str, words: Sequence[str], actor: Actor) -> bool:
    """Whether the effect concerns the project in the current folder, and the command never leaves scratch."""
    if not (kind is Kind.DISCARD or (kind, action) == (Kind.GUARD, "hooks")) or not actor.in_scratch(actor.cwd):
        return False
    if program.endswith(_SERVER_BOUND) or any(word in _MACHINE_WIDE for word in words):
        return False
    settings = (value for name, value in actor.env.items() if value and name != "PATH")
    return all(map(actor.in_scratch, (*(_BEFORE_VALUE.sub("", word) for word in words), *settings)))
