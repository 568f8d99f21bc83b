"""Reading a TOML file that a person wrote, with messages that name the line."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")

_PROBLEMS = {"extra_forbidden": "is not a key of this format", "missing": "is missing"}


@dataclass(frozen=True, slots=True)
class Checked(Generic[T]):
    path: Path
    text: str
    content: T

    def at(self, *landmarks: object) -> str:
        """`path:line` of the last landmark that is found, each being looked for after the one before."""
        offset = 0
        for landmark in landmarks:
            offset = max(offset, self.text.find(str(landmark), offset))
        return f"{self.path}:{self.text.count(chr(10), 0, offset) + 1}"


def read_checked(path: Path, shape: type[T]) -> Checked[T]:
    """Raises ValueError with "file:line: message" for the first fault."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        raw = Checked(path, text, tomllib.loads(text))
    except UnicodeDecodeError:
        raise ValueError(f"{path}:1: not UTF-8 text. Save the file as UTF-8.") from None
    except OSError as error:
        raise ValueError(f"{path}:1: cannot be read ({error.strerror}).") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise ValueError(f"{path}:{line[1] if line else text.count(chr(10)) + 1}: not valid TOML: {error}.") from None
    if raw.content.get("version") != 1:
        raise ValueError(f"{raw.at('version')}: this sayso reads files that start with `version = 1`.")
    try:
        return Checked(path, text, _adapter(shape).validate_python(raw.content, strict=True, extra="forbid"))  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
    keys = [key for key in first["loc"] if isinstance(key, str) and key not in ("str", "list[str]", "[key]")]
    problem = _PROBLEMS.get(first["type"]) or first["msg"].removeprefix("Input ")
    raise ValueError(f"{raw.at(*keys)}: {keys[-1]!r} {problem}.")


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
