"""Scanning a program in a language that the evaluator does not read, for what its own strings spell out."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from effects import aim
from effects.actor import Actor
from effects.code.nodes import unescape
from effects.code.verbs import database_action, says_change, words_of
from effects.data import table
from effects.programs import databases, sql
from effects.text import known

_STRING = r'"""(?s:.{0,20000}?)"""|"(?>(?:\\.|[^"\\\n])*)"|`[^`]*+`'
_STRING_OR_COMMENT = re.compile(rf"({_STRING}|'(?:\\.|[^'\\])')|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_REST_OF_STATEMENT = rf'(?:{_STRING}|[^;\n"`]|\n(?=\s*[."])){{0,400}}'
_METHOD = re.compile(r"[.:](\w+)!?\(")
_VARIABLE = re.compile(r"[A-Z][A-Z\d_]+")


def is_source(path: str) -> bool:
    return path.endswith(tuple(table("code/compiled")["extensions"].split()))


def is_plain(code: str) -> bool:
    """Whether a line of code has only harmless words, single letters, and strings in which nothing is run."""
    bare = re.sub(r'"[^"\\$#`\']*"', "", code)
    words = set(re.findall(r"[a-z_]\w+", bare.lower()))
    # `io["popen"]` names a function by a string, and `l "a.gp"` is a command cut short.
    is_hidden = re.search("[`'\"!]", bare) or re.search(r'\[\s*"|(?<![\w.])[a-z] +"', code, re.IGNORECASE)
    return known(code) and not is_hidden and words <= set(table("code/compiled")["plain_words"].split())


def has_subcommands(code: str) -> bool:
    return re.search(table("code/compiled")["subcommands"], code) is not None


def subcommand_part(code: str, name: str) -> str:
    """The branches and functions that are named for this subcommand, told by their indentation."""
    word = "[-_]?".join(map(re.escape, words_of(name)))
    start = table("code/compiled")["subcommand_start"].replace("{word}", word)
    parts = re.finditer(rf"^([ \t]*+)(?:{start}).*(?:\n(?:\1[ \t].*|$))*", code, re.MULTILINE | re.IGNORECASE)
    return "\n".join(part[0] for part in parts) if word else ""


def scan(code: str, actor: Actor) -> None:
    """Record the commands, files, requests and database changes that this source file spells out."""
    code = _STRING_OR_COMMENT.sub(lambda match: match[1] or "", code.replace("\r\n", "\n"))
    for _, words in _calls("runs", code):
        if len(words) == 1:
            actor.shell(words[0])
        elif words:
            actor.run(words)
    for _, paths in _calls("deletes", code):
        for path in paths[:1]:
            actor.delete(path, recursive=True)
    for _, paths in _calls("writes", code):
        for path in paths[:1]:
            actor.edit(path)
    strings = _strings(code)
    urls = dict.fromkeys(text for text in strings if text.startswith(("http://", "https://")))
    unplaced = {}  # methods whose address is in a variable, which may be any of the file's
    for call, _ in _calls("requests", code):
        given, method = _strings(call["rest"]), (call[1] or call[2]).upper()
        is_route = any(text.startswith("/") for text in given[:1]) and "+" not in call["rest"]
        spelled = [text for text in given if text in urls]
        for url in spelled:
            actor.request(method, url)
        if not (spelled or is_route or call[1] == "Delete"):
            unplaced[method] = True
    for method, url in product(unplaced, urls):
        actor.request(method, url)
    _scan_databases(code, strings, actor)


def _scan_databases(code: str, strings: list[str], actor: Actor) -> None:
    values = [(actor.getenv(text) or "") if _VARIABLE.fullmatch(text) else text for text in strings]
    addresses = [target.address for text in values if (target := aim.target_at(text)) and target.is_database]
    statements = [text for text in strings if sql.STATEMENT.match(text)]
    methods = [] if statements else [words_of(name) for name in dict.fromkeys(_METHOD.findall(code))]
    for connection in map(databases.locate, dict.fromkeys(addresses)):
        for statement in statements:
            sql.run(actor, statement, connection)
        for words in filter(says_change, methods):
            databases.change(actor, database_action(words), connection, rule="code.compiled")


def _calls(key: str, code: str) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each call of this kind, with the strings in its statement if its first argument is one."""
    for call in _pattern(key).finditer(code):
        spelled = re.match(r'\s*(?:ctx, *)?["`]', call["rest"])
        yield call, _strings(call["rest"]) if spelled else []


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{table('code/compiled')[key]})\((?P<rest>{_REST_OF_STATEMENT})")


def _strings(code: str) -> list[str]:
    quoted = (match[1] for match in _STRING_OR_COMMENT.finditer(code) if match[1] and match[1][0] != "'")
    return [unescape(text[3:-3] if text.startswith('"""') else text[1:-1]) for text in quoted]
