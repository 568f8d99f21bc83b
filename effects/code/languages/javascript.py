"""JavaScript and TypeScript: parsing, and how they find modules."""

import ast
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial

import tree_sitter
import tree_sitter_typescript

from effects.code import library, nodes
from effects.code.languages.javascript_tree import IS_MAIN, translate_all
from effects.code.nodes import Node
from effects.code.operations import texts
from effects.code.runtime import FrontEnd, Runtime
from effects.code.values import UNKNOWN, Deferred, Names, Ref, Unit, Value, text_of
from effects.data import table
from effects.text import known

_CONNECTING_GLOBALS = re.compile(
    r"\b(?:new (?=[WX])|Bun\.|Deno\.)(WebSocket|XMLHttpRequest|sql|SQL|redis|s3|S3Client|connect)\b"
)
_IMPORT = re.compile(r"""(?:\bfrom|\bimport|\brequire)\s*\(?\s*["'](?:node:)?([^"'\n]+)["']""")


@cache
def _grammar(with_markup: bool) -> tree_sitter.Language:
    grammars = tree_sitter_typescript
    return tree_sitter.Language(grammars.language_tsx() if with_markup else grammars.language_typescript())


@lru_cache(maxsize=64)
def parse(code: str, path: str) -> Sequence[Node]:
    root = tree_sitter.Parser(_grammar(path.endswith(("js", "sx")))).parse(code.encode(errors="replace")).root_node
    body = translate_all(root)
    return [nodes.call("unparsed"), *body] if root.has_error else body


def _globals(runtime: Runtime, unit: Unit) -> Names:
    path = unit.path or posixpath.join(runtime.cwd, "[eval]")
    folder, exports = posixpath.dirname(path), {"__esModule": UNKNOWN}
    meta = {"url": path, "filename": path, "dirname": folder, "dir": folder, "main": not unit.imported}
    return {
        "__filename": path,
        "__dirname": folder,
        "import.meta": meta,
        "module": {"exports": exports},
        "exports": exports,
        IS_MAIN: not unit.imported,
    }


def require(runtime: Runtime, unit: Unit, name: Value) -> Value:
    name = text_of(name).removeprefix("node:").removeprefix("npm:")
    if not known(name):
        return Ref("hidden")
    if name == "dotenv/config":
        runtime.load_dotenv()
    if not name.startswith((".", "/")):
        dotted = name.replace("/", ".").replace(":", ".")
        return Ref(dotted, module=dotted.partition(".")[0])
    path = runtime.actor.resolve(posixpath.join(posixpath.dirname(unit.path), name))
    if path.endswith(".json"):
        return texts.from_json(runtime, runtime.actor.read(path))
    for candidate in _candidates(path):
        if (names := runtime.load(candidate)) is not None:
            return runtime.member(names.get("module"), "exports")
    return Ref("local", module="local")


def _candidates(path: str) -> list[str]:
    return [*(path + ending for ending in table("code/scripts")["module_endings"]), f"{path.removesuffix('.js')}.ts"]


def _imported(runtime: Runtime, path: str, text: str) -> Iterator[str | None]:
    for name in _IMPORT.findall(text):
        if name.startswith((".", "/")):
            candidates = _candidates(runtime.actor.resolve(posixpath.join(posixpath.dirname(path), name)))
            yield next((each for each in candidates if runtime.actor.source(each) is not None), None)
        elif not library.only_computes("javascript", name.partition("/")[0]):
            yield None


def _import(runtime: Runtime, node: ast.Import | ast.ImportFrom) -> None:
    unit, module = runtime.frame.unit, getattr(node, "module", "")

    def find(member: str) -> Value:
        found = require(runtime, unit, module)
        whole = member == "*" or (member == "default" and not (isinstance(found, dict) and member in found))
        return found if whole else runtime.member(found, member)

    if not node.names:
        find("*")
    for alias in node.names:
        lazy = unit.imported and unit.actor.in_project
        runtime.store(
            runtime.frame.names, alias.asname, Deferred(partial(find, alias.name)) if lazy else find(alias.name)
        )


def _globals_used(code: str) -> list[str]:
    return [name.lower() for name in _CONNECTING_GLOBALS.findall(code)]


def language(name: str) -> FrontEnd:
    return FrontEnd(name, parse, _globals, _import, imported=_imported, uses=_globals_used)
