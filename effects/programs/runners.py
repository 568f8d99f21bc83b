"""Package runners such as npx and uvx, which fetch what the project does not have, and `java`, which runs a jar."""

import posixpath
import re
from collections.abc import Sequence

from effects import aim
from effects.actor import Actor
from effects.code.compiled import is_source
from effects.programs import unfamiliar
from effects.programs.filters import package_name
from effects.programs.options import parse, value_options
from effects.programs.specs import Specs, load_specs
from effects.programs.words import words
from effects.project import is_dependency
from effects.tasks import project_tools
from effects.tasks.programs import judge_program
from effects.text import hole, known
from policy.effect import Scope
from policy.kinds import Kind

_JAR_ENDING = re.compile(r"(?:-(?:cli|core|all|commandline))?(?:-v?\d.*)?\.[jw]ar$")
_BUILT_JAR = re.compile(r"(?:^|/)(?:target|build|out|dist)/")
_BUILT_PACKAGES = (".whl", ".tgz", ".tar.gz")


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
    project_tools.run(program, command[1:], actor)
    return hole(program)


def _at_hand(specs: Specs, name: str, actor: Actor) -> bool:
    """Where the manifest cannot be read, as in replay, a tool that has a spec is presumed to be a dependency."""
    if name.startswith(".") or name.endswith(_BUILT_PACKAGES):
        return "://" not in name and actor.in_workspace(name)
    program = _program_of(name)
    spec = specs.find(program)
    if spec is not None and spec.get("well_known"):
        return True
    found = [is_dependency(actor, each) for each in {name, *words("packages").get(program, ())}]
    return any(found) or (None in found and spec is not None)


def _program_of(package: str) -> str:
    return next((program for program, packages in words("packages").items() if package in packages), package)


def java(argv: Sequence[str], actor: Actor) -> str:
    """Read a `java` command. A jar is judged as the program that its name says, else by where it lies.

    One that the project does not build is unknown when it is given another machine's address.
    """
    arguments = parse(argv[1:], value_options("java"), stop_at_operand=True, single_dash=True)
    jars = arguments.values("-jar")
    rest = arguments.after("-jar")[1:] if jars else arguments.operands[1:]
    name = _JAR_ENDING.sub("", posixpath.basename(jars[0])).lower() if jars else ""
    if name and load_specs().program(name):
        return actor.run([name, *rest], actor.stdin)
    paths = jars[:1] or arguments.value("-cp", ".").split(":")[:1]
    is_foreign = any(known(path) and not actor.in_workspace(path) and not actor.in_scratch(path) for path in paths)
    is_client = bool(jars) and not _BUILT_JAR.search(jars[0]) and any(map(aim.target_at, rest))
    if is_foreign or is_client:
        unfamiliar.judge([name or "java", *rest], actor, Scope(name=posixpath.basename(paths[0])), "java")
    else:
        main = "".join(arguments.operands[:1])
        main = main if is_source(main) else main.rpartition(".")[2]
        judge_program(name or main or "java", argv[1:], rest, [main, f"{main}.java"], actor)
    return hole("java")
