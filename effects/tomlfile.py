"""Reading a TOML file that a person wrote. Every fault is a ValueError that starts with "file:line: "."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import tomli

if TYPE_CHECKING:
    from pydantic import TypeAdapter

T = TypeVar("T")

_PROBLEMS = {"extra_forbidden": "is not a key of this format", "missing": "is missing"}
_NOT_KEYS = ("str", "list[str]", "[key]")  # what pydantic puts in a fault's location for unions and dictionary keys
_COMMENT_LINE = re.compile(r"^[ \t]*+#.*", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Checked(Generic[T]):
    path: Path
    text: str
    content: T

    def at(self, *landmarks: object) -> str:
        """`path:line` of the last landmark that is found, each being looked for after the one before."""
        text, offset = _COMMENT_LINE.sub("", self.text), 0
        for landmark in landmarks:
            word = re.compile(rf"(?<![\w-]){re.escape(str(landmark))}(?![\w-])").search(text, offset)
            offset = word.start() if word else max(offset, text.find(str(landmark), offset))
        line = text.count("\n", 0, offset) + 1
        return f"{self.path}:{line}"


def parse_toml(path: Path, data: bytes) -> Checked[dict[str, Any]]:
    """Parse TOML. It checks the encoding and the syntax alone, and so does not wait for pydantic to load."""
    try:
        text = data.decode("utf-8-sig")
        return Checked(path, text, tomli.loads(text))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}:{line}: not UTF-8 text. Save the file as UTF-8.") from None
    except tomli.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        raise ValueError(f"{path}:{found[1] if found else len(text.splitlines())}: not valid TOML: {error}.") from None
    except RecursionError:
        raise ValueError(f"{path}:1: lists are nested too deeply.") from None


def read_toml(path: Path) -> Checked[dict[str, Any]]:
    try:
        return parse_toml(path, path.read_bytes())
    except OSError as error:
        raise ValueError(f"{path}:1: cannot be read ({error.strerror}).") from None


def read_checked(path: Path, shape: type[T], strict: bool = True) -> Checked[T]:
    """Read a file, and check its format's version and that its content has this shape.

    Dataclasses need `strict` off.
    """
    from pydantic import ValidationError

    raw = read_toml(path)
    if raw.content.get("version") != 1:
        raise ValueError(f"{raw.at('version')}: this sayso reads files that start with `version = 1`.")
    try:
        return Checked(path, raw.text, _adapter(shape).validate_python(raw.content, strict=strict, extra="forbid"))  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
    keys = [key for key in first["loc"] if isinstance(key, str) and key not in _NOT_KEYS]
    place = raw.at(*(keys[:-1] if first["type"] == "missing" else keys))
    problem = _PROBLEMS.get(first["type"]) or first["msg"].removeprefix("Input ")
    raise ValueError(f"{place}: {keys[-1]!r} {problem}.")


@cache
def _adapter(shape: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(shape)
