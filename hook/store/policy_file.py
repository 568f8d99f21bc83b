"""The policy file: what it may hold, and reading one with errors that name the line."""

import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar, Literal

from effects.tomlfile import parse_toml
from hook.store.files import VERSION, StoreError, refuse_newer
from policy.settings import Preset

USER_FILE = "policy.toml"
PROJECT_FILE = ".sayso.toml"

_CHOICES: dict[str, tuple[object, ...]] = {
    "version": (VERSION,),
    "baseline": ("write", "read"),
    "presets": tuple(Preset),
    "allow_writes": (True, False),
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
    allow_writes: bool = _setting(False, "Skip Claude Code's own prompt for workspace writes, in every mode.")
    allow: tuple[str, ...] = _setting((), 'Standing grants, such as "push feature branches".')
    ask: tuple[str, ...] = _setting((), 'What needs your word each time, such as "add dependencies".')
    deny: tuple[str, ...] = _setting((), 'Standing bans, such as "deploy to production".')


@dataclass(frozen=True, slots=True)
class PolicyFile:
    path: Path
    text: str
    policy: Policy

    def where(self, key: str, value: object = None) -> str:
        return _where(self.path, self.text, key, value)


def parse_policy(path: Path, data: bytes) -> PolicyFile:
    try:
        parsed = parse_toml(path, data)
    except ValueError as error:
        raise StoreError(str(error)) from None
    text, table = parsed.text, parsed.content
    refuse_newer(_where(path, text, "version"), table.get("version"))
    values = {}
    for key, value in table.items():
        try:
            values[key] = _value(key, value)
        except ValueError as error:
            problem, culprit = error.args
            raise StoreError(f"{_where(path, text, key, culprit)}: {problem}") from None
    return PolicyFile(path, text, Policy(**values))


def _value(key: str, value: object) -> Any:
    """Checked by hand: loading pydantic would add 100 ms to the cold start of everyone who has a policy."""
    defaults = {known.name: known.default for known in fields(Policy)}
    if key not in defaults:
        raise ValueError(f"unknown key {key!r}. The keys are {', '.join(defaults)}.", None)
    if not isinstance(defaults[key], tuple):
        return _choice(key, value)
    if not (isinstance(value, list) and all(isinstance(item, str) and item.strip() for item in value)):
        raise ValueError(f'{key} should be a list of texts, none of them empty, as in ["..."].', None)
    return tuple(_choice(key, item) if key in _CHOICES else item.strip() for item in value)


def _choice(key: str, value: object) -> object:
    choices = {str(choice).lower(): choice for choice in _CHOICES[key]}
    if (spelling := str(value).strip().lower()) not in choices:
        raise ValueError(f"{key} should be {' or '.join(choices)}.", value)
    return choices[spelling]


def _where(path: Path, text: str, key: str, value: object = None) -> str:
    """`path:line` of a key, or of one of its values."""
    lines = [line.strip() for line in text.split("\n")]
    start = next((at for at, line in enumerate(lines) if re.match(rf"[\[\"']{{0,3}}{re.escape(key)}\b", line)), 0)
    spellings = (f'"{value}"', f"'{value}'")
    holding = (at for at in range(start, len(lines)) if any(spelling in lines[at] for spelling in spellings))
    return f"{path}:{next((at for at in holding if not lines[at].startswith('#')), start) + 1}"
