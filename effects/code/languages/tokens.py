"""Splitting Perl, R and awk into tokens, far enough to tell code from strings, patterns and comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import Literal, NamedTuple

from effects.data import table

_PAIRS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_HEREDOC = re.compile(r"""<<~?(["']?)([A-Z_]{2,20})\1""")
_SIGN = r"<<-|<-|->|=>|:::?|[=!<>.+*/%|&-]=|=~|!~|\|\||&&|>>|<<|\+\+|--|%[\w>*]{1,3}%|\|>|[^\s]"
_AWK_PATTERN = re.compile(r"/(?>(?:\\.|\[\^?\]?(?>(?:\[:\w+:\]|\\.|[^\]\n]){0,200})\]|[^/\\\n])*)/")
_READ = re.compile(r"<([^<>\s]{0,200})>")

LexemeKind = Literal["word", "text", "template", "command", "words", "opaque", "code", "sign", "end"]
_QUOTED: dict[str, LexemeKind] = {
    **dict.fromkeys(("'", "q"), "text"),
    **dict.fromkeys(('"', "qq"), "template"),
    **dict.fromkeys(("`", "qx"), "command"),
    "qw": "words",
}


class Lexeme(NamedTuple):
    kind: LexemeKind
    text: str
    spaced: bool = False  # white space comes before it


@dataclass(frozen=True, slots=True)
class Dialect:
    name: str
    comment: str
    word: str
    keywords: str
    quoted: str = "(?!)"  # what starts a string with delimiters of its own choice
    field: str = "(?!)"  # code inside a string
    joins: str = ""  # the operator that joins strings
    member: str = ""  # the operators that reach into an object or a package
    libraries: str = "(?!)"  # where code names a library, in its tokens joined by spaces
    standard: str = ""  # the libraries that come with it or only compute, in lower case
    bare_calls: bool = False  # a call needs no parentheses
    multiline: bool = False  # a line's end does not end a statement
    adjacent_joins: bool = False


@cache
def dialect(name: str) -> Dialect:
    return Dialect(name, **table("code/languages/dialects")[name])


@cache
def _scanner(language: Dialect) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<space>(?:[ \t\r]|\\\n)+|{language.comment})|(?P<line>\n)|(?P<quoted>{language.quoted})"
        rf"|(?P<number>\d[\w]*(?:\.\d+)?|[\ue000][^\ue001]*\ue001)|(?P<word>{language.word})|(?P<sign>{_SIGN})|(?P<other>(?s:.))"
    )


def tokens(code: str, language: Dialect) -> Iterator[Lexeme]:
    """Split code into lexemes. Raises SyntaxError at a string that does not end."""
    at, spaced, last = 0, False, Lexeme("end", "")
    keywords = language.keywords.split()
    while match := _scanner(language).match(code, at):
        kind, text, at = match.lastgroup, match[0], match.end()
        if kind in ("space", "other") or (kind == "line" and language.multiline):
            spaced = True
            continue
        is_function = last.kind == "word" and (
            last.text in keywords or (language.name == "perl" and last.text[0].isalpha())
        )
        expects_value = (
            is_function or last.kind == "end" or (last.kind == "sign" and last.text not in (")", "]", "}", "++"))
        )
        expects_value |= language.name == "awk" and last == Lexeme("sign", "}")  # the next rule's pattern
        if (
            text[0] == "/"
            and expects_value
            and language.name == "awk"
            and (found := _AWK_PATTERN.match(code, match.start()))
        ):
            last, at = Lexeme("opaque", ""), found.end()
        elif text in ("'", '"', "`") or (text[0] == "/" and expects_value and language.name != "r"):
            last, at = _quoted(code, match.start(), text[0])
        elif kind == "quoted" and language.name == "r":
            last, at = _raw_string(code, at)
        elif kind == "quoted" and not code.startswith("}", at):
            last, at = _quoted(code, at + code.startswith(" ", at), text)
        elif text == "<<" and (here := _HEREDOC.match(code, match.start())):
            last, code, at = _heredoc(code, here)
        elif text == "<" and expects_value and language.name == "perl" and (read := _READ.match(code, match.start())):
            last, at = Lexeme("code", f'glob("{read[1]}")' if "*" in read[1] else f"$_ = {read[1] or '$_'}"), read.end()
        else:
            last = Lexeme("word" if kind in ("word", "quoted") else "opaque" if kind == "number" else "sign", text)
            last = Lexeme("end", text) if text in ("\n", ";") else last
        yield last._replace(spaced=spaced)
        spaced = False


def _quoted(code: str, start: int, prefix: str) -> tuple[Lexeme, int]:
    """The string or pattern whose delimiter is at `start`, and where it ends."""
    body, end = _delimited(code, start)
    if prefix in _QUOTED:
        return Lexeme(_QUOTED[prefix], body), end
    replacement = ""
    if prefix in ("s", "tr", "y"):
        second = len(code) - len(code[end:].lstrip()) if code[start] in _PAIRS else end - 1
        replacement, end = _delimited(code, second)
    flags = re.compile("[a-z]*").match(code, end)
    assert flags
    return Lexeme("code", replacement) if prefix == "s" and "e" in flags[0] else Lexeme("opaque", ""), flags.end()


def _raw_string(code: str, start: int) -> tuple[Lexeme, int]:
    """R's r"(…)", whose quote is at `start`, and where it ends."""
    dashes = "".join(takewhile("-".__eq__, code[start + 1 : start + 100]))
    body = start + len(dashes) + 2
    closer = _PAIRS.get(code[body - 1], "") + dashes + code[start]
    if (end := code.find(closer, body)) < 0:
        raise SyntaxError(closer)
    return Lexeme("text", code[body:end]), end + len(closer)


def _delimited(code: str, start: int) -> tuple[str, int]:
    opener = code[start : start + 1] or "'"
    closer, depth = _PAIRS.get(opener, opener), 1
    skipped = r"\\.|\[\^?/\]" if opener == "/" else r"\\."
    for match in re.compile(f"{skipped}|{re.escape(opener)}|{re.escape(closer)}", re.DOTALL).finditer(code, start + 1):
        depth += -1 if match[0] == closer else match[0] == opener
        if depth == 0:
            return code[start + 1 : match.start()], match.end()
    raise SyntaxError(opener)


def _heredoc(code: str, start: re.Match[str]) -> tuple[Lexeme, str, int]:
    """The token, and the code that remains: the rest of this line, then what follows the body."""
    line, _, rest = code[start.end() :].partition("\n")
    end = re.search(rf"^[ \t]*{start[2]}\b", rest, re.MULTILINE)
    if end is None:
        raise SyntaxError(start[0])
    return Lexeme("text" if start[1] == "'" else "template", rest[: end.start()]), line + rest[end.end() :], 0
