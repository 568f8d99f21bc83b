"""Operators, subscripts and string formatting on values that may be partly unknown."""

import ast
import operator
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from effects.code.values import (
    UNKNOWN,
    Names,
    Value,
    concatenate,
    derived,
    is_plain,
    items_of,
    one_of,
    piece,
    text_of,
)
from effects.programs.secrets import setting_of
from effects.text import known

_COMPARISONS: dict[type, Callable[[Value, Value], Value]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, group: item in group,
    ast.NotIn: lambda item, group: item not in group,
}
PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?[-+ #0-9.]{0,12}[a-zA-Z]")
BRACE_FIELD = re.compile(r"\{(\w*)[^{}]{0,40}\}")


def binary(op: ast.operator, left: Value, right: Value) -> Value:
    if isinstance(op, ast.Sub | ast.BitAnd) and isinstance(left, list):
        return list(left)
    if isinstance(op, ast.Add | ast.BitOr) and isinstance(left, list | tuple):
        return [*left, *(right if isinstance(right, list | tuple) else items_of(right))][:10_000]
    if isinstance(op, ast.Add) and isinstance(right, list | tuple):
        return [derived(left), *right]
    if isinstance(op, ast.Add) and (isinstance(left, str) or isinstance(right, str)):
        return concatenate([left, right])
    if isinstance(op, ast.Div) and not isinstance(right, int | float):
        return posixpath.join(text_of(left), text_of(right))
    if isinstance(op, ast.Mod) and isinstance(left, str):
        values = right if isinstance(right, tuple) else [right]
        return interpolate(PERCENT_FIELD, left, values, right if isinstance(right, dict) else {})
    if isinstance(op, ast.BitOr) and isinstance(left, dict) and isinstance(right, dict):
        return left | right
    return derived(left, right)


def interpolate(fields: re.Pattern[str], template: str, values: Sequence[Value], named: Names) -> Value:
    pieces: list[Value] = fields.split(template)
    remaining = iter(values)
    for at in range(1, len(pieces), 2):
        key = pieces[at]
        if not key:
            pieces[at] = next(remaining, UNKNOWN)
        elif key.isdecimal() and int(key) < len(values):
            pieces[at] = values[int(key)]
        else:
            pieces[at] = named.get(key, UNKNOWN)
    return concatenate(pieces) if known(template) else concatenate([*pieces, derived(values, named)])


def compare(op: ast.cmpop, left: Value, right: Value) -> Value:
    # JavaScript and Perl call 1 and "1" equal.
    mixed = isinstance(left, str) != isinstance(right, str) and isinstance(op, ast.Eq | ast.NotEq)
    if not (is_plain(left) and is_plain(right)) or (mixed and None not in (left, right)):
        return UNKNOWN
    try:
        return _COMPARISONS[type(op)](left, right)
    except TypeError:
        return UNKNOWN


def unlisted_entry(table: dict[Any, Value], key: Value) -> Value:
    """What a table holds under a key that it was not seen to get. One filled from a dotenv file holds that variable."""
    value = table.get(UNKNOWN, UNKNOWN)
    return setting_of(value, key) if isinstance(value, str) and isinstance(key, str) else value


def subscript(container: Value, key: Value) -> Value:
    if isinstance(container, dict):
        if is_plain(key) and (key in container or isinstance(container, defaultdict)):
            return container[key]
        return unlisted_entry(container, key) if is_plain(key) else one_of([*container.values()] or [UNKNOWN])
    exact = isinstance(container, list | tuple) or (isinstance(container, str) and known(container))
    if exact and isinstance(key, slice):
        if all(isinstance(end, int | None) for end in (key.start, key.stop)):
            return container[key]
        return derived(container) if isinstance(container, str) else list(container)
    if exact and isinstance(key, int) and -len(container) <= key < len(container):
        return container[key]
    if isinstance(container, tuple) and isinstance(key, int):
        return None
    return one_of(items_of(container)) if isinstance(container, list | tuple) else piece(container)
