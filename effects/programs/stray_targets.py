"""Paths outside the workspace that a build tool or formatter is told to write, where its spec names none."""

import re
from collections.abc import Iterator
from itertools import pairwise

from effects.actor import Actor
from effects.programs.matching import Match
from effects.programs.schema import Spec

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
    yield from (path for path in paths if _is_stray(path, actor))


def moved_outputs(spec: Spec, match: Match, actor: Actor) -> list[str]:
    """The folders outside the workspace to which the call's own variables send the program's local work."""
    does = match.does
    if "runs" in does or not does.get("effect", "write:" if "reader" in does else "").startswith("write:"):
        return []
    values = (actor.env.get(name) for name in spec.get("output_variables", "").split())
    return [path for path in values if path and _is_stray(path, actor)]


def _is_stray(path: str, actor: Actor) -> bool:
    return path.startswith(("/", "~", "..")) and not actor.in_workspace(path) and not actor.in_scratch(path)
