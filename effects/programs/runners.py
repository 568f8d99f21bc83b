"""Package runners such as npx and uvx, which fetch what the project does not have."""

import posixpath
import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.programs.selection import folders_up, package_name
from effects.programs.specs import Specs
from effects.programs.words import words
from effects.text import hole, known
from policy.effect import Mark, Scope
from policy.kinds import Kind


def fetch_and_run(specs: Specs, requirements: Sequence[str], command: Sequence[str], actor: Actor) -> str:
    fetched = [name for name in map(package_name, requirements) if not _at_hand(specs, name, actor)]
    for name in fetched:
        actor.emit(Kind.INSTALL, "run", Scope(name=name), Mark.NONE if known(name) else Mark.UNRESOLVED, "runner")
    if not command:
        actor.emit(Kind.READ, "look")
        return ""
    program = _program_of(package_name(command[0]))
    if specs.program(program) is not None:
        return actor.run([program, *command[1:]], actor.stdin)
    if not fetched:
        actor.emit(Kind.WRITE, "run", Scope(name=program), rule="runner")
    return hole(program)


def is_dependency(name: str, actor: Actor) -> bool | None:
    """Whether the project depends on this package or has its program. None if no manifest can be read."""
    declared = re.compile(rf"""["'](?:@[\w.-]+/)?{re.escape(name)}(?:"\s*:\s*"[\^~<>=*\dwcln]|["'](?!\s*:)|[=<>~\[])""")
    readable = False
    for folder in folders_up(actor):
        if actor.exists(f"{folder}/node_modules/.bin/{name}") or actor.exists(f"{folder}/.venv/bin/{name}"):
            return True
        for manifest in ("package.json", "pyproject.toml"):
            text = actor.source(posixpath.join(folder, manifest)) or ""
            if declared.search(text, max(text.lower().find("dependenc"), 0)) and "dependenc" in text.lower():
                return True
            readable = readable or bool(text) or actor.exists(posixpath.join(folder, manifest)) is False
    return False if readable else None


def _at_hand(specs: Specs, name: str, actor: Actor) -> bool:
    if name.startswith("."):
        return actor.in_workspace(name)
    program = _program_of(name)
    spec = specs.find(program)
    if spec is not None and spec.get("well_known"):
        return True
    found = [is_dependency(each, actor) for each in {name, *words("packages").get(program, ())}]
    return spec is not None if None in found else any(found)


def _program_of(package: str) -> str:
    return next((program for program, packages in words("packages").items() if package in packages), package)
