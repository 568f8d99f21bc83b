"""Whether the user's words name a thing."""

import re
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

from policy.statement import Words

_PIECE = re.compile(r"[^\W_]+")
_NAME = re.compile(r"\w(?:[\w.-]*\w)?", re.ASCII)
_TICKET = re.compile(r"[a-z][a-z\d]+-(\d+)")
_ACCENT = re.compile("[\u0300-\u036f]")
LOOPBACK = frozenset({"", "localhost", "127.0.0.1", "::1"})

_STEM = 6  # letters from which a word may be the short form of a longer one


@lru_cache(maxsize=4096)
def pieces(text: str) -> tuple[str, ...]:
    return tuple(_PIECE.findall(_ACCENT.sub("", unicodedata.normalize("NFD", text.lower()))))


def whole_words(text: str) -> list[str]:
    """In lower case, with names such as db-1.example.com in one piece."""
    return _NAME.findall(text.lower())


def _alike(said: str, piece: str) -> bool:
    if said == piece or f"{said}s" == piece or said == f"{piece}s":
        return True
    short, long = sorted((said, piece), key=len)
    return (
        len(short) >= _STEM and long.startswith(short) and long[len(short) :].isalpha() and len(long) - len(short) < 3
    )


def _places(term: tuple[str, ...], value: tuple[str, ...]) -> set[int]:
    """The positions in `value` that `term` accounts for, as one unbroken run."""
    return {
        start + offset
        for start in range(len(value) - len(term) + 1)
        if all(map(_alike, term, value[start:]))
        for offset in range(len(term))
    }


def _telling(text: str, generic: Words) -> tuple[str, ...]:
    return tuple(piece for piece in pieces(text) if piece not in generic) or pieces(text)


def names_all(terms: Iterable[str], value: str, generic: Words) -> bool:
    """Whether the terms account for every telling part of `value`: "api" names api-server, and not api-gateway."""
    parts = _telling(value, generic)
    found = {place for term in terms for place in _places(_telling(term, generic), parts)}
    if generic.issuperset(parts):
        return bool(found)
    return bool(found) and all(place in found or (place and part.isdigit()) for place, part in enumerate(parts))


def names_part(terms: Iterable[str], value: str) -> bool:
    """Whether some term occurs in `value`: "api" is part of api-gateway."""
    return any(_places(pieces(term), pieces(value)) for term in terms)


def names_host(hosts: Iterable[str], host: str) -> bool:
    """A name with no dot stands for the full one, and the other way round. A longer domain is somebody else's."""
    return any(fnmatchcase(host, said) or _is_short_for(said, host) or _is_short_for(host, said) for said in hosts)


def _is_short_for(short: str, full: str) -> bool:
    return "." not in short and full.startswith(f"{short}.")


def names_repo(repos: Iterable[str], repo: str) -> bool:
    """A repository goes by owner/name, by its folder, or by the last part of either."""
    repo = repo.lower()
    name = repo.rpartition("/")[2]
    return any(
        said in (repo, name, "*")
        or (
            (said.startswith(("/", "~", "../")) or repo.startswith("/")) and said.rstrip("/").rpartition("/")[2] == name
        )
        for said in map(str.lower, repos)
    )


def is_same_item(said: str, number: str) -> bool:
    """Whether two lower-case numbers are of one item. A ticket also goes without its project's key: 260 is ent-260."""
    return said == number or ((ticket := _TICKET.fullmatch(number)) is not None and said == ticket[1])


def matches(patterns: Iterable[str], value: str) -> bool:
    return any(value == pattern or (_may_match(pattern, value) and fnmatchcase(value, pattern)) for pattern in patterns)


def _may_match(pattern: str, value: str) -> bool:
    """Whether the value has each plain part of the pattern. Compiling every path of a long list would take seconds."""
    return "[" in pattern or all(part in value for part in pattern.replace("?", "*").split("*"))


def within(paths: Iterable[str], path: str) -> bool:
    """Whether `path` is one of these or lies below one. Letter case counts only in a path that is spelled in full."""
    return any(
        matches((said, f"{said}/*"), path.lower() if "*" in said and said.islower() else path)
        or f"{path}/".startswith(f"{said}/")
        for said in paths
    )
