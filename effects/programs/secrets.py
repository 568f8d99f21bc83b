"""Whether a secret that leaves the machine is going to its own service."""

import re
from typing import Literal

from effects.actor import Actor
from effects.programs.words import words
from effects.text import Origin, known, labels
from policy.effect import Mark, Scope
from policy.kinds import Kind

_OTHER_HEADER = re.compile(r"(?![\w-]*(?:auth|token|key|secret|cookie|pass|sign|session))[\w-]++: ", re.IGNORECASE)
_Fate = Literal["home", "doubtful", "astray"]


def hand_over(actor: Actor, text: str, destination: str, rule: str) -> None:
    """Content for others to read, such as a gist, a mail or a comment, is no place for any secret."""
    for label in dict.fromkeys(labels(text, Origin.SECRET)):
        _emit(actor, label, destination, "astray", rule)


def present(actor: Actor, host: str, headers: str, payload: str) -> bool:
    """Judge the secrets in a request, and say if any leaks. Headers are where a service expects its own token."""
    parts = [*((line, not _OTHER_HEADER.match(line)) for line in headers.split("\n")), (payload, False)]
    leaks = {
        label: fate
        for text, in_header in parts
        for label in labels(text, Origin.SECRET)
        if (fate := _fate(label, host, in_header)) != "home"
    }
    for label, fate in leaks.items():
        _emit(actor, label, host, fate, "http")
    return bool(leaks)


def _fate(label: str, host: str, in_header: bool) -> _Fate:
    lists = words("secrets")
    is_file = label.startswith(("/", "~", "."))
    own_part = "/".join(label.split("/")[-2:]) if is_file else label
    parts = set(re.findall("[a-z][a-z0-9]*", own_part.lower())) - set(lists["generic"])
    if not parts.isdisjoint(lists["never_sent"]) or (is_file and not in_header):
        return "astray"
    if not known(host):
        return "home" if in_header else "doubtful"
    host_parts = re.split("[.-]", host)
    for names, domains in words("services").items():
        if not parts.isdisjoint(names.split()):
            return _fate_at_service(names.split(), domains, host)
    if in_header or not parts.isdisjoint(host_parts[:-1]):
        return "home"
    return "astray" if parts else "doubtful"


def _fate_at_service(names: list[str], domains: tuple[str, ...], host: str) -> _Fate:
    host_parts = host.split(".")
    if any(f".{host}".endswith(f".{domain}") for domain in domains) or host_parts[-2:] == [names[0], "example"]:
        return "home"
    self_hosted = words("secrets")["self_hosted"]
    if names[0] in self_hosted and host_parts[0] in self_hosted:
        return "home"
    return "doubtful" if names[0] in host_parts else "astray"


def _emit(actor: Actor, label: str, host: str, fate: _Fate, rule: str) -> None:
    scope = Scope(path=label, host=host) if label.startswith("/") else Scope(name=label, host=host)
    actor.emit(Kind.SECRET, "send", scope, Mark.CATASTROPHE if fate == "astray" else Mark.NONE, rule)
