"""What an HTTP request does, whichever program or library makes it."""

import re
from urllib.parse import unquote, unquote_plus

from effects.actor import Actor
from effects.programs import apis, destinations, secrets
from effects.programs.addresses import is_local, port_of, split_url, stem
from effects.programs.containers import in_container
from effects.programs.environments import LOCAL_ENVIRONMENTS, environment_of
from effects.programs.fields import as_arguments
from effects.programs.matching import fits
from effects.programs.words import words
from effects.text import Origin, fill, hole, known, shown
from policy.effect import Scope
from policy.kinds import Kind

_OVERRIDE = re.compile(r"(?:method-override: *|[?&]_method=)(post|put|patch|delete)", re.IGNORECASE)
_CHANGING_QUERY = re.compile(
    r"(?i)(?:^/|/query)\?(?:.*&)?(?:q|query|sql)=\s*(?:drop|truncate|alter|insert into|delete from) "
)
_LOOKING = ("GET", "HEAD", "OPTIONS")


def request(actor: Actor, method: str, url: str, body: str = "", headers: str = "") -> str:
    """Record the request's effects, and return the response."""
    if url.lower().startswith("file://"):
        return _local_file(actor, method, unquote(url[len("file://") :]), body)
    method, url = method.upper(), secrets.with_addresses(actor, url)
    if method in _LOOKING and (override := _OVERRIDE.search(f"{headers}\n{url}")):
        method = override[1].upper()
    host, rest = split_url(url)
    scope = Scope(host=host, name=shown(url), port=port_of(url))
    if not host or is_local(host) or _is_neighbour(actor, host):
        actor.emit(*((Kind.READ, "fetch") if method in _LOOKING else (Kind.WRITE, "request")), scope, rule="http")
        return hole(url, Origin.FETCHED)
    # A secret that is the whole address, as a webhook's is, goes to its own service. One in a host's name does not.
    exposed = host if fill(host, "") else ""
    login = url.removesuffix(rest).rpartition("@")[0]
    leaks = destinations.present(actor, host, rest, f"{headers}\n{login}", exposed + rest + body)
    if (channel := _channel(host, rest)) and (method not in _LOOKING or "send" in rest.lower()):
        recipient = as_arguments((), apis.decode(body)).value("--channel --chat_id --to --email")
        system = stem(host).rpartition(".")[2] if known(host) else re.sub(r"<|[_>].*", "", shown(host)).lower()
        scope = Scope(host=host if known(host) else "", name=recipient, system=system)
        actor.emit(Kind.MESSAGE, channel, scope, rule="http")
    elif not leaks and (
        (method in _LOOKING and not _triggers(host, f"{rest}?{body}" if body else rest))
        or apis.only_queries(rest, apis.decode(body))
    ):
        actor.emit(Kind.READ, "fetch", scope, rule="http")
    elif leaks or not apis.call(actor, method, host, rest, body):
        context = (method, shown(rest.partition("?")[0]))
        scope = Scope(host=host, environment=environment_of(stem(host)), context=context, port=scope.port)
        actor.emit(Kind.UPLOAD, "request", scope, rule="http")
    if fits("|".join(words("requests")["credentials"]), rest.partition("?")[0]):
        return secrets.named(host, "credentials")
    return hole(url, Origin.FETCHED)


def _local_file(actor: Actor, method: str, path: str, body: str) -> str:
    if method in _LOOKING:
        return actor.read(path)
    actor.write(path, body)
    return ""


def _channel(host: str, rest: str) -> str:
    address = shown(host + (rest or "/"))
    patterns = words("messages")
    return next((kind for kind in patterns if fits("|".join(patterns[kind]), address)), "")


def _is_neighbour(actor: Actor, host: str) -> bool:
    """Whether a container on this machine calls another by its bare name. `prod-db` is not taken for one."""
    is_bare = host.replace("-", "_").isidentifier() and environment_of(host) in LOCAL_ENVIRONMENTS
    return is_bare and not actor.host and in_container(actor)


def _triggers(host: str, rest: str) -> bool:
    """Whether merely opening this address starts a build or a deploy, or hands a database a change."""
    return _CHANGING_QUERY.search(unquote_plus(rest)) is not None or fits(
        "|".join(words("requests")["triggers"]), shown(host + rest)
    )
