"""Package runners such as npx and uvx, which fetch what the project does not have."""

import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.data import table
from effects.programs.filters import package_name
from effects.programs.selection import folders_up
from effects.programs.specs import Specs
from effects.programs.words import words
from effects.tasks.names import guess
from effects.text import hole, known
from policy.effect import Scope
from policy.kinds import Kind

_MANIFESTS = ("package.json", "pyproject.toml", "Gemfile", "composer.json")
_TOOL_FOLDERS = ("node_modules/.bin", ".venv/bin")


def fetch_and_run(specs: Specs, requirements: Sequence[str], command: Sequence[str], actor: Actor) -> str:
    fetched = [name for name in map(package_name, requirements) if not _at_hand(specs, name, actor)]
    for name in fetched:
        actor.emit(Kind.INSTALL, "run", Scope(name=name), rule="runner")
    if not command:
        return ""
    program = _program_of(package_name(command[0])) if requirements else command[0]
    is_file = "/" in program and not program.startswith("@") and not fetched
    if is_file or not known(program) or _is_known(specs, program):
        return actor.run([program, *command[1:]], actor.stdin)
    if fetched:
        return hole(program)
    if not requirements and _is_dependency(program, actor) is False:
        return actor.run(command, actor.stdin)
    guess(program, actor, command[1:])
    return hole(program)


def _is_known(specs: Specs, program: str) -> bool:
    launchers = table("launchers/launchers")["modules"].values()
    return specs.program(program) is not None or any(program in names for names in launchers)


def _is_dependency(name: str, actor: Actor) -> bool | None:
    """Whether the project depends on this package or has its program. None if no manifest can be read."""
    declared = re.compile(rf"""(?:["']|^){re.escape(name)}(?:["'=<>~\[]| ?[=<>~])""", re.MULTILINE | re.IGNORECASE)
    readable = False
    for folder in folders_up(actor):
        if any(actor.exists(f"{folder}/{tools}/{name}") for tools in _TOOL_FOLDERS):
            return True
        for manifest in _MANIFESTS:
            text = actor.source(f"{folder}/{manifest}") or ""
            if manifest == "package.json":
                text = "".join(re.findall(r'(?:ependencies|"bin")"?\s*:\s*\{[^{}]*\}', text)) or text[:1]
            if declared.search(text):
                return True
            readable = readable or bool(text)
    return False if readable or actor.exists(_MANIFESTS[0]) is False else None


def _at_hand(specs: Specs, name: str, actor: Actor) -> bool:
    """Where the manifest cannot be read, as in replay, a tool that has a spec is presumed to be a dependency."""
    if name.startswith("."):
        return actor.in_workspace(name)
    program = _program_of(name)
    spec = specs.find(program)
    if spec is not None and spec.get("well_known"):
        return True
    found = [_is_dependency(each, actor) for each in {name, *words("packages").get(program, ())}]
    return any(found) or (None in found and spec is not None)


def _program_of(package: str) -> str:
    return next((program for program, packages in words("packages").items() if package in packages), package)
