"""Task's Taskfile.yml."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import Any

from effects.actor import Actor
from effects.programs.options import parse
from effects.tasks.model import Request, Task, as_list, document, find_file, look, run_tasks, section, texts
from effects.text import hole

_NAMES = [
    f"{stem}{dist}.{end}" for dist in ("", ".dist") for stem in ("Taskfile", "taskfile") for end in ("yml", "yaml")
]
_TEMPLATE = re.compile(r"\{\{([^{}\n]*)\}\}")
_VARIABLE = re.compile(r"\.(\w+)")
_DEFAULT = re.compile(r'default +"([^"]*)"')


def read(argv: Sequence[str], actor: Actor) -> str:
    own, extra = (argv[1 : argv.index("--")], argv[argv.index("--") + 1 :]) if "--" in argv else (argv[1:], ())
    arguments = parse(own, "-d|--dir -t|--taskfile -o|--output -C|--concurrency")
    actor = actor.child(cwd=actor.resolve(arguments.value("-d", ".")))
    if arguments.has("-l --list -a --list-all -n --dry --summary --status -h --help"):
        return look("task", actor)
    settings = [word for word in arguments.operands if "=" in word]
    names = [word for word in arguments.operands if "=" not in word] or ["default"]
    found = find_file(arguments.values("-t") or _NAMES, actor)
    tasks = _Tasks(actor.resolve(found[0]) if found else "", actor, shlex.join(extra))
    return run_tasks([(name, *settings) for name in names], tasks.find, actor)


class _Tasks:
    """A request's arguments are its variables, as NAME=value."""

    def __init__(self, path: str, actor: Actor, extra: str) -> None:
        self._path, self._actor = path, actor
        self._given = {"CLI_ARGS": extra, "ROOT_DIR": posixpath.dirname(path), "USER_WORKING_DIR": actor.cwd}

    def find(self, name: str, args: Sequence[str]) -> Task | None:
        return self._find_in(self._path, posixpath.dirname(self._path), "", name, args) if self._path else None

    def _find_in(self, path: str, folder: str, prefix: str, name: str, args: Sequence[str]) -> Task | None:
        content = section(document(path, self._actor))
        for key, entry in section(content, "tasks").items():
            if key == name or name in as_list(section(entry).get("aliases")):
                return self._task(path, folder, prefix, entry if isinstance(entry, dict) else {"cmds": entry}, args)
        namespace, colon, rest = name.partition(":")
        included = section(content, "includes").get(namespace)
        if included is None or (not colon and name == "default"):
            return None
        here = posixpath.dirname(path)
        target = self._actor.resolve(posixpath.join(here, *texts(section(included).get("taskfile", included))))
        files = (each for each in (target, *(f"{target}/{n}" for n in _NAMES)) if document(each, self._actor))
        folder = posixpath.join(here, *texts(section(included)["dir"])) if "dir" in section(included) else folder
        return self._find_in(next(files, target), folder, f"{prefix}{namespace}:", rest or "default", args)

    def _task(self, path: str, folder: str, prefix: str, entry: dict[str, Any], args: Sequence[str]) -> Task:
        content = section(document(path, self._actor))
        inside = self._actor.child(file=path)
        values = self._given | {"TASKFILE_DIR": posixpath.dirname(path)}

        def render(text: object) -> str:
            if isinstance(text, dict):
                return inside.shell(render(text.get("sh", ""))).strip() or hole("sh")
            return _TEMPLATE.sub(
                lambda match: _field(match[1], values, inside), text if isinstance(text, str) else _scalar(text)
            )

        def request(step: object) -> Request:
            name = render(section(step).get("task", step))
            settings = (f"{key}={render(value)}" for key, value in section(step, "vars").items())
            return (name[1:] if name.startswith(":") else prefix + name, *args, *settings)

        for level in (section(content, "vars"), dict(arg.partition("=")[::2] for arg in args), section(entry, "vars")):
            for key, value in level.items():
                values[key] = render(value)
        steps = [section(step).get("defer", step) for step in as_list(entry.get("cmds", entry.get("cmd")))]
        calls = [step for step in steps if "task" in section(step)]
        commands = [render(section(step).get("cmd", step)) for step in steps if "task" not in section(step)]
        env = {str(key): render(value) for key, value in (section(content, "env") | section(entry, "env")).items()}
        before = [request(step) for step in (*as_list(entry.get("deps")), *calls)]
        return Task(path, commands, before, cwd=posixpath.join(folder, render(entry.get("dir", ""))), env=env)


def _scalar(value: object) -> str:
    return str(value) if isinstance(value, int | float) else hole("value")


def _field(text: str, values: dict[str, str], actor: Actor) -> str:
    """A Go template's field: a variable, perhaps with a default. Both sides of a conditional stay."""
    variable, default = _VARIABLE.search(text), _DEFAULT.search(text)
    if text.strip("- ").partition(" ")[0] in ("if", "else", "end", "range", "with"):
        return " "
    if variable is None:
        return hole(text)
    value = values.get(variable[1], actor.getenv(variable[1]))
    return value or (default[1] if default else hole(variable[1]) if value is None else "")
