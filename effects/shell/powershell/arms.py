"""The arms of a script's `switch` that its arguments rule out."""

import re
from collections.abc import Iterator, Mapping

_SWITCH = re.compile(r"^[ \t]*switch\s*\(\s*\$(\w+)\s*\)\s*\{", re.IGNORECASE | re.MULTILINE)
# Braces, and the strings and comments in which they do not count.
_PIECE = re.compile(
    r"""[{}]|`.|@'\r?\n.*?\n'@|@"\r?\n.*?\n"@|'[^']*+'|"(?>(?:`.|[^"`])*)"|<\#.*?\#>|(?<!\S)\#[^\n]*""", re.DOTALL
)
_LABEL = re.compile(r"""(?>(?:\s|;|\#[^\n]*+)*)(["']?)(?!default\b)([a-z][\w:-]*)\1\s*""", re.IGNORECASE)


def without_untaken(code: str, given: Mapping[str, str]) -> str:
    """A script's body with those arms emptied whose label is a plain word other than the parameter's `given` value."""
    kept, at = [], 0
    for switch in _SWITCH.finditer(code):
        name = switch[1].lower()
        if switch.start() < at or name not in given or _may_change(code, name):
            continue
        for label, start, end in _arms(code, switch.end()):
            if (word := _LABEL.fullmatch(label)) and word[2].lower() != given[name].lower():
                kept.append(code[at:start])
                at = end
    return "".join((*kept, code[at:]))


def _may_change(code: str, name: str) -> bool:
    """Whether the variable is set, or another of its name is declared."""
    variable = rf"\$\{{?(?:\w+:)?{name}\b\}}?"
    sets = rf"\[ref\]\s*{variable}|{variable}(?:\s*,\s*\$\w+)*\s*(?:[-+*/?]{{0,2}}=|in\b)"
    declares = rf"\bfunction\b[^{{]{{0,200}}{variable}|\{{\s*param\s*\([^{{]{{0,2000}}{variable}|-variable\b|\bsv\b"
    return re.search(f"{sets}|{declares}", code, re.IGNORECASE) is not None


def _arms(code: str, at: int) -> Iterator[tuple[str, int, int]]:
    """The label of each arm of the `switch` whose body starts here, and where the inside of its block lies."""
    depth = start = 0
    for piece in _PIECE.finditer(code, at):
        if piece[0] == "{":
            depth, start = depth + 1, start if depth else piece.end()
        elif piece[0] == "}":
            depth -= 1
            if depth < 0:
                return
            if depth == 0:
                yield code[at : start - 1], start, piece.start()
                at = piece.end()
