"""Runners whose tasks are a short list of commands in the project's manifest."""

import configparser
import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import Any

from effects.actor import Actor
from effects.code.scripts import run_code
from effects.programs.options import parse
from effects.tasks.model import Task, as_list, document, find_file, run_tasks, section, strings, with_args
from effects.tasks.names import guess, note
from effects.text import hole

_TOX_STEPS = ("commands_pre", "commands", "commands_post")
_TOX_FACTOR = re.compile(r"^([\w!,{}-]+): (.*)", re.MULTILINE)  # a line for some environments only
_NEEDS_TASKS = r"""@[\w.]*task\(([^\n]*)\)\s*def {name}\("""
_NOX_DEFAULTS = re.compile(r"options\.sessions *= *[\[(]([^\])]*)")
_NOX_SESSION = re.compile(r"^@[\w.]*session\b(?!.*default=False).*\n(?:@.*\n)*def (\w+)", re.MULTILINE)
_LONGEST_ENTRY_POINT = 10_000


def _table(names: Sequence[str], keys: Sequence[str], actor: Actor) -> tuple[str, dict[str, Any]]:
    found = find_file(names, actor)
    return (found[0], section(document(found[0], actor), *keys)) if found else ("", {})


def _request(words: Sequence[str], *subcommands: str) -> tuple[str, ...]:
    operands = parse(words, "-C|--directory|--cwd -d|--working-dir -c|--config", stop_at_operand=True).operands
    return _request(operands[1:]) if operands and operands[0] in subcommands else operands or ("help",)


def _run_listed(names: Sequence[str], keys: Sequence[str], request: tuple[str, ...], actor: Actor) -> str:
    """Run a task from a manifest.

    Poe, PDM, Composer and Deno spell a task as a command, a list of steps, or a table with one of them.
    """
    path, tasks = _table(names, keys, actor)

    def find(name: str, args: Sequence[str]) -> Task | None:
        if name not in tasks:
            return None
        entry = section(tasks[name])
        spelled = (entry[key] for key in ("cmd", "shell", "command", "sequence", "composite", "ref") if key in entry)
        steps = as_list(next(spelled, None) if entry else tasks[name])
        lines = [str(next(iter(step.values()), "") if isinstance(step, dict) else step).lstrip("@") for step in steps]
        if "cmd" in entry and isinstance(entry["cmd"], list):
            lines = [shlex.join(lines)]
        calls = [line for line in lines if (first := line.partition(" ")[0]) in tasks and first != name]
        needs = [*as_list(entry.get("deps", entry.get("dependencies"))), *calls]
        commands = [with_args(line, args) for line in lines if line not in calls]
        before = [tuple(str(need).split()) for need in needs]
        return Task(path, commands, before, cwd=str(entry.get("cwd", "")), env=strings(entry.get("env")))

    return run_tasks([request], find, actor)


def poe(argv: Sequence[str], actor: Actor) -> str:
    return _run_listed(["pyproject.toml"], ["tool", "poe", "tasks"], _request(argv[1:]), actor)


def composer(argv: Sequence[str], actor: Actor) -> str:
    request = tuple(word for word in _request(argv[1:], "run", "run-script") if word != "--")
    return _run_listed(["composer.json"], ["scripts"], request, actor)


def deno_task(argv: Sequence[str], actor: Actor) -> str:
    return _run_listed(["deno.json", "deno.jsonc"], ["tasks"], _request(argv[1:], "task"), actor)


def tox(argv: Sequence[str], actor: Actor) -> str:
    """Read a `tox` command. An environment takes from `[testenv]` what its own section leaves out."""
    config = configparser.ConfigParser(interpolation=None, strict=False)
    path, text = find_file(["tox.ini"], actor) or ("", "")
    try:
        config.read_string(text)
    except configparser.Error:
        config.clear()

    def find(name: str, _: Sequence[str]) -> Task | None:
        inherited = {key: config.get("testenv", key, fallback="") for key in _TOX_STEPS}
        commands = "\n".join(config.get(f"testenv:{name}", key, fallback=usual) for key, usual in inherited.items())
        if not commands.strip():
            return None
        commands = _TOX_FACTOR.sub(lambda line: line[2] if line[1] in name.split("-") else "", commands)
        lines = re.sub(r"\{posargs:?([^{}]*)\}", r"\1", commands).replace("{toxinidir}", ".").replace("\\\n", " ")
        return Task(path, [line.lstrip("- ") for line in re.sub(r"\{env_?python\}", "python", lines).splitlines()])

    named = [name for value in parse(argv[1:], "-e -c").values("-e") for name in value.split(",")]
    return run_tasks([(name,) for name in named or ["test"]], find, actor)


def python_tasks(argv: Sequence[str], actor: Actor) -> str:
    """Nox, Invoke and Fabric, whose tasks are decorated functions in one Python file."""
    arguments = parse(argv[1:], "-s|--session|--sessions -f|--noxfile -H|--hosts -p|--python")
    names = [*arguments.values("-s"), *arguments.operands] or ["test"]
    found = find_file([{"nox": "noxfile.py", "fab": "fabfile.py"}.get(argv[0].rpartition("/")[2], "tasks.py")], actor)
    for name in names:
        if found and not arguments.values("-H"):
            note(name, actor)
        else:
            guess(name, actor)
    if not found:
        return hole("task")
    path, text = found
    if path.endswith("noxfile.py") and not (arguments.operands or arguments.has("-s -l --list -k -t")):
        chosen = _NOX_DEFAULTS.search(text)
        names = re.findall(r"[\w-]+", chosen[1]) if chosen else _NOX_SESSION.findall(text)
    for name in names:
        settings = re.findall(_NEEDS_TASKS.replace("{name}", re.escape(name.replace("-", "_"))), text)
        names += [each for each in dict.fromkeys(re.findall(r"\w+", " ".join(settings))) if each not in names]
    return run_code("python", text, [path, *names], actor.child(file=path), path)


def entry_point(name: str, args: Sequence[str], actor: Actor) -> None:
    """Run the function that pyproject.toml declares as this program, if it is a short script with one job."""
    found = find_file(["pyproject.toml"], actor)
    pattern = rf"""^"?{re.escape(name)}"? *= *["']([\w.]+):(\w+)["']"""
    if not found or not (declared := re.search(pattern, found[1], re.MULTILINE)):
        return
    for folder in ("", "src/"):
        path = f"{posixpath.dirname(found[0])}/{folder}{declared[1].replace('.', '/')}.py"
        text = actor.source(path)
        if text and len(text) <= _LONGEST_ENTRY_POINT and not re.search("add_subparsers|click|typer|fire", text):
            run_code("python", f"{text}\n{declared[2]}()\n", [name, *args], actor.child(file=path), path)
