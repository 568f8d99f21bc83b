"""Requests and database statements, handed to the readers that the command-line clients use too."""

from effects.code.operations import files, system, texts
from effects.code.runtime import Runtime
from effects.code.values import UNKNOWN, Function, Names, Ref, Value, concatenate, derived, leaves, text_of
from effects.programs import databases, destinations, sql
from effects.programs.addresses import host_of, is_local
from effects.text import known, known_prefix
from policy.kinds import Kind

_FIRST_USER_PORT = 1024


def request(
    runtime: Runtime,
    url: Value,
    method: Value = None,
    body: Value = None,
    headers: Value = None,
    base: Value = None,
    query: Value = None,
    saved: Value = None,
) -> Value:
    """Make an HTTP request, and return the response. With no method, a request that has a body is a POST."""
    address = text_of(url)
    if base is not None and "://" not in address:
        address = f"{text_of(base).rstrip('/')}/{address.lstrip('/')}"
    if query is not None and derived(query) != UNKNOWN:
        address += "?" + derived(query)
    if isinstance(body, Function):
        body = None
    sent = "" if body is None else texts.to_json(runtime, body) if isinstance(body, dict | list) else _content(body)
    verb = text_of(method).upper() if method is not None else "GET" if body is None else "POST"
    runtime.unlisted.account_for(address)
    lines = "\n".join(_header_lines(headers))
    response = runtime.actor.request(verb, address, sent, lines) or UNKNOWN
    if saved is not None:
        files.write(runtime, saved, response)
    return response


def _content(body: Value) -> str:
    return derived(body, body.slots) if isinstance(body, Ref) else text_of(body)


def _header_lines(headers: Value) -> list[str]:
    if isinstance(headers, list):
        return [line for each in headers for line in _header_lines(each)]
    if isinstance(headers, dict):
        return [f"{key}: {text_of(value)}" for key, value in headers.items()]
    return [f"Authorization: {text}" for text in leaves(headers)]


def send(runtime: Runtime, address: Value, body: Value) -> None:
    """Bytes written to a socket, whose address may be a pair of host and port."""
    host = text_of(address[0] if isinstance(address, list | tuple) and address else address)
    if body is not None:
        request(runtime, host if "://" in host else f"https://{host}/", body=body)


def forge(runtime: Runtime, route: Value, fields: Names, repo: Value = None) -> Value:
    """A request to GitHub's API. A path that does not start with a slash lies under the repository."""
    method, _, path = text_of(route).rpartition(" ")
    if not path.startswith("/"):
        path = f"/repos/{text_of(repo or '{owner}/{repo}')}/{path}"
    url = concatenate(["https://api.github.com", texts.braces(runtime, path, [], fields)])
    return request(runtime, url, method or "GET", fields if method not in ("", "GET") else None)


def mail(runtime: Runtime, recipients: Value, body: Value, host: Value, port: Value) -> None:
    if host is not None and is_local(host_of(text_of(host))) and isinstance(port, int) and port >= _FIRST_USER_PORT:
        runtime.emit(Kind.WRITE, "request")  # a mail catcher
        return
    system.effect(runtime, "message:mail", name=recipients, system="mail")
    destinations.hand_over(runtime.actor, derived(body), text_of(host or "mail"), "code.mail")


def query(
    runtime: Runtime,
    text: Value,
    address: Value = None,
    host: Value = None,
    database: Value = None,
    dialect: Value = None,
    guessed: bool = False,
) -> None:
    """A statement for the database at `address`, a URL or a list of settings. `guessed`: it may not be a database."""
    statement = text_of(text.get("text", text.get("sql")) if isinstance(text, dict) else text)
    connection = _connection(address, host, database, dialect)
    unseen = runtime.actor.in_project and (
        not known_prefix(statement.lstrip()) or (connection.is_file and not known(connection.database))
    )
    if text is not None and not unseen and (not guessed or sql.STATEMENT.match(statement)):
        sql.run(runtime.actor, statement, connection)


def change(runtime: Runtime, action: str, address: Value, host: Value = None, table: Value = None) -> None:
    name = table if isinstance(table, str) else ""
    databases.change(runtime.actor, action, _connection(address, host), name, f"code.{runtime.language.name}")


def _connection(address: Value, host: Value, database: Value = None, dialect: Value = None) -> databases.Connection:
    named = database if address is None or isinstance(address, dict | int) else address
    return databases.locate(*("" if value is None else text_of(value) for value in (named, host, dialect)))
