"""What SQL does: reads, writes or destroys."""

import re
from collections.abc import Iterator
from dataclasses import replace

from effects.actor import Actor
from effects.programs.databases import HIDDEN, Connection, DatabaseChange, change, hidden_action, locate
from effects.text import Origin, fill, labels, traces
from policy.effect import Scope
from policy.kinds import Kind

_MAX_LENGTH = 1_000_000
_MAX_INCLUDES = 8
_EXPORTS = {"duckdb": "copy|export", "sqlite": "vacuum"}  # the statement that writes a file
_CLIENT_LINE = re.compile(r"^[ \t]*(\\[\w!?]+\+?|\.[a-z]+|source(?= )|system(?= ))(.*)$", re.MULTILINE)
_ATTACHED = re.compile(r"(?:\battach (?:database )?'|^\.open )([^'\n]+)", re.IGNORECASE | re.MULTILINE)
_CONNECTED = re.compile(
    r"""(?imx) (?: \battach\s+(?:database\s+|if\s+not\s+exists\s+)?' | \bdblink\w*\(\s*' | ^\s*\\c(?:onnect)?\s+['"]? )
    ( \w+://[^'"\s]+ | [^'"\n]{0,200}?\bhost=[^'"\n]+ )"""
)
_CONNECTED_HOST = re.compile(
    r"""(?imx) (?: ^\s*\\c(?:onnect)?\ +\S+\ +\S+\ + | (?:^|;)\s*(?:connect|\\r)\ +\w+\ +
    | \bhost\s+' | \bremote(?:secure)?\(\s*' )
    ([\w-]+(?:\.[\w-]+)+) | \battach\s+'(md|motherduck):"""
)
_FILE_READ = re.compile(r"\b(?:readfile|read_text|read_blob)\('([^']+)'", re.IGNORECASE)
_COPIED_TO = re.compile(r"\b(?:to|vacuum into|export database)\s+'([^']+)'", re.IGNORECASE)
_COPY = re.compile(r"\b(from|to)\s+(program\s+)?(?:'([^']*)'|([^\s()]+))[^()]*(?:\([^()]*\))?\s*$", re.IGNORECASE)
STATEMENT = re.compile(r"\s*(select|insert|update|delete|drop|truncate|alter|create|with|replace)\s", re.IGNORECASE)


def query(actor: Actor, text: str, host: str = "", database: str = "", dialect: str = "") -> None:
    """Record what SQL does to a database.

    `host` is empty on this machine and a hole if unknown. `database` may be a URL or, for "sqlite", a file.
    """
    run(actor, text, locate(database, host, dialect))


def run(actor: Actor, text: str, connection: Connection) -> None:
    actor.emit(
        Kind.READ, "query", Scope(host=connection.host, name=connection.database, port=connection.port), rule="sql"
    )
    attached = _ATTACHED.findall(text) if connection.is_file else []
    places = [replace(connection, database=database) for database in (connection.database, *attached)]
    places += map(locate, _CONNECTED.findall(text))
    places += (locate("", host or "motherduck") for host, _ in _CONNECTED_HOST.findall(text))
    for action, table, rows in dict.fromkeys(_changes(actor, text, connection.dialect, 0)):
        for place in places:
            change(actor, action, place, table, "sql", rows)
    for path in _FILE_READ.findall(text):
        actor.show(traces(actor.read(path)))


def _changes(actor: Actor, text: str, dialect: str, depth: int) -> Iterator[DatabaseChange]:
    if len(text) > _MAX_LENGTH or depth > _MAX_INCLUDES:
        actor.emit(Kind.OBSCURED, "limit", rule="sql")
        return
    if labels(text, Origin.DECODED) or (labels(text, Origin.FETCHED) and not fill(text, "").strip()):
        yield DatabaseChange("reset")  # an unpacked or downloaded dump, which may replace anything
    for command, argument in _CLIENT_LINE.findall(text):
        yield from _client_command(actor, command.lstrip("\\."), argument.strip(), dialect, depth)
    statements = _CLIENT_LINE.sub(";", text)
    if "\\gexec" in statements:  # runs the statements that a query yields
        yield DatabaseChange("write")
    if dialect in _EXPORTS and re.search(_EXPORTS[dialect], statements, re.IGNORECASE):
        for path in _COPIED_TO.findall(statements):
            actor.write(path)
    if statements.strip("; \n"):
        from effects.programs.statements import changes  # sqlglot takes longer to load than a verdict may

        for action, table, rows in changes(statements, dialect):
            yield DatabaseChange(hidden_action(actor, statements) if action == HIDDEN else action, table, rows)


def _client_command(actor: Actor, command: str, argument: str, dialect: str, depth: int) -> Iterator[DatabaseChange]:
    """A line for the client itself, such as psql's `\\copy` or SQLite's `.read`."""
    target = argument.rstrip(";").strip("'\"")
    match command:
        case "!" | "shell" | "system":
            actor.show(actor.shell(argument))
        case "i" | "ir" | "include" | "read" | "source":
            yield from _changes(actor, actor.read(target), dialect, depth + 1)
        case "o" | "g" | "output" | "once" | "backup" | "save" if target.startswith("|"):
            actor.shell(target[1:])
        case "o" | "g" | "output" | "once" | "backup" | "save" | "clone" if target not in ("", "stdout"):
            actor.write(target.split()[-1].strip("'\""))
        case "import" | "gexec" | "password" | "lo_import" | "lo_unlink":
            yield DatabaseChange("write")
        case "restore":
            yield DatabaseChange("reset")
        case "copy":
            yield from _copy(actor, argument)


def _copy(actor: Actor, argument: str) -> Iterator[DatabaseChange]:
    found = _COPY.search(argument[-1000:])
    if not found or found[1].lower() == "from":
        yield DatabaseChange("write", argument.partition(" ")[0])
    if found and found[2]:
        actor.shell(found[3] or found[4])
    elif found and found[1].lower() == "to" and (found[3] or found[4]).lower() != "stdout":
        actor.write(found[3] or found[4])
