"""The policy file: what it may hold, and reading one with errors that name the line."""

import re
import tomllib
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from hook.store.files import StoreError, refuse_newer
from policy.settings import Preset

if TYPE_CHECKING:
    from pydantic import TypeAdapter

USER_FILE = "policy.toml"
PROJECT_FILE = ".sayso.toml"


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
        text = data.decode("utf-8-sig")
        table = tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise StoreError(f"{path}:{line}: not UTF-8 text. Save the file as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        raise StoreError(f"{path}:{found[1] if found else len(text.splitlines())}: not valid TOML: {error}.") from None
    except RecursionError:
        raise StoreError(f"{path}:1: lists are nested too deeply.") from None
    refuse_newer(_where(path, text, "version"), table.get("version"))
    return PolicyFile(path, text, _validate(path, text, table))


@cache
def adapter() -> "TypeAdapter[Policy]":
    from pydantic import TypeAdapter

    return TypeAdapter(Policy)


def _validate(path: Path, text: str, table: dict[str, Any]) -> Policy:
    from pydantic import ValidationError

    keywords = {key: _lowered(table[key]) for key in ("baseline", "presets") if key in table}
    try:
        return adapter().validate_python(table | keywords)
    except ValidationError as error:
        first = error.errors()[0]
    key = str(first["loc"][0])
    keys = [known.name for known in fields(Policy)]
    if key not in keys:
        raise StoreError(f"{_where(path, text, key)}: unknown key {key!r}. The keys are {', '.join(keys)}.")
    problem = first["msg"].removeprefix("Input ").replace("valid tuple", 'list, as in ["..."]')
    raise StoreError(f"{_where(path, text, key, first['input'])}: {key} {problem}.")


def _lowered(value: object) -> object:
    if isinstance(value, list):
        return list(map(_lowered, value))
    return value.strip().lower() if isinstance(value, str) else value


def _where(path: Path, text: str, key: str, value: object = None) -> str:
    """`path:line` of a key, or of one of its values."""
    lines = [line.strip() for line in text.split("\n")]
    start = next((at for at, line in enumerate(lines) if re.match(rf"[\[\"']{{0,3}}{re.escape(key)}\b", line)), 0)
    spellings = (f'"{value}"', f"'{value}'")
    holding = (at for at in range(start, len(lines)) if any(spelling in lines[at] for spelling in spellings))
    return f"{path}:{next((at for at in holding if not lines[at].startswith('#')), start) + 1}"
