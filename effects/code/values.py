"""What an expression may evaluate to.

Text and paths are `str`, with holes where they are not known. A tuple is a sequence whose items are exactly known. A
list or a dict holds what it may hold, so its length and truth are never relied on. Objects and modules are dicts.
"""

import ast
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from effects.actor import Actor
from effects.code.limits import MAX_DATA_ITEMS, MAX_OPTIONS
from effects.limits import TEXT_LENGTH
from effects.programs.secrets import part_of
from effects.text import blur, hole, known, traces

Value: TypeAlias = Any
Names: TypeAlias = dict[Any, Value]

UNKNOWN = hole()
# Stands for the `*` of a glob. As a hole it keeps conditions on the name undecided.
WILD = hole("*")
_MAX_NESTING = 4
_PLAIN = (str, int, type(None))  # told apart by value, and all others by identity
_LONG_TEXT = 2_000  # longer than a path or a command, so a file's content, whose variants are not worth keeping

ENVIRONMENT = "env"  # the name of the `Ref` that holds the environment variables


@dataclass(frozen=True, slots=True, eq=False)
class Ref:
    """Something from a library, known by the chain of names that leads to it, such as `boto3.client.put_object`."""

    name: str
    slots: Names = field(default_factory=dict)  # the named arguments of the calls along the chain
    text: str = UNKNOWN
    module: str = ""  # the import that it comes from; empty for what is built in


@dataclass(frozen=True, slots=True, eq=False)
class OneOf:
    options: tuple[Value, ...]


class Deferred:
    """An import that is followed when it is first used."""

    def __init__(self, find: Callable[[], Value]) -> None:
        self._find: Callable[[], Value] | None = find
        self._value: Value = UNKNOWN  # which is what modules that import each other see meanwhile

    def force(self) -> Value:
        find, self._find = self._find, None
        if find:
            self._value = find()
        return self._value


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    """One file, or one piece of inline code."""

    actor: Actor
    path: str = ""
    imported: bool = False


@dataclass(slots=True, eq=False)
class Frame:
    unit: Unit
    parent: "Frame | None" = None
    names: Names = field(default_factory=dict)
    shared: tuple[str, ...] = ()  # declared `global` or `nonlocal`

    def holder(self, name: str) -> Names:
        """The names of the nearest frame that has `name`, else the outermost."""
        frame = self
        while name not in frame.names and frame.parent:
            frame = frame.parent
        return frame.names


@dataclass(frozen=True, slots=True, eq=False)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    frame: Frame
    owner: Value = None  # the object that it was taken from


_CONTAINERS = (list, tuple, dict, OneOf)


def options(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, OneOf) else (value,)


def one_of(values: Iterable[Value]) -> Value:
    values = tuple(values)
    if len(values) == 1 or (len(values) == 2 and values[0] is values[1]):
        return values[0]
    found = {
        option if type(option) is str else (type(option), option) if isinstance(option, _PLAIN) else id(option): option
        for value in values
        for option in (value.options if type(value) is OneOf else (value,))
    }
    distinct = tuple(found.values())
    if len(distinct) > 1 and any(isinstance(option, str) and len(option) > _LONG_TEXT for option in distinct):
        return derived(*distinct)
    if len(distinct) > MAX_OPTIONS:
        return blur([text_of(option) for option in distinct])
    return OneOf(distinct) if len(distinct) > 1 else distinct[0] if distinct else UNKNOWN


def combinations(values: Iterable[Value]) -> Iterator[tuple[Value, ...]]:
    """Every way to pick one option of each value. Values that would make too many ways become unknown."""
    values = tuple(values)
    if OneOf not in map(type, values):
        return iter((values,))
    picks, count = [], 1
    for value in values:
        choices = options(value)
        if count * len(choices) > MAX_OPTIONS:
            choices = (derived(value),)
        count *= len(choices)
        picks.append(choices)
    return itertools.product(*picks)


def text_of(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Ref):
        return value.text
    return str(value) if isinstance(value, int | float) else derived(value)


def concatenate(parts: Iterable[Value]) -> Value:
    return one_of(_joined([text_of(part) for part in picked]) for picked in combinations(parts))


def _joined(texts: list[str]) -> str:
    return "".join(texts) if sum(map(len, texts)) <= TEXT_LENGTH else derived(*texts)


def derived(*values: Value) -> str:
    """An unknown value that is computed from these, and so still holds their secrets and their fetched text."""
    if not values:
        return UNKNOWN
    return traces("".join([text for text in leaves(values) if text != UNKNOWN and not known(text)])) or UNKNOWN


def piece(value: Value) -> str:
    """An unknown part of the value, such as a field or a line."""
    return part_of(derived(value))


def leaves(value: Value) -> Iterator[str]:
    """The texts inside a value."""
    level, seen = [value], set()
    for _ in range(_MAX_NESTING + 1):
        inner: list[Value] = []
        for item in level:
            if isinstance(item, str):
                yield item
            elif isinstance(item, Ref):
                yield item.text
            elif isinstance(item, _CONTAINERS) and id(item) not in seen:
                seen.add(id(item))
                inner += item.values() if isinstance(item, dict) else item.options if isinstance(item, OneOf) else item
        if not inner:
            return
        level = inner


def is_plain(value: Value) -> bool:
    """Whether the value is a constant with nothing unknown in it."""
    if isinstance(value, tuple):
        return all(map(is_plain, value))
    return known(value) if isinstance(value, str) else isinstance(value, int | float | None)


def truth(value: Value) -> bool | None:
    if isinstance(value, OneOf):
        answers = {truth(option) for option in value.options}
        return answers.pop() if len(answers) == 1 else None
    return bool(value) if is_plain(value) and value != () else None  # in JavaScript [] is true


def items_of(value: Value) -> list[Value]:
    """What a loop over the value may see."""
    if isinstance(value, OneOf):
        return [item for option in value.options if option is not None for item in items_of(option)]
    if isinstance(value, Ref) and value.name == ENVIRONMENT:
        return [UNKNOWN]
    if isinstance(value, str) and 0 < value.count("\n") <= MAX_DATA_ITEMS:  # a file or a stream, line by line
        return list(value.splitlines(keepends=True))
    return list(value) if isinstance(value, list | tuple | dict) and value else [derived(value)]
