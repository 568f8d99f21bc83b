"""The scripts in package.json, as npm, pnpm, Yarn and Bun run them."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from effects.actor import Actor
from effects.code.interpreters import node
from effects.data import table
from effects.launchers.registry import launchers
from effects.programs.options import Arguments, parse
from effects.programs.specs import load_specs
from effects.tasks.model import (
    Task,
    document,
    find_file,
    look,
    run_tasks,
    run_unread,
    section,
    strings,
    texts,
    with_args,
)
from effects.tasks.names import note
from effects.tasks.workspaces import MANIFEST, packages
from effects.text import hole

_TABLE = "tasks/package"
_SCRIPT_FILE = re.compile(r"\.[cm]?[jt]sx?$|^\.{0,2}/")


def read(argv: Sequence[str], actor: Actor) -> str:
    tool = posixpath.basename(argv[0])
    arguments, words = _command_line(tool, argv[1:])
    if tool == "bun" and arguments.values("-e -p"):
        return node(argv, actor)
    if arguments.values("-C"):
        actor = actor.child(cwd=actor.resolve(arguments.value("-C")))
    if not words:
        return look(tool, actor)
    name, args = table(_TABLE)["shorthands"].get(words[0], words[0]), words[1:]
    if tool == "bun" and name in ("test", "build") and "run" not in argv and not arguments.values("--filter"):
        note(name, actor)  # Bun's own, whatever package.json says
        return hole(name)
    if tool == "bun" and _SCRIPT_FILE.search(name):
        return node([tool, *words], actor)
    everywhere = arguments.has("--workspaces --ws --recursive") or (tool != "bun" and arguments.has("-r"))
    if everywhere or arguments.values("--filter"):
        at_root = _run_here(tool, name, args, actor) if arguments.has("--include-workspace-root") else ""
        return at_root + run_in_packages(name, args, actor, arguments.values("--filter"), tool)
    return _run_here(tool, name, args, actor)


def _command_line(tool: str, words: Sequence[str]) -> tuple[Arguments, list[str]]:
    """The package manager's own options, and the script's name with its arguments."""
    facts = table(_TABLE)
    values = facts["value_options"].get(tool, "")
    words = ["--ws" if word == "-ws" else word for word in words]
    if tool == "npm":  # it takes options from anywhere before `--`
        arguments = parse(words, values)
        return arguments, list(arguments.operands[arguments.operands[:1] in [(run,) for run in facts["run"].split()] :])
    own: list[str] = []
    while True:
        arguments = parse(words, values, stop_at_operand=True)
        rest = list(arguments.operands)
        own += words[: len(words) - len(rest)]
        if rest[:1] == ["workspace"] and len(rest) > 1:
            own, words = [*own, "--filter", rest[1]], rest[2:]
        elif rest[:1] in (["workspaces"], ["recursive"]):
            own, words = [*own, "--recursive"], rest[2:] if rest[1:2] == ["foreach"] else rest[1:]
        elif rest[:1] in (["run"], ["run-script"]):
            words = rest[1:]
        else:
            return parse(own, values), [word for at, word in enumerate(rest) if (at, word) != (1, "--")]


def run_in_packages(name: str, args: Sequence[str], actor: Actor, filters: Sequence[str], tool: str = "npm") -> str:
    """Run a script in each chosen package that has it."""
    folders = packages(actor, filters)
    if name == "exec" and args:
        places = folders or [actor.cwd]
        return "".join(actor.child(cwd=folder).run([tool, "exec", *args], actor.stdin) for folder in places)
    having = [folder for folder in folders or () if _matching(name, f"{folder}/{MANIFEST}", actor)]
    if having:
        return "".join(_run_here(tool, name, args, actor.child(cwd=folder)) for folder in having)
    return _run_missing(tool, name, args, actor.child(cwd=folders[0]) if folders else actor)


def execute_in_packages(argv: Sequence[str], actor: Actor) -> str:
    """Run the command of `pnpm -r exec` or `lerna exec` in each chosen package."""
    values = "--filter|-F|--filter-prod|--scope -C|--dir --ignore --concurrency --workspace-concurrency --reporter"
    arguments = parse(argv[1:], values)
    command = arguments.tail(1)
    return run_in_packages("exec", command, actor, arguments.before(1).values("--filter"), "pnpm") if command else ""


def _run_here(tool: str, name: str, args: Sequence[str], actor: Actor) -> str:
    found = find_file([MANIFEST], actor)
    names = _matching(name, found[0], actor) if found else []
    if found and not names and name == "restart":
        names = [*_matching("stop", found[0], actor), *_matching("start", found[0], actor)]
    if found and not names and name == "start" and actor.exists(server := f"{posixpath.dirname(found[0])}/server.js"):
        return node(["node", server, *args], actor)
    if found is None or not names:
        return _run_missing(tool, name, args, actor)
    return run_tasks([(each, *args) for each in names], partial(_script, found[0], actor), actor)


def _run_missing(tool: str, name: str, args: Sequence[str], actor: Actor) -> str:
    """Run a name that is none of the package's scripts.

    Apart from npm, the package managers fall back on a dependency's program.
    """
    if name == "env":
        return actor.run(["env"])
    own_script = name in table(_TABLE)["script_names"].split()
    if tool != "npm" and not own_script and load_specs().find(name) is not None:
        return actor.run([name, *args], actor.stdin)
    return run_unread([(name, *args)], actor)


def _matching(pattern: str, manifest: str, actor: Actor) -> list[str]:
    """The scripts that a name stands for: itself, a glob as npm-run-all takes it, or pnpm's /expression/."""
    scripts = strings(section(document(manifest, actor), "scripts"))
    if pattern in scripts:
        return [pattern]
    if len(pattern) > 2 and pattern[0] == pattern[-1] == "/":
        pattern = re.sub(r"\.[*+]|[\\(\[|].*", "*", f"*{pattern[1:-1]}*").replace("*^", "").replace("$*", "")
    return [name for name in scripts if fnmatchcase(name, pattern)]


def _script(manifest: str, actor: Actor, name: str, args: Sequence[str]) -> Task | None:
    content = section(document(manifest, actor))
    scripts = strings(content.get("scripts"))
    hooks = [scripts.get(hook + name, "") for hook in ("pre", "", "post")]
    if not any(hooks):
        return None
    env = {f"npm_package_{key}": value for key, value in strings(content).items() if key in ("name", "version")}
    env |= {f"npm_package_config_{key}": value for key, value in strings(content.get("config")).items()}
    return Task(manifest, [hooks[0], with_args(hooks[1], args), hooks[2]], env=env)


def lifecycle(argv: Sequence[str], actor: Actor) -> str:
    """The project's own scripts that installing, packing, publishing, setting a version and their kin run."""
    tool = posixpath.basename(argv[0])
    arguments = parse(argv[1:], table(_TABLE)["value_options"].get(tool, ""))
    words = list(arguments.operands) or ["install" if tool == "yarn" and not arguments.has("-v --version") else ""]
    filters = list(arguments.values("--filter"))
    if words[0] == "workspace" and len(words) > 2:
        filters, words = [words[1]], words[2:]
    subcommand, *operands = words[1:] if words[0] in ("pm", "npm", "recursive") and words[1:] else words
    stage = _stage(tool, subcommand)
    if not stage or (stage.get("needs_operand") and len(argv) < 3):
        return ""
    actor = actor.child(cwd=actor.resolve(arguments.value("-C", ".")))
    local = [each.removeprefix("file:") for each in operands if each.startswith((".", "/", "file:"))]
    folders = list(local)
    elsewhere = arguments.has("-g --global") or (tool == "npm" and stage.get("adds"))
    if not (operands and elsewhere):
        everywhere = stage.get("everywhere") or arguments.has("-r --recursive --workspaces --ws")
        chosen = packages(actor, filters) if filters or everywhere else None
        folders += chosen if filters and chosen else [actor.cwd, *(chosen or ())]
    ignored = "--ignore-scripts" in argv or "--ignore-scripts=true" in argv
    names = [] if ignored else stage["scripts"].split()
    runs = [(folder, name) for folder in folders for name in names]
    runs += [(actor.cwd, "dependencies")] if stage.get("everywhere") and not ignored else []
    runs += [(actor.cwd, name) for name in stage.get("then", "").split()]
    manifests = {folder: find_file([MANIFEST], actor.child(cwd=folder)) for folder, _ in runs}
    return "".join(
        run_tasks([(name,)], partial(_lifecycle_script, found[0], actor), actor)
        for folder, name in runs
        if (found := manifests[folder]) and _script(found[0], actor, name, ())
    )


def _stage(tool: str, subcommand: str) -> dict[str, Any]:
    """The entry of the lifecycle table for a subcommand, which npm also takes abbreviated or in camel case."""
    stages = {name: stage for stage in table(_TABLE)["lifecycle"] for name in stage["commands"].split()}
    if tool == "npm" and subcommand not in stages and len(subcommand) > 2:
        spelled = re.sub("[A-Z]", lambda letter: f"-{letter[0].lower()}", subcommand)
        subcommand = next((name for name in stages if name.startswith(spelled)), "")
    stage: dict[str, Any] = stages.get(subcommand, {})
    return stage if tool in stage.get("tools", tool).split() else {}


def _lifecycle_script(manifest: str, actor: Actor, name: str, args: Sequence[str]) -> Task | None:
    task, installer = _script(manifest, actor, name, args), table(_TABLE)["hook_installers"]
    return task and replace(task, commands=[re.sub(installer, "true", command) for command in task.commands])


def run_all(argv: Sequence[str], actor: Actor) -> str:
    """Run the scripts that a command of npm-run-all, run-s or run-p names."""
    words = argv[1 : argv.index("--")] if "--" in argv else argv[1:]
    tasks = [task.split() for task in parse(words, "--max-parallel --npm-path").operands if task.strip()]
    return "".join(_run_here("npm", name, [arg for arg in args if arg != "--"], actor) for name, *args in tasks)


def concurrently(argv: Sequence[str], actor: Actor) -> str:
    values = "-n|--names -c|--prefix-colors -p|--prefix -s|--success -m|--max-processes --restart-tries --hide"
    commands = parse(argv[1:], values).operands
    return "".join(actor.shell(re.sub(r"^(npm|pnpm|yarn|bun):(\S+)", r"\1 run '\2'", each)) for each in commands)


def run_handed(argv: Sequence[str], actor: Actor) -> str:
    """Run the scripts and commands that are given to a helper, such as one that waits for a server or watches files."""
    found, specs = find_file([MANIFEST], actor), load_specs()
    scripts = strings(section(document(found[0], actor), "scripts")) if found else {}
    for at, word in enumerate(argv[1:], 1):
        program = word.partition(" ")[0]
        is_program = specs.knows(program) or program in launchers()
        if word in scripts and not argv[at - 1].startswith("-"):
            _run_here("npm", word, (), actor)
        elif is_program and " " in word:
            actor.shell(word)
        elif is_program and argv[at - 1] == "--":
            return actor.run(argv[at:])
    return hole(argv[0])


def monorepo(argv: Sequence[str], actor: Actor) -> str:
    """Turborepo, Lerna and Nx, which run a script across the packages."""
    arguments = parse(argv[1:], "--filter|-F|--scope|-p|--projects -t|--target|--targets --concurrency --cache-dir -c")
    words = [word for word in arguments.operands if word not in ("run", "run-many", "affected", "watch")]
    filters = [each for value in arguments.values("--filter") for each in value.split(",")]
    if posixpath.basename(argv[0]) == "nx" and not arguments.values("-t") and words:
        project, colon, target = words[0].partition(":")
        words, filters = ([target], [project]) if colon else (words[:1], words[1:2])
    names = [*words, *(name for value in arguments.values("-t") for name in value.split(","))]
    if not names or arguments.has("--dry-run --dry"):
        note(argv[0], actor)
        return hole(argv[0])
    config = find_file(["turbo.json"], actor)
    content = section(document(config[0], actor)) if config else {}
    graph = section(content, "tasks") or section(content, "pipeline")
    for name in names:
        needed = (each.lstrip("^") for each in texts(section(graph, name).get("dependsOn")))
        names += [each for each in needed if each not in names]
    return "".join(run_in_packages(name.rpartition("#")[2], (), actor, filters) for name in names)
