"""Package runners such as npx and uvx, which fetch what the project does not have."""

from collections.abc import Sequence

from effects.actor import Actor
from effects.programs.filters import package_name
from effects.programs.specs import Specs
from effects.programs.words import words
from effects.project import is_dependency
from effects.tasks.names import guess
from effects.text import hole, known
from policy.effect import Scope
from policy.kinds import Kind


def fetch_and_run(specs: Specs, requirements: Sequence[str], command: Sequence[str], actor: Actor) -> str:
    fetched = [name for name in map(package_name, requirements) if not _at_hand(specs, name, actor)]
    for name in fetched:
        actor.emit(Kind.INSTALL, "run", Scope(name=name), rule="runner")
    if not command:
        return ""
    program = _program_of(package_name(command[0])) if requirements else command[0]
    is_file = "/" in program and not program.startswith("@") and not fetched
    if is_file or not known(program) or specs.knows(program):
        return actor.run([program, *command[1:]], actor.stdin)
    if fetched:
        return hole(program)
    if not requirements and is_dependency(actor, program) is False:
        return actor.run(command, actor.stdin)
    guess(program, actor, command[1:])
    return hole(program)


def _at_hand(specs: Specs, name: str, actor: Actor) -> bool:
    """Where the manifest cannot be read, as in replay, a tool that has a spec is presumed to be a dependency."""
    if name.startswith("."):
        return actor.in_workspace(name)
    program = _program_of(name)
    spec = specs.find(program)
    if spec is not None and spec.get("well_known"):
        return True
    found = [is_dependency(actor, each) for each in {name, *words("packages").get(program, ())}]
    return any(found) or (None in found and spec is not None)


def _program_of(package: str) -> str:
    return next((program for program, packages in words("packages").items() if package in packages), package)
