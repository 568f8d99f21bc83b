"""What a condition says about a listed file's name, as in `if name.endswith(".pyc")`."""

import ast

from effects.code.nodes import Node
from effects.code.values import WILD, Frame, one_of


def narrowed(test: Node, frame: Frame) -> list[Node]:
    """Assignments that hold wherever the test is true."""
    match test:
        case ast.BoolOp(op=ast.And(), values=tests):
            return [assignment for each in tests for assignment in narrowed(each, frame)]
        case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="endswith" | "endsWith"), args=[endings]):
            pass
        case ast.Compare(
            left=ast.Attribute(value=ast.Name(id=name), attr="suffix"), ops=[ast.Eq() | ast.In()], comparators=[endings]
        ):
            pass
        case _:
            return []
    value, texts = frame.holder(name).get(name), [_literal(each) for each in getattr(endings, "elts", [endings])]
    if not (isinstance(value, str) and value.endswith(WILD) and texts and all(texts)):
        return []
    return [ast.Assign([ast.Name(name)], ast.Constant(one_of(value + text for text in texts)))]


def _literal(node: Node) -> str:
    only = node.values[0] if isinstance(node, ast.JoinedStr) and len(node.values) == 1 else node
    return only.value if isinstance(only, ast.Constant) and isinstance(only.value, str) else ""
