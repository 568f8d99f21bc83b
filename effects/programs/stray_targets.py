"""Paths outside the workspace that a build tool or formatter is told to write, where its spec names none."""

import re
from collections.abc import Iterator
from itertools import pairwise

from effects.actor import Actor
from effects.programs.matching import Match

_FIXING = "--fix --write --in-place --update-all --apply"
_OUTPUT_OPTION = re.compile(
    r"-o|--?(?:out|output|dest|destination|target)[-_]?(?:dir|file|path|directory)?", re.IGNORECASE
)


def stray_targets(match: Match, actor: Actor) -> Iterator[str]:
    does, arguments = match.does, match.arguments
    if does.get("effect") not in ("write:format", "write:build", "write:run", "write:test") or "reader" in does:
        return
    settings = (*pairwise(arguments.words), *(word.partition("=")[::2] for word in arguments.words))
    paths = [value for option, value in settings if _OUTPUT_OPTION.fullmatch(option)] if "writes" not in does else []
    if "edits" not in does and (does["effect"] == "write:format" or arguments.has(_FIXING)):
        values = {value for option, value in settings if option.startswith("-") and "config" in option}
        paths += [operand for operand in arguments.operands if operand not in values]
    for path in paths:
        if path.startswith(("/", "~", "..")) and not actor.in_workspace(path) and not actor.in_scratch(path):
            yield path
