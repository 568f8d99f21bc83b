"""Commands that work on a throwaway project in scratch, where nothing is lost and no hook gates anything."""

import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.programs.words import words
from policy.kinds import Kind

_BEFORE_VALUE = re.compile(r"^[^=/]*=|^-\w(?=[/~.])")


def is_trial(kind: Kind, action: str, program: str, args: Sequence[str], actor: Actor) -> bool:
    """Whether the effect concerns the project in the current folder, and the command never leaves scratch."""
    if not (kind is Kind.DISCARD or (kind, action) == (Kind.GUARD, "hooks")) or not actor.in_scratch(actor.cwd):
        return False
    listed = words("trials")
    if program.endswith(listed["server_bound"]) or any(word in listed["machine_wide"] for word in args):
        return False
    settings = (value for name, value in actor.env.items() if value and name != "PATH")
    return all(map(actor.in_scratch, (*(_BEFORE_VALUE.sub("", word) for word in args), *settings)))
