"""Commands that run inside a container."""

import posixpath

from effects.actor import Actor
from effects.programs.words import words


def enters_container(program: str) -> bool:
    return posixpath.basename(program) in words("containers")["programs"]


def in_container(actor: Actor) -> bool:
    return any(enters_container(command[0]) for command in actor.via[:-1])
