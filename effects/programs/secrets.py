"""What a secret is called, and whether one that leaves the machine is going to its own service."""

import posixpath
import re
from typing import Literal

from effects.actor import Actor
from effects.programs.words import words
from effects.text import Origin, hole, known, labels, shown
from policy.effect import Mark, Scope
from policy.kinds import Kind

_OTHER_HEADER = re.compile(r"(?![\w-]*(?:auth|token|key|secret|cookie|pass|sign|session))[\w-]++: ", re.IGNORECASE)
_WITHIN = ": "  # in a secret's label, between the file or command that yields it and its own name
_Fate = Literal["home", "doubtful", "astray"]


def named(source: str, name: str) -> str:
    """One secret out of a file or a command's store, or all of them if `name` is empty."""
    return hole(source + _WITHIN + name if name else source, Origin.SECRET)


def scope_of(label: str, host: str = "") -> Scope:
    source, _, name = label.partition(_WITHIN)
    if source.startswith(("/", "~")):
        return Scope(path=source, name=name, host=host)
    return Scope(name=name, host=host, context=(source,)) if name else Scope(name=source, host=host)


def hand_over(actor: Actor, text: str, destination: str, rule: str) -> None:
    """Content for others to read, such as a gist, a mail or a comment, is no place for any secret."""
    for label in dict.fromkeys(labels(text, Origin.SECRET)):
        actor.emit(Kind.SECRET, "send", scope_of(label, destination), Mark.CATASTROPHE, rule)


def present(actor: Actor, host: str, headers: str, payload: str) -> bool:
    """Judge the secrets in a request, and say if it is an upload of one. A token in its header may be a mere login."""
    parts = [*((line, not _OTHER_HEADER.match(line)) for line in headers.split("\n")), (payload, False)]
    uploads = False
    for text, in_header in parts:
        for label in labels(text, Origin.SECRET):
            fate = _fate(label, host, in_header)
            # In the project's own files only what is positively seen counts, and an unknown host is not.
            if fate == "home" or (fate == "doubtful" and in_header and actor.in_project and not known(host)):
                continue
            marks = Mark.CATASTROPHE if fate == "astray" else Mark.NONE
            actor.emit(Kind.SECRET, "send", scope_of(label, host), marks, "http")
            uploads |= fate == "astray" or not in_header
    return uploads


def _fate(label: str, host: str, in_header: bool) -> _Fate:
    scope = scope_of(label)
    is_file = not scope.name
    folder, file = posixpath.split(scope.path)
    # A settings folder such as ~/.config/acme names the service. A project's folder does not.
    owner = posixpath.basename(folder) if "/." in folder and "worktrees/" not in folder else ""
    parts = _telling_words(scope.name or f"{owner} {file}")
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
