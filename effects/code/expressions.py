"""Evaluating expressions, as far as they can be known before the code runs."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from effects.code import operators
from effects.code.branches import Branches
from effects.code.limits import EXACT_STEPS, MAX_STEPS
from effects.code.nodes import Node, Rebind
from effects.code.values import (
    UNKNOWN,
    Deferred,
    Frame,
    Function,
    Names,
    OneOf,
    Ref,
    Value,
    combinations,
    concatenate,
    derived,
    is_plain,
    items_of,
    one_of,
    options,
    truth,
)
from effects.limits import LimitError


class Expressions(Branches, ABC):
    """A method named `on_X` evaluates the node type X."""

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.frame = frame
        self.steps = 0
        self.interruptible = 0  # how many loops and `try` blocks are open
        self.decisions = 0  # conditions whose outcome was known

    @abstractmethod
    def apply(self, function: Value, args: Sequence[Value], named: Names) -> Value: ...

    @abstractmethod
    def method(self, receiver: Value, name: str, args: Sequence[Value], named: Names) -> Value: ...

    @abstractmethod
    def library_member(self, receiver: Value, name: str) -> Value: ...

    @abstractmethod
    def library_store(self, receiver: Ref, key: Value, value: Value) -> None: ...

    @abstractmethod
    def unbound(self, name: str) -> Value: ...

    def evaluate(self, node: Node) -> Value:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise LimitError("steps in a script")
        return getattr(self, f"on_{type(node).__name__}", self._parts)(node) if node is not None else None

    def _parts(self, node: Node) -> Value:
        return derived(*[self.evaluate(part) for part in ast.iter_child_nodes(node)])

    def decide(self, value: Value) -> bool | None:
        answer = truth(value)
        self.decisions += answer is not None
        return answer

    def turns(self, iterable: Value) -> list[Value]:
        """The values of a loop variable. Late in a long run they are merged, so that the body runs once."""
        items = items_of(iterable)
        return items if self.steps + len(items) < EXACT_STEPS else [one_of(items)]

    def member(self, receiver: Value, name: str) -> Value:
        if isinstance(receiver, OneOf):
            return one_of(self.member(option, name) for option in receiver.options)
        if isinstance(receiver, dict) and name in receiver:
            found = forced(receiver[name])
            return replace(found, owner=receiver) if isinstance(found, Function) else found
        return self.library_member(receiver, name)

    def item(self, container: Value, key: Value) -> Value:
        if isinstance(container, Ref) and container.name.startswith("configparser.") and "content" in container.slots:
            return container.slots["content"]
        if isinstance(container, Ref) and isinstance(key, str):
            return self.library_member(container, key)
        return forced(operators.subscript(container, key))

    def assign(self, target: Node, value: Value, *, nearest: bool = False) -> None:
        match target:
            case ast.Name(id=name):
                shared = nearest or name in self.frame.shared
                self.store(self.frame.holder(name) if shared else self.frame.names, name, value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for at, each in enumerate(targets):
                    key = slice(at, None) if isinstance(each, ast.Starred) else at
                    self.assign(each, one_of(self.item(option, key) for option in options(value)), nearest=nearest)
            case ast.Starred(value=inner):
                self.assign(inner, value, nearest=nearest)
            case ast.Dict(keys=keys, values=targets):
                for field, each in zip(keys, targets, strict=True):
                    self.assign(
                        each, self.member(value, str(self.evaluate(field))) if field else value, nearest=nearest
                    )
            case ast.BoolOp(values=[inner, default]):
                self.assign(inner, self.evaluate(default) if value is None else value, nearest=nearest)
            case ast.Attribute(value=owner, attr=name):
                self._put(self.evaluate(owner), name, value)
            case ast.Subscript(value=owner, slice=index):
                self._put(self.evaluate(owner), self.evaluate(index), value)

    def widened(self, target: Node, value: Value) -> Value:
        """The value with its other possible values added.

        A flag or counter that a loop or a `try` changes may be left at any of its values.
        """
        if not (self.interruptible and isinstance(target, ast.Name) and target.id in self.frame.holder(target.id)):
            return value
        old = self.frame.holder(target.id)[target.id]
        if old is None:
            return one_of([old, value])
        return UNKNOWN if isinstance(value, int) and value is not old else value

    def _put(self, owners: Value, key: Value, value: Value) -> None:
        for owner in options(owners):
            if isinstance(owner, dict) and is_plain(key):
                self.store(owner, key, value)
            elif isinstance(owner, dict):
                self.store(owner, UNKNOWN, one_of([value, owner.get(UNKNOWN, value)]))
            elif isinstance(owner, list) and isinstance(key, int) and -len(owner) <= key < len(owner):
                owner[key] = one_of([owner[key], value])
            elif isinstance(owner, list):
                owner.append(value)
            elif isinstance(owner, Ref):
                self.library_store(owner, key, value)

    def spread(self, nodes: Sequence[Node]) -> list[Value]:
        values: list[Value] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                inner = self.evaluate(node.value)
                values += inner if isinstance(inner, list | tuple) else items_of(inner)
            else:
                values.append(self.evaluate(node))
        return values

    def on_Constant(self, node: ast.Constant) -> Value:
        return node.value.decode(errors="replace") if isinstance(node.value, bytes) else node.value

    def on_Name(self, node: ast.Name) -> Value:
        names = self.frame.holder(node.id)
        return forced(names[node.id]) if node.id in names else self.unbound(node.id)

    def on_Attribute(self, node: ast.Attribute) -> Value:
        return self.member(self.evaluate(node.value), node.attr)

    def on_Subscript(self, node: ast.Subscript) -> Value:
        return one_of(self.item(*pair) for pair in combinations(self.spread([node.value, node.slice])))

    def on_Slice(self, node: ast.Slice) -> Value:
        lower, upper = self.evaluate(node.lower), self.evaluate(node.upper)
        return slice(UNKNOWN, UNKNOWN) if node.step else slice(lower, upper)

    def on_JoinedStr(self, node: ast.JoinedStr) -> Value:
        return concatenate(self.spread(node.values))

    def on_Expr(self, node: ast.Expr | ast.Await | ast.FormattedValue | ast.Starred) -> Value:
        return self.evaluate(node.value)

    on_Await = on_FormattedValue = on_Starred = on_Expr

    def on_List(self, node: ast.List | ast.Set) -> Value:
        return self.spread(node.elts)

    on_Set = on_List

    def on_Tuple(self, node: ast.Tuple) -> Value:
        return tuple(self.spread(node.elts))

    def on_Dict(self, node: ast.Dict) -> Value:
        result: Names = {}
        for key_node, value_node in zip(node.keys, node.values, strict=True):
            key, value = self.evaluate(key_node), self.evaluate(value_node)
            if key_node is None and isinstance(value, dict):
                result |= value
            else:
                result[key if key_node is not None and is_plain(key) else UNKNOWN] = value
        return result

    def on_BinOp(self, node: ast.BinOp) -> Value:
        return one_of(operators.binary(node.op, *pair) for pair in combinations(self.spread([node.left, node.right])))

    def on_UnaryOp(self, node: ast.UnaryOp) -> Value:
        value = self.evaluate(node.operand)
        if isinstance(node.op, ast.USub) and isinstance(value, int):
            return -value
        return not truth(value) if isinstance(node.op, ast.Not) and truth(value) is not None else UNKNOWN

    def on_Compare(self, node: ast.Compare) -> Value:
        values = self.spread([node.left, *node.comparators])
        if isinstance(node.comparators[0], ast.List | ast.Set):
            values[1] = tuple(values[1])
        if len(values) != 2:
            return UNKNOWN
        return one_of(operators.compare(node.ops[0], *pair) for pair in combinations(values))

    def on_BoolOp(self, node: ast.BoolOp) -> Value:
        stops_at = isinstance(node.op, ast.Or)
        results: list[Value] = []
        for operand in node.values:
            value = self.maybe(partial(self.evaluate, operand)) if results else self.evaluate(operand)
            answer = self.decide(value)
            if answer is stops_at:
                # An unknown value that stops `and` is false too, which the last operand already says.
                return one_of([*results, value]) if stops_at else value
            if answer is None or operand is node.values[-1]:
                results.append(value)
        return one_of(results)

    def on_IfExp(self, node: ast.IfExp) -> Value:
        answer = self.decide(self.evaluate(node.test))
        if answer is None:
            return self.either(partial(self.evaluate, node.body), partial(self.evaluate, node.orelse))
        return self.evaluate(node.body if answer else node.orelse)

    def on_NamedExpr(self, node: ast.NamedExpr | Rebind) -> Value:
        value = self.evaluate(node.value)
        self.assign(node.target, self.widened(node.target, value), nearest=isinstance(node, Rebind))
        return value

    on_Rebind = on_NamedExpr

    def on_Lambda(self, node: ast.Lambda) -> Value:
        return Function(node, self.frame)

    def on_ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> Value:
        return self._comprehend(node.generators, node.elt)

    on_SetComp = on_GeneratorExp = on_ListComp

    def on_DictComp(self, node: ast.DictComp) -> Value:
        pairs = self._comprehend(node.generators, ast.Tuple([node.key, node.value]))
        loose = [value for key, value in pairs if not is_plain(key)]
        return {key: value for key, value in pairs if is_plain(key)} | ({UNKNOWN: one_of(loose)} if loose else {})

    def _comprehend(self, generators: Sequence[ast.comprehension], element: Node) -> list[Value]:
        if not generators:
            return [self.evaluate(element)]
        results = []
        for item in self.turns(self.evaluate(generators[0].iter)):
            outer, self.frame = self.frame, Frame(self.frame.unit, self.frame)
            try:
                self.assign(generators[0].target, item)
                if all(self.decide(self.evaluate(test)) is not False for test in generators[0].ifs):
                    results += self._comprehend(generators[1:], element)
            finally:
                self.frame = outer
        return results

    def on_Call(self, node: ast.Call) -> Value:
        is_method = isinstance(node.func, ast.Attribute)
        target = self.evaluate(node.func.value if isinstance(node.func, ast.Attribute) else node.func)
        args = self.spread(node.args)
        named: Names = {}
        for keyword in node.keywords:
            value = self.evaluate(keyword.value)
            named |= {keyword.arg: value} if keyword.arg else value if isinstance(value, dict) else {UNKNOWN: value}
        if is_method:
            return one_of([self.method(each, getattr(node.func, "attr", ""), args, named) for each in options(target)])
        return self.apply(target, args, named)


def forced(value: Value) -> Value:
    return value.force() if isinstance(value, Deferred) else value
