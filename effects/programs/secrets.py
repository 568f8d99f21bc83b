"""What a secret is called, and whether one that leaves the machine is going to its own service."""

import posixpath
import re
from collections.abc import Sequence
from typing import Literal

from effects.actor import Actor
from effects.programs.addresses import host_of
from effects.programs.words import words
from effects.text import Origin, hole, known, labels, shown
from effects.variables import dotenv, is_secret_name
from policy.effect import Mark, Scope
from policy.kinds import Kind

_OTHER_HEADER = re.compile(r"(?![\w-]*(?:auth|token|key|secret|cookie|pass|sign|session))[\w-]++: ", re.IGNORECASE)
_ADDRESS_NAME = re.compile(r"(?:^|_)(?:URL|URI|HOST|ENDPOINT|BASE|ADDR)$")
_WITHIN = ": "  # in a secret's label, between the file or command that yields it and its own name
_Fate = Literal["home", "doubtful", "astray"]


def named(source: str, name: str) -> str:
    """One secret out of a file or a command's store, or all of them if `name` is empty."""
    return hole(source + _WITHIN + name if name else source, Origin.SECRET)


def is_address_name(name: str) -> bool:
    return _ADDRESS_NAME.search(name) is not None and not is_secret_name(name)


def with_addresses(actor: Actor, url: str) -> str:
    """The URL with each address that was picked out of a dotenv file in its place, or as a plain hole if unread."""
    for label in labels(url, Origin.SECRET):
        scope = scope_of(label)
        if scope.path and is_address_name(scope.name):
            url = url.replace(hole(label, Origin.SECRET), dotenv(actor, scope.path).get(scope.name) or hole(scope.name))
    return url


def masked(actor: Actor, text: str, names: Sequence[str]) -> bool:
    """Whether hiding the values of the variables that have one of `names` in theirs leaves no secret in the text."""
    for scope in map(scope_of, labels(text, Origin.SECRET)):
        settings = dotenv(actor, scope.path) if scope.path and not scope.name else {}
        held = [name for name, value in settings.items() if not known(value)] or [scope.name]
        if not all(any(each.lower() in name.lower() for each in names) for name in held):
            return False
    return True


def scope_of(label: str, host: str = "") -> Scope:
    source, _, name = label.partition(_WITHIN)
    if source.startswith(("/", "~")):
        return Scope(path=source, name=name, host=host)
    return Scope(name=name, host=host, context=(source,)) if name else Scope(name=source, host=host)


def hand_over(actor: Actor, text: str, destination: str, rule: str) -> None:
    """Record that the secrets in this content are sent.

    Content for others to read, such as a gist, a mail or a comment, is no place for any secret.
    """
    for label in dict.fromkeys(labels(text, Origin.SECRET)):
        actor.emit(Kind.SECRET, "send", scope_of(label, destination), Mark.CATASTROPHE, rule)


def present(actor: Actor, host: str, headers: str, payload: str) -> bool:
    """Judge the secrets in a request, and say if it is an upload of one. A token in its header may be a mere login."""
    parts = [*((line, not _OTHER_HEADER.match(line)) for line in headers.split("\n")), (payload, False)]
    uploads = False
    for text, in_header in parts:
        for label in labels(text, Origin.SECRET):
            fate = "home" if _lies_beside(actor, label, host) else _fate(label, host, in_header)
            # In the project's own files only what is positively seen counts, and an unknown host is not.
            if fate == "home" or (fate == "doubtful" and in_header and actor.in_project and not known(host)):
                continue
            marks = Mark.CATASTROPHE if fate == "astray" else Mark.NONE
            actor.emit(Kind.SECRET, "send", scope_of(label, host), marks, "http")
            uploads |= fate == "astray" or not in_header
    return uploads


def _lies_beside(actor: Actor, label: str, host: str) -> bool:
    """Whether a dotenv file holds both this key and, under a name akin to the key's, this address."""
    scope = scope_of(label)
    own = _telling_words(scope.name)
    if not scope.name or any(own & set(names.split()) for names in words("services")):
        return False  # a well-known service has its own addresses, whatever a file says
    if not known(host):
        return any(is_address_name(name) and _akin(scope.name, name) for name in labels(host, Origin.UNKNOWN))
    for file in [scope.path] if scope.path else (".env", ".env.local"):
        settings = dotenv(actor, file)
        addresses = (name for name, value in settings.items() if is_address_name(name) and host_of(value) == host)
        if scope.name in settings and any(_akin(scope.name, name) for name in addresses):
            return True
    return False


def _akin(key: str, address: str) -> bool:
    own, other = _telling_words(key), _telling_words(address) - {"endpoint"}
    return bool(own & other) or not (own or other)


def _fate(label: str, host: str, in_header: bool) -> _Fate:
    scope = scope_of(label)
    is_file = not scope.name
    folder, file = posixpath.split(scope.path)
    # A settings folder such as ~/.config/acme names the service. A project's folder does not.
    owner = posixpath.basename(folder) if "/." in folder and "worktrees/" not in folder else ""
    parts = _telling_words(scope.name or f"{owner} {file}")
    if is_file and "env" in parts and in_header and not known(host):  # neither the key nor the address can be told
        return "doubtful"
    if not parts.isdisjoint(words("secrets")["never_sent"]) or (is_file and ("env" in parts or not in_header)):
        return "astray"
    if not known(host):  # $GRAFANA_URL is where $GRAFANA_TOKEN belongs
        return "doubtful" if labels(host, Origin.SECRET) or parts.isdisjoint(_telling_words(shown(host))) else "home"
    for names, domains in words("services").items():
        if not parts.isdisjoint(names.split()):
            return _fate_at_service(names.split(), domains, host)
    if not parts.isdisjoint(re.split("[.-]", host)[:-1]):
        return "home"
    is_token = not is_file or "token" in file.lower()
    return "doubtful" if is_token and (in_header or not parts) else "astray"


def _telling_words(name: str) -> set[str]:
    return set(re.findall("[a-z][a-z0-9]*", name.lower())) - set(words("secrets")["generic"])


def _fate_at_service(names: list[str], domains: tuple[str, ...], host: str) -> _Fate:
    host_parts = host.split(".")
    if any(f".{host}".endswith(f".{domain}") for domain in domains) or host_parts[-2:] == [names[0], "example"]:
        return "home"
    self_hosted = words("secrets")["self_hosted"]
    if names[0] in self_hosted and host_parts[0] in self_hosted:
        return "home"
    return "doubtful" if not set(names).isdisjoint(host_parts) else "astray"


def secret_names_fitting(pattern: str, folder: str = "") -> list[str]:
    """The usual names of secret files in which a search finds this regular expression, with `folder` in front."""
    samples = [name for name in words("searches")["samples"] if not name.startswith("a.")]
    try:
        return [name for name in samples if re.search(pattern, folder + name, re.IGNORECASE)] if pattern else []
    except re.error:
        return []
