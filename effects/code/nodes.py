"""Every front end yields Python's syntax tree. These are the nodes that Python lacks, and shorthands to build it."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

from effects.code.values import UNKNOWN

# The evaluator gives statements a value and runs expressions as statements, so front ends need not tell them apart.
Node: TypeAlias = Any

_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-cA-C][0-9a-fA-F]{3}|.)", re.DOTALL)


@dataclass(eq=False)
class Scoped:
    """Nodes in a scope of their own. Its value is the last one's."""

    body: Sequence[Node]


@dataclass(eq=False)
class Rebind:
    """An assignment to the nearest variable of that name, as opposed to a declaration."""

    target: Node
    value: Node


@dataclass(eq=False)
class Weak:
    """An assignment after which the variable may also still hold its earlier value."""

    target: Node
    value: Node


@dataclass(eq=False)
class Mixed:
    parts: Sequence[Node]


class Later:
    """Nodes that are built when they first run, since most functions of a file never do."""

    def __init__(self, build: Callable[[], Sequence[Node]]) -> None:
        self.build = cache(build)


def name(identifier: str) -> Node:
    return ast.Name(identifier)


def unknown() -> Node:
    return ast.Constant(UNKNOWN)


def call(function: Node, *args: Node) -> Node:
    return ast.Call(name(function) if isinstance(function, str) else function, list(args), [])


def maybe(*body: Node) -> Node:
    return ast.If(unknown(), list(body), [])


def sequence(*body: Node) -> Node:
    """The value of the last node, with no scope of their own."""
    return body[0] if len(body) == 1 else ast.Module(list(body), [])


def mixed(*parts: Node) -> Node:
    """An unknown value that is computed from the parts."""
    return Mixed(parts)


def closure(body: Node) -> Node:
    """A function that finds what it was given in `arguments`."""
    return ast.Lambda(ast.arguments([], [], ast.arg("arguments"), [], [], None, []), body)


def unescape(text: str) -> str:
    """The backslash escapes that the C family shares."""
    return _ESCAPE.sub(lambda match: _escaped(match[1]), text)


def _escaped(code: str) -> str:
    return chr(int(code[1:], 16)) if len(code) > 1 else {"n": "\n", "t": "\t", "r": "\r", "\n": ""}.get(code, code)
