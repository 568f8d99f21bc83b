"""Plain PowerShell as shell code: commands, pipes, strings and variables, with no expression or script block."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from effects.actor import Actor
from effects.data import table
from effects.text import hole
from policy.kinds import Kind

_TABLE = "shell/powershell"
_PLAIN_OPTIONS = ("-noprofile", "-nologo", "-noninteractive")
_VARIABLE = r"\$(?:env:)?[A-Za-z_]\w*+(?![:\[])"
_TOKEN = re.compile(
    rf"""(?P<space>[ \t\r]+|(?<![^\s;])\#.*)
    |(?P<separator>&&|\|\||[;|\n])
    |(?P<assignment>\$[A-Za-z_]\w*)[ ]*=
    |(?:(?P<redirection>2>&1|2>\$null)
      |@'\r?\n(?P<here>(?s:.*?))\r?\n'@
      |'(?P<literal>(?>(?:[^']|'')*))'
      |"(?P<template>(?>(?:[^"`$]|`[n`"]|{_VARIABLE})*))"
      |(?P<variable>{_VARIABLE})
      |(?P<word>[\w./\\:=+*~^,-]+)
    )(?![^\s;|])""",
    re.VERBOSE | re.IGNORECASE,
)
_CURLY_QUOTE = re.compile("[\u2018-\u201e]")  # PowerShell ends a string at one
_DRIVE = re.compile(r"^([A-Za-z]):[\\/]")
_PROVIDER = re.compile(r"\W?\w{2,}:")  # env:, hklm: and the like


class _UnreadError(Exception):
    """The code has a construct that is not read."""


def read(argv: Sequence[str], actor: Actor) -> str:
    """The `pwsh` program."""
    words = list(dropwhile(lambda word: word.lower() in _PLAIN_OPTIONS, argv[1:]))
    code = as_shell(" ".join(words[1:])) if words and words[0].lower() in ("-c", "-command") else None
    if code:
        return actor.shell(code, stdin=actor.stdin)
    actor.emit(Kind.OBSCURED, "code", rule="pwsh")
    return hole("pwsh")


def as_shell(code: str) -> str | None:
    """Shell code with the same effects, or None if this is more than plain PowerShell."""
    try:
        return "".join(_command(words) + separator for words, separator in _commands(code))
    except _UnreadError:
        return None


def _commands(code: str) -> Iterator[tuple[list[re.Match[str]], str]]:
    if _CURLY_QUOTE.search(code):
        raise _UnreadError
    at = 0
    words: list[re.Match[str]] = []
    while at < len(code):
        token = _TOKEN.match(code, at)
        if token is None:
            raise _UnreadError
        at = token.end()
        if token.lastgroup == "separator" and words:
            yield words, token[0]
            words = []
        elif token.lastgroup not in ("space", "separator", "redirection"):
            words.append(token)
    if words:
        yield words, ""


def _command(tokens: list[re.Match[str]]) -> str:
    first, *rest = tokens
    if first.lastgroup == "assignment":
        if len(rest) != 1 or rest[0].lastgroup == "word" or first["assignment"].lower() == "$home":
            raise _UnreadError
        return f"{_name(first['assignment'])}={_word(rest[0])}"
    if first.lastgroup != "word":
        if rest:
            raise _UnreadError
        return f"echo {_word(first)}"
    name, facts = first[0].lower().removesuffix(".exe"), table(_TABLE)
    if name in facts["programs"].split():
        return " ".join((name, *map(_word, rest)))
    operands = [_word(token) for token in rest if not token[0].startswith("-")]
    for command, names in facts["filters"].items():
        if name in names.split():
            return str(command)
    for command, names in facts["cmdlets"].items():
        hides_operand = any(token[0].startswith("-") and ":" in token[0] for token in rest)
        listed = any("," in token[0] and token.lastgroup == "word" for token in rest)
        if name in names.split() and (command == "echo" or not (hides_operand or listed or _opens_provider(rest))):
            return " ".join((command, *(["-"] if command == "cat" else []), *operands))
    raise _UnreadError


def _opens_provider(tokens: list[re.Match[str]]) -> bool:
    return any(token.lastgroup == "variable" or _PROVIDER.match(token[0]) for token in tokens)


def _word(token: re.Match[str]) -> str:
    text = token[token.lastgroup or 0]
    match token.lastgroup:
        case "here":
            return shlex.quote(text)
        case "literal":
            return shlex.quote(_slashed(text.replace("''", "'")))
        case "word":
            return _slashed(text)
        case "variable" | "template":
            pieces = re.split(f"({_VARIABLE})", _slashed(text), flags=re.IGNORECASE)
            unescaped = (re.sub("`(.)", lambda match: match[1].replace("n", "\n"), piece) for piece in pieces)
            return "".join(f'"${_name(each)}"' if at % 2 else shlex.quote(each) for at, each in enumerate(unescaped))
    raise _UnreadError


def _name(variable: str) -> str:
    """The shell's name for a variable. PowerShell's own ignore letter case, and are apart from the environment's."""
    name = variable[1:].lower()
    if name in ("home", "env:userprofile"):
        return "HOME"
    return variable[5:] if name.startswith("env:") else f"ps_{name}"


def _slashed(text: str) -> str:
    """A Windows path as Git Bash spells it."""
    is_path = re.fullmatch(r"[\w$.:~*\\/ -]*", text)
    return _DRIVE.sub(lambda drive: f"/{drive[1].lower()}/", text).replace("\\", "/") if is_path else text
