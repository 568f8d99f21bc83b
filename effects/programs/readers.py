"""Code that specs hand over to, for what data cannot say. A module loads when its reader is first needed."""

from collections.abc import Callable, Sequence
from importlib import import_module

from effects.actor import Actor

Reader = Callable[[Sequence[str], Actor], str]

READERS = {
    "awk": "effects.code.filters:awk",
    "basename": "effects.programs.utilities:basename",
    "composer": "effects.tasks.manifests:composer",
    "concurrently": "effects.tasks.package:concurrently",
    "curl": "effects.programs.clients:curl",
    "dd": "effects.programs.utilities:dd",
    "deno": "effects.code.interpreters:deno",
    "deno-task": "effects.tasks.manifests:deno_task",
    "fd": "effects.programs.utilities:fd",
    "forge-api": "effects.programs.clients:forge_api",
    "httpie": "effects.programs.clients:httpie",
    "just": "effects.tasks.just:read",
    "make": "effects.tasks.make.reader:read",
    "mise": "effects.tasks.mise:read",
    "mise-exec": "effects.tasks.mise:execute",
    "mongo": "effects.programs.stores:mongo",
    "monorepo": "effects.tasks.package:monorepo",
    "node": "effects.code.interpreters:node",
    "package": "effects.tasks.package:read",
    "package-lifecycle": "effects.tasks.package:lifecycle",
    "perl": "effects.code.interpreters:perl",
    "php": "effects.code.interpreters:php",
    "poe": "effects.tasks.manifests:poe",
    "python": "effects.code.interpreters:python",
    "python-script": "effects.code.interpreters:python_script",
    "python-tasks": "effects.tasks.manifests:python_tasks",
    "rake": "effects.tasks.manifests:rake",
    "redis": "effects.programs.stores:redis",
    "rscript": "effects.code.interpreters:rscript",
    "ruby": "effects.code.interpreters:ruby",
    "run-all": "effects.tasks.package:run_all",
    "sed": "effects.code.filters:sed",
    "tar": "effects.programs.utilities:tar",
    "taskfile": "effects.tasks.taskfile:read",
    "tox": "effects.tasks.manifests:tox",
    "wget": "effects.programs.clients:wget",
}


def reader(name: str) -> Reader:
    module, _, function = READERS[name].partition(":")
    found: Reader = getattr(import_module(module), function)
    return found
