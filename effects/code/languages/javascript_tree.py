"""From tree-sitter's syntax tree of JavaScript or TypeScript to the evaluator's nodes."""

import ast
from collections.abc import Callable

from tree_sitter import Node as Syntax

from effects.code import nodes
from effects.code.languages.trees import text_of
from effects.code.nodes import Later, Node, Rebind, Scoped
from effects.text import known

IS_MAIN = "is main"  # a name that no program can spell

_COMPARISONS = {"==": ast.Eq, "===": ast.Eq, "!=": ast.NotEq, "!==": ast.NotEq, "<": ast.Lt, ">": ast.Gt, ">=": ast.GtE}
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_WRAPPERS = """expression_statement parenthesized_expression await_expression as_expression satisfies_expression
non_null_expression template_substitution computed_property_name else_clause finally_clause"""
_TYPES_ONLY = ("comment", "interface_declaration", "type_alias_declaration", "ambient_declaration", "hash_bang_line")

_translators: dict[str, Callable[[Syntax], Node]] = {}


def _for(types: str) -> Callable[[Callable[[Syntax], Node]], Callable[[Syntax], Node]]:
    def register(translator: Callable[[Syntax], Node]) -> Callable[[Syntax], Node]:
        _translators.update(dict.fromkeys(types.split(), translator))
        return translator

    return register


def translate(syntax: Syntax | None) -> Node:
    if syntax is None:
        return None
    kind = syntax.type
    return ast.Constant(_CONSTANTS[kind]) if kind in _CONSTANTS else _translators.get(kind, _opaque)(syntax)


def translate_all(syntax: Syntax) -> list[Node]:
    """The statements of a block. Functions come first, since they may be called before their declaration."""
    statements = sorted(_parts(syntax), key=lambda part: not _declares_function(part))
    return [translate(part) for part in statements]


def _declares_function(syntax: Syntax) -> bool:
    return (syntax.child_by_field_name("declaration") or syntax).type == "function_declaration"


def _parts(syntax: Syntax | None) -> list[Syntax]:
    return [part for part in syntax.named_children if part.type not in _TYPES_ONLY] if syntax else []


def _field(syntax: Syntax, name: str) -> Node:
    return translate(syntax.child_by_field_name(name))


def _opaque(syntax: Syntax) -> Node:
    return nodes.mixed(*map(translate, _parts(syntax)))


@_for(_WRAPPERS)
def _inner(syntax: Syntax) -> Node:
    return translate(next(iter(_parts(syntax)), None))


@_for("identifier this super shorthand_property_identifier shorthand_property_identifier_pattern meta_property import")
def _name(syntax: Syntax) -> Node:
    if not known(text_of(syntax)):  # the shell put it there
        is_statement = syntax.parent is not None and syntax.parent.type == "expression_statement"
        return nodes.call("hidden") if is_statement else ast.Constant(text_of(syntax))
    return nodes.name("require" if syntax.type == "import" else text_of(syntax))


@_for("property_identifier private_property_identifier string_fragment")
def _literal(syntax: Syntax) -> Node:
    return ast.Constant(text_of(syntax))


@_for("escape_sequence")
def _escape(syntax: Syntax) -> Node:
    return ast.Constant(nodes.unescape(text_of(syntax)))


@_for("number")
def _number(syntax: Syntax) -> Node:
    return ast.Constant(int(text)) if (text := text_of(syntax)).isdecimal() and len(text) < 20 else nodes.unknown()


@_for("string template_string")
def _string(syntax: Syntax) -> Node:
    return ast.JoinedStr([translate(part) for part in _parts(syntax)])


@_for("array array_pattern")
def _array(syntax: Syntax) -> Node:
    items: list[Node] = []
    for before, part in zip(syntax.children, syntax.children[1:], strict=False):
        if part.type == "," and before.type in ("[", ","):
            items.append(ast.Constant(None))
        elif part.is_named and part.type != "comment":
            items.append(translate(part))
    return ast.List(items)


@_for("spread_element rest_pattern")
def _spread(syntax: Syntax) -> Node:
    return ast.Starred(_inner(syntax))


@_for("assignment_pattern object_assignment_pattern")
def _with_default(syntax: Syntax) -> Node:
    return ast.BoolOp(ast.Or(), [_field(syntax, "left"), _field(syntax, "right")])


@_for("object object_pattern")
def _object(syntax: Syntax) -> Node:
    pairs = [_pair(part) for part in _parts(syntax)]
    return ast.Dict([key for key, _ in pairs], [value for _, value in pairs])


def _pair(syntax: Syntax) -> tuple[Node, Node]:
    if syntax.type in ("pair", "pair_pattern"):
        return _field(syntax, "key"), _field(syntax, "value")
    if syntax.type == "public_field_definition":
        return _field(syntax, "name"), _field(syntax, "value") or nodes.unknown()
    if syntax.type == "method_definition":
        return _field(syntax, "name"), _function(syntax)
    if syntax.type in ("spread_element", "rest_pattern"):
        return None, _inner(syntax)
    return ast.Constant(text_of(syntax, "left") or text_of(syntax)), translate(syntax)


@_for("member_expression")
def _member(syntax: Syntax) -> Node:
    return ast.Attribute(_field(syntax, "object"), text_of(syntax, "property"))


@_for("subscript_expression")
def _subscript(syntax: Syntax) -> Node:
    return ast.Subscript(_field(syntax, "object"), _field(syntax, "index"))


@_for("call_expression new_expression")
def _call(syntax: Syntax) -> Node:
    function = _field(syntax, "function") or _field(syntax, "constructor")
    arguments = syntax.child_by_field_name("arguments")
    if text_of(syntax, "constructor") == "Function" and syntax.parent and syntax.parent.type == "expression_statement":
        return nodes.call("String", *map(translate, _parts(arguments)))  # never called, so it only checks the syntax
    if arguments is None or arguments.type != "template_string":
        return nodes.call(function, *map(translate, _parts(arguments)))
    # A tag such as zx's `$` quotes what is put into its template.
    quoted = text_of(syntax, "function").endswith("$")
    pieces = [
        nodes.call("shell_word", translate(part))
        if quoted and part.type == "template_substitution"
        else translate(part)
        for part in _parts(arguments)
    ]
    return nodes.call(function, ast.JoinedStr(pieces))


@_for("binary_expression")
def _binary(syntax: Syntax) -> Node:
    sign, left, right = text_of(syntax, "operator"), _field(syntax, "left"), _field(syntax, "right")
    if sign in _COMPARISONS and any(mark in text_of(syntax) for mark in ("require.main", "import.meta.url")):
        return ast.Compare(nodes.name(IS_MAIN), [_COMPARISONS[sign]()], [ast.Constant(True)])
    if sign in _COMPARISONS:
        return ast.Compare(left, [_COMPARISONS[sign]()], [right])
    if sign == "??":
        is_missing = ast.Compare(nodes.name(sign), [ast.Is()], [ast.Constant(None)])
        return Scoped([ast.Assign([nodes.name(sign)], left), ast.IfExp(is_missing, right, nodes.name(sign))])
    if sign in ("&&", "||"):
        return ast.BoolOp(ast.And() if sign == "&&" else ast.Or(), [left, right])
    return ast.BinOp(left, ast.Add(), right) if sign == "+" else nodes.mixed(left, right)


@_for("unary_expression")
def _unary(syntax: Syntax) -> Node:
    sign = text_of(syntax, "operator")
    return ast.UnaryOp(
        ast.Not() if sign == "!" else ast.USub() if sign == "-" else ast.UAdd(), _field(syntax, "argument")
    )


@_for("ternary_expression")
def _ternary(syntax: Syntax) -> Node:
    return ast.IfExp(_field(syntax, "condition"), _field(syntax, "consequence"), _field(syntax, "alternative"))


@_for("assignment_expression augmented_assignment_expression update_expression")
def _assignment(syntax: Syntax) -> Node:
    sign, value = text_of(syntax, "operator"), _field(syntax, "right")
    target = _field(syntax, "left") or _field(syntax, "argument")
    if sign:
        value = ast.BinOp(target, ast.Add(), value) if sign == "+=" else nodes.mixed(target, value)
    return Rebind(target, value)


@_for("lexical_declaration variable_declaration sequence_expression")
def _sequence(syntax: Syntax) -> Node:
    return nodes.sequence(*map(translate, _parts(syntax)))


@_for("variable_declarator")
def _declarator(syntax: Syntax) -> Node:
    target, value = _field(syntax, "name"), _field(syntax, "value")
    is_var = syntax.parent is not None and syntax.parent.type == "variable_declaration"
    return Rebind(target, value) if is_var else ast.Assign([target], value)


@_for("arrow_function function_expression generator_function")
def _function(syntax: Syntax) -> Node:
    single = syntax.child_by_field_name("parameter")
    parameters = [single] if single else _parts(syntax.child_by_field_name("parameters"))

    def body() -> list[Node]:
        given = ast.Assign([ast.List([_parameter(each) for each in parameters])], nodes.name("arguments"))
        return [given, _field(syntax, "body")]

    return nodes.closure(Later(body))


def _parameter(syntax: Syntax) -> Node:
    target, default = _field(syntax, "pattern") or translate(syntax), _field(syntax, "value")
    return ast.BoolOp(ast.Or(), [target, default]) if default else target


@_for("function_declaration generator_function_declaration")
def _function_declaration(syntax: Syntax) -> Node:
    return ast.Assign([nodes.name(text_of(syntax, "name"))], _function(syntax))


@_for("class_declaration abstract_class_declaration")
def _class(syntax: Syntax) -> Node:
    members = [_pair(part) for part in _parts(syntax.child_by_field_name("body"))]
    body: list[Node] = [
        ast.Assign([nodes.name(str(key.value))], value) for key, value in members if isinstance(key, ast.Constant)
    ]
    bases = [
        _field(clause, "value") for part in _parts(syntax) if part.type == "class_heritage" for clause in _parts(part)
    ]
    return ast.ClassDef(text_of(syntax, "name"), bases, [], body, [])


@_for("statement_block")
def _block(syntax: Syntax) -> Node:
    return Scoped(translate_all(syntax))


@_for("if_statement")
def _if(syntax: Syntax) -> Node:
    return ast.If(_field(syntax, "condition"), [_field(syntax, "consequence")], [_field(syntax, "alternative")])


@_for("switch_statement")
def _switch(syntax: Syntax) -> Node:
    """Translate a `switch`.

    A case that does not end in a jump falls through, so the next one may run whatever its value.
    """
    subject, cases, certain = _field(syntax, "value"), [], True
    for case in _parts(syntax.child_by_field_name("body")):
        value, body = _field(case, "value"), case.children_by_field_name("body")
        test = ast.Compare(subject, [ast.Eq()], [value]) if value and certain else nodes.unknown()
        cases.append(ast.If(test, [nodes.maybe(*map(translate, body))], []))
        last = (
            (_parts(body[-1]) or body)[-1]
            if body and body[-1].type == "statement_block"
            else next(reversed(body), case)
        )
        certain = last.type in ("break_statement", "return_statement", "throw_statement")
    return Scoped([subject, *cases])


@_for("for_in_statement")
def _for_each(syntax: Syntax) -> Node:
    return Scoped([ast.For(_field(syntax, "left"), _field(syntax, "right"), [_field(syntax, "body")], [])])


@_for("for_statement while_statement do_statement")
def _loop(syntax: Syntax) -> Node:
    turn = [_field(syntax, "increment"), _field(syntax, "body")]
    return Scoped([_field(syntax, "initializer"), ast.While(_field(syntax, "condition"), turn, [])])


@_for("try_statement")
def _try(syntax: Syntax) -> Node:
    catch = syntax.child_by_field_name("handler")
    handlers = [ast.ExceptHandler(None, text_of(catch, "parameter"), [_field(catch, "body")])] if catch else []
    return ast.Try([_field(syntax, "body")], handlers, [], [_field(syntax, "finalizer")])


@_for("return_statement throw_statement break_statement continue_statement")
def _jump(syntax: Syntax) -> Node:
    if syntax.type == "return_statement":
        return ast.Return(_inner(syntax))
    return ast.Raise(_inner(syntax)) if syntax.type == "throw_statement" else ast.Break()


@_for("import_statement")
def _import(syntax: Syntax) -> Node:
    if syntax.children[1].type == "type":
        return None
    names = []
    for part in (part for clause in _parts(syntax) if clause.type == "import_clause" for part in _parts(clause)):
        if part.type == "named_imports":
            names += _aliases(part)
        else:
            names.append(
                ast.alias("default" if part.type == "identifier" else "*", text_of(next(iter(_parts(part)), part)))
            )
    return ast.ImportFrom(text_of(syntax, "source")[1:-1], names, 0)


def _aliases(syntax: Syntax) -> list[ast.alias]:
    return [
        ast.alias(text_of(each, "name"), text_of(each, "alias") or text_of(each, "name")) for each in _parts(syntax)
    ]


@_for("export_statement")
def _export(syntax: Syntax) -> Node:
    declaration = syntax.child_by_field_name("declaration")
    variables = [each for each in _parts(declaration) if each.type == "variable_declarator"]
    declared = [text_of(each, "name") for each in (declaration, *variables)]
    is_default = any(child.type == "default" for child in syntax.children)
    exported = {"default" if is_default else name: nodes.name(name) for name in declared if name}
    if value := _field(syntax, "value"):
        exported["default"] = value
    listed = [alias for part in _parts(syntax) if part.type == "export_clause" for alias in _aliases(part)]
    source = text_of(syntax, "source")[1:-1]
    imported = ast.ImportFrom(source, listed, 0) if source and listed else None
    exported |= {str(alias.asname): nodes.name(str(alias.asname) if source else alias.name) for alias in listed}
    stores = (Rebind(ast.Attribute(nodes.name("exports"), name), value) for name, value in exported.items())
    return nodes.sequence(translate(declaration), imported, *stores)
