"""Python: its own parser, and how it finds modules."""

import ast
import posixpath
import re
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from effects.code import library, nodes
from effects.code.nodes import Node
from effects.code.operations.arguments import run_commands
from effects.code.runtime import FrontEnd, Runtime
from effects.code.values import UNKNOWN, Deferred, Names, Ref, Unit, Value
from effects.text import fill, known

_IMPORT = re.compile(r"\bfrom +([\w.]+) +import +(\([^)]*|.*)|(?:^|[;:])[ \t]*import +(.*)", re.MULTILINE)
_HOLE = "_from_the_shell"
_QUIET_PARSING = threading.Lock()
# Python 3.12 added these forms, which an older parser refuses.
_NEWER_SYNTAX = re.compile(r"^([ \t]*)type (?=\w+ *=)|(?<=\w)\[[A-Z]\w*(?:[:,][^\]\n]{0,80})?\](?=\()", re.MULTILINE)
_FIELD_WITH_QUOTES = re.compile(
    r"""\{(?:[\w.]+[(\[](?=[^{}\n]{0,200}["'\\])|["'](?![^{}\n]{0,200}:))[^{}\n]{0,400}\}"""
)


@lru_cache(maxsize=64)
def parse(code: str, path: str) -> Sequence[Node]:
    for attempt in _readings(code):
        try:
            with _QUIET_PARSING, warnings.catch_warnings(action="ignore"):
                tree = ast.parse(attempt)
        except (SyntaxError, ValueError):
            continue
        statements = (node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)) if _HOLE in attempt else ()
        hides_statement = any(getattr(each, "id", "") == _HOLE for each in statements)
        return [nodes.call("hidden"), *tree.body] if hides_statement else tree.body
    raise SyntaxError(path)


def _readings(code: str) -> Iterator[str]:
    """The code itself, then with what only the real interpreter could take replaced by unknown values."""
    yield code
    code = _FIELD_WITH_QUOTES.sub(_without_quotes, _NEWER_SYNTAX.sub(r"\1", code))
    yield code
    if not known(code):
        yield from _with_bare_holes_named(code)


def _without_quotes(field: re.Match[str]) -> str:
    """An f-string field that reuses its string's quotes. Only one that calls nothing but getters is let go."""
    calls = set(re.findall(r"(\w*)\(", field[0]))
    return "{unknown}" if calls <= {"get", "len", "join", "split", "replace", "strip", "str", "repr"} else field[0]


def _with_bare_holes_named(code: str) -> Iterator[str]:
    """The shell may have put an unknown value where an expression goes. Holes inside strings stay as they are."""
    pieces = re.split(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')""", code)
    yield "".join(piece if at % 2 else fill(piece, _HOLE) for at, piece in enumerate(pieces))


def _globals(runtime: Runtime, unit: Unit) -> Names:
    return {"__name__": "module" if unit.imported else "__main__", "__file__": unit.path or UNKNOWN}


def _import(runtime: Runtime, node: ast.Import | ast.ImportFrom) -> None:
    unit = runtime.frame.unit
    for alias in node.names:
        if isinstance(node, ast.Import):
            bound = alias.asname or alias.name.partition(".")[0]
            find = partial(_whole_module, runtime, unit, alias)
        else:
            bound = alias.asname or alias.name
            find = partial(_from_module, runtime, unit, "." * node.level + (node.module or ""), alias.name)
        # Following every import of every module would read a whole project, so those further in wait until used.
        lazy = unit.imported and unit.actor.in_project and bound != "*"
        value = Deferred(find) if lazy else find()
        if bound != "*":
            runtime.store(runtime.frame.names, bound, value)


def _whole_module(runtime: Runtime, unit: Unit, alias: ast.alias) -> Value:
    module = find_module(runtime, unit, alias.name)
    root, *inner = alias.name.split(".")
    if alias.asname or not inner:
        return module
    if isinstance(module, Ref):
        return Ref(root, module=root)
    for name in reversed(inner):
        module = {name: module}
    return module


def _from_module(runtime: Runtime, unit: Unit, name: str, member: str) -> Value:
    module = find_module(runtime, unit, name)
    if member == "*" and isinstance(module, dict):
        runtime.frame.names.update({key: value for key, value in module.items() if not str(key).startswith("_")})
    elif member == "*":
        runtime.open_modules.append(name)
    elif isinstance(module, Ref) or member not in module:
        inner = find_module(runtime, unit, f"{name}{'' if name.endswith('.') else '.'}{member}")
        if isinstance(inner, dict):
            return inner
    return runtime.member(module, member)


def find_module(runtime: Runtime, unit: Unit, name: str) -> Value:
    root = name.partition(".")[0]
    if root not in sys.stdlib_module_names and not library.knows("python", root):
        for path in _candidates(runtime, unit.path, name):
            if (names := runtime.load(path)) is not None:
                return names
    return Ref(name.lstrip(".") or "package", module=root or "package")


def _imported(runtime: Runtime, path: str, text: str) -> Iterator[str | None]:
    for package, members, modules in _IMPORT.findall(text):
        names = re.findall(r"(?:^|[(,])\s*([\w.]+)", members or modules)
        inner = [f"{package}{'' if package.endswith('.') else '.'}{name}" for name in names] if package else names
        for name in filter(None, (package, *inner)):
            root = name.partition(".")[0]
            if root in sys.stdlib_module_names or library.only_computes("python", root):
                continue
            found = next(filter(runtime.actor.exists, _candidates(runtime, path, name)), None)
            if found or not package or (name == package and root):
                yield found


def _candidates(runtime: Runtime, importer: str, name: str) -> Iterator[str]:
    stem = name.lstrip(".").replace(".", "/")
    for folder in _folders(runtime, importer, len(name) - len(name.lstrip("."))):
        for ending in (".py", "/__init__.py"):
            yield posixpath.join(folder, stem).rstrip("/") + ending


def _folders(runtime: Runtime, importer: str, level: int) -> list[str]:
    here = posixpath.dirname(importer) or runtime.cwd
    if level:
        return [posixpath.normpath(posixpath.join(here, *[".."] * (level - 1)))]
    start = posixpath.dirname(runtime.argv[0])
    listed = [runtime.actor.resolve(each) for each in (runtime.getenv("PYTHONPATH") or "").split(":") if each]
    return list(dict.fromkeys(filter(None, [*runtime.search_path, start, *listed, runtime.cwd, f"{runtime.cwd}/src"])))


def language(name: str) -> FrontEnd:
    return FrontEnd(name, parse, _globals, _import, run_commands, sys.stdlib_module_names, _imported)
