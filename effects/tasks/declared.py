"""Hooks, tasks and build scripts that a tool finds in the project's files, as `declared.toml` lists them."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from effects.actor import Actor
from effects.code.compiled import scan, subcommand_part
from effects.code.scripts import run_code
from effects.data import table
from effects.limits import DEPTH
from effects.programs.abbreviations import parse_by
from effects.programs.specs import load_specs
from effects.tasks.model import as_list, document, find_file, section, source
from effects.tasks.nesting import entered

_COMMAND_KEYS = ("cmd", "shell", "script", "run", "entry", "composite", "chain", "depends-on", "dependencies")
_STRING = re.compile(r""""([^"]*)"|'([^']*)'""")
_MOST_FILES = 500


def read(argv: Sequence[str], actor: Actor) -> str:
    """Run whatever the project declares for this command."""
    tool = posixpath.basename(argv[0]).rstrip("0123456789.")
    operands = " ".join(parse_by(load_specs().program(argv[0]) or {}, argv).operands)
    with_values = " ".join(word for word in argv[1:] if not word.startswith("-"))
    for entry in table("tasks/declared")["declared"]:
        fits = tool in entry["programs"].split() and re.match(
            entry["when"], with_values if "values" in entry else operands
        )
        if fits and set(argv).isdisjoint(entry.get("unless", "").split()):
            for path, text in _files(entry["files"].split(), actor):
                with entered(path, tuple(argv)) as fresh:
                    if fresh:
                        _run(entry, fits.groupdict().get("task") or "", path, text, argv, actor)
    return ""


def _files(names: Sequence[str], actor: Actor) -> Iterator[tuple[str, str]]:
    for name in names:
        if "*" in name:
            paths = (actor.glob(name) or [])[:_MOST_FILES]
            yield from ((path, text) for path in paths if (text := source(path, actor)))
        elif found := find_file([name], actor):
            yield found


def _run(entry: Mapping[str, Any], task: str, path: str, text: str, argv: Sequence[str], actor: Actor) -> None:
    def inside() -> Actor:
        return actor.child(cwd=posixpath.dirname(path), file=path)

    if entry.get("code") == "python":
        run_code("python", text, [path, *(argv[1:] if argv[0].endswith(".py") else ["build"])], inside(), path)
    elif "code" in entry:
        scan(subcommand_part(text, task) if "part" in entry else text, inside())
    else:
        found = _matched(entry, task, text) if "pattern" in entry else _listed(entry, task, document(path, actor))
        if lines := "".join(f"( :\n{command}\n)\n" for command in found):
            inside().shell(lines)


def _matched(entry: Mapping[str, Any], task: str, text: str) -> Iterator[str]:
    for command in re.findall(entry["pattern"].replace("{task}", re.escape(task)), text, re.MULTILINE):
        quoted = list(map("".join, _STRING.findall(command)))
        if "steps_of" in entry:
            yield from (f"{entry['steps_of']} {step}" for step in quoted)
        else:
            yield shlex.join(quoted) if entry.get("quoted") else command


def _listed(entry: Mapping[str, Any], task: str, content: object) -> Iterator[str]:
    for dotted in entry["tables"].split():
        for tasks in _below(content, [key.replace("{task}", task) for key in dotted.split(".")]):
            seen: set[str] = set()
            for key in entry["keys"].replace("{task}", task).split():
                seen.add(key)
                for value in _below(tasks, [key]):
                    yield from _commands(value, section(tasks), seen, 0)


def _below(content: object, keys: Sequence[str]) -> list[object]:
    found = [content]
    for key in keys:
        if key == "*":
            found = [each for one in found for each in (one if isinstance(one, list) else section(one).values())]
        else:
            found = [section(one)[key] for one in found if key in section(one)]
    return found


def _commands(value: object, tasks: Mapping[str, object], seen: set[str], depth: int) -> Iterator[str]:
    """The commands of a task, which is a command, another task's name, a list of steps or a table with one of them."""
    for step in as_list(value) if depth < DEPTH else ():
        if isinstance(step, str):
            line = step.lstrip("@- ")
            name = line.partition(" ")[0]
            if name in tasks and name not in seen:
                seen.add(name)
                yield from _commands(tasks[name], tasks, seen, depth + 1)
            elif "::" not in name:  # a method, which Composer calls itself
                yield line
        elif isinstance(step, dict) and step.get("language") not in ("fail", "pygrep"):
            if "command" in step or isinstance(step.get("cmd"), list):
                yield shlex.join(map(str, (*as_list(step.get("command") or step["cmd"]), *as_list(step.get("args")))))
            for key in _COMMAND_KEYS:
                if key != "cmd" or isinstance(step.get(key), str):
                    yield from _commands(step.get(key), tasks, seen, depth + 1)
