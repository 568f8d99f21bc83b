"""PowerShell's values as words of the shell."""

import re
import shlex
from typing import Any, NamedTuple

from effects.data import table
from effects.text import hole

UNKNOWN = hole("a computed value")

_DRIVE = re.compile(r"^([A-Za-z]):[\\/]")
_PATH = re.compile(r"(?:[A-Za-z]:|~)?\\.*|.*\.\.\\.*|[\w$.:~*\\/ ()=@%,-]*")


class UnreadError(Exception):
    """The code has a construct that is not read."""


class Item(NamedTuple):
    words: str  # shell text that expands to a word for each element
    text: str  # and to one word for them all


Value = tuple[Item, ...]


def facts() -> dict[str, Any]:
    return table("shell/powershell/powershell")


def listed(key: str) -> list[str]:
    return str(facts()[key]).split()


def is_listed(key: str, name: str) -> bool:
    return name.lower() in listed(key)


def single(word: str) -> Value:
    return (Item(word, word),)


def words_of(value: Value) -> str:
    return " ".join(item.words for item in value)


def text_of(value: Value) -> str:
    return "' '".join(item.text for item in value) or "''"


def computed(*parts: Value) -> Value:
    """A value that cannot be told. The commands in its parts still run, and a secret in one stays a secret."""
    return single(UNKNOWN + "' '".join(map(text_of, parts)))


def output_of(code: str) -> Value:
    return (Item(f"$(\n{code}\n)", f'"$(\n{code}\n)"'),)


def printed(value: Value) -> str:
    return f"printf '%s\\n' {words_of(value)}"


def quoted(text: str) -> str:
    """Literal text as a word, with a Windows path spelled as in Git Bash."""
    if _PATH.fullmatch(text):
        text = _DRIVE.sub(lambda drive: f"/{drive[1].lower()}/", text).replace("\\", "/")
    return shlex.quote(text)
