"""Running statements and the code's own functions."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from effects.code.branches import Exit, Jump
from effects.code.expressions import Expressions
from effects.code.limits import EXACT_STEPS, MAX_CALL_DEPTH, MODULE_STEPS, SHORT_FUNCTION
from effects.code.narrowing import narrowed
from effects.code.nodes import Later, Mixed, Node, Scoped, Weak
from effects.code.values import UNKNOWN, WILD, Frame, Function, Names, OneOf, Ref, Unit, Value, derived, one_of
from effects.limits import LimitError

CLASS = "__class__"  # the key that tells a class, and its instances, from other objects
_COMMANDS = (".command", ".group", ".task", ".session")  # decorators that make a function a subcommand


class Statements(Expressions, ABC):
    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.commands: list[tuple[Function, Ref, list[Value]]] = []  # each with its mark and all its decorators
        self._results: dict[object, Value] = {}
        self._calls: list[tuple[Node, list[Value]]] = []  # the running functions, with what each has returned
        self._postponed: dict[object, Callable[[], Value]] = {}  # calls that were nested too deeply to run at once

    @abstractmethod
    def may_act(self, unit: Unit) -> bool:
        """Whether this file, or any that it imports, could hold a privileged effect."""

    def block(self, body: Sequence[Node]) -> Value:
        value = None
        for node in body:
            value = self.evaluate(node)
        return value

    def _interruptible(self, body: Sequence[Node]) -> None:
        self.interruptible += 1
        try:
            self.block(body)
        finally:
            self.interruptible -= 1

    def within(self, frame: Frame, body: Sequence[Node]) -> Value:
        outer, self.frame = self.frame, frame
        try:
            return self.block(body)
        finally:
            self.frame = outer

    def invoke(self, function: Function, args: Sequence[Value], named: Names) -> Value:
        node = function.node
        if sum(node is running for running, _ in self._calls) > 1:
            # A function that walks a folder finds more of the same further down.
            return [arg for arg in args[:1] if isinstance(arg, str) and WILD in arg] or derived(args)
        if self.steps < EXACT_STEPS:
            return self._run(function, args, named)
        if not self._follows(function, [*args, *named.values()]):
            return UNKNOWN
        # Late in a long run, a function runs only once for the same arguments.
        key = (id(node), tuple(named), _outline([*args, *named.values()]))
        if key not in self._results:
            self._results[key] = self._run(function, args, named)
        return self._results[key]

    def _follows(self, function: Function, args: Sequence[Value]) -> bool:
        """Whether to go into this function. A short one may only hand back a setting, which an effect then uses."""
        unit, node = function.frame.unit, function.node
        if self.steps < MODULE_STEPS or not (unit.imported and unit.actor.in_project):
            return True
        lines = (getattr(node, "end_lineno", 0) or 0) - getattr(node, "lineno", 0)
        return lines < SHORT_FUNCTION or any(isinstance(arg, Function | Ref) for arg in args) or self.may_act(unit)

    def run_postponed(self) -> None:
        done = 0
        while waiting := list(self._postponed.values())[done:]:
            done += len(waiting)
            for call in waiting:
                self.maybe(call)

    def _run(self, function: Function, args: Sequence[Value], named: Names) -> Value:
        node = function.node
        if len(self._calls) >= MAX_CALL_DEPTH:
            if function.frame.unit.actor.in_project:
                key = (id(node), _outline([*args, *named.values()]))
                self._postponed.setdefault(key, partial(self._run, function, args, named))
                return UNKNOWN
            raise LimitError("nested calls")
        returned: list[Value] = []
        self._calls.append((node, returned))
        try:
            body = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
            self.within(self._bind(function, args, named), body)
        except Jump as jump:
            if jump.how is Exit.RAISE and not returned:
                raise
        else:
            returned.append(None)
        finally:
            self._calls.pop()
        return one_of(returned)

    def _bind(self, function: Function, args: Sequence[Value], named: Names) -> Frame:
        signature, frame = function.node.args, Frame(function.frame.unit, function.frame)
        positional = [each.arg for each in (*signature.posonlyargs, *signature.args)]
        if function.owner is not None:
            frame.names["this"] = function.owner
            if _is_method(function):
                args = [function.owner, *args]
        defaults = dict(zip(reversed(positional), reversed(signature.defaults), strict=False))
        defaults |= {
            each.arg: node for each, node in zip(signature.kwonlyargs, signature.kw_defaults, strict=True) if node
        }
        given = dict(zip(positional, args, strict=False)) | named
        for name in (*positional, *(each.arg for each in signature.kwonlyargs)):
            if name in given:
                frame.names[name] = given.pop(name)
            elif name in defaults and UNKNOWN not in named:
                frame.names[name] = self.within(function.frame, [defaults[name]])
            else:
                frame.names[name] = UNKNOWN
        if signature.vararg:
            frame.names[signature.vararg.arg] = tuple(args[len(positional) :])
        if signature.kwarg:
            frame.names[signature.kwarg.arg] = given
        return frame

    def on_Scoped(self, node: Scoped) -> Value:
        return self.within(Frame(self.frame.unit, self.frame), node.body)

    def on_Module(self, node: ast.Module) -> Value:
        return self.block(node.body) if node.body else UNKNOWN

    def on_Later(self, node: Later) -> Value:
        return self.block(node.build())

    def on_Mixed(self, node: Mixed) -> Value:
        return derived(*self.spread(node.parts))

    def on_Weak(self, node: Weak) -> Value:
        value = self.evaluate(node.value)
        self.maybe(partial(self.assign, node.target, value))
        return value

    def on_Assign(self, node: ast.Assign) -> None:
        value = self.evaluate(node.value)
        for target in node.targets:
            self.assign(target, self.widened(target, value))

    def on_AnnAssign(self, node: ast.AnnAssign) -> None:
        self.assign(node.target, self.evaluate(node.value) if node.value else UNKNOWN)

    def on_AugAssign(self, node: ast.AugAssign) -> None:
        self.assign(node.target, self.evaluate(ast.BinOp(node.target, node.op, node.value)))

    def on_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        self.frame.shared += tuple(node.names)

    on_Nonlocal = on_Global

    def on_If(self, node: ast.If) -> None:
        answer = self.decide(self.evaluate(node.test))
        if answer is None:
            self.either(
                partial(self.block, [*narrowed(node.test, self.frame), *node.body]), partial(self.block, node.orelse)
            )
        else:
            self.block(node.body if answer else node.orelse)

    def on_Match(self, node: ast.Match) -> None:
        subject = self.evaluate(node.subject)
        for case in node.cases:
            if isinstance(case.pattern, ast.MatchValue):
                self.on_If(ast.If(ast.Compare(ast.Constant(subject), [ast.Eq()], [case.pattern.value]), case.body, []))
            else:
                self.maybe(partial(self.block, [ast.Expr(case.guard), *case.body] if case.guard else case.body))

    def on_For(self, node: ast.For | ast.AsyncFor) -> None:
        iterable = self.evaluate(node.iter)
        turns = self.turns(iterable)

        def turn(item: Value) -> None:
            self.assign(node.target, item)
            self._interruptible(node.body)

        listed = isinstance(iterable, list | tuple) and len(turns) == len(iterable) > 1
        for item in turns:
            if listed:
                with suppress(Jump):
                    turn(item)
            else:
                self._repeat(partial(turn, item))
        self.maybe(partial(self.block, node.orelse))

    on_AsyncFor = on_For

    def on_While(self, node: ast.While) -> None:
        self._repeat(partial(self._interruptible, [node.test, *node.body]))
        self.maybe(partial(self.block, node.orelse))

    def _repeat(self, body: Callable[[], Value]) -> None:
        """A condition that was known in the first turn may go the other way once the body has changed a variable."""
        decisions = self.decisions
        self.maybe(body)
        if self.decisions != decisions:
            self.maybe(body)
            self.decisions = decisions

    def on_With(self, node: ast.With | ast.AsyncWith) -> None:
        for item in node.items:
            manager = self.evaluate(item.context_expr)
            own = isinstance(manager, dict) and "__enter__" in manager
            self.assign(item.optional_vars, self.method(manager, "__enter__", (), {}) if own else manager)
            if own:
                self.maybe(partial(self.method, manager, "__exit__", (), {}))
        try:
            self.block(node.body)
        except Jump as jump:
            if jump.how is not Exit.RAISE:  # a context manager may swallow the exception
                raise

    on_AsyncWith = on_With

    def on_Try(self, node: ast.Try | ast.TryStar) -> None:
        try:
            self._interruptible([*node.body, *node.orelse])
        except Jump:
            if not node.handlers:
                raise
        finally:
            for handler in node.handlers:
                if handler.name:
                    self.store(self.frame.names, handler.name, UNKNOWN)
                self.maybe(partial(self.block, handler.body))
            self.block(node.finalbody)

    on_TryStar = on_Try

    def on_Return(self, node: ast.Return) -> None:
        self._give(self.evaluate(node.value))
        raise Jump(Exit.RETURN)

    def on_Yield(self, node: ast.Yield | ast.YieldFrom) -> Value:
        value = self.evaluate(node.value)
        self._give([value] if isinstance(node, ast.Yield) else value)
        return UNKNOWN

    on_YieldFrom = on_Yield

    def _give(self, value: Value) -> None:
        if self._calls:
            self._calls[-1][1].append(value)

    def on_Raise(self, node: ast.Raise) -> None:
        self.evaluate(node.exc)
        raise Jump(Exit.RAISE)

    def on_Break(self, node: ast.Break | ast.Continue) -> None:
        raise Jump(Exit.LOOP)

    on_Continue = on_Break

    def on_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        function = Function(node, self.frame)
        decorators = self.spread(node.decorator_list)
        marker = next((each for each in decorators if isinstance(each, Ref) and each.name.endswith(_COMMANDS)), None)
        if marker and not marker.name.endswith("group"):
            self.commands.append((function, marker, decorators))
        for decorator in reversed(decorators):
            wrapper = self.invoke(decorator, [function], {}) if isinstance(decorator, Function) else None
            function = wrapper if isinstance(wrapper, Function) else function
        # A command runs when the command line names it, with its options, whoever calls it.
        is_cli = marker and marker.name.startswith(("cli.", "click."))
        self.store(self.frame.names, node.name, Ref("cli", module="cli") if is_cli else function)

    on_AsyncFunctionDef = on_FunctionDef

    def on_ClassDef(self, node: ast.ClassDef) -> None:
        frame = Frame(self.frame.unit, self.frame)
        self.within(frame, node.body)
        members: Names = {CLASS: node.name}
        bases = self.spread(node.bases)
        for base in reversed(bases):
            members |= base if isinstance(base, dict) else {}
        parent = members | {CLASS: None}
        members |= frame.names
        # Methods see the names around the class, not one another.
        frame.names = {"super": parent}
        self.store(self.frame.names, node.name, members)
        if any(isinstance(base, Ref) and base.module for base in bases) and not frame.unit.actor.in_project:
            for name in [name for name, member in members.items() if isinstance(member, Function)]:
                self.maybe(partial(self.method, members, name, (), {}))  # as its library may


def _is_method(function: Function) -> bool:
    """Whether Python passes it the object as its first argument."""
    if isinstance(function.node, ast.Lambda) or "super" not in function.frame.names:
        return False
    return not any(getattr(each, "id", "") == "staticmethod" for each in function.node.decorator_list)


def _outline(value: Value, depth: int = 3) -> object:
    """What tells one argument from another as far as effects go."""
    if isinstance(value, str) and value.startswith(UNKNOWN) and value.replace(UNKNOWN, "").isdecimal():
        return UNKNOWN  # a sum with an unknown number, which looks like joined text
    if isinstance(value, str | bool | None):
        return value
    if isinstance(value, Function):
        return id(value.node)
    items = value.options if isinstance(value, OneOf) else list(value.values()) if isinstance(value, dict) else value
    if isinstance(items, list | tuple) and depth:
        return tuple(_outline(item, depth - 1) for item in items[:40])
    return getattr(value, "name", None)
