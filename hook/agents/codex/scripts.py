"""The tool calls that an `exec` script spells out, for rollouts that record only the script."""

from collections.abc import Iterator

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from effects.code.languages.trees import descendants, parts_of, text_of
from hook.jsonl import Json

_LANGUAGE = Language(tree_sitter_typescript.language_typescript())


def spelled_calls(script: str) -> Iterator[tuple[str, Json]]:
    """Each call of `tools.NAME` in the order of the text, with the fields of its input that are plain text.

    A freeform tool's text is under `input`.
    """
    constants: dict[str, str | None] = {}
    for node in descendants(Parser(_LANGUAGE).parse(script.encode(errors="replace")).root_node):
        if node.type == "variable_declarator":
            constants[text_of(node, "name")] = _text(node.child_by_field_name("value"), constants)
        elif node.type == "call_expression" and (called := node.child_by_field_name("function")):
            given = parts_of(node.child_by_field_name("arguments"))
            if text_of(called, "object") == "tools" and given:
                yield text_of(called, "property"), _input(given[0], constants)


def _input(given: Node, constants: dict[str, str | None]) -> Json:
    fields = {"input": _text(given, constants)}
    for part in parts_of(given) if given.type == "object" else ():
        key = (text_of(part, "key") or text_of(part)).strip("\"'")
        fields[key] = _text(part.child_by_field_name("value") or part, constants)
    return {key: value for key, value in fields.items() if value is not None}


def _text(node: Node | None, constants: dict[str, str | None]) -> str | None:
    """The string that an expression stands for. None if it has to be computed."""
    match node and node.type:
        case "identifier" | "shorthand_property_identifier":
            return constants.get(text_of(node))
        case "template_substitution":
            return _text(next(iter(parts_of(node)), None), constants)
        case "string_fragment":
            return text_of(node)
        case "escape_sequence":
            return _unescaped(text_of(node))
        case "string" | "template_string":
            parts = [_text(part, constants) for part in parts_of(node)]
            return None if None in parts else "".join(filter(None, parts))
    return None


def _unescaped(escape: str) -> str:
    if escape[1] in "ux":
        code = int(escape[2:].strip("{}") or "fffd", 16)
        return chr(code) if code < 0xD800 or 0xDFFF < code <= 0x10FFFF else "\ufffd"
    return {"n": "\n", "t": "\t", "r": "\r", "\n": ""}.get(escape[1], escape[1])
