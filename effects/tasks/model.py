"""What all task runners share: a task, and running it after the tasks that it needs."""

import json
import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import tomli

from effects.actor import Actor
from effects.code.limits import MAX_TASKS, report_limit
from effects.code.scripts import run_text
from effects.limits import DEPTH
from effects.project import folders_up
from effects.tasks.names import guess, note
from effects.tasks.nesting import entered
from effects.text import hole, known
from policy.effect import Scope
from policy.kinds import Kind

# Bun and Deno allow comments and closing commas. The group keeps strings as they are.
_JSON_EXTRAS = re.compile(r'("(?>(?:\\.|[^"\\\n])*)"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)|,(?=\s*[\]}])')

_MOST_FILES = 500

Request = tuple[str, ...]  # a task's name, then its arguments


@dataclass(frozen=True, slots=True)
class Task:
    file: str
    commands: Sequence[str] = ()  # each runs in a shell of its own, or by its #! line
    before: Sequence[Request] = ()
    after: Sequence[Request] = ()
    cwd: str = ""  # relative to the file's folder
    env: Mapping[str, str] = field(default_factory=dict)
    args: Sequence[str] = ()  # the commands' positional parameters


Finder = Callable[[str, Sequence[str]], Task | None]


def run_tasks(requests: Iterable[Request], find: Finder, actor: Actor, *, dry: bool = False) -> str:
    """Run each task once, with those that it needs. One that is asked for and cannot be found is judged by its name."""
    seen: set[Request] = set()
    outputs = [hole("task")]

    def visit(request: Request, depth: int) -> None:
        if request in seen or not request:
            return
        seen.add(request)
        if len(outputs) > MAX_TASKS or depth > DEPTH:
            report_limit(actor, request[0])
            return
        task = find(request[0], request[1:])
        if depth == 0 and not dry:
            _start(request, task, actor)
        if task is None:
            return
        with entered(task.file, (*request, *task.commands)) as fresh:
            for needed in task.before if fresh else ():
                visit(needed, depth + 1)
            outputs.extend([_perform(task, actor)] if fresh and task.commands else [])
            for following in task.after if fresh else ():
                visit(following, depth + 1)

    for request in requests:
        visit(request, 0)
    return "".join(outputs)


def run_unread(requests: Iterable[Request], actor: Actor) -> str:
    """Run tasks whose file cannot be read."""
    return run_tasks(requests, lambda name, args: None, actor)


def _start(request: Request, task: Task | None, actor: Actor) -> None:
    if task:
        note(request[0], actor)
    else:
        guess(request[0], actor, request[1:])
    # Another project's task writes in that project, whatever can be seen of its commands.
    if actor.cwd.startswith("/") and not actor.in_workspace(".") and not actor.in_scratch("."):
        actor.emit(Kind.OUTSIDE, "edit", Scope(path=actor.cwd), rule="task")


def _perform(task: Task, actor: Actor) -> str:
    folder = actor.resolve(posixpath.join(posixpath.dirname(task.file), task.cwd))
    inside = actor.child(cwd=folder, env=task.env, file=task.file)
    scripts = [command for command in task.commands if command.startswith("#!")]
    # One piece of shell code takes one run of the parser, however many lines it has.
    lines = "".join(f"( :\n{command}\n)\n" for command in task.commands if command.strip() and command not in scripts)
    return "".join(run_text(text, task.args, inside) for text in (*scripts, lines) if text)


def look(runner: str, actor: Actor) -> str:
    """The runner only lists its tasks or says what it would do."""
    actor.emit(Kind.READ, "look", rule=runner)
    return hole(runner)


def with_args(command: str, args: Sequence[str]) -> str:
    return f"{command.rstrip()} {shlex.join(args)}" if args else command


def find_file(names: Iterable[str], actor: Actor) -> tuple[str, str] | None:
    """The path and text of the nearest file with one of these names, here or in a parent folder."""
    for folder in folders_up(actor):
        for name in names:
            if (text := source(posixpath.join(folder, name), actor)) is not None:
                return posixpath.join(folder, name), text
    return None


def files_matching(pattern: str, actor: Actor) -> list[tuple[str, str]]:
    """The path and text of each file that fits a glob."""
    return [(path, text) for path in (actor.glob(pattern) or [])[:_MOST_FILES] if (text := source(path, actor))]


def source(path: str, actor: Actor) -> str | None:
    text = actor.source(path)
    if text is None:
        return None
    line_end = "\r\n" if "\n" in text else "\r"
    if line_end == "\r" and all(sign in text for sign in "\r;#"):
        # To a runner that takes it all for one line, what looks like a comment may be a command.
        actor.emit(Kind.OBSCURED, "syntax", Scope(name=f"{posixpath.basename(path)} (CR line ends)"), rule="task")
    return text.removeprefix("\ufeff").replace(line_end, "\n")


def document(path: str, actor: Actor) -> dict[str, Any] | None:
    """A JSON, TOML or YAML file, which callers must not change. None if it cannot be read."""
    text = source(path, actor)
    content = _parsed(text, ".toml" if path.endswith("Pipfile") else posixpath.splitext(path)[1]) if text else None
    if content is None and text and known(text):  # the runner's own parser may be more forgiving
        actor.emit(Kind.OBSCURED, "syntax", Scope(name=posixpath.basename(path), path=actor.resolve(path)), rule="task")
    return content


@lru_cache(maxsize=128)
def _parsed(text: str, extension: str) -> dict[str, Any] | None:
    try:
        if extension in (".json", ".jsonc"):
            return section(json.loads(_JSON_EXTRAS.sub(lambda match: match[1] or "", text)))
        return section(tomli.loads(text) if extension == ".toml" else _yaml(text))
    except (ValueError, RecursionError):
        return None


def _yaml(text: str) -> object:
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError(error) from error


def section(content: object, *keys: str) -> dict[str, Any]:
    """The table under these keys. Files are the project's to get wrong, so anything else counts as empty."""
    for key in keys:
        content = content.get(key) if isinstance(content, dict) else None
    return content if isinstance(content, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def texts(value: object) -> list[str]:
    return [each for each in as_list(value) if isinstance(each, str)]


def strings(content: object) -> dict[str, str]:
    return {str(key): str(value) for key, value in section(content).items() if isinstance(value, str | int | float)}
