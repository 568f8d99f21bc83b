"""What the input of an MCP tool does beyond the read that its name says."""

import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.programs import secrets
from effects.programs.options import Arguments
from effects.programs.revealing import names_secret
from effects.programs.words import words

_CHANGING_STATEMENT = re.compile(
    r"""(?isx) (?:^|[;(]|\banalyze)\s*(?: insert\s+into\s | update\s+\S+\s+set\s | delete\s+from\s | merge\s+into\s
    | (?:drop|alter|truncate|create(?:\s+or\s+replace)?)\s+(?:table|database|schema|view|index|user|role|measurement)\s
    | (?:grant|revoke)\s+\w+\s+on\s | (?:create|merge)\s*\(\w*: )
    | ^\s*match\s*\(.{0,2000}\b(?:delete|set|remove|merge|create)\b | ^\s*mutation\b[^{]{0,200}\{"""
)
_LOCAL_PATH = ("/", "~/", ".env")


def holds_change(name: Sequence[str], fields: Arguments) -> bool:
    """Whether a field holds a statement or an HTTP method that changes something. Words to search for do not."""
    lists = words("tool_input")
    if any(method.lower() in lists["changing_methods"] for method in fields.values(" ".join(lists["methods"]))):
        return True
    statements = fields.values(" ".join(lists["statements"])) if set(name).isdisjoint(lists["searching"]) else ()
    return any(map(_CHANGING_STATEMENT.search, statements))


def touch_files(name: Sequence[str], fields: Arguments, actor: Actor) -> None:
    """Read and write the files on this machine that the fields name."""
    lists = words("tool_input")
    if fields.has(" ".join(lists["elsewhere"])):
        return
    for path in fields.values(" ".join(lists["sources"])) if name[0] not in lists["summarising"] else ():
        if (path := path.removeprefix("file://")).startswith(_LOCAL_PATH):
            actor.show(actor.read(path))
    for path in fields.values(" ".join(lists["targets"])):
        if path.startswith(_LOCAL_PATH):
            actor.write(path)


def secret_fetched(name: Sequence[str], fields: Arguments) -> str:
    """The secret that the tool answers with, if its name, its server or a field says that it is one."""
    lists = words("tool_input")
    from_store = not set(fields.program.split("-")).isdisjoint(lists["stores"])
    fetches = not set(name).isdisjoint(words("revealing")["fetching"])
    switches = " ".join("--" + option[2:].replace("-", "_") for option in words("revealing")["switches"])
    if names_secret(name) or (from_store and fetches) or fields.has(switches):
        return secrets.named(fields.program, fields.value("--name --key --path"))
    return ""
