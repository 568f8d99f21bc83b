"""Text with holes: a word, file or stream of which only parts are known before the call runs.

A hole is spelled in private-use characters, so it survives concatenation, quoting and being parsed again as code, and
whoever ends up with the text can still tell that it holds a secret or came from the network.
"""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import takewhile

_OPEN, _CLOSE = "\ue000", "\ue001"
_SHIFT = 0xF0000
_HOLE = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


class Origin(StrEnum):
    UNKNOWN = "?"  # labelled with the variable or command that yields it
    SECRET = "s"  # labelled with the secret's path or name
    FETCHED = "f"  # labelled with the URL
    DECODED = "d"


_LASTING = (Origin.SECRET, Origin.FETCHED, Origin.DECODED)


@lru_cache(maxsize=1024)
def hole(label: str = "", origin: Origin = Origin.UNKNOWN) -> str:
    hidden = "".join([chr(_SHIFT + byte) for byte in (origin + shown(label)[:200]).encode(errors="replace")])
    return f"{_OPEN}{hidden}{_CLOSE}"


def known(text: str) -> bool:
    return _OPEN not in text


def known_prefix(text: str) -> str:
    return text.partition(_OPEN)[0]


def labels(text: str, origin: Origin) -> list[str]:
    """The labels of the holes in `text` that have this origin."""
    if _OPEN + chr(_SHIFT + ord(origin)) not in text:
        return []
    return [found[1:] for found in map(_reveal, _HOLE.findall(text)) if found[:1] == origin]


def traces(text: str) -> str:
    """What survives any filter: that the text held a secret, came from the network or was decoded."""
    if known(text):
        return ""
    return "".join([hole(label, origin) for origin in _LASTING for label in dict.fromkeys(labels(text, origin))])


def blur(texts: Sequence[str], label: str = "") -> str:
    """One text that stands for any of these. It keeps the folder that they share."""
    if len(set(texts)) == 1:
        return texts[0]
    folders = [known_prefix(line).split("/")[:-1] for text in texts for line in text.splitlines() or [""]]
    shared = "/".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False)))
    return (shared and shared + "/") + (traces("".join(texts)) or hole(label))


def fill(text: str, filler: str) -> str:
    return text if known(text) else _HOLE.sub(lambda _: filler, text)


def shown(text: str) -> str:
    """The text as a person should see it."""
    return text if known(text) else _HOLE.sub(lambda match: f"<{_reveal(match[1])[1:] or '?'}>", text)


def _reveal(hidden: str) -> str:
    return bytes(ord(char) & 0xFF for char in hidden).decode(errors="replace")
