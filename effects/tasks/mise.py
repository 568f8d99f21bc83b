"""Mise's tasks, from its TOML files and from the scripts in its task folders."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

import tomli

from effects.actor import Actor
from effects.programs.options import parse, value_options
from effects.project import folders_up
from effects.tasks.model import Request, Task, as_list, document, look, run_tasks, section, source, strings, with_args
from effects.text import hole

_CONFIGS = (
    "mise.local.toml",
    "mise.toml",
    ".mise.toml",
    "mise/config.toml",
    ".mise/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
)
_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
_HEADER = re.compile(r"^(?:#|//) ?\[?MISE\]? +(.*)$", re.MULTILINE | re.IGNORECASE)
_TEMPLATE = re.compile(r"\{\{([^{}\n]*)\}\}")


def read(argv: Sequence[str], actor: Actor) -> str:
    words = list(argv[1:])
    while True:
        arguments = parse(words, value_options("mise"), stop_at_operand=True)
        actor = actor.child(cwd=actor.resolve(arguments.value("-C", ".")))
        if arguments.has("-n --dry-run -h --help -V --version"):
            return look("mise", actor)
        words = list(arguments.operands)
        if words[:1] not in (["run"], ["r"], ["watch"], ["tasks"]):
            break
        del words[0]
    requests: list[list[str]] = [[]]
    for word in words or ["default"]:
        if word == ":::":
            requests.append([])
        elif word != "--":
            requests[-1].append(word)
    return run_tasks(map(tuple, requests), _Tasks(actor).find, actor)


def execute(argv: Sequence[str], actor: Actor) -> str:
    """Run the command of `mise exec [TOOL@VERSION]... -- COMMAND`."""
    own, command = (argv[1 : argv.index("--")], argv[argv.index("--") + 1 :]) if "--" in argv else (argv[1:], ())
    arguments = parse(own, value_options("mise"))
    actor = actor.child(cwd=actor.resolve(arguments.value("-C", ".")))
    return actor.run(command, actor.stdin) if command else actor.shell(arguments.value("-c"), stdin=actor.stdin)


class _Tasks:
    def __init__(self, actor: Actor) -> None:
        self._actor = actor
        self._roots = folders_up(actor)
        paths = ((root, f"{root}/{name}") for root in self._roots for name in _CONFIGS)
        self._configs = [(root, path, content) for root, path in paths if (content := document(path, actor))]

    def find(self, name: str, args: Sequence[str]) -> Task | None:
        if "*" in name:
            matching = [(each,) for each in self._names() if fnmatchcase(each, name)]
            return Task(f"{self._actor.cwd}/mise.toml", before=matching) if matching else None
        for root, path, content in self._configs:
            for key, entry in section(content, "tasks").items():
                if key == name or name in as_list(section(entry).get("alias")):
                    return self._task(root, path, entry if isinstance(entry, dict) else {"run": entry}, args)
        for root, folder in self._folders():
            stem = f"{folder}/{name.replace(':', '/')}"
            for path in (stem, f"{stem}.sh", f"{stem}.py", f"{stem}/_default"):
                if (text := source(path, self._actor)) is not None:
                    return self._task(root, path, _settings(text) | {"file": path}, args)
        return None

    def _folders(self) -> list[tuple[str, str]]:
        included = [
            (root, posixpath.join(root, str(folder)))
            for root, _, content in self._configs
            for folder in as_list(section(content, "task_config").get("includes"))
        ]
        return [*included, *((root, f"{root}/{folder}") for root in self._roots for folder in _FOLDERS)]

    def _names(self) -> list[str]:
        files = (
            posixpath.splitext(self._actor.resolve(path).removeprefix(f"{folder}/"))[0].replace("/", ":")
            for _, folder in self._folders()
            for path in self._actor.glob(f"{folder}/**/*") or ()
        )
        return [*(name for _, _, content in self._configs for name in section(content, "tasks")), *files]

    def _task(self, root: str, path: str, entry: dict[str, Any], args: Sequence[str]) -> Task:
        values = {"config_root": root, "cwd": self._actor.cwd}
        env = {"MISE_PROJECT_ROOT": root, "MISE_CONFIG_ROOT": root}
        for _, _, content in reversed(self._configs):
            values |= {f"vars.{key}": value for key, value in strings(content.get("vars")).items()}
            env |= strings(content.get("env"))
        env |= strings(entry.get("env"))
        values |= {f"env.{key}": value for key, value in env.items()}
        unused = list(args)

        def render(match: re.Match[str]) -> str:
            key = match[1].strip()
            if key.startswith("arg(") and unused:
                return shlex.quote(unused.pop(0))
            inherited = self._actor.getenv(key[4:]) if key.startswith("env.") else None
            return values.get(key) or inherited or hole(key)

        steps = as_list(entry.get("run"))
        commands = [_TEMPLATE.sub(render, step).strip() for step in steps if isinstance(step, str)]
        commands += [shlex.quote(posixpath.join(root, str(entry["file"])))] if "file" in entry else []
        if commands and not commands[-1].startswith("#!"):
            commands[-1] = with_args(commands[-1], unused)
        called = [each for step in steps for each in as_list(section(step).get("task") or section(step).get("tasks"))]
        folder = posixpath.join(root, _TEMPLATE.sub(render, str(entry.get("dir", ""))))
        env = {key: _TEMPLATE.sub(render, value) for key, value in env.items()}
        before = _requests([*as_list(entry.get("depends")), *called])
        return Task(path, commands, before, _requests(as_list(entry.get("depends_post"))), folder, env, args)


def _requests(entries: list[Any]) -> list[Request]:
    lines = (str(section(entry).get("task", entry)) for entry in entries)
    return [tuple(word for word in line.split() if "=" not in word) for line in lines]


def _settings(script: str) -> dict[str, Any]:
    """What the `#MISE key=value` comments of a file task say."""
    settings: dict[str, Any] = {}
    for line in _HEADER.findall(script):
        with suppress(ValueError):
            settings |= tomli.loads(line)
    return settings
