"""The policy file: what it may hold, and reading one with errors that name the line."""

import re
from dataclasses import dataclass, field, fields
from itertools import filterfalse
from pathlib import Path
from typing import Any, ClassVar, Literal

from effects.tomlfile import Checked, parse_toml
from hook.store.environments import is_place
from hook.store.files import StoreError
from hook.store.formats import VERSION, refuse_newer
from policy.settings import Preset

USER_FILE = "policy.toml"
PROJECT_FILE = ".sayso.toml"

_MANAGED_KEYS = ("allow_shadow", "allow_pause")
_ENVIRONMENT = re.compile(r"\w[\w.-]*")
_CHOICES: dict[str, tuple[object, ...]] = {
    "version": (VERSION,),
    "baseline": ("write", "read"),
    "presets": tuple(Preset),
    "allow_writes": (True, False),
    "show_grants": (True, False),
    "prompts": ("grant", "limit"),
    "unattended": ("refuse", "defer"),
    "syslog": (True, False),
    "allow_shadow": (True, False),
    "allow_pause": (True, False),
}


def _setting(default: Any, description: str) -> Any:
    return field(default=default, metadata={"description": description})


@dataclass(frozen=True, slots=True)
class Policy:
    """A sayso policy file."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    version: Literal[1] = _setting(1, "The format's version.")
    baseline: Literal["write", "read"] | None = _setting(None, "The most that is allowed without a grant.")
    presets: tuple[Preset, ...] = _setting((), "Ready-made standing grants.")
    protected: tuple[str, ...] = _setting((), "More protected branches. * matches any text.")
    workspace: tuple[str, ...] = _setting((), "More folders that count as the workspace.")
    scratch: tuple[str, ...] = _setting((), "More folders that count as scratch.")
    allow_writes: bool = _setting(False, "Skip the agent's own prompt for workspace writes, where a hook can.")
    show_grants: bool = _setting(True, "Show a line with your words when they let a privileged call through.")
    allow: tuple[str, ...] = _setting((), 'Standing grants, such as "push feature branches".')
    ask: tuple[str, ...] = _setting((), 'What needs your word each time, such as "add dependencies".')
    deny: tuple[str, ...] = _setting((), 'Standing bans, such as "deploy to production".')
    prompts: Literal["grant", "limit"] = _setting("grant", 'With "limit", a conversation can hold and ban, not grant.')
    unattended: Literal["refuse", "defer"] | None = _setting(None, "What becomes of an ask when nobody is there.")
    syslog: bool = _setting(False, "Copy each stop and each granted privileged call to syslog.")
    allow_shadow: bool = _setting(True, "Whether users may turn on shadow mode. Only in the managed policy.")
    allow_pause: bool = _setting(True, "Whether users may pause sayso. Only in the managed policy.")
    environments: dict[str, tuple[str | int, ...]] = field(
        default_factory=dict,
        metadata={"description": "For each name, its hosts, local ports, URLs, kube contexts and cloud profiles."},
    )


PolicyFile = Checked[Policy]


def parse_policy(path: Path, data: bytes, *, managed: bool = False) -> PolicyFile:
    try:
        raw = parse_toml(path, data)
    except ValueError as error:
        raise StoreError(str(error)) from None
    refuse_newer(raw.at("version"), raw.content.get("version"))
    if managed and not raw.content:
        raise StoreError(f"{path}:1: the file is empty, as after a failed copy. With no rules, write `version = 1`.")
    for key in () if managed else raw.content.keys() & _MANAGED_KEYS:
        raise StoreError(f"{raw.at(key)}: only the managed policy can set {key}. Remove it here.")
    return Checked(path, raw.text, Policy(**{key: _value(raw, key, value) for key, value in raw.content.items()}))


def _value(file: Checked[Any], key: str, value: object) -> Any:
    """Checked by hand: loading pydantic would add 100 ms to the cold start of everyone who has a policy."""
    defaults = {known.name: known.default for known in fields(Policy)}
    if key not in defaults:
        raise StoreError(f"{file.at(key)}: unknown key {key!r}. The keys are {', '.join(defaults)}.")
    if key == "environments":
        return _environments(file, value)
    if not isinstance(defaults[key], tuple):
        return _choice(file, key, value)
    if not (isinstance(value, list) and all(isinstance(item, str) and item.strip() for item in value)):
        raise StoreError(f'{file.at(key)}: {key} should be a list of texts, none of them empty, as in ["..."].')
    return tuple(_choice(file, key, item) if key in _CHOICES else item.strip() for item in value)


def _environments(file: Checked[Any], table: object) -> dict[str, tuple[str, ...]]:
    example = 'as in production = ["db.example.com", "localhost:5433", "prod-cluster"]'
    if not isinstance(table, dict):
        raise StoreError(f"{file.at('environments')}: environments should be a table of names, {example}.")
    found = {}
    for name, value in table.items():
        where, places = file.at("environments", name), value if isinstance(value, list) else [value]
        if name in {known.name for known in fields(Policy)}:
            raise StoreError(f"{where}: {name} is a key of the policy. Move it above [environments].")
        if not _ENVIRONMENT.fullmatch(name) or not all(type(place) in (str, int) for place in places):
            raise StoreError(f"{where}: an environment is one word with a list of its places, {example}.")
        found[name] = tuple(str(place).strip() for place in places)
        for place in filterfalse(is_place, found[name]):
            raise StoreError(f"{where}: {place!r} is no host, URL, context or profile. This machine needs a port.")
    return found


def _choice(file: Checked[Any], key: str, value: object) -> object:
    choices = {str(choice).lower(): choice for choice in _CHOICES[key]}
    if (spelling := str(value).strip().lower()) not in choices:
        raise StoreError(f"{file.at(key, value)}: {key} should be {' or '.join(choices)}.")
    return choices[spelling]
