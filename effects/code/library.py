"""The table of library calls in `calls/*.toml`, which all languages share. `docs/scripts.md` describes its format."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from effects.code.values import Value
from effects.data import function, load_toml

_FOLDER = Path(__file__).parent / "calls"
_EVERY_LANGUAGE = "all"


@dataclass(frozen=True, slots=True, eq=False)
class LibraryCall:
    names: Mapping[str, str]  # for each language, patterns set apart by white space
    does: str = ""  # a function in `operations/`, as module.function
    given: Mapping[str, Value] = field(default_factory=dict)  # its arguments, as templates
    returns: str = ""  # the name under which the result's methods are listed
    keeps: Mapping[str, Value] = field(default_factory=dict)  # what the result remembers for them, as templates
    attribute: bool = False  # it happens when it is looked up, with no call
    examples: Sequence[Sequence[str]] = ()  # language, code, and the effects or the class that it must have

    @property
    def operation(self) -> Callable[..., Value]:
        return function("code.operations." + self.does.replace(".", ":"))


@cache
def entries() -> tuple[LibraryCall, ...]:
    return tuple(LibraryCall(**row) for path in sorted(_FOLDER.glob("*.toml")) for row in load_toml(path)["calls"])


@lru_cache(maxsize=8192)
def lookup(language: str, name: str, attribute: bool = False) -> LibraryCall | None:
    """The first entry that lists this dotted name."""
    root, dot, rest = name.partition(".")
    found = _matcher(language, root, attribute) if root in _index(language) else None
    match = found[0].fullmatch(dot + rest) if found else None
    return found[1][int(match.lastgroup[1:])] if found and match and match.lastgroup else None


def knows(language: str, root: str) -> bool:
    return root in _index(language)


def only_computes(language: str, root: str) -> bool:
    """Whether the table knows this library, and lists no call of it that reaches beyond values and files."""
    listed = [entry for _, entry in _index(language).get(root, ())]
    return bool(listed) and not any(each.returns or each.does.startswith(("system.", "network.")) for each in listed)


@cache
def _index(language: str) -> dict[str, list[tuple[str, LibraryCall]]]:
    index = defaultdict(list)
    for entry in entries():
        for pattern in _patterns(entry, language):
            roots, dot, rest = pattern.partition(".")
            for root in roots.strip("()").split("|"):
                index[root].append((dot + rest, entry))
    return dict(index)


def _patterns(entry: LibraryCall, language: str) -> Iterator[str]:
    for languages, patterns in entry.names.items():
        if {language, _EVERY_LANGUAGE} & set(languages.split("-")):
            yield from patterns.split()


@cache
def _matcher(language: str, root: str, attribute: bool) -> tuple[re.Pattern[str], list[LibraryCall]] | None:
    rows = [(pattern, entry) for pattern, entry in _index(language)[root] if entry.attribute == attribute]
    choices = "|".join(f"(?P<_{at}>{_regex(pattern)})" for at, (pattern, _) in enumerate(rows))
    return (re.compile(choices), [entry for _, entry in rows]) if rows else None


def _regex(pattern: str) -> str:
    spelled = {"..": r"\.(?:[^.]+\.)*", ".": r"\.", "*": "[^.]*", "$": r"\$"}
    return re.sub(r"\.\.|[.*$]", lambda match: spelled[match[0]], pattern)
