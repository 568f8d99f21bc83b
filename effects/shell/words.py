"""Word expansion: braces, tildes, quotes, substitutions and field splitting.

Globs are left as they are. Whoever takes a word as a path expands it, and so still sees that `~/*` is everything.
"""

import re
from collections.abc import Iterator

from effects import limits
from effects.shell import arithmetic, parameters
from effects.shell.context import ShellContext
from effects.shell.literals import unescape
from effects.shell.parser import Node
from effects.text import hole

_BARE_ESCAPE = re.compile(r"\\\n|\\(.)", re.DOTALL)
_QUOTED_ESCAPE = re.compile(r'\\\n|\\([$`"\\])')
_HEREDOC_ESCAPE = re.compile(r"\\\n|\\([$`\\])")
_TILDE = re.compile(r"~([\w.+-]*)(?=/|$)")
_PART = re.compile("\ue002(\\d+)\ue003")  # stands for a part that is not literal while braces are expanded


def fields(shell: ShellContext, words: list[Node]) -> list[str]:
    found: list[str] = []
    for word in words:
        parts = word.get("Parts", ())
        if len(parts) == 1 and parts[0]["Type"] == "Lit" and not _special(text := parts[0].get("Value", "")):
            found.append(text)
        else:
            for variant in _braces(parts):
                found += _split(shell, variant)
                if len(found) > limits.WORDS:
                    raise limits.LimitError("a command has too many words")
    return found


def text(shell: ShellContext, word: Node | None, quoted: bool = False) -> str:
    """A word that is not split: an assignment's value, a redirection's target."""
    parts = word.get("Parts", []) if word else []
    return _checked("".join(" ".join(values) for values, _ in _pieces(shell, parts, quoted)))


def pattern(shell: ShellContext, word: Node | None) -> str:
    """A word as a glob, in which quoted characters stand for themselves."""
    parts = word.get("Parts", ()) if word else ()
    pieces = []
    for part in parts:
        if part["Type"] == "Lit":
            pieces.append(_BARE_ESCAPE.sub(lambda match: _literal(match[1] or ""), part.get("Value", "")))
        else:
            piece = text(shell, {"Parts": [part]})
            pieces.append(_literal(piece) if part["Type"].endswith("Quoted") else piece)
    return "".join(pieces)


def heredoc(shell: ShellContext, redirect: Node) -> str:
    delimiter = redirect["Word"]["Parts"]
    quoted = any(part["Type"] != "Lit" or "\\" in part["Value"] for part in delimiter)
    pieces = []
    for part in redirect.get("Hdoc", {}).get("Parts", ()):
        if part["Type"] != "Lit":
            pieces.append(" ".join(_expand(shell, part, quoted=True)))
        else:
            pieces.append(part.get("Value", "") if quoted else _HEREDOC_ESCAPE.sub(r"\1", part.get("Value", "")))
    body = "".join(pieces)
    return re.sub(r"(?m)^\t+", "", body) if redirect["Op"] == "<<-" else body


def split(value: str, separators: str, most: int = 0) -> list[str]:
    """Split at IFS. An empty first or last field means that the value starts or ends with a separator."""
    if not separators:
        return [value]
    blank = re.escape("".join(char for char in separators if char.isspace()))
    other = re.escape("".join(char for char in separators if not char.isspace()))
    around = f"[{blank}]*+" if blank else ""
    either = [f"{around}[{other}]{around}"] * bool(other) + [f"[{blank}]++"] * bool(blank)
    return re.split("|".join(either), value, maxsplit=most)


def _special(literal: str) -> bool:
    return "\\" in literal or "{" in literal or "~" in literal


def _literal(text: str) -> str:
    return re.sub(r"[*?[]", r"[\g<0>]", text)


def _checked(text: str) -> str:
    if len(text) > limits.TEXT_LENGTH:
        raise limits.LimitError("a word is too long")
    return text


def _braces(parts: list[Node]) -> Iterator[list[Node]]:
    spelled = "".join(
        part.get("Value", "") if part["Type"] == "Lit" else f"\ue002{at}\ue003" for at, part in enumerate(parts)
    )
    if "{" not in spelled or not ("," in spelled or ".." in spelled):
        yield parts
        return
    import bracex

    try:
        variants = bracex.expand(spelled, keep_escapes=True, limit=limits.WORDS)
    except bracex.ExpansionLimitException as error:
        raise limits.LimitError("braces expand to too many words") from error
    for variant in variants:
        pieces = enumerate(_PART.split(variant))
        yield [parts[int(piece)] if at % 2 else {"Type": "Lit", "Value": piece} for at, piece in pieces if piece]


def _split(shell: ShellContext, parts: list[Node]) -> list[str]:
    done: list[str] = []
    current: str | None = None
    for values, splittable in _pieces(shell, parts, quoted=False):
        pieces = [piece for value in values for piece in split(value, shell.separators)] if splittable else values
        for at, piece in enumerate(pieces):
            if at and current is not None:
                done.append(current)
                current = None
            if piece or not splittable:
                current = _checked((current or "") + piece)
    return done if current is None else [*done, current]


def _pieces(shell: ShellContext, parts: list[Node], quoted: bool) -> Iterator[tuple[list[str], bool]]:
    """Each part's values, and whether they are subject to splitting. Only arrays have several."""
    for at, part in enumerate(parts):
        value = part.get("Value", "")
        match part["Type"]:
            case "Lit" if quoted:
                yield [_QUOTED_ESCAPE.sub(r"\1", value) if "\\" in value else value], False
            case "Lit":
                home, rest = _tilde(shell, value, len(parts) == 1) if at == 0 and "~" in value else ("", value)
                yield [home + _BARE_ESCAPE.sub(r"\1", rest)], False
            case "SglQuoted":
                yield [unescape(value) if part.get("Dollar") else value], False
            case "DblQuoted":
                yield from _pieces(shell, part["Parts"], quoted=True) if "Parts" in part else [([""], False)]
            case "ParamExp" if not quoted and (word := parameters.substitute(shell, part)) is not None:
                for inner in word.get("Parts", ()):  # ${x:+"$x"} keeps its own quotes
                    for values, splittable in _pieces(shell, [inner], quoted=False):
                        yield values, splittable or inner["Type"] == "Lit"
            case _:
                yield _expand(shell, part, quoted), not quoted


def _expand(shell: ShellContext, part: Node, quoted: bool) -> list[str]:
    match part["Type"]:
        case "ParamExp":
            return parameters.expand(shell, part, quoted)
        case "CmdSubst":
            return [shell.substitute(part.get("Stmts", [])).rstrip("\n")]
        case "ProcSubst":
            return [shell.pipe_file(part)]
        case "ArithmExp":
            number = arithmetic.evaluate(shell, part.get("X"))
            return [hole("number") if number is None else str(number)]
    return ["*"]  # an extended glob


def _tilde(shell: ShellContext, literal: str, alone: bool) -> tuple[str, str]:
    """The expanded start of a word, and the rest. Bash also expands a tilde after NAME=."""
    name, equals, value = literal.partition("=")
    lead, rest = (name + equals, value) if equals and name.isidentifier() else ("", literal)
    match = _TILDE.match(rest)
    if match is None or (match.end() == len(rest) and not alone):
        return "", literal
    variable = {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(match[1])
    homes = shell.process.home.rpartition("/")[0] or "/home"
    folder = shell.scalar(variable) if variable else "/root" if match[1] == "root" else f"{homes}/{match[1]}"
    return lead + folder, rest[match.end() :]
