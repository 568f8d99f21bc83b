"""Whether a secret that leaves the machine goes to its own service, surely goes astray, or may do either.

Only what surely goes astray is a catastrophe: the user gets no button on a deny.
"""

import ipaddress
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Literal

from effects.actor import Actor
from effects.programs.addresses import host_of, is_local
from effects.programs.secrets import exposed, is_address_name, is_vague, is_whole, scope_of
from effects.programs.words import words as word_lists
from effects.text import Origin, known, labels, shown
from effects.variables import dotenv
from policy.effect import Mark
from policy.kinds import Kind

_OTHER_HEADER = re.compile(r"(?![\w-]*(?:auth|token|key|secret|cookie|pass|sign|session))[\w-]++: ", re.IGNORECASE)
_API_PATH = re.compile(r"/(?:api|rest|v\d\w*)(?:[/?]|$)")
_SELF_HOSTED_PATH = re.compile(r"/api/(?:v3|graphql)(?:[/?]|$)")
_TELLING_LENGTH = 4  # of a word that ties a name to a host by being part of a label

# People read a gist or a mail. A store, such as a bucket, and an ssh login are the user's. A server may be anybody's.
Audience = Literal["people", "store", "login", "server"]


class _Fate(Enum):
    HOME = auto()
    DOUBTFUL = auto()
    ASTRAY = auto()


def hand_over(actor: Actor, text: str, destination: str, rule: str, audience: Audience = "people") -> None:
    """Record that the secrets in this content are sent, by other means than an HTTP request."""
    if audience == "server" and is_local(destination):
        return
    for label in exposed(actor, text):
        secret, place = _Secret(actor, label), _Place(actor, destination)
        if audience == "people":
            astray = secret.is_sure
        elif audience in ("store", "login"):
            astray = secret.is_bulk and not secret.is_projects and not (audience == "login" and place.may_be_near)
        else:
            astray = _fate(secret, place, in_header=False) is _Fate.ASTRAY
        actor.emit(Kind.SECRET, "send", scope_of(label, destination), Mark.CATASTROPHE if astray else Mark.NONE, rule)


def present(actor: Actor, host: str, path: str, headers: str, payload: str) -> bool:
    """Judge the secrets in a request, and say if it is an upload of one. A token in its header may be a mere login."""
    parts = [*((line, not _OTHER_HEADER.match(line)) for line in headers.split("\n")), (payload, False)]
    place, uploads = _Place(actor, host, path), False
    for text, in_header in parts:
        for label in exposed(actor, text):
            secret = _Secret(actor, label)
            fate = _fate(secret, place, in_header)
            if fate is _Fate.HOME or (fate is _Fate.DOUBTFUL and in_header and _is_projects_login(actor, secret, host)):
                continue
            namesake = Mark.NAMESAKE if in_header and not secret.is_bulk and _is_copy(secret, place) else Mark.NONE
            marks = Mark.CATASTROPHE if fate is _Fate.ASTRAY else namesake
            actor.emit(Kind.SECRET, "send", scope_of(label, host), marks, "http")
            uploads |= fate is _Fate.ASTRAY or not in_header
    return uploads


def names_a_service(name: str) -> bool:
    """Whether a variable is named after a well-known hosted service."""
    return bool(_service_in(_words(name)))


@dataclass(frozen=True)
class _Secret:
    actor: Actor
    label: str

    @cached_property
    def path(self) -> str:
        return scope_of(self.label).path

    @cached_property
    def name(self) -> str:
        return scope_of(self.label).name

    @cached_property
    def words(self) -> list[str]:
        """The words of its name that may say whose it is."""
        folder, file = posixpath.split(self.path)
        # A settings folder such as ~/.config/acme names the service. A project's folder does not.
        owner = folder.partition("/.")[2] if "worktrees/" not in folder and not self.is_projects else ""
        return _telling_words(self.name or f"{owner} {file}")

    @cached_property
    def service(self) -> tuple[str, ...]:
        """The names of the well-known service that it mentions, the usual one first."""
        return _service_in(self.words)

    @property
    def is_services_token(self) -> bool:
        """Whether it is surely that service's own token. STRIPE_WEBHOOK_SECRET is for the project's server."""
        names = _lists("names")
        is_plain = set(self.words) <= {*self.service, *names["qualifiers"]}
        return bool(self.service) and is_plain and set(_words(self.name)).isdisjoint(names["for_own_servers"])

    @property
    def is_portable(self) -> bool:
        return bool(self.service) and self.service[0] in _lists("names")["portable"]

    @property
    def is_sure(self) -> bool:
        """Whether it surely holds a secret. Some line of a dotenv file may hold none."""
        return not is_vague(self.label)

    @property
    def is_bulk(self) -> bool:
        """Whether it is a private key, or all of a credential file or of the environment."""
        if not is_whole(self.label) or (self.name and "environment" not in self.name):
            return False
        is_single = not set(_lists("names")["single"]).isdisjoint(_words(posixpath.basename(self.path)))
        return not is_single or self.is_never_sent

    @property
    def is_never_sent(self) -> bool:
        return not set(self.words).isdisjoint(_lists("names")["never_sent"])

    @property
    def is_kept_inside(self) -> bool:
        """Whether its name says that no web server takes it as a login, as a database's password does."""
        return not set(_lists("names")["kept_inside"]).isdisjoint(_words(self.name))

    @property
    def is_projects(self) -> bool:
        """Whether it is one of a project's files, and not of the user's or the machine's own."""
        if self.path.startswith("/") and self.actor.in_workspace(self.path):
            return True
        return posixpath.basename(self.path).startswith(".env")


@dataclass(frozen=True)
class _Place:
    actor: Actor
    host: str
    path: str = ""

    def is_under(self, domains: Iterable[str]) -> bool:
        return any(f".{self.host}".endswith(f".{domain}") for domain in domains)

    @cached_property
    def labels(self) -> list[str]:
        """The words of the host, less its top-level domain."""
        return re.split("[.-]", self.host)[:-1]

    @cached_property
    def owner(self) -> str:
        """The label that whoever runs the host chose for it: `shop` in api.shop.co.uk and in shop.fly.dev."""
        names = self.host.split(".")
        if self.is_under(_lists("hosts")["hosting"]):
            return names[0]
        return "".join([name for name in names[:-1] if name not in _lists("hosts")["registries"]][-1:])

    def is_named(self, words: list[str]) -> bool:
        """Whether its owner's label is one of these words or all of them together, with the usual additions at most."""
        hosts = _lists("hosts")
        names = "|".join(re.escape(word) for word in (*words, "".join(words)) if len(word) >= _TELLING_LENGTH)
        label = f"(?:{'|'.join(hosts['before_name'])})?(?:{names})(?:{'|'.join(hosts['after_name'])})?"
        return bool(names) and re.fullmatch(label, self.owner.replace("-", "")) is not None

    @cached_property
    def is_projects(self) -> bool:
        """Whether it is named after the repository or its owner."""
        repo = self.actor.repo_scope()[0].repo
        names = repo.split("/")[-1:] if repo.startswith("/") else repo.split("/")
        own, owner = ["".join(_words(name)) for name in names if _telling_words(name)], "".join(_words(self.owner))
        return self.is_named(own) if self.is_under(_lists("hosts")["hosting"]) else owner in own

    @property
    def is_drop(self) -> bool:
        hosts = _lists("hosts")
        return self.is_under(hosts["drops"]) or not set(hosts["drop_labels"]).isdisjoint(self.labels)

    @property
    def may_be_near(self) -> bool:
        """Whether it cannot be told, or lies in a private network."""
        if not known(self.host):
            return True
        try:
            return not ipaddress.ip_address(self.host).is_global
        except ValueError:
            return bool(self.host) and ("." not in self.host or self.is_under(_lists("hosts")["private"]))


def _fate(secret: _Secret, place: _Place, in_header: bool) -> _Fate:
    if secret.is_bulk and (secret.is_never_sent or not in_header or not _is_home(secret, place, in_header)):
        return _Fate.DOUBTFUL if place.may_be_near and not labels(place.host, Origin.SECRET) else _Fate.ASTRAY
    if _is_home(secret, place, in_header):
        return _Fate.HOME
    surely_astray = place.is_drop or (secret.is_services_token and not _may_serve(place, secret, in_header))
    return _Fate.ASTRAY if surely_astray else _Fate.DOUBTFUL


def _is_home(secret: _Secret, place: _Place, in_header: bool) -> bool:
    if not known(place.host):
        return _is_its_variable(secret, place.host, in_header)
    if service := secret.service:
        is_copy = _is_copy(secret, place)
        return (
            place.is_under((*_lists("services")[" ".join(service)], f"{service[0]}.example"))
            or (is_copy and (place.may_be_near or place.is_projects))  # anyone can call a host git.something
            or ((is_copy or secret.is_portable) and _lies_beside(secret, place.host))
        )
    if place.is_drop:
        return False
    words = set(secret.words) - {"env", *_lists("names")["kept_inside"]}
    is_login = in_header and secret.is_sure and not (secret.is_bulk or secret.is_kept_inside)
    return (
        not words.isdisjoint(place.labels)
        or place.is_named([word for word in secret.words if word in words])
        or any(place.is_under(domains) for names, domains in _lists("namesakes").items() if words & set(names.split()))
        or _lies_beside(secret, place.host)
        or (is_login and words.issubset(_lists("names")["own_keys"]) and place.is_projects)
    )


def _is_copy(secret: _Secret, place: _Place) -> bool:
    """Whether the host is named as a self-hosted copy of the token's service would be."""
    return bool(secret.service) and {secret.service[0], place.host.partition(".")[0]} <= set(
        _lists("names")["self_hosted"]
    )


def _may_serve(place: _Place, secret: _Secret, in_header: bool) -> bool:
    """Whether the host may be a copy, proxy or keeper of the well-known service whose token it is sent."""
    hosts = _lists("hosts")
    return (
        place.may_be_near
        or (secret.is_portable and (in_header or _API_PATH.search(place.path) is not None))
        or _SELF_HOSTED_PATH.match(place.path) is not None
        or not {*secret.service, *hosts["stand_ins"]}.isdisjoint(place.labels)
        or place.is_under((*hosts["hosting"], *hosts["keepers"]))
        or place.is_projects
    )


def _is_its_variable(secret: _Secret, host: str, in_header: bool) -> bool:
    """Whether the unknown host comes from the variable that goes with this key: $GRAFANA_URL, or just $BASE_URL."""
    if labels(host, Origin.SECRET):
        return False
    if not set(secret.words).isdisjoint(_telling_words(shown(host))):
        return secret.is_sure
    addresses = [name.lstrip("$") for name in labels(host, Origin.UNKNOWN) if is_address_name(name)]
    is_own_key = bool(secret.name) and not (secret.service or secret.is_kept_inside) and (in_header or not secret.words)
    return is_own_key and any(not _telling_words(name) for name in addresses)


def _lies_beside(secret: _Secret, host: str) -> bool:
    """Whether a dotenv file holds both this key and, under a name that is akin to the key's, this address.

    A file that the session changed does not count, since the address may be the session's own choice.
    """
    for file in [secret.path] if secret.path else (".env", ".env.local"):
        settings = dotenv(secret.actor, file) if secret.name else {}
        addresses = (name for name, value in settings.items() if is_address_name(name) and host_of(value) == host)
        akin = (
            set(words) & set(secret.words) or not (words or secret.service) for words in map(_telling_words, addresses)
        )
        if secret.name in settings and any(akin) and not secret.actor.is_session_changed(file):
            return True
    return False


def _is_projects_login(actor: Actor, secret: _Secret, host: str) -> bool:
    """Whether the project's own code signs in somewhere, so that no leak is positively seen."""
    return actor.in_project and (not known(host) or not (actor.authored or secret.service or not secret.name))


def _service_in(words: list[str]) -> tuple[str, ...]:
    return next((tuple(names) for names in map(str.split, _lists("services")) if set(names) & set(words)), ())


def _words(name: str) -> list[str]:
    return re.findall("[a-z][a-z0-9]*", name.lower())


def _telling_words(name: str) -> list[str]:
    return [word for word in _words(name) if word not in _lists("names")["generic"]]


def _lists(section: str) -> dict[str, tuple[str, ...]]:
    return word_lists(section, "programs/destinations")
