"""Rake, whose tasks are blocks of Ruby."""

import posixpath
import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.programs.options import parse
from effects.tasks.model import Task, files_matching, find_file, run_tasks

_RAKE_TASK = re.compile(r"""(?m)^([ \t]*)(namespace|task)[ (]+[:"']?([\w:-]*\w)(.*)""")
_INVOKED = re.compile(r"""Rake::Task\[[:"']([\w:-]+)""")
_TASK_FILES = ("lib/tasks/*.rake", "lib/tasks/*/*.rake", "rakelib/*.rake", "tasks/*.rake")


def read(argv: Sequence[str], actor: Actor) -> str:
    """Read a `rake` command.

    Tasks are found by their indentation. Those that Rails and Bundler define are judged as their commands.
    """
    arguments = parse(argv[1:], "-f|--rakefile")
    tasks = _project_tasks(arguments.values("-f"), actor)
    names = [word.partition("[")[0] for word in arguments.operands if "=" not in word]
    settings = [word for word in argv[1:] if "=" in word]
    actor = actor.child(env=dict(word.split("=", 1) for word in settings if not word.startswith("-")))
    for name in names:
        if name.startswith("db:") and name not in tasks:
            actor.run(["rails", name, *settings])

    def find(name: str, _: Sequence[str]) -> Task | None:
        if name not in tasks:
            return Task("") if name.startswith("db:") else None
        path, needs, body = tasks[name]
        scope = name[: name.rfind(":") + 1]
        before = [(scope + n if scope + n in tasks else n,) for n in (*needs, *_INVOKED.findall(body))]
        return Task(path, [f"#!ruby\n{body}"], before, cwd=_root_of(path))

    return run_tasks([(name,) for name in names or ["default"]], find, actor)


def defines(name: str, actor: Actor) -> bool:
    """Whether the project has a Rake task of this name, which `rails` runs too."""
    return name.partition("[")[0] in _project_tasks((), actor)


def _project_tasks(named: Sequence[str], actor: Actor) -> dict[str, tuple[str, list[str], str]]:
    """Each task's file, prerequisites and body."""
    main = find_file(named or ["Rakefile", "rakefile", "Rakefile.rb"], actor)
    root = posixpath.dirname(main[0]) if main else actor.cwd
    more = [each for pattern in _TASK_FILES for each in files_matching(f"{root}/{pattern}", actor)]
    files = [*more, main] if main else more
    return {name: (path, *task) for path, text in files for name, task in _tasks(text).items()}


def _root_of(path: str) -> str:
    """The folder in which a file's tasks run."""
    return re.sub(r"/(?:lib/tasks|rakelib|tasks)(?:/[^/]+)?$", "", posixpath.dirname(path))


def _tasks(text: str) -> dict[str, tuple[list[str], str]]:
    tasks = {}
    scopes: list[tuple[str, str]] = []
    for found in _RAKE_TASK.finditer(text):
        indent, keyword, name, rest = found.groups()
        scopes = [scope for scope in scopes if len(scope[0]) < len(indent)]
        if keyword == "namespace":
            scopes.append((indent, name))
            continue
        head, opens, _ = rest.partition(" do")
        end = text.find(f"\n{indent}end", found.end())
        body = text[found.end() : end] if opens and end >= 0 else rest.partition("{")[2]
        needs = re.findall(r"(?<![\w%])\w[\w:-]*", head.partition("{")[0])
        tasks[":".join([*(scope for _, scope in scopes), name])] = (needs, body)
    return tasks
