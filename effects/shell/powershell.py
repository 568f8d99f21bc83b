"""Plain PowerShell as shell code: commands, pipes, strings and variables, with no operator or script block."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from effects.actor import Actor
from effects.data import function, table
from effects.text import hole
from policy.kinds import Kind

_TABLE = "shell/powershell"
_PLAIN_OPTIONS = ("-noprofile", "-nologo", "-noninteractive")
_VARIABLE = r"\$(?:env:)?[A-Za-z_]\w*+(?![:\[])"
_GROUP = r"""\((?>(?:[^()'"`]|'[^'\n]*')*)\)"""  # one with no other inside it
_PROPERTY = r"(?:\.(?:count|length))?"
_TOKEN = re.compile(
    rf"""(?P<space>[ \t\r]+|`\r?\n|(?<![^\s;])&(?=\ +['./])|(?<![^\s;])\#.*)
    |(?P<separator>&&|\|\||[;|\n])
    |(?P<assignment>\$[A-Za-z_]\w*)[ ]*=
    |(?:(?P<redirection>2>&1|2>\$null)
      |@'\r?\n(?P<here>(?s:.*?))\r?\n'@
      |'(?P<literal>(?>(?:[^']|'')*))'
      |"(?P<template>(?>(?:[^"`$]|`[n`"]|\${_GROUP}|{_VARIABLE})*))"
      |[$@]?(?P<group>{_GROUP}){_PROPERTY}
      |(?P<variable>{_VARIABLE}){_PROPERTY}
      |(?P<word>[\w./\\:=+*~^,-]+)
    )(?![^\s;|])""",
    re.VERBOSE | re.IGNORECASE,
)
_CURLY_QUOTE = re.compile("[\u2018-\u201e]")  # PowerShell ends a string at one
_DRIVE = re.compile(r"^([A-Za-z]):[\\/]")
_INSTALLED = re.compile(r"^/c/program files/.*/")
_PROVIDER = re.compile(r"\W?\w{2,}:")  # env:, hklm: and the like


class _UnreadError(Exception):
    """The code has a construct that is not read."""


def read(argv: Sequence[str], actor: Actor) -> str:
    """The `pwsh` program."""
    words = list(dropwhile(lambda word: word.lower() in _PLAIN_OPTIONS, argv[1:]))
    script = words[1:] if words and words[0].lower() in ("-f", "-file") else words
    if script and script[0].lower().endswith(".ps1") and _run_script(script[0], script[1:], actor):
        return hole(script[0])
    code = as_shell(" ".join(words[1:])) if words and words[0].lower() in ("-c", "-command") else None
    if code:
        return actor.shell(code, stdin=actor.stdin)
    actor.emit(Kind.OBSCURED, "code", rule="pwsh")
    return hole("pwsh")


def _run_script(path: str, args: Sequence[str], actor: Actor) -> bool:
    """Record what can be seen in a script of the project's own. False if it is not one, or may do more."""
    inside, text = actor.child(file=path), actor.source(path) or ""
    if not actor.in_workspace(path) or inside.authored or re.search(table(_TABLE)["may_act"], text, re.IGNORECASE):
        return False
    function("tasks.names:guess")(posixpath.basename(path), actor, args)
    programs = "|".join(table(_TABLE)["programs"].split())
    for command in re.findall(rf"(?im)(?:^|[;{{(|=&])[ \t]*((?:{programs})(?:\.exe)? [^;\n{{}})|]*)", text):
        plain = as_shell(command) or as_shell(re.split(r"""[("'$@`]""", command)[0] + " $rest")
        inside.shell(plain or "")
    return True


def as_shell(code: str) -> str | None:
    """Shell code with the same effects, or None if this is more than plain PowerShell."""
    try:
        return "".join(_statements(code))
    except _UnreadError:
        return None


def _statements(code: str) -> Iterator[str]:
    """An assignment takes the output of its whole pipeline."""
    capturing = False
    for words, separator in _commands(code):
        first, *rest = words
        if first.lastgroup == "assignment":
            if not rest or capturing or first["assignment"].lower() == "$home":
                raise _UnreadError
            capturing = len(rest) > 1 or rest[0].lastgroup == "word" or separator == "|"
            yield _name(first["assignment"]) + (f"=$({_command(rest)}" if capturing else f"={_word(rest[0])}")
        else:
            yield _command(words)
        if capturing and separator != "|":
            capturing = False
            yield ")"
        yield separator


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
        if token[0] == "&":
            words.append(token)
        elif token.lastgroup == "separator" and words:
            yield words, token[0]
            words = []
        elif token.lastgroup not in ("space", "separator", "redirection"):
            words.append(token)
    if words:
        yield words, ""


def _command(tokens: list[re.Match[str]]) -> str:
    first, *rest = tokens
    if first[0] == "&" and rest:
        first, *rest = rest
    elif first.lastgroup != "word":
        if rest:
            raise _UnreadError
        return f"echo {_word(first)}"
    return _call(_slashed(first[first.lastgroup or 0]), rest)


def _call(typed: str, rest: list[re.Match[str]]) -> str:
    if typed.lower().endswith(".ps1"):
        return " ".join(("pwsh -File", shlex.quote(typed), *map(_word, rest)))
    name, facts = _INSTALLED.sub("", typed.lower()).removesuffix(".exe"), table(_TABLE)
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
    return any(token.lastgroup in ("variable", "group") or _PROVIDER.match(token[0]) for token in tokens)


def _word(token: re.Match[str]) -> str:
    text = token[token.lastgroup or 0]
    match token.lastgroup:
        case "here":
            return shlex.quote(text)
        case "literal":
            return shlex.quote(_slashed(text.replace("''", "'")))
        case "word":
            return _slashed(text)
        case "group":
            return _expansion(f"${text}")
        case "variable" | "template":
            pieces = re.split(rf"(\${_GROUP}|{_VARIABLE})", _slashed(text), flags=re.IGNORECASE)
            unescaped = (re.sub("`(.)", lambda match: match[1].replace("n", "\n"), piece) for piece in pieces)
            return "".join(_expansion(each) if at % 2 else shlex.quote(each) for at, each in enumerate(unescaped))
    raise _UnreadError


def _expansion(text: str) -> str:
    """A variable or a `$(…)`, as one word of the shell."""
    if not text.startswith("$("):
        return f'"${_name(text)}"'
    code = as_shell(text[2:-1])
    if code is None:
        raise _UnreadError
    return f'"$({code})"'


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
