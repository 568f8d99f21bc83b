"""Make's functions on text, which take their arguments already expanded."""

import posixpath
from collections.abc import Callable


def stem(pattern: str, word: str) -> str | None:
    """What `%` stands for if the word matches the pattern."""
    start, percent, end = pattern.partition("%")
    if not percent:
        return "" if word == pattern else None
    fits = len(word) >= len(start) + len(end) and word.startswith(start) and word.endswith(end)
    return word[len(start) : len(word) - len(end)] if fits else None


def patsubst(pattern: str, replacement: str, text: str) -> str:
    stems = ((word, stem(pattern.strip(), word)) for word in text.split())
    return " ".join(word if found is None else replacement.strip().replace("%", found, 1) for word, found in stems)


def _filter(patterns: str, text: str, keep: bool) -> str:
    exact = set(patterns.split())
    loose = [pattern for pattern in exact if "%" in pattern]
    return " ".join(w for w in text.split() if (w in exact or any(stem(p, w) is not None for p in loose)) == keep)


def _each(change: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: " ".join(filter(None, map(change, text.split())))


def _wordlist(first: str, last: str, text: str) -> str:
    numbered = first.strip().isdecimal() and last.strip().isdecimal()
    return " ".join(text.split()[int(first) - 1 : int(last)]) if numbered else text


# Each with its number of arguments; the last one takes any further commas.
FUNCTIONS: dict[str, tuple[int, Callable[..., str]]] = {
    "subst": (3, lambda old, new, text: text.replace(old, new) if old else text + new),
    "patsubst": (3, patsubst),
    "strip": (1, _each(str)),
    "findstring": (2, lambda part, text: part if part in text else ""),
    "filter": (2, lambda patterns, text: _filter(patterns, text, True)),
    "filter-out": (2, lambda patterns, text: _filter(patterns, text, False)),
    "sort": (1, lambda text: " ".join(sorted(set(text.split())))),
    "word": (2, lambda number, text: _wordlist(number, number, text)),
    "wordlist": (3, _wordlist),
    "words": (1, lambda text: str(len(text.split()))),
    "firstword": (1, lambda text: "".join(text.split()[:1])),
    "lastword": (1, lambda text: "".join(text.split()[-1:])),
    "dir": (1, _each(lambda word: word[: word.rfind("/") + 1] or "./")),
    "notdir": (1, _each(posixpath.basename)),
    "suffix": (1, _each(lambda word: posixpath.splitext(word)[1])),
    "basename": (1, _each(lambda word: posixpath.splitext(word)[0])),
    "addprefix": (2, lambda prefix, text: " ".join(prefix.strip() + word for word in text.split())),
    "addsuffix": (2, lambda suffix, text: " ".join(word + suffix.strip() for word in text.split())),
}
