"""Code that specs hand over to, for what data cannot say. A module loads when its reader is first needed."""

from collections.abc import Callable, Sequence
from importlib import import_module

from effects.actor import Actor

Reader = Callable[[Sequence[str], Actor], str]

READERS = {
    "curl": "effects.programs.clients:curl",
    "dd": "effects.programs.archives:dd",
    "fd": "effects.programs.archives:fd",
    "forge-api": "effects.programs.clients:forge_api",
    "httpie": "effects.programs.clients:httpie",
    "mongo": "effects.programs.mongo:read",
    "package-script": "effects.programs.scripts:read",
    "tar": "effects.programs.archives:tar",
    "wget": "effects.programs.clients:wget",
}


def reader(name: str) -> Reader:
    module, _, function = READERS[name].partition(":")
    found: Reader = getattr(import_module(module), function)
    return found
