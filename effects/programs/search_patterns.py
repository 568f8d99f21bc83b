"""The patterns of grep and its kin as Python's, and the lines that they select."""

import re

from effects.programs.options import Arguments
from effects.text import known

_LINE_LENGTH = 300
_BASIC_SIGN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|[|{}?+()]")
_CLASS = re.compile(r"\[:(\w+):\]")
_CLASSES = {
    "alpha": "a-zA-Z",
    "upper": "A-Z",
    "lower": "a-z",
    "digit": r"\d",
    "alnum": r"a-zA-Z\d",
    "space": r"\s",
    "blank": r" \t",
}
_REPEAT = re.compile(r"[*+{]")
_REPEATED_GROUP = re.compile(r"(?<!\\)\)[{+*]")
_MOST_REPEATS = 3  # with more, or with a repeated group, trying a pattern on a line can take too long


def expression_of(program: str, arguments: Arguments) -> re.Pattern[str] | None:
    """The patterns as one expression, or None if what they match cannot be told."""
    patterns = arguments.values("-e") if arguments.has("-e -f") else arguments.operands[:1]
    if not patterns or arguments.has("-f") or not known("".join(patterns)):
        return None
    lines, basic = [line for pattern in patterns for line in pattern.split("\n")], _is_basic(program, arguments)
    if program.endswith("fgrep") or arguments.has("-F --fixed-strings --literal"):
        source = "|".join(map(re.escape, lines))
    else:
        source = "|".join(_BASIC_SIGN.sub(_as_extended, line) if basic else line for line in lines)
        source = (
            _CLASS.sub(lambda name: _CLASSES.get(name[1], r"\S"), source).replace(r"\<", r"\b").replace(r"\>", r"\b")
        )
        if _REPEATED_GROUP.search(source) or any(
            len(_REPEAT.findall(part)) > _MOST_REPEATS for part in source.split("|")
        ):
            source = "|".join(map(_longest_word, source.split("|")))
    source = rf"(?<!\w)(?:{source})(?!\w)" if arguments.has("-w --word-regexp") else source
    any_case = arguments.has("-i --ignore-case") or (arguments.has("-S --smart-case") and source.islower())
    try:
        return re.compile(source, re.IGNORECASE if any_case else 0)
    except re.error:
        return None


def _is_basic(program: str, arguments: Arguments) -> bool:
    extended = arguments.has("-E --extended-regexp -P --perl-regexp") or program.endswith(("egrep", "pcregrep"))
    return program.endswith("grep") and not extended


def _longest_word(pattern: str) -> str:
    """Letters that a line must hold for the pattern to match it."""
    required = re.sub(r"\\.|\[[^\]]*\]|\([^()]*\)[*?{]|.[*?]|.?\{[^}]*\}", " ", pattern)
    return max(["", *re.findall(r"\w+", required)], key=len)


def _as_extended(sign: re.Match[str]) -> str:
    """One sign of a basic regular expression, as an extended one spells it.

    In a basic expression these signs are plain, and a backslash gives them their meaning.
    """
    text = sign[0]
    return text if text[-1] not in "|{}?+()" else text[1] if len(text) == 2 else f"\\{text}"


def prints_line(text: str | None, expression: re.Pattern[str] | None, arguments: Arguments) -> bool:
    if text is None or expression is None:
        return True
    with_neighbours = arguments.has("-A -B -C -z")
    lines = [line[:_LINE_LENGTH] for line in text.splitlines() if line.strip() and (with_neighbours or line[0] != "#")]
    if arguments.has("-v --invert-match"):
        return not all(map(expression.search, lines))
    if arguments.has("-o --only-matching"):  # a name alone is no secret
        return any(found.end() > line.find("=") + 1 for line in lines for found in expression.finditer(line))
    return any(map(expression.search, lines))
