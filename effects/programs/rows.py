"""How many rows a change takes: all of them, or those that its condition picks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_MOST_VALUES = 50
_OPERATORS = frozenset({"true", "false", "null", "not", "is", "in", "like", "between", "exists", "select"})
_ALWAYS_TRUE = re.compile(r"(\S+) (?:=|>=|<=) \1|id (?:is not null|>=? (?:- )?[01]|(?:<>|!=) 0)|\S+ i?like '%+")
_DOCUMENT_VALUE = re.compile(r"""[:\[(,]\s*+(?:"([^"\n]*+)"(?!\s*:)|'([^'\n]*+)'(?!\s*:)|(-?\d[\d.]*+))""")


@dataclass(frozen=True, slots=True)
class Rows:
    every: bool = False
    values: tuple[str, ...] = ()  # the literals in the condition


SOME_ROWS = Rows()
EVERY_ROW = Rows(every=True)


def rows_where(condition: Sequence[str]) -> Rows:
    """The rows that a WHERE clause picks. It comes as lower-case words, in which a string starts with a quote."""
    if any(not any(map(_narrows, _split(branch, "and"))) for branch in _split(condition, "or")):
        return EVERY_ROW
    values = (word.removeprefix("'") for word in condition if word[0] == "'" or word[0].isdigit())
    return Rows(values=tuple(dict.fromkeys(filter(None, values)))[:_MOST_VALUES])


def documents_matching(arguments: str) -> Rows:
    """The documents that a MongoDB method picks, given the text that follows its opening parenthesis."""
    depth = 0
    for at, character in enumerate(arguments):
        depth += (character in "{[(") - (character in "}])")
        if depth < 0 or (depth == 0 and character == ","):
            arguments = arguments[:at]
            break
    if "".join(arguments.split()) in ("", "{}"):
        return EVERY_ROW
    values = ("".join(groups) for groups in _DOCUMENT_VALUE.findall(arguments))
    return Rows(values=tuple(dict.fromkeys(filter(None, values)))[:_MOST_VALUES])


def _split(words: Sequence[str], joiner: str) -> list[list[str]]:
    """The parts between the joiners that stand outside parentheses."""
    parts: list[list[str]] = [[]]
    depth = 0
    for word in words:
        depth += (word == "(") - (word == ")")
        if word == joiner and depth == 0:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts


def _narrows(term: Sequence[str]) -> bool:
    said = [word for word in term if word not in ("(", ")")]
    names_column = any((word[0].isalpha() or word[0] in '_"') and word not in _OPERATORS for word in said)
    return names_column and not _ALWAYS_TRUE.fullmatch(" ".join(said))
