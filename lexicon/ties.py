"""Finding the names that a user gives to a machine: "the gpu box is node7", "prod is tunnelled on localhost:5433"."""

import re
from collections.abc import Iterator

from lexicon.reader.words import environments_in, words_in
from lexicon.syntax.shapes import host_in, shape_of
from lexicon.vocabulary import Vocabulary
from policy.naming import LOOPBACK
from policy.ties import Tie

_CLAUSE = re.compile(r"[^\n。;,]+?(?=[.!?]\s|[\n。;,]| and |$)")
_IS = re.compile(r" (?:is|are|lives|runs|means|es|é|est|ist|это|aka) |\s?[=→(—]\s?|: |は|是|[은는] ")
_LOCAL_PORT = re.compile(r"(?:localhost|127\.0\.0\.1|port |:)[: ]?(\d{4,5})\b")
_PORT = re.compile(r":(\d{2,5})\b")
_LONGEST_TEXT, _LONGEST_CLAUSE = 4000, 120  # characters
_LONGEST_SIDE = 4  # words


def ties_in(text: str, vocabulary: Vocabulary) -> Iterator[Tie]:
    """One for each short clause that equates one address with a name."""
    for clause in _CLAUSE.findall(text[:_LONGEST_TEXT]):
        sides = _IS.split(clause, maxsplit=1) if len(clause) <= _LONGEST_CLAUSE and "?" not in clause else []
        for name, place in (sides, sides[::-1]) if len(sides) == 2 else ():
            if (address := _address(place, vocabulary)) and not _address(name, vocabulary):
                yield from _named(name, *address, vocabulary)


def _address(text: str, vocabulary: Vocabulary) -> tuple[str, str] | None:
    """The one host and port that the text gives."""
    words = [word.raw for word in words_in(text)]
    shapes = {word: shape_of(word, vocabulary.classes) for word in words if not word.isalpha()}
    hosts = [word for word in shapes if "@host" in shapes[word] or "@numbered" in shapes[word]]
    if len(words) > _LONGEST_SIDE + 1 or len(hosts) > 1 or not vocabulary.classes["negator"].isdisjoint(words):
        return None
    if hosts and host_in(hosts[0]) not in LOOPBACK:
        return host_in(hosts[0]), "".join(_PORT.findall(hosts[0])[:1])
    return ("localhost", port[1]) if (port := _LOCAL_PORT.search(text)) else None


def _named(name: str, host: str, port: str, vocabulary: Vocabulary) -> Iterator[Tie]:
    words = [word.text for word in words_in(name)]
    telling = [word for word in words if word not in vocabulary.classes["determiner"] | vocabulary.classes["filler"]]
    environments = {environment for _, environment in environments_in(name)}
    machines = vocabulary.classes["machine"] | vocabulary.classes["database"] | vocabulary.classes["datastore"]
    if len(telling) <= _LONGEST_SIDE and len(environments) == 1:
        yield Tie(host, port, environment=environments.pop())
    elif 1 < len(telling) <= _LONGEST_SIDE and telling[-1] in machines:
        yield Tie(host, port, alias=telling[-2])
