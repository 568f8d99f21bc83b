"""Where a database is, and what a change to it amounts to."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from effects.actor import Actor
from effects.programs.addresses import host_of, is_local, port_of, split_url, stem
from effects.programs.environments import LOCAL_ENVIRONMENTS, environment_of
from effects.programs.rows import SOME_ROWS, Rows
from effects.programs.words import words
from effects.text import Origin, known, labels
from policy.effect import Mark, Scope
from policy.kinds import Kind

DROP_DATABASE = "drop database"  # an action whose target is a database, and not a table in the connected one
HIDDEN = "hidden"  # the action of statements that cannot be read, and so may destroy data


class DatabaseChange(NamedTuple):
    action: str  # of the database kind
    table: str = ""
    rows: Rows = SOME_ROWS


_FILE_DIALECTS = ("sqlite", "duckdb")
_FILE_URL = re.compile(r"(?:jdbc:)?(?:sqlite3?(?:\+\w+)?:(?:///?)?|file:)([^?]*)")
_SETTING = re.compile(r"\b(host|hostaddr|server|dbname|database|service|port)=([^\s;&]+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Connection:
    host: str = ""  # empty on this machine, and a hole if it cannot be told
    database: str = ""
    dialect: str = ""
    environment: str = ""  # as the call states it, by RAILS_ENV and the like
    context: tuple[str, ...] = ()
    port: str = ""

    @property
    def is_file(self) -> bool:
        return self.dialect in _FILE_DIALECTS and not self.host


def locate(database: str, host: str = "", dialect: str = "", port: str = "") -> Connection:
    """The connection that these settings describe.

    `database` is a name, a file, a URL or a string of `key=value` settings.
    """
    if file := _FILE_URL.match(database):
        return Connection("", file[1], "sqlite")
    database = "mysql://" + database.partition("@tcp(")[2].replace(")", "") if "@tcp(" in database else database
    settings = {key.lower(): value for key, value in _SETTING.findall(database)}
    if "://" in database:
        address = "db://" + database.partition("://")[2].rpartition("@")[2]
        (named, rest), port = split_url(address), port_of(address.partition(";")[0]) or port
        host, database = named or host, rest.lstrip("/").partition("?")[0]
    elif settings:
        database = settings.get("dbname") or settings.get("database", "")
    elif not known(database) and dialect not in _FILE_DIALECTS:
        host = host or database
    host = next((settings[key] for key in ("hostaddr", "host", "server", "service") if key in settings), host)
    port, host = settings.get("port") or port_of(host) or port, host_of(host).partition(",")[0]
    return Connection("" if is_local(host) else host, database, dialect, port=port if known(port) else "")


def change(
    actor: Actor, action: str, connection: Connection, table: str = "", rule: str = "", rows: Rows = SOME_ROWS
) -> None:
    """Record a write, migration, drop, truncation or reset."""
    if action == DROP_DATABASE:
        action, connection = "drop", replace(connection, database=table)
    host, database = connection.host, connection.database
    local = not host and not actor.host and connection.environment in LOCAL_ENVIRONMENTS
    path = actor.resolve(database) if connection.is_file and database not in ("", ":memory:") else ""
    if path and not actor.host:
        actor.edit(path)
    scope = Scope(
        host=host,
        path=path,
        name=table or database.rpartition("/")[2],
        environment=environment_of(
            connection.environment, stem(host), database.rpartition("/")[2], *connection.context
        ),
        context=tuple(filter(None, (database, *connection.context, *rows.values))),
        port=connection.port,
    )
    marks = Mark.SWEEPING if rows.every else Mark.NONE
    recoverable = action in ("write", "migrate") or (action == HIDDEN and actor.in_project)
    if local and (recoverable or _disposable(actor, connection, path)):
        actor.emit(Kind.WRITE, "migrate" if action == "migrate" else "database", scope, marks, rule)
    else:
        actor.emit(Kind.DATABASE, "write" if action == HIDDEN else action, scope, marks, rule)


def _disposable(actor: Actor, connection: Connection, path: str) -> bool:
    if connection.is_file and (not path or actor.in_scratch(path)):
        return True
    parts = re.findall("[a-z][a-z2]*", connection.database.rpartition("/")[2].lower())
    named = not set(parts).isdisjoint(words("databases")["disposable"])
    return named or (connection.environment == "test" and not connection.database)


def hidden_action(actor: Actor, statements: str) -> str:
    """For statements that are a hole. A file that only a log lacks could be read when the call was made."""
    sources = labels(statements, Origin.UNKNOWN)
    unlogged = sources and all("." in source and actor.exists(source) is None for source in sources)
    return "write" if unlogged else HIDDEN
