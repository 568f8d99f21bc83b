"""The phrases that one line of a lexicon file stands for, and the forms of a verb."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import product

_CHOICE = re.compile(r"\{([^{}]*)\}")
_ALTERNATIVE = re.compile(r"(?:\{[^{}]*\}|[^|{}])+")
_DOUBLES = re.compile(r"[^aeiou][aeiou][bdgmnpt]$")


class Form(Enum):
    BASE = "base"
    GERUND = "ing"
    PAST = "ed"
    THIRD = "s"


def expand(lines: Iterable[str]) -> Iterator[str]:
    """The phrases of each line: "a|{b|c} d" gives "a", "b d" and "c d"."""
    for line in lines:
        if "{" not in line:
            yield from (phrase.strip() for phrase in line.lower().split("|") if phrase.strip())
            continue
        for alternative in _ALTERNATIVE.findall(line.lower()):
            parts = [part.split("|") if odd % 2 else [part] for odd, part in enumerate(_CHOICE.split(alternative))]
            yield from (" ".join("".join(choice).split()) for choice in product(*parts))


def inflect(verb: str) -> Iterator[tuple[str, Form]]:
    """The regular forms. Of a phrase either end may bend: "rolling back", "force pushing"."""
    words = verb.split()
    for place in {0, len(words) - 1}:
        for word, form in _forms(words[place]):
            yield " ".join((*words[:place], word, *words[place + 1 :])), form


def _forms(word: str) -> Iterator[tuple[str, Form]]:
    stems = {word.removesuffix("e"), word + word[-1]} if _DOUBLES.search(word) else {word.removesuffix("e")}
    soft = word[:-1] + "i" if word.endswith("y") and word[-2:-1] not in "aeo" else ""
    for stem in stems:
        yield f"{stem}ing", Form.GERUND
        yield f"{soft or stem}ed", Form.PAST
    yield (f"{soft or word}es" if soft or word.endswith(("sh", "ch", "s", "x")) else f"{word}s"), Form.THIRD
