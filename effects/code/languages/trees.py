"""What the front ends that start from a tree-sitter tree share."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from tree_sitter import Node as Syntax

from effects.code import nodes
from effects.code.library import knows
from effects.code.nodes import Node
from effects.code.values import UNKNOWN

Translation = Callable[[Syntax], Node]

_GATHERING = ("splat_parameter", "variadic_parameter")


class Translator:
    """Turns syntax into the evaluator's nodes. A type with no translation is an unknown value made from its parts."""

    def __init__(self) -> None:
        self._translations: dict[str, Translation] = {}

    def handles(self, types: str) -> Callable[[Translation], Translation]:
        """Registers the translation of these node types, which are set apart by spaces."""

        def register(translation: Translation) -> Translation:
            self._translations.update(dict.fromkeys(types.split(), translation))
            return translation

        return register

    def __call__(self, syntax: Syntax | None) -> Node:
        if syntax is None:
            return nodes.unknown()
        translation = self._translations.get(syntax.type)
        return translation(syntax) if translation else nodes.mixed(*self.parts(syntax))

    def parts(self, syntax: Syntax | None) -> list[Node]:
        return [self(part) for part in parts_of(syntax)]

    def field(self, syntax: Syntax, name: str) -> Node:
        return self(syntax.child_by_field_name(name))

    def program(self, root: Syntax, definition: str, calls: Iterable[str], language: str) -> list[Node]:
        """A file's statements, given the names in its plain calls.

        An outermost function that is only ever named in such calls runs where it is called. Any other may be reached
        in ways that are not followed, so it counts as run where it stands.
        """
        uses, mentions = Counter(calls), Counter(re.findall(r"\w+", text_of(root)))
        plain = {name for name, count in uses.items() if mentions[name] == count + 1 and not knows(language, name)}
        called = [part for part in parts_of(root) if part.type == definition and text_of(part, "name") in plain]
        functions = [ast.Assign([nodes.name(text_of(part, "name"))], self._function(part)) for part in called]
        damage = [nodes.call("unparsed")] if root.has_error else []
        return [*damage, *functions, *(self(part) for part in parts_of(root) if part not in called)]

    def _function(self, syntax: Syntax) -> Node:
        parameters = parts_of(syntax.child_by_field_name("parameters"))
        names = [ast.arg(text_of(each.child_by_field_name("name") or each)) for each in parameters]
        gathers = next((at for at, each in enumerate(parameters) if each.type in _GATHERING), len(names))
        defaults = [
            self(each.child_by_field_name("value") or each.child_by_field_name("default_value")) for each in parameters
        ]
        rest = names[gathers] if gathers < len(names) else None
        signature = ast.arguments([], names[:gathers], rest, [], [], None, defaults[:gathers])
        return ast.Lambda(signature, self.field(syntax, "body"))


def parts_of(syntax: Syntax | None) -> list[Syntax]:
    return [part for part in syntax.named_children if part.type != "comment"] if syntax else []


def text_of(syntax: Syntax | None, field: str = "") -> str:
    syntax = syntax.child_by_field_name(field) if syntax and field else syntax
    return (syntax.text or b"").decode(errors="replace") if syntax else ""


def constant(syntax: Syntax) -> Node:
    """A truth value or a whole number."""
    text = text_of(syntax).lower()
    is_number = text.isdecimal() and len(text) < 20
    return ast.Constant(int(text) if is_number else {"true": True, "false": False}.get(text, UNKNOWN))


def descendants(root: Syntax) -> Iterator[Syntax]:
    """The named nodes of a tree, in the order of its text."""
    waiting = [root]
    while waiting:
        syntax = waiting.pop()
        yield syntax
        waiting += reversed(syntax.named_children)


def with_options(values: Sequence[Node]) -> list[Node]:
    """Arguments or items, with their `key => value` pairs gathered into one dict at the end."""
    pairs = [value for value in values if isinstance(value, ast.Dict)]
    others = [value for value in values if not isinstance(value, ast.Dict)]
    return [*others, ast.Dict([None] * len(pairs), list(pairs))] if len(pairs) > 1 else list(values)
