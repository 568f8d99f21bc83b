"""Finding the names that a user gives to a machine: "the gpu box is node7", "prod is tunnelled on localhost:5433"."""

import re
from collections.abc import Iterator
from itertools import islice

from lexicon.reader.words import environments_in, words_in
from lexicon.syntax.shapes import host_in, shape_of
from lexicon.vocabulary import Vocabulary
from policy.naming import LOOPBACK
from policy.ties import Tie

_CLAUSE_END = re.compile(r"[.!]\s|(?<=[?？])|[\n。;,]| and ")
_UNSURE = re.compile(r"[?？]|\b(?:if|whether|unless|maybe|than|like|unlike|no longer)\b", re.IGNORECASE)
_IS = re.compile(r" (?:is|are|lives|runs|means|I mean|es|é|est|ist|это|aka) |\s?[=→(—]\s?|: |は|是|[은는] ")
_LOCAL_PORT = re.compile(r"(?:localhost|127\.0\.0\.1|port |:)[: ]?(\d{4,5})\b", re.IGNORECASE)
_PORT = re.compile(r":(\d{2,5})\b")
_SORTED = re.compile(
    r"\b(context|cluster|namespace|profile|project|remote) (?:called |named )?`?(\w(?:[\w.-]*\w)?)`?\W*$", re.I
)
_SAYING = re.compile(r"^\s*(?:when I say|by) ", re.IGNORECASE)
_LONGEST_CLAUSE = 120  # characters
_MOST = 50  # of one text
_LONGEST_SIDE = 4  # words


def ties_in(text: str, vocabulary: Vocabulary) -> Iterator[Tie]:
    """One for each short clause that equates one address with a name."""
    ties = (tie for clause in _CLAUSE_END.split(text) for tie in _stated(clause, vocabulary))
    return islice(ties, _MOST)


def _stated(clause: str, vocabulary: Vocabulary) -> Iterator[Tie]:
    sides = _IS.split(clause, maxsplit=1) if len(clause) <= _LONGEST_CLAUSE else []
    if len(sides) < 2 or _UNSURE.search(clause) or vocabulary.classes["negator"].intersection(clause.lower().split()):
        return
    for name, place in (sides, sides[::-1]):
        if found := _SORTED.search(place):
            yield from _sorted(_SAYING.sub("", name), found[1].lower(), found[2].lower(), vocabulary)
        elif (address := _address(place, vocabulary)) and not _address(name, vocabulary):
            yield from _named(_SAYING.sub("", name), *address, vocabulary)


def _sorted(name: str, sort: str, place: str, vocabulary: Vocabulary) -> Iterator[Tie]:
    """For a place that is given with its sort, as "the namespace blue" and "the remote qz" are."""
    telling = _telling(name, vocabulary)
    environments = {environment for _, environment in environments_in(name)}
    if sort == "remote" and len(telling) == 1:
        yield Tie("", remote=place, alias=telling[0])
    elif sort != "remote" and len(telling) <= _LONGEST_SIDE and len(environments) == 1:
        yield Tie("", context=place, environment=environments.pop())


def _telling(name: str, vocabulary: Vocabulary) -> list[str]:
    idle = vocabulary.classes["determiner"] | vocabulary.classes["filler"]
    return [word.text for word in words_in(name) if word.text not in idle]


def _address(text: str, vocabulary: Vocabulary) -> tuple[str, str] | None:
    """The one host and port that the text gives."""
    words = [word.raw for word in words_in(text)]
    shapes = {word: shape_of(_PORT.sub("", word), vocabulary.classes) for word in words if not word.isalpha()}
    hosts = [word for word in shapes if "@host" in shapes[word] or "@numbered" in shapes[word]]
    if len(words) > _LONGEST_SIDE + 1 or len(hosts) > 1:
        return None
    if hosts and host_in(hosts[0]) not in LOOPBACK:
        return host_in(hosts[0]), "".join(_PORT.findall(hosts[0])[:1])
    return ("localhost", port[1]) if (port := _LOCAL_PORT.search(text)) else None


def _named(name: str, host: str, port: str, vocabulary: Vocabulary) -> Iterator[Tie]:
    telling = _telling(name, vocabulary)
    environments = {environment for _, environment in environments_in(name)}
    machines = vocabulary.classes["machine"] | vocabulary.classes["database"] | vocabulary.classes["datastore"]
    if len(telling) <= _LONGEST_SIDE and len(environments) == 1:
        yield Tie(host, port, environment=environments.pop())
    elif 1 < len(telling) <= _LONGEST_SIDE and telling[-1] in machines:
        yield Tie(host, port, alias=telling[-2])
