"""Telling which languages a sentence may be in, without loading any of them."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache

from lexicon.languages.spelling import LETTERS, QUOTED, bare, phrases
from lexicon.languages.tables import HERE, OwnFile, read_own, read_toml

OTHER = ""  # the name of every language that has no file

_QUOTED = re.compile(QUOTED)
_ALPHABETS = "\u0370-\u1dff"  # Greek to Khmer and beyond, with their vowel signs
# A word stands alone: a part of a path, an address, a flag or an identifier is none.
_WORD = re.compile(
    rf"(?<![^\s(¿¡,*])(?:[{LETTERS}]+(?:['’-][{LETTERS}]+)?|[{_ALPHABETS}]{{2,}})(?=[,.;:!?)*…]*(?:\s|$)|,)"
)
_LATIN = re.compile(f"[{LETTERS}]")
_ALPHABET = re.compile(f"[{_ALPHABETS}]")
_PUNCTUATION = str.maketrans(dict.fromkeys(",.;:!?()*'-", " "))
_CODE = re.compile(r"[{}]|\w\(|=>| = |::|\|.*\|")


@dataclass(frozen=True)
class Signs:
    english: frozenset[str]
    neutral: frozenset[str]
    sure: dict[str, list[str]]  # a word that is not English, and its languages
    shared: dict[str, list[str]]  # a word that may be English too
    scripts: dict[str, re.Pattern[str]]
    any_script: re.Pattern[str]


@lru_cache(maxsize=8)
def load_signs(own: tuple[OwnFile, ...]) -> Signs:
    data = read_toml(HERE / "signs.toml")
    sure: dict[str, list[str]] = {}
    shared: dict[str, list[str]] = {}
    lists = [(sure, name, text) for name, text in data["sure"].items()]
    lists += [(shared, name, text) for name, text in data["shared"].items()]
    lists += [(sure, file.path.stem, read_own(file).signs) for file in own]
    for table, name, text in lists:
        for word in set(map(bare, phrases(text, {}))):
            table.setdefault(word.replace(" ", ""), []).append(name)
    return Signs(
        frozenset(data["english"].split()),
        frozenset(data["neutral"].split()),
        sure,
        shared,
        {name: re.compile(f"[{letters}]") for name, letters in data["scripts"].items()},
        re.compile(f"[{''.join(data['scripts'].values())}]+"),
    )


def detect(sentence: str, english: Container[str], own: tuple[OwnFile, ...]) -> list[str]:
    """The languages that the sentence may be in, likeliest first; none if it is English."""
    signs = load_signs(own)
    if sentence.isascii() and signs.sure.keys().isdisjoint(sentence.lower().translate(_PUNCTUATION).split()):
        return []
    text = _QUOTED.sub(" ", sentence)
    words = _prose(text)
    against = sum(_english_weight(word, signs, english) for word in words)
    runs = signs.any_script.findall(text)
    if runs and (len(runs) > against or sum(map(len, runs)) > len(_LATIN.findall(text))):
        return [next(name for name, script in signs.scripts.items() if script.search(text))]
    return [] if _CODE.search(text) else _by_words(words, against, signs, english)


def _prose(text: str) -> list[str]:
    """The sentence's words, less the names and acronyms that capitals give away."""
    words = _WORD.findall(text)
    shouted = sum(map(str.isupper, words)) * 2 > len(words)
    return [
        bare(word.lower())
        for place, word in enumerate(words)
        if shouted or word == word.lower() or word == "I" or (place == 0 and word.istitle())
    ]


def _english_weight(word: str, signs: Signs, english: Container[str]) -> int:
    if word in signs.english:
        return 2
    return word in english and not (word in signs.neutral or word in signs.shared or word in signs.sure)


def _by_words(words: list[str], against: int, signs: Signs, english: Container[str]) -> list[str]:
    sure: Counter[str] = Counter()
    score: Counter[str] = Counter()
    for word in dict.fromkeys(words):
        # The first part of l'issue or pousse-le is a word of its own.
        start = word.partition("'")[0] if "'" in word else word.partition("-")[0]
        names = signs.sure.get(word) or signs.sure.get(start) or ([OTHER] if _ALPHABET.match(word) else [])
        if word not in english:
            sure.update(names)
        score.update(names or signs.shared.get(word, ()))
    # One sign is enough for a few words, and a long sentence needs one in every five.
    found = [name for name, count in score.most_common() if sure[name] and count > against and count * 5 >= len(words)]
    readable = [name for name in found if name != OTHER and score[name] >= score[found[0]] - 1]
    if OTHER in found and all(score[name] < score[OTHER] for name in readable):
        return [OTHER] if score[OTHER] > 1 or sum(word not in signs.neutral for word in words) <= 2 else []
    return readable
