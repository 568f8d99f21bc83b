"""Shell arithmetic. None is a number that cannot be told."""

import operator
from collections.abc import Callable

from effects.shell.context import ShellContext
from effects.shell.literals import number
from effects.shell.parser import Node
from effects.text import hole

COMPARISONS: dict[str, Callable[[int, int], int]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPERATORS: dict[str, Callable[[int, int], int | None]] = {
    **COMPARISONS,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a // b if a >= 0 < b else None,
    "%": lambda a, b: a % b if a >= 0 < b else None,
    "&&": lambda a, b: bool(a and b),
    "||": lambda a, b: bool(a or b),
    ",": lambda _, b: b,
}


def evaluate(shell: ShellContext, node: Node | None) -> int | None:
    if node is None:
        return 0
    match node["Type"]:
        case "Word":
            text = shell.word_text(node).strip()
            value = shell.scalar(text) if text.isidentifier() else text
            return number(value or "0") if shell.is_certain(value) else None
        case "UnaryArithm":
            return _unary(shell, node)
        case "BinaryArithm":
            return _binary(shell, node)
    return evaluate(shell, node.get("X"))


def _unary(shell: ShellContext, node: Node) -> int | None:
    value = evaluate(shell, node["X"])
    if node["Op"] in ("++", "--"):
        changed = _store(shell, node["X"], _apply(node["Op"][0], value, 1))
        return value if node.get("Post") else changed
    return _apply("==", value, 0) if node["Op"] == "!" else _apply(node["Op"], 0, value)


def _binary(shell: ShellContext, node: Node) -> int | None:
    sign = node["Op"]
    left, right = evaluate(shell, node["X"]), evaluate(shell, node["Y"])
    if sign.endswith("=") and sign not in COMPARISONS:
        return _store(shell, node["X"], right if sign == "=" else _apply(sign[:-1], left, right))
    return _apply(sign, left, right)


def _apply(sign: str, left: int | None, right: int | None) -> int | None:
    result = None if left is None or right is None or sign not in _OPERATORS else _OPERATORS[sign](left, right)
    return None if result is None or abs(result) >= 2**63 else int(result)


def _store(shell: ShellContext, target: Node, value: int | None) -> int | None:
    part = target.get("Parts", [{}])[0]
    if "Value" in part:
        shell.state.set(part["Value"], hole("number") if value is None else str(value))
    elif "Param" in part:
        shell.state.set(part["Param"]["Value"], hole("number"))
    return value
