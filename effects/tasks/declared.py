"""Hooks, tasks and build scripts that a tool finds in the project's files, as `declared.toml` lists them."""

import html
import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from effects.actor import Actor
from effects.code.compiled import scan, subcommand_part
from effects.code.limits import MAX_TASKS
from effects.code.scripts import run_code
from effects.data import table
from effects.limits import DEPTH
from effects.programs.abbreviations import parse_by
from effects.programs.specs import load_specs
from effects.tasks.model import as_list, document, files_matching, find_file, section
from effects.tasks.nesting import entered

_COMMAND_KEYS = ("cmd", "shell", "script", "run", "entry", "composite", "chain", "depends-on", "dependencies")
_STRING = re.compile(r""""([^"]*)"|'([^']*)'""")


def read(argv: Sequence[str], actor: Actor) -> str:
    """Run whatever the project declares for this command."""
    tool = posixpath.basename(argv[0])
    names = {tool, tool.rstrip("0123456789.")}
    operands = parse_by(load_specs().program(argv[0]) or {}, argv).operands
    with_values = " ".join(word for word in argv[1:] if not word.startswith("-"))
    for entry in table("tasks/declared")["declared"]:
        if names.isdisjoint(entry["programs"].split()) or not set(argv).isdisjoint(entry.get("unless", "").split()):
            continue
        said = operands if "each" in entry else [with_values if "values" in entry else " ".join(operands)]
        tasks = [fits.groupdict().get("task") or "" for each in said if (fits := re.match(entry["when"], each))]
        for task in dict.fromkeys(tasks):
            for path, text in _files(entry["files"].replace("{task}", task).split(), actor):
                with entered(path, tuple(argv)) as fresh:
                    if fresh:
                        _run(entry, task, path, text, argv, actor)
    return ""


def _files(names: Sequence[str], actor: Actor) -> Iterator[tuple[str, str]]:
    for name in names:
        if "*" in name:
            yield from files_matching(name, actor)
        elif found := find_file([name], actor):
            yield found


def _run(entry: Mapping[str, Any], task: str, path: str, text: str, argv: Sequence[str], actor: Actor) -> None:
    def inside() -> Actor:
        return actor.child(cwd=None if "stays" in entry else posixpath.dirname(path), file=path)

    if "within" in entry and not (text := "\n".join(_definitions(entry, task, text))):
        return
    if entry.get("code") == "compiled":
        scan(subcommand_part(text, task) if "part" in entry else text, inside())
    elif "code" in entry:
        args = argv[1:] if argv[0].endswith(".py") else ["build"]
        run_code(entry["code"], text + entry.get("then", ""), [path, *args], inside(), path)
    else:
        found = _matched(entry, task, text) if "pattern" in entry else _listed(entry, task, document(path, actor))
        if lines := "".join(f"( :\n{command}\n)\n" for command in found):
            inside().shell(lines)


def _definitions(entry: Mapping[str, Any], task: str, text: str) -> Iterator[str]:
    """The parts of the file that define this task, and those that define the tasks which it needs."""
    tasks = [task]
    for name in tasks:
        within = entry["within"].replace("{task}", re.escape(name))
        parts = [found[0] for found in re.finditer(within, text, re.MULTILINE)]
        yield from parts
        lists = (each for part in parts for each in re.findall(entry.get("needs", "(?!)"), part, re.MULTILINE))
        needed = (*re.findall(r"[\w-]+", " ".join(lists)), *entry.get("implies", {}).get(name, "").split())
        tasks += [each for each in dict.fromkeys(needed) if each not in tasks][: MAX_TASKS - len(tasks)]


def _matched(entry: Mapping[str, Any], task: str, text: str) -> Iterator[str]:
    for command in re.findall(entry["pattern"].replace("{task}", re.escape(task)), text, re.MULTILINE):
        quoted = list(map("".join, _STRING.findall(command)))
        if "steps_of" in entry:
            yield from (f"{entry['steps_of']} {step}" for step in quoted or [command])
        elif "markup" in entry:
            words = [html.unescape(word) for word in re.findall(entry["markup"], command)]
            yield " ".join(words) if len(words) == 1 or " line=" in command else shlex.join(words)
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
