"""Custom slash commands: which part of an expansion the command's author wrote."""

import re

from hook.agents.gemini.files import own_folder, toml_in
from hook.conversation.happenings import UNPLACED, Said
from hook.interface import Env
from hook.jsonl import string
from lexicon.turns import CommandBody

_ARGUMENTS = "{{args}}"
_OPENING_OR_BRACE = re.compile(r"[!@]\{|[{}]")


def body(name: str, args: str, expansion: str, env: Env, project: str) -> Said:
    """The turn for what a command expanded to.

    The client splices in files and the output of commands unmarked, so only text that is found in the command's own
    file grants. Without that file, or with no `env` to find it by, the whole expansion holds and does not grant.
    """
    relative = f"commands/{name.removeprefix('/').replace(':', '/')}.toml"
    files = (f"{project}/.gemini/{relative}", f"{own_folder(env)}/{relative}") if env else ()
    template = next(filter(None, (string(toml_in(path), "prompt") for path in files)), "")
    pieces = [piece.replace(_ARGUMENTS, args).strip() for piece in _authored(template)]
    if any(pieces) and all(piece in expansion for piece in pieces):
        return Said(CommandBody("\n\n".join(pieces), UNPLACED), files)
    return Said(CommandBody(expansion, UNPLACED, grants=False))


def _authored(template: str) -> list[str]:
    """The stretches around each `!{command}` and `@{file}`, in which braces nest."""
    pieces, start, depth = [], 0, 0
    for found in _OPENING_OR_BRACE.finditer(template):
        if depth:
            depth, start = depth + (-1 if found[0] == "}" else 1), found.end()
        elif len(found[0]) == 2:
            pieces.append(template[start : found.start()])
            depth = 1
    return pieces if depth else [*pieces, template[start:]]
