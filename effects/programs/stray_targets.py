"""Paths outside the workspace that a build tool or formatter is told to write, where its spec names none."""

import re
from collections.abc import Iterator
from itertools import pairwise

from effects.actor import Actor
from effects.programs.addresses import in_bucket
from effects.programs.matching import Match
from effects.programs.schema import Spec

_FIXING = "--fix -fix --write --in-place --inplace --update-all --apply --autofix --clear-output"
_OUTPUT_OPTION = re.compile(
    r"""(?ix) -o
    | --?(?:out|output|dest|destination|target|report|log|install|export)[-_]?(?:dir|file|path|directory|link)?
    | --?[\w-]+[-_]out | --(?:dbpath|datadir|data-dir)"""
)
_PROJECT_OPTION = re.compile(r"--(?:manifest-path|project|prefix|chdir|package-path|project-dir|working-dir)")
_LOCAL_WORK = ("write:format", "write:build", "write:run", "write:test", "write:serve")
_CHANGES_PROJECT = ("write:format", "write:dependency", "write:sync")


def stray_targets(match: Match, actor: Actor) -> Iterator[str]:
    """The paths outside the workspace and scratch that the command changes, beyond those that its rule selects."""
    does, arguments = match.does, match.arguments
    effect = does.get("effect", "")
    if not effect.startswith("write:") or "reader" in does:
        return
    fixes = effect == "write:format" or arguments.has(_FIXING)
    settings = (*pairwise(arguments.words), *(word.partition("=")[::2] for word in arguments.words))
    paths = []
    if effect in _LOCAL_WORK and "writes" not in does and "runs" not in does:
        paths += [value for option, value in settings if _OUTPUT_OPTION.fullmatch(option)]
    if fixes or effect in _CHANGES_PROJECT:
        paths += [value for option, value in settings if _PROJECT_OPTION.fullmatch(option)]
    if fixes and effect in _LOCAL_WORK and "edits" not in does:
        values = {value for option, value in settings if option.startswith("-") and "config" in option}
        paths += [operand for operand in arguments.operands if operand not in values]
    elif effect == "write:build" and "writes" not in does and not paths:
        paths += _last_of_two(match, actor)
    yield from (path for path in paths if is_stray(path, actor))


def _last_of_two(match: Match, actor: Actor) -> list[str]:
    """The last operand, if it follows a file's name and is not there yet, as in `sass a.scss ~/www/a.css`."""
    arguments = match.arguments
    if len(arguments.operands) < 2 or arguments.positions[-1] != arguments.positions[-2] + 1:
        return []
    source, target = arguments.operands[-2:]
    converts = "." in source[1:] and not is_stray(source, actor) and "." in target.rpartition("/")[2][1:]
    return [target] if converts and actor.exists(target) is False else []


def moved_outputs(spec: Spec, match: Match, actor: Actor) -> list[str]:
    """The folders outside the workspace to which the call's own variables send the program's local work."""
    does = match.does
    if "runs" in does or not does.get("effect", "write:" if "reader" in does else "").startswith("write:"):
        return []
    values = (actor.env.get(name) for name in spec.get("output_variables", "").split())
    return [path for path in values if path and is_stray(path, actor)]


def is_stray(path: str, actor: Actor) -> bool:
    """Whether the word is a path outside the workspace and scratch, or in a bucket."""
    if in_bucket(path):
        return True
    return path.startswith(("/", "~", "..")) and not actor.in_workspace(path) and not actor.in_scratch(path)
