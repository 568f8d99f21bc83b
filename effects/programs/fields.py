"""Structured input, such as a JSON body or an MCP tool's arguments, in the shape of a command line."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from effects.programs.options import Arguments, Option

_MAX_DEPTH = 4
# A model sometimes starts a value with the markup of its own call. As a command, that line fails at its first sign.
_CALL_MARKUP = re.compile(r"""\A\s*<parameter name="\w+">[\w .,/:-]*(?=\[|\n|\Z)""")


def snake_case(name: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name)).strip("_").lower()


def as_arguments(operands: Sequence[str], data: object) -> Arguments:
    """Each field at any depth becomes an option, so that `{"pullNumber": 4}` is `--pull_number=4`."""
    options = tuple(Option(f"--{snake_case(name)}", value, 0) for name, value in _leaves("", data, 0))
    return Arguments(tuple(operands), options, tuple(operands), tuple(range(len(operands))))


def _leaves(name: str, value: object, depth: int) -> Iterator[tuple[str, str]]:
    if depth > _MAX_DEPTH or value is None:
        return
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(str(key), inner, depth + 1)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(name, inner, depth + 1)
    elif objects := _objects_in(text := _CALL_MARKUP.sub("", str(value))):
        yield from _leaves(name, objects, depth)
    else:
        yield name, text


def _objects_in(text: str) -> object:
    """Models often send a list of objects as its JSON text."""
    with suppress(ValueError):
        return json.loads(text) if re.match(r"\s*\[\s*\{", text) else None
    return None
