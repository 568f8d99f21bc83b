"""Rake, whose tasks are blocks of Ruby."""

import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.programs.options import parse
from effects.tasks.model import Task, find_file, run_tasks

_RAKE_TASK = re.compile(r"""(?m)^([ \t]*)(namespace|task)[ (]+[:"']?([\w:-]*\w)(.*)""")


def read(argv: Sequence[str], actor: Actor) -> str:
    """Read a `rake` command.

    Tasks are found by their indentation. Those that Rails and Bundler define are judged as their commands.
    """
    path, text = find_file(["Rakefile", "rakefile"], actor) or ("", "")
    tasks = _tasks(text)
    names = [word.partition("[")[0] for word in parse(argv[1:], "-f|--rakefile").operands if "=" not in word]
    settings = [word for word in argv[1:] if "=" in word]
    actor = actor.child(env=dict(word.split("=", 1) for word in settings if not word.startswith("-")))
    for name in names:
        if name.startswith("db:") and name not in tasks:
            actor.run(["rails", name, *settings])

    def find(name: str, _: Sequence[str]) -> Task | None:
        if name not in tasks:
            return Task(path) if name.startswith("db:") else None
        needs, body = tasks[name]
        scope = name[: name.rfind(":") + 1]
        return Task(path, [f"#!ruby\n{body}"], [(scope + n if scope + n in tasks else n,) for n in needs])

    return run_tasks([(name,) for name in names or ["default"]], find, actor)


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
