"""Parameter expansion: $x, ${x:-default}, ${x%suffix}, ${array[@]} and their kin."""

import fnmatch
import re
import shlex
from collections.abc import Mapping

from effects.programs.secrets import is_all_settings
from effects.shell import arithmetic
from effects.shell.context import ShellContext
from effects.shell.parser import Node
from effects.shell.state import ARGS, elements
from effects.text import Origin, hole, known, known_prefix, labels, traces

_LONGEST_MATCHED = 400  # matching a pattern against every substring is quadratic


def substitute(shell: ShellContext, node: Node) -> Node | None:
    """The word that takes the parameter's place in ${x:-word} or ${x:+word}, if it does."""
    operator = node.get("Exp", {}).get("Op", "")
    if operator not in (":-", "-", ":+", "+") or "Index" in node or node.get("Excl"):
        return None
    missing = _is_missing(shell, node["Param"]["Value"], operator)
    shell.process.run_state.guessed_empty |= missing and "Word" not in node["Exp"]
    return node["Exp"].get("Word", {}) if missing == operator.endswith("-") else None


def expand(shell: ShellContext, node: Node, quoted: bool) -> list[str]:
    name = node.get("Param", {}).get("Value", "")
    index = node.get("Index")
    subscript = shell.word_text(index) if index and index["Type"] == "Word" else ""
    several = subscript if index else name
    if node.get("Excl"):
        return _indirect(shell, node, name, several)
    values = _values(shell, name, index, subscript)
    if node.get("Length"):
        certain = all(map(known, values))
        return [str(len(values) if several in ("@", "*") else len("".join(values))) if certain else hole("number")]
    if "Exp" in node:
        values = _operate(shell, node, name, values)
    elif "Repl" in node:
        values = _replace(shell, node["Repl"], values)
    elif "Slice" in node:
        values = _slice(shell, node["Slice"], values, several in ("@", "*"), name)
    if (shell.foggy or "Exp" in node) and not any(values):
        shell.process.run_state.guessed_empty = True
    return values if several == "@" or (several == "*" and not quoted) else [" ".join(values)]


def _values(shell: ShellContext, name: str, index: Node | None, subscript: str) -> list[str]:
    value = shell.value(name)
    if subscript in ("@", "*") or name in ("@", "*"):
        return elements(value)
    if index is None:
        return [value.get("0", "")] if isinstance(value, Mapping) else elements(value)
    items = value if isinstance(value, Mapping) else dict(zip("0", elements(value), strict=False))
    if subscript in items:
        return [items[subscript]]
    number = arithmetic.evaluate(shell, index)
    if number is None or not all(map(known, items.values())):
        return [traces("".join(items.values())) or hole(name)]
    return [items.get(str(number if number >= 0 else len(items) + number), "")]


def _indirect(shell: ShellContext, node: Node, name: str, several: str) -> list[str]:
    value = shell.value(name)
    if several in ("@", "*") and isinstance(value, Mapping):
        return list(value)
    other = shell.scalar(name)
    return [shell.scalar(other) if other.isidentifier() and "Names" not in node else hole(name)]


def _is_missing(shell: ShellContext, name: str, operator: str) -> bool:
    """Whether the operator takes this variable for unset.

    A variable that neither the call nor the environment sets takes its default. A secret one may well be set.
    """
    values = elements(shell.value(name))
    unheard_of = values == [hole(name)] and name not in shell.state.values
    return not values or unheard_of or (operator.startswith(":") and not "".join(values))


def _operate(shell: ShellContext, node: Node, name: str, values: list[str]) -> list[str]:
    operator, word = node["Exp"]["Op"], node["Exp"].get("Word")
    if operator[-1] in "-=+?":
        other = shell.word_text(word)  # even if it is not used here: the variable may differ when the call runs
        missing = not "".join(values) if "Index" in node else _is_missing(shell, name, operator)
        if operator[-1] == "=" and missing:
            shell.state.set(name, other)
        if operator[-1] == "+":
            return [] if missing else [other]
        return [other] if missing and operator[-1] != "?" else values
    if operator[0] in "#%":
        glob = shell.word_pattern(word)
        return [_trim(value, glob, operator) for value in values]
    if operator == "@":
        return [shlex.quote(value) if shell.word_text(word) == "Q" else _derived(value) for value in values]
    change = str.upper if operator[0] == "^" else str.lower
    return [change(value) if len(operator) == 2 else change(value[:1]) + value[1:] for value in values]


def _trim(value: str, glob: str, operator: str) -> str:
    if (operator, glob) == ("%%", "=*") and is_all_settings(value):
        return hole("variable")
    if not known(value + glob) or len(value) > _LONGEST_MATCHED:
        if operator[0] == "%" and "/" not in glob:  # the folder stays
            return "".join(known_prefix(value).rpartition("/")[:2]) + _derived(value)
        return "./" + _derived(value) if glob == "*/" and operator == "##" else _derived(value)
    fits = re.compile(fnmatch.translate(glob)).match
    cuts = range(len(value) + 1)
    if operator[0] == "#":
        return next((value[at:] for at in (cuts[::-1] if operator == "##" else cuts) if fits(value[:at])), value)
    return next((value[:at] for at in (cuts if operator == "%%" else cuts[::-1]) if fits(value[at:])), value)


def _replace(shell: ShellContext, node: Node, values: list[str]) -> list[str]:
    glob, new = shell.word_pattern(node.get("Orig")), shell.word_text(node.get("With"))
    if not glob:
        return values
    if not known(glob) or any(char in glob for char in "*?["):
        return [_derived(value + new) for value in values]
    start, end = glob.startswith("#"), glob.startswith("%")
    old = re.compile("^" * start + re.escape(glob[start or end :]) + r"\Z" * end)
    if any(len(value) * len(new) > _LONGEST_MATCHED**2 for value in values):
        return [_derived(value + new) for value in values]
    return [old.sub(lambda _: new, value, count=0 if node.get("All") else 1) for value in values]


def _slice(shell: ShellContext, node: Node, values: list[str], several: bool, name: str) -> list[str]:
    offset = arithmetic.evaluate(shell, node["Offset"]) if "Offset" in node else 0
    length = arithmetic.evaluate(shell, node["Length"]) if "Length" in node else None
    whole = "".join(values)
    if offset is None or ("Length" in node and length is None) or not (several or known(whole)):
        return [_derived(whole)]
    if not several:
        return [whole[offset:][:length]]
    return ([shell.scalar("0"), *values] if name in (ARGS, "*") else values)[offset:][:length]


def _derived(value: str) -> str:
    return traces(value) or hole(next(iter(labels(value, Origin.UNKNOWN)), ""))
