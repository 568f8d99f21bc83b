"""Clients of databases that do not speak SQL."""

import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.programs import secrets
from effects.programs.databases import change, hidden_action, locate
from effects.programs.fields import snake_case
from effects.programs.matching import fits
from effects.programs.options import parse, value_options
from effects.programs.rows import SOME_ROWS, Rows, documents_matching
from effects.programs.words import words
from effects.text import fill, hole, known
from policy.kinds import Kind

_MONGO_CALL = re.compile(r"""(?:\b(\w++)["')\]]{0,2}\.)?(\$\w++|\b\w++(?=["'\]]{0,2}\s*+\())""")
_MONGO_HANDLE = re.compile(r"(?:\bdb|\bget(?:SiblingDB|Collection)\([^()]*\))(?:\.\w+)?\.$|\b(?:rs|sh)\.$")
_MONGO_SWEEPS = ("deleteMany", "remove", "updateMany")
_MONGO_PICKS = ("update", "delete", "remove", "replace", "findOneAnd")
_FILTER_LENGTH = 2_000


def redis(argv: Sequence[str], actor: Actor) -> str:
    arguments = parse(argv[1:], value_options("redis"), stop_at_operand=True)
    node = "".join(arguments.operands[:1]).partition(":")[0] if arguments.has("--cluster") else ""
    address = arguments.value("-u") or arguments.value("-n")
    connection = locate(address, arguments.value("-h") or node, port=arguments.value("-p"))
    commands = [list(arguments.operands)] if arguments.operands else map(str.split, (actor.stdin or "").splitlines())
    lists, output = words("redis"), hole("redis-cli")
    actor.emit(Kind.READ, "query", rule="redis")
    if arguments.has("--eval --cluster"):
        commands = [["eval"]]
    for name, *rest in filter(None, commands):
        spelled = (name, f"{name}_{''.join(rest[:1])}")
        found = (group for group in lists if any(fits("|".join(lists[group]), each) for each in spelled))
        action = next(found, "write")
        if action == "stop":
            actor.signal("redis-server")
        if action != "read":
            keys = rest if name.lower() in ("del", "unlink") else rest[:1]
            # Keys that another command lists, or a script picks, may be all that there are.
            every = action == "reset" or name.lower() == "eval" or (keys is rest and not known("".join(keys)))
            rows = Rows(every, () if every else tuple(keys[1:]))
            change(actor, "write" if action == "stop" else action, connection, "".join(rest[:1]), "redis", rows)
        elif name.lower() == "config" and re.search(r"pass|auth|^\*$", "".join(rest[1:]).lower()):
            output += secrets.named("redis-cli", "requirepass")
    if arguments.has("--rdb"):
        actor.write(arguments.value("--rdb"))
    return output


def mongo(argv: Sequence[str], actor: Actor) -> str:
    arguments = parse(argv[1:], value_options("mongo"))
    files = [*arguments.values("-f"), *(each for each in arguments.operands if each.endswith(".js"))]
    address = next((each for each in arguments.operands if each not in files), "")
    connection = locate(
        f"mongodb://{address}" if "/" in address and "://" not in address else address,
        arguments.value("--host"),
        port=arguments.value("--port"),
    )
    scripts = [*arguments.values("--eval"), *map(actor.read, files)] or [actor.stdin or ""]
    lists = words("databases")
    actor.emit(Kind.READ, "query", rule="mongo")
    for script in scripts:
        if not known(script) and not fill(script, "").strip():
            change(actor, hidden_action(actor, script), connection, rule="mongo")
        for call in _MONGO_CALL.finditer(script):
            collection, method = call[1] or "", call[2]
            table = "" if collection == "db" else collection
            if method in lists["mongo_drop"]:
                change(actor, "drop", connection, table, "mongo")
            elif method in lists["mongo_write"] or _administers(script[: call.start(2)][-100:], method):
                rows = _documents(method, script[call.end() : call.end() + _FILTER_LENGTH])
                empties = rows.every and method != "updateMany"
                change(actor, "truncate" if empties else "write", connection, table, "mongo", rows)
    return hole("mongosh")


def _administers(before: str, method: str) -> bool:
    """Whether a method of a database, a collection, a replica set or a sharded cluster is not known to look."""
    verb = snake_case(method).partition("_")[0]
    return (
        verb not in words("databases")["mongo_looking"]
        and method[0] != "$"
        and _MONGO_HANDLE.search(before) is not None
    )


def _documents(method: str, following: str) -> Rows:
    rows = documents_matching(following.partition("(")[2]) if method.startswith(_MONGO_PICKS) else SOME_ROWS
    return SOME_ROWS if rows.every and method not in _MONGO_SWEEPS else rows
