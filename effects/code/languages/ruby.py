"""Ruby, from tree-sitter's tree. Every statement counts as run, and a variable may hold any value assigned to it."""

import ast
import posixpath
from collections.abc import Sequence
from functools import lru_cache

import tree_sitter
import tree_sitter_ruby
from tree_sitter import Node as Syntax

from effects.code import nodes
from effects.code.languages.trees import Translator, constant, descendants, parts_of, text_of, with_options
from effects.code.nodes import Node, Weak
from effects.code.runtime import FrontEnd, Runtime
from effects.code.values import UNKNOWN, Names, Unit
from effects.data import table
from effects.text import known

_GRAMMAR = tree_sitter.Language(tree_sitter_ruby.language())
_OPERATORS = {"+": ast.Add, "/": ast.Div, "%": ast.Mod}
_ITERATING = ("each", "map", "flat_map", "collect", "select", "reject", "filter", "sort_by", "reverse_each")
_MAPPING = ("map", "flat_map", "collect", "filter_map")
_LOADING = ("require", "require_relative")

translate = Translator()
translate.handles("true false integer")(constant)


def language(name: str) -> FrontEnd:
    return FrontEnd(name, _parse, _globals, uses=_libraries)


@lru_cache(maxsize=8)
def _tree(code: str) -> Syntax:
    return tree_sitter.Parser(_GRAMMAR).parse(f"{code}\n".encode(errors="replace")).root_node


@lru_cache(maxsize=64)
def _parse(code: str, path: str) -> Sequence[Node]:
    calls = (each for each in descendants(_tree(code)) if each.type == "call" and not text_of(each, "receiver"))
    return translate.program(_tree(code), "method", (text_of(each, "method") for each in calls), "ruby")


def _globals(runtime: Runtime, unit: Unit) -> Names:
    return {"__FILE__": unit.path or UNKNOWN, "__dir__": posixpath.dirname(unit.path) or runtime.cwd}


def _libraries(code: str) -> list[str]:
    """Those that the code requires or whose constants it uses, less the standard ones and what it defines itself."""
    named, own = [], set(table("code/languages/trees")["ruby"]["standard"].split())
    for syntax in descendants(_tree(code)):
        owner = syntax.child_by_field_name("receiver") or syntax.child_by_field_name("scope")
        if syntax.type in ("class", "module", "assignment"):
            own.add((text_of(syntax, "name") or text_of(syntax, "left")).lower())
        elif owner and owner.type == "constant":
            named.append(text_of(owner).lower())
        elif syntax.type == "call" and text_of(syntax, "method") in _LOADING:
            path = text_of(syntax, "arguments").strip("()'\"./")
            named.append(path if path.startswith("net/") and "http" not in path else path.partition("/")[0])
    return [name for name in dict.fromkeys(named) if name not in own]


@translate.handles("body_statement block_body parenthesized_statements interpolation then else do begin")
def _statements(syntax: Syntax) -> Node:
    return nodes.sequence(*translate.parts(syntax))


@translate.handles("identifier constant global_variable instance_variable class_variable")
def _name(syntax: Syntax) -> Node:
    text = text_of(syntax)
    return nodes.name(text) if known(text) else ast.Constant(text)


@translate.handles("simple_symbol hash_key_symbol")
def _symbol(syntax: Syntax) -> Node:
    return ast.Constant(text_of(syntax).removeprefix(":"))


@translate.handles("string_content heredoc_content")
def _content(syntax: Syntax) -> Node:
    return ast.Constant(text_of(syntax).replace("\\'", "'"))


@translate.handles("escape_sequence")
def _escape(syntax: Syntax) -> Node:
    return ast.Constant(nodes.unescape(text_of(syntax)))


@translate.handles("string bare_string bare_symbol delimited_symbol chained_string")
def _string(syntax: Syntax) -> Node:
    return ast.JoinedStr([translate(part) for part in parts_of(syntax) if part.type != "heredoc_end"])


@translate.handles("subshell")
def _command(syntax: Syntax) -> Node:
    return nodes.call("backticks", _string(syntax))


@translate.handles("heredoc_beginning")
def _heredoc(syntax: Syntax) -> Node:
    """Translate a heredoc. Its body is a node of its own, somewhere after the line on which it begins."""
    mark, outer = text_of(syntax).lstrip("<~-").strip("'\"`"), syntax.parent
    while outer:
        body = outer.first_named_child_for_byte(syntax.end_byte)
        while body and (body.type == "heredoc_body" or body.start_point.row <= syntax.end_point.row):
            ends = body.type == "heredoc_body" and text_of(body.named_children[-1]).strip() == mark
            if ends and body.start_byte >= syntax.end_byte:
                return _command(body) if "`" in text_of(syntax) else _string(body)
            body = body.next_named_sibling
        outer = outer.parent
    return nodes.call("unparsed")


@translate.handles("heredoc_body")
def _read_where_it_begins(syntax: Syntax) -> Node:
    return nodes.unknown()


@translate.handles("array string_array symbol_array right_assignment_list left_assignment_list")
def _list(syntax: Syntax) -> Node:
    return ast.List(translate.parts(syntax))


@translate.handles("splat_argument")
def _splat(syntax: Syntax) -> Node:
    return ast.Starred(_statements(syntax))


@translate.handles("pair")
def _pair(syntax: Syntax) -> Node:
    value = syntax.child_by_field_name("value")
    return ast.Dict(
        [translate.field(syntax, "key")], [translate(value) if value else nodes.name(text_of(syntax, "key"))]
    )


@translate.handles("hash")
def _hash(syntax: Syntax) -> Node:
    pairs = translate.parts(syntax)
    return ast.Dict([None] * len(pairs), pairs)


@translate.handles("scope_resolution")
def _scoped(syntax: Syntax) -> Node:
    scope = syntax.child_by_field_name("scope")
    return ast.Attribute(translate(scope), text_of(syntax, "name")) if scope else translate.field(syntax, "name")


@translate.handles("element_reference")
def _element(syntax: Syntax) -> Node:
    container, *keys = translate.parts(syntax)
    if text_of(syntax, "object") == "Dir":
        return nodes.call(container, ast.List(keys))
    return ast.Subscript(container, keys[0] if len(keys) == 1 else nodes.mixed(*keys))


@translate.handles("assignment operator_assignment")
def _assignment(syntax: Syntax) -> Node:
    left, target, value = (
        syntax.child_by_field_name("left"),
        translate.field(syntax, "left"),
        translate.field(syntax, "right"),
    )
    if left and left.type == "call":  # a setter
        return nodes.call(ast.Attribute(translate.field(left, "receiver"), text_of(left, "method") + "="), value)
    return Weak(target, ast.BinOp(target, ast.Add(), value) if text_of(syntax, "operator") == "+=" else value)


@translate.handles("binary")
def _binary(syntax: Syntax) -> Node:
    sign, left, right = text_of(syntax, "operator"), translate.field(syntax, "left"), translate.field(syntax, "right")
    if sign in _OPERATORS:
        return ast.BinOp(left, _OPERATORS[sign](), right)
    if sign == "<<":
        return nodes.call(ast.Attribute(left, "append"), right)
    return _either(left, right) if sign == "||" else nodes.mixed(left, right)


@translate.handles("conditional")
def _conditional(syntax: Syntax) -> Node:
    choice = _either(translate.field(syntax, "consequence"), translate.field(syntax, "alternative"))
    return nodes.sequence(translate.field(syntax, "condition"), choice)


def _either(first: Node, second: Node) -> Node:
    return ast.IfExp(nodes.unknown(), first, second)


@translate.handles("for")
def _for(syntax: Syntax) -> Node:
    items = nodes.sequence(*translate.parts(syntax.child_by_field_name("value")))
    turn = ast.NamedExpr(translate.field(syntax, "pattern"), nodes.call("each_of", items))
    return nodes.sequence(turn, translate.field(syntax, "body"))


@translate.handles("return")
def _return(syntax: Syntax) -> Node:
    return nodes.maybe(ast.Return(nodes.sequence(*translate.parts(next(iter(parts_of(syntax)), None)))))


@translate.handles("call")
def _call(syntax: Syntax) -> Node:
    receiver, method = syntax.child_by_field_name("receiver"), text_of(syntax, "method")
    given = [each for each in parts_of(syntax.child_by_field_name("arguments")) if each.type != "heredoc_body"]
    if method in _LOADING and not receiver:
        return nodes.mixed(*map(translate, given))
    if method in ("send", "public_send") and given and given[0].type == "simple_symbol":
        method = text_of(given.pop(0)).removeprefix(":")
    owner = translate(receiver) if receiver and receiver.type != "self" else None
    function = ast.Attribute(owner, method.rstrip("?!")) if owner else nodes.name(method)
    call = nodes.call(function, *with_options([translate(each) for each in given]))
    block = syntax.child_by_field_name("block")
    if block is None:
        return call
    # The block's first parameter is an item of what is iterated, or else what the call opens or makes.
    iterates = owner is not None and not given and method.startswith(_ITERATING)
    names = [nodes.name(text_of(each)) for each in parts_of(block.child_by_field_name("parameters"))]
    first, *others = names or [nodes.name("_1"), nodes.name("it")]
    turn = [ast.NamedExpr(first, nodes.call("each_of", owner if iterates else call))]
    turn += [ast.NamedExpr(other, first if not names else nodes.mixed(first)) for other in others]
    body = translate.field(block, "body")
    if method in _MAPPING:
        return nodes.sequence(*turn, ast.List([body]))
    return nodes.sequence(*turn, body, *([ast.List([first])] if iterates else []))
