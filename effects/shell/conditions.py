"""Decides tests on known strings and numbers, so that a script's arguments pick its path. Files seldom decide one."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from effects.shell import words
from effects.shell.arithmetic import COMPARISONS
from effects.shell.context import ShellContext
from effects.shell.literals import number
from effects.shell.parser import Node
from effects.shell.state import array
from effects.text import hole, known, traces

COMPARING = ("=", "==", "!=")
_NUMERIC = {"-eq": "==", "-ne": "!=", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">="}


def test(shell: ShellContext, args: Sequence[str]) -> bool | None:
    """The `test` command."""
    if not all(map(shell.is_certain, args)):
        return None
    match args:
        case [word]:
            return bool(word)
        case ["-z" | "-n" as sign, word]:
            return bool(word) == (sign == "-n")
        case ["-f" | "-e", path]:
            return _surely_exists(shell, path) or None
        case [left, "=" | "==" | "!=" as sign, right]:
            return (left == right) == (sign != "!=")
        case [left, sign, right] if sign in _NUMERIC:
            first, second = number(left), number(right)
            return None if first is None or second is None else bool(COMPARISONS[_NUMERIC[sign]](first, second))
        case ["!", *rest]:
            return _negated(test(shell, rest)) if len(rest) < 4 else None
    return None


def _surely_exists(shell: ShellContext, path: str) -> bool:
    """Whether a secret file is there, with nothing in the call that could have removed it: `[ -f .env ] || cp …`."""
    process = shell.here()
    if process.view.is_past or process.host or not process.view.places.is_secret(process.resolve(path)):
        return False
    return process.run_state.has_only_read and bool(process.exists(path)) and process.source(path) is not None


def matches(shell: ShellContext, subject: str, word: Node) -> bool | None:
    glob = words.pattern(shell, word)
    if glob == "*" and word["Parts"][0]["Type"] == "Lit":
        return True
    certain = shell.is_certain(subject) and known(glob)
    extended = any(part["Type"] == "ExtGlob" for part in word.get("Parts", ())) or "[:" in glob
    return fnmatchcase(subject, glob.replace("[^", "[!")) if certain and not extended else None


def clause(shell: ShellContext, node: Node) -> bool | None:
    """What stands between [[ and ]]."""
    sign = node.get("Op", "")
    if node["Type"] == "Word":
        return test(shell, [words.text(shell, node)])
    if node["Type"] == "ParenTest" or sign == "!":
        truth = clause(shell, node["X"])
        return _negated(truth) if sign == "!" else truth
    if sign in ("&&", "||"):
        sides = {clause(shell, node["X"]), clause(shell, node["Y"])}
        decisive = sign == "||"
        return decisive if decisive in sides else None if None in sides else not decisive
    left = words.text(shell, node["X"])
    if node["Type"] == "UnaryTest":
        return test(shell, [sign, left])
    if sign in COMPARING:
        truth = matches(shell, left, node["Y"])
        return _negated(truth) if sign == "!=" else truth
    if sign == "=~":
        shell.state.set("BASH_REMATCH", array([traces(left) or hole("match")]))
    return test(shell, [left, sign, words.text(shell, node["Y"])])


def _negated(truth: bool | None) -> bool | None:
    return None if truth is None else not truth
