"""PHP, from tree-sitter's tree. Every statement counts as run, and a variable may hold any value assigned to it."""

import ast
import posixpath
from collections.abc import Sequence
from functools import lru_cache

import tree_sitter
import tree_sitter_php
from tree_sitter import Node as Syntax

from effects.code import library, nodes
from effects.code.languages.trees import Translator, constant, descendants, parts_of, text_of, with_options
from effects.code.nodes import Node, Weak
from effects.code.runtime import FrontEnd, Runtime
from effects.code.values import UNKNOWN, Names, Unit
from effects.data import table
from effects.text import known

_FILE_GRAMMAR = tree_sitter.Language(tree_sitter_php.language_php())
_CODE_GRAMMAR = tree_sitter.Language(tree_sitter_php.language_php_only())

translate = Translator()
translate.handles("boolean integer")(constant)


def language(name: str) -> FrontEnd:
    return FrontEnd(name, _parse, _globals, uses=_libraries)


@lru_cache(maxsize=8)
def _tree(code: str) -> Syntax:
    """Parse a file or a snippet.

    A file has its code between tags. A snippet has none, and may lack its last semicolon.
    """
    is_file = code.lstrip().startswith(("<", "#!"))
    parser = tree_sitter.Parser(_FILE_GRAMMAR if is_file else _CODE_GRAMMAR)
    return parser.parse((code if is_file else f"{code}\n;").encode(errors="replace")).root_node


@lru_cache(maxsize=64)
def _parse(code: str, path: str) -> Sequence[Node]:
    calls = (text_of(each, "function") for each in descendants(_tree(code)))
    return translate.program(_tree(code), "function_definition", calls, "php")


def _globals(runtime: Runtime, unit: Unit) -> Names:
    return {"__FILE__": unit.path or UNKNOWN, "__DIR__": posixpath.dirname(unit.path) or runtime.cwd}


def _libraries(code: str) -> list[str]:
    """The classes, extensions and files that the code uses, less the standard ones and what it defines itself."""
    facts = table("code/languages/trees")["php"]
    named, own = [], {"", *facts["standard"].split()}
    for syntax in descendants(_tree(code)):
        extension = text_of(syntax, "function").lstrip("\\").partition("_")[0].lower()
        if syntax.type == "class_declaration":
            own.add(text_of(syntax, "name").lower())
        elif syntax.type in ("object_creation_expression", "scoped_call_expression") and parts_of(syntax):
            named.append(text_of(parts_of(syntax)[0]).lstrip("\\").partition("\\")[0].lower())
        elif syntax.type.startswith(("require", "include")):
            named.append("included code")
        elif extension in facts["connecting"].split():
            named.append(extension)
    return [name for name in dict.fromkeys(named) if name not in own]


@translate.handles("compound_statement expression_statement parenthesized_expression")
def _statements(syntax: Syntax) -> Node:
    return nodes.sequence(*translate.parts(syntax))


@translate.handles("variable_name name qualified_name")
def _name(syntax: Syntax) -> Node:
    text = text_of(syntax)
    return nodes.name(text.rpartition("\\")[2]) if known(text) else ast.Constant(text)


@translate.handles("string_content nowdoc_string escape_sequence")
def _content(syntax: Syntax) -> Node:
    text = text_of(syntax)
    return ast.Constant(nodes.unescape(text) if syntax.type == "escape_sequence" else text)


@translate.handles("string encapsed_string")
def _string(syntax: Syntax) -> Node:
    return ast.JoinedStr(translate.parts(syntax))


@translate.handles("heredoc nowdoc")
def _heredoc(syntax: Syntax) -> Node:
    """The line ends between its parts are no nodes."""
    pieces, row = [], syntax.start_point.row
    for part in parts_of(syntax.child_by_field_name("value")):
        pieces += [ast.Constant("\n" * (part.start_point.row > row)), translate(part)]
        row = part.end_point.row
    return ast.JoinedStr(pieces)


@translate.handles("shell_command_expression")
def _command(syntax: Syntax) -> Node:
    return nodes.call("backticks", _string(syntax))


@translate.handles("array_creation_expression")
def _array(syntax: Syntax) -> Node:
    items = with_options(translate.parts(syntax))
    return items[0] if len(items) == 1 and isinstance(items[0], ast.Dict) else ast.List(items)


@translate.handles("array_element_initializer")
def _item(syntax: Syntax) -> Node:
    parts = translate.parts(syntax)
    return ast.Dict(parts[:1], parts[1:]) if len(parts) == 2 else nodes.sequence(*parts)


@translate.handles("subscript_expression")
def _element(syntax: Syntax) -> Node:
    container, *keys = translate.parts(syntax)
    return ast.Subscript(container, nodes.sequence(*keys))


@translate.handles("assignment_expression augmented_assignment_expression")
def _assignment(syntax: Syntax) -> Node:
    target, value = translate.field(syntax, "left"), translate.field(syntax, "right")
    if text_of(syntax, "operator") == ".=":
        return ast.NamedExpr(target, ast.JoinedStr([target, value]))
    return Weak(target, value)


@translate.handles("binary_expression")
def _binary(syntax: Syntax) -> Node:
    sign, sides = text_of(syntax, "operator"), [translate.field(syntax, "left"), translate.field(syntax, "right")]
    if sign == ".":
        return ast.JoinedStr(sides)
    return ast.IfExp(nodes.unknown(), *sides) if sign == "??" else nodes.mixed(*sides)


@translate.handles("foreach_statement")
def _foreach(syntax: Syntax) -> Node:
    parts = parts_of(syntax)
    if len(parts) < 2:
        return nodes.mixed(*map(translate, parts))
    items, variable, *body = parts
    value = translate(parts_of(variable)[-1] if variable.type == "pair" else variable)
    source = translate(items)
    turns = ast.List(source.values) if isinstance(source, ast.Dict) and all(source.keys) else source
    return nodes.sequence(ast.NamedExpr(value, nodes.call("each_of", turns)), *map(translate, body))


@translate.handles("anonymous_function arrow_function")
def _closure(syntax: Syntax) -> Node:
    """Translate an anonymous function. It counts as run where it stands, so that calling it adds nothing."""
    return nodes.sequence(translate.field(syntax, "body"), nodes.closure(nodes.unknown()))


@translate.handles("return_statement")
def _return(syntax: Syntax) -> Node:
    return nodes.maybe(ast.Return(_statements(syntax)))


@translate.handles("echo_statement print_intrinsic")
def _echo(syntax: Syntax) -> Node:
    return nodes.call("echo", *translate.parts(syntax))


@translate.handles("member_access_expression nullsafe_member_access_expression")
def _property(syntax: Syntax) -> Node:
    return ast.Attribute(translate.field(syntax, "object"), text_of(syntax, "name"))


@translate.handles("member_call_expression nullsafe_member_call_expression scoped_call_expression")
def _method(syntax: Syntax) -> Node:
    owner = translate(syntax.child_by_field_name("object") or syntax.child_by_field_name("scope"))
    return _called(ast.Attribute(owner, text_of(syntax, "name")), syntax)


@translate.handles("function_call_expression object_creation_expression")
def _function(syntax: Syntax) -> Node:
    callee = next(iter(parts_of(syntax)), None)
    if callee is not None and callee.type == "variable_name":  # its text names the function
        return nodes.call("call_user_func_array", translate(callee), ast.List(_called(None, syntax).args))
    built_in = text_of(callee).lower()  # functions' names ignore letter case
    is_listed = syntax.type == "function_call_expression" and library.knows("php", built_in)
    return _called(nodes.name(built_in) if is_listed else translate(callee), syntax)


def _called(function: Node, syntax: Syntax) -> Node:
    given = parts_of(next((part for part in parts_of(syntax) if part.type == "arguments"), None))
    values = [(text_of(each, "name"), translate((parts_of(each) or [each])[-1])) for each in given]
    named = [ast.keyword(name, value) for name, value in values if name]
    return ast.Call(function, [value for name, value in values if not name], named)
