"""The changes in SQL statements, told from sqlglot's tokens so that any vendor's syntax is read."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sqlglot import tokenize
from sqlglot.errors import TokenError
from sqlglot.tokenizer_core import Token, TokenType

from effects.programs.databases import DROP_DATABASE, HIDDEN, DatabaseChange
from effects.programs.rows import SOME_ROWS, rows_where
from effects.programs.words import words
from effects.text import fill

_HOLE = "_hole_"
_TEXT = frozenset({TokenType.STRING, TokenType.HEREDOC_STRING, TokenType.RAW_STRING, TokenType.NATIONAL_STRING})
_QUERIES = ("select", "with", "(", "from", "pivot", "summarize")
_RUN_ON = ("begin", "set", "use", "declare")  # further statements may follow these with no semicolon
_CARRY_CODE = ("do", "begin", "declare", "explain", "prepare")  # what follows comes as one string
_ROW_VERBS = ("insert", "update", "delete", "merge", "replace", "upsert")
_HOLDS_DATA = ("table", "database", "schema", "owned", "keyspace", "column", "partition")
_FILLER = ("if", "not", "exists", "only", "into", "from", "or", "ignore", "replace", "table", "view", "concurrently")
_DESTROYS = re.compile(r"\b(?:drop\s+(?:table|database|schema)|truncate)\b", re.IGNORECASE)
_AFTER_CONDITION = ("returning", "order", "limit")


def changes(text: str, dialect: str) -> Iterator[DatabaseChange]:
    try:
        # MySQL runs what stands in a comment that opens with an exclamation mark.
        tokens = tokenize(re.sub(r"/\*!\d*+([^*]*+)\*/", r"\1", fill(text, _HOLE)), dialect or None)
    except TokenError:
        yield DatabaseChange("drop" if _DESTROYS.search(text) else "write")
        return
    statement: list[str] = []
    for token in tokens:
        if token.token_type is TokenType.SEMICOLON:
            yield from _statement(statement)
            statement = []
        else:
            statement += _words(token, bool(statement) and statement[0] in _CARRY_CODE)
    yield from _statement(statement)


def _words(token: Token, is_code: bool) -> list[str]:
    if token.token_type in _TEXT:
        return re.findall(r"\w+|\S", token.text.lower()) if is_code else [f"'{token.text.lower()}"]
    return [f'"{token.text}'] if token.token_type is TokenType.IDENTIFIER else token.text.lower().split()


def _statement(said: list[str]) -> Iterator[DatabaseChange]:
    verb = said[0] if said else "show"
    if verb in _QUERIES or (verb == "explain" and "analyze" in said[:6]) or verb == "prepare":
        yield from _inside_query(said)
    elif verb.startswith(_HOLE):
        yield DatabaseChange(HIDDEN)
    elif verb == "truncate":
        yield from (DatabaseChange("truncate", name) for name in _names(said[1:]))
    elif verb == "drop":
        action = "drop" if said[1:2] and said[1] in _HOLDS_DATA else "migrate"
        yield from (
            DatabaseChange(DROP_DATABASE if said[1:2] == ["database"] else action, name) for name in _names(said[2:])
        )
    elif verb in ("create", "alter"):
        dropped = [after for word, after in pairwise(said) if word == "drop"]
        table = _names(said[said.index("on") + 1 :] if "index" in said[:4] and "on" in said else said[2:])[0]
        yield DatabaseChange("drop" if set(dropped) & set(_HOLDS_DATA) else "migrate", table)
    elif verb in _ROW_VERBS:
        yield _row_change(said)
    elif verb in ("attach", "detach") and said[1:2] == ["table"]:
        yield DatabaseChange("migrate", _names(said[2:])[0])
    elif verb in _RUN_ON and _only_looks(said):
        yield from _inside_query(said)
    elif not _only_looks(said):
        yield DatabaseChange("drop" if _DESTROYS.search(" ".join(word for word in said if word[0] != "'")) else "write")


def _row_change(said: list[str]) -> DatabaseChange:
    """A DELETE of every row amounts to a truncation."""
    rows = rows_where(_condition(said)) if said[0] in ("update", "delete") else SOME_ROWS
    return DatabaseChange("truncate" if said[0] == "delete" and rows.every else "write", _names(said[1:9])[0], rows)


def _condition(said: list[str]) -> list[str]:
    """The statement's own WHERE clause, and not that of a query inside it."""
    depth, start = 0, len(said)
    for at, word in enumerate(said):
        depth += (word == "(") - (word == ")")
        if depth == 0 and word == "where":
            start = at + 1
        elif depth == 0 and word in _AFTER_CONDITION and at > start:
            return said[start:at]
    return said[start:]


def _to_closing(said: list[str], start: int) -> list[str]:
    """The words from `start` to the parenthesis that closes around them, or as far as the next change."""
    depth = 0
    for at in range(start + 1, len(said)):
        depth += (said[at] == "(") - (said[at] == ")")
        if depth < 0 or said[at] in ("update", "delete"):
            return said[start:at]
    return said[start:]


def _only_looks(said: list[str]) -> bool:
    match said:
        case ["set" | "reset" | "start" | "commit" | "rollback", *rest] if _reaches_server(rest):
            return False
        case ["pragma", *_]:
            return "=" not in said and set(said).isdisjoint(words("databases")["changing_pragmas"])
        case ["copy", *_]:
            return "stdout" in said and not any(_inside_query(said))
    return not said or said[0] in words("databases")["looking_statements"]


def _reaches_server(rest: list[str]) -> bool:
    """Whether what follows SET, RESET or the like concerns the whole server, and not this connection alone."""
    subject = "".join(rest[:3] if rest[:1] == ["@"] else rest[:2] if rest[:1] == ["@@"] else rest[:1])
    return subject.lstrip("@") in words("databases")["server_subjects"]


def _inside_query(said: list[str]) -> Iterator[DatabaseChange]:
    for at, (before, word, after) in enumerate(zip(["", *said], said, [*said[1:], ""], strict=False)):
        if before not in ("for", "key", "do", ".") and _starts_change(word, after):
            yield _row_change(_to_closing(said, at))
        elif at and word in ("drop", "truncate", "alter") and after in _HOLDS_DATA and before != ".":
            yield DatabaseChange("migrate" if word == "alter" else word, _names(said[at + 2 : at + 9])[0])
        elif (word == "into" and before not in _ROW_VERBS) or (word == "exec" and _names_procedure(after)):
            yield DatabaseChange("write")
        elif after == "(" and _function_changes(word):
            yield DatabaseChange("write", word)


def _names_procedure(word: str) -> bool:
    return word.isidentifier() and word not in ("from", "as")


def _function_changes(name: str) -> bool:
    """Whether a function is known to change something, or has a verb for that in a name of several words."""
    lists, said = words("databases"), re.split("[_$]", name.removeprefix("pg_").removeprefix("stat_"))
    only_computes = said[0] in lists["computing_words"] or said[-1] in lists["computing_words"]
    has_verb = len(said) > 1 and not set(said).isdisjoint(lists["changing_verbs"])
    return name in lists["changing_functions"] or (has_verb and not only_computes)


def _starts_change(word: str, after: str) -> bool:
    """Whether a statement that changes something starts here.

    These verbs are also the names of functions and columns.
    """
    return word in _ROW_VERBS and after not in ("(", ",", "") and (after != "from" or word == "delete")


def _names(said: list[str]) -> list[str]:
    """The names at the start of these words, without their schemas: one, or several between commas."""
    names = [""]
    for word in said:
        if word == ",":
            names.append("")
        elif word == ".":
            names[-1] = ""
        elif names[-1]:
            break
        elif word not in _FILLER:
            names[-1] = word.lstrip("\"'")
    return ["" if _HOLE in name else name for name in names]
