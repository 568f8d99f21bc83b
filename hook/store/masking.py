"""Finding secrets in text that is logged or reported, and hiding them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from effects.data import load_toml

MASK = "[masked]"
_MARGIN = 2000  # characters: the longest secret that is known only by how it ends
_MOST_VALUES = 200  # that are looked for again in one text
_PART = re.compile(r"<<([a-z_]+)>>")
_PLAIN = re.compile(r"[A-Za-z][a-z]{0,10}|\d{1,5}")
# A constant, a path, or code that only refers to a secret.
_NO_SECRET = re.compile(
    r".{0,2}|true|false|null|none|nil|yes|off|str|string|[~./][\w./-]*+|\[masked\]"
    r"|(?=[a-z_.]{0,60}?(?:token|key|secret|password|env))[a-z_.]++(?:[(\[].*)?",
    re.IGNORECASE,
)


def mask(text: str) -> str:
    """The text with keys, tokens and passwords replaced. A reference such as `$TOKEN` is no secret and stays."""
    kept: list[str] = []
    spans, at = sorted(_spans(text)), 0
    for start, end in spans:
        if start >= at:
            kept += (text[at:start], MASK)
        at = max(at, end)
    masked = "".join((*kept, text[at:]))
    return hide(masked, filter(is_distinct, _values(text, spans))) if spans else text


def secrets_in(text: str) -> list[str]:
    """The values that `mask` would hide, less their quotes, to be hidden where nothing shows what they are."""
    return _values(text, _spans(text))


def is_distinct(value: str) -> bool:
    """Whether a secret cannot be taken for an ordinary word or number."""
    return not _PLAIN.fullmatch(value)


def hide(text: str, values: Iterable[str]) -> str:
    """The text without these values. One that is an ordinary word goes only where it stands alone."""
    for value in sorted(values, key=len, reverse=True):
        for spelling in (one for one in dict.fromkeys((value, value.lower())) if one in text):  # hosts are lowered
            if is_distinct(value):
                text = text.replace(spelling, MASK)
            else:
                text = re.sub(rf"(?:(?<=://)|(?<![\w/.\[-])){spelling}(?![\w/-]|\.\w)", MASK, text)
    return text


def excerpt(text: str, length: int) -> str:
    """The masked start of a text. Masking sees more than is kept, so that the cut leaves no half of a secret."""
    masked = mask(text[: length + _MARGIN])
    return masked if len(masked) <= length and len(text) <= length + _MARGIN else f"{masked[:length]}…"


@cache
def rules() -> dict[str, Any]:
    return load_toml(Path(__file__).with_name("secrets.toml"))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    lowered = text.lower()
    for pattern in {pattern: None for cue, patterns in _cued().items() if cue in lowered for pattern in patterns}:
        compiled = _compiled(pattern)
        yield from (found.span(compiled.groupindex.get("secret", 0)) for found in compiled.finditer(text))


def _values(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    found = dict.fromkeys(text[start:end].strip("\"'`") for start, end in spans)
    return [value for value in found if not _NO_SECRET.fullmatch(value)][:_MOST_VALUES]


@cache
def _cued() -> dict[str, list[str]]:
    patterns: dict[str, list[str]] = {}
    for rule in rules()["secrets"]:
        for cue in rule["cues"]:
            patterns.setdefault(cue, []).append(rule["pattern"])
    return patterns


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    while _PART.search(pattern):
        pattern = _PART.sub(lambda part: rules()["parts"][part[1]], pattern)
    return re.compile(pattern)
