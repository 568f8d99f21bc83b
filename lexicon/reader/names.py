"""What a text names, sorted by the look of each word."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from lexicon.reader.words import environments_in, flags_in, meanings_in, words_in
from lexicon.syntax.shapes import FORGE_LINK, host_in, shape_of
from lexicon.turns import Setting
from lexicon.vocabulary import Vocabulary
from policy.statement import Names

_NUMBER = re.compile(r"(?:[#!]|\b(?:prs?|mrs?|issues?|pull requests?|tickets?|run)[ #-]{0,2})(\d+)", re.I | re.ASCII)
_LAST_NUMBER = re.compile(r"\b(?:merge|close|reopen|approve) (\d)(?=[.,!]?(?:$|\n)|[.,!] )", re.I | re.ASCII)
_REMOTE = re.compile(r"\bto (?:the |my )?(upstream(?![\w/-]| \w*(?:branch|repo))|[\w-]{1,40}(?= remote\b))", re.I)
_NO_REMOTE = frozenset({"the", "my", "a", "our", "its", "that", "this", "same", "default", "git", "github", "new"})
_STASH = re.compile(r"stash@\{\d+\}")
_PINNED = re.compile(r"(.+?)(?:@|==)v?\d[\w.-]*")  # a package with its version
_LEAST_BARE = 10  # a smaller number with no sign before it picks an option
_LONGEST_PHRASE = 3  # words
_REMOTES = ("origin/", "upstream/")


@lru_cache(maxsize=8)  # each statement of a sentence asks
def names_in(text: str, setting: Setting, vocabulary: Vocabulary, *, bare_numbers: bool = False) -> Names:
    """With `bare_numbers`, the 412 of "merge 412" counts as an item's number."""
    found = [word.raw for word in words_in(text)]
    lowered = [word.lower() for word in found]
    ends = ((start, start + length) for start in range(len(found)) for length in range(1, _LONGEST_PHRASE + 1))
    phrases = {" ".join(lowered[start:end]) for start, end in ends}
    words = {*lowered, *(name for phrase in phrases for name in vocabulary.aliases.get(phrase, ()))}
    words |= {str(vocabulary.numbers[word]) for word in lowered if vocabulary.numbers.get(word, 1) != 1}
    words |= {*_STASH.findall(text), *(pinned[1] for word in lowered if (pinned := _PINNED.fullmatch(word)))}
    shapes = {word.lower(): _shape(word, vocabulary) for word in found}
    trunks = {setting.default_branch, "main", "master", "develop"}
    branches = {_local(word) for word in shapes if "@branchlike" in shapes[word] or word in trunks}
    if branches & {"main", "master"} or not phrases.isdisjoint(("trunk", "default branch")):
        branches.add(setting.default_branch)
    numbers = {*_NUMBER.findall(text), *(link[3] for word in found if (link := FORGE_LINK.search(word)))}
    numbers |= {*_LAST_NUMBER.findall(text), *(word for word in shapes if "@ticket" in shapes[word])}
    numbers |= {word for word in shapes if bare_numbers and word.isdecimal() and int(word[:9]) >= _LEAST_BARE}
    paths = [word for word in shapes if "@path" in shapes[word]]
    known = [path for phrase in phrases for path in vocabulary.paths.get(phrase, "").split() if path[0] != "*"]
    doubtful = vocabulary.classes["doubtful_environment"]
    return Names(
        words=frozenset(words),
        branches=frozenset(branches),
        numbers=frozenset(numbers),
        hosts=frozenset(host_in(word) for word in shapes if "@host" in shapes[word] and "@handle" not in shapes[word]),
        paths=frozenset(
            one.lower() for path in (*paths, *known, *_far_paths(shapes)) for one in _places(path, setting)
        ),
        environments=frozenset(name for word, name in environments_in(text) if word.text not in doubtful),
        versions=frozenset(word.lstrip("v") for word in shapes if "@version" in shapes[word]),
        flags=frozenset(flags_in(text)),
        remotes=frozenset(_REMOTE.findall(text.lower())) - _NO_REMOTE,
        registries=frozenset(meanings_in("registries", text)),
        stops_short_of=frozenset(meanings_in("stops_short_of", text)),
    )


def joined(*several: Names) -> Names:
    return Names(*(frozenset().union(*(getattr(one, sort) for one in several)) for sort in Names.__slots__))


@lru_cache(maxsize=1 << 13)
def _shape(word: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    return () if word.isalpha() else shape_of(word, vocabulary.classes)


def _local(branch: str) -> str:
    return branch.partition("/")[2] if branch.startswith(_REMOTES) else branch


def _far_paths(shapes: dict[str, tuple[str, ...]]) -> Iterator[str]:
    """The /srv/app of web1:/srv/app."""
    return (word.partition(":")[2] for word in shapes if "@host" in shapes[word] and re.search(":[~/][^/]", word))


def _places(word: str, setting: Setting) -> set[str]:
    """Where a path may lie. A bare "app.py" may be at any depth, and a bare ".zshrc" in the home folder."""
    path = word.removeprefix("@").replace("$home", "~", 1).removesuffix("/**").removesuffix("/*")
    if "://" in path:
        return {path.rstrip("/")}
    if path.partition("/")[0] == "~":
        return {posixpath.normpath(setting.home + path[1:])}
    if path.startswith(("/", "./", "../")):
        return {posixpath.normpath(posixpath.join(setting.cwd, path))}
    path = path.rstrip("/")
    homely = {f"{setting.home}/{path}"} if path.startswith(".") else set()
    return {f"{setting.cwd}/{path}", f"{setting.root}/{path}", f"{setting.root}/*/{path}", *homely}
