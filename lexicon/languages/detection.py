"""Telling which languages a sentence may be in, without loading any of them."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import lru_cache

from effects.data import load_toml
from lexicon.languages.spelling import LETTERS, QUOTED, bare, phrases
from lexicon.languages.tables import HERE, OwnFile, read_own

OTHER = ""  # the name of every language that has no file

_WORDS_A_SIGN = 6  # a foreign sentence has at least one sign in so many words
_LETTERS_A_SIGN = 2  # a character of Chinese, Japanese or Korean says as much as so many Latin letters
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
    weak: dict[str, list[str]]  # a word that is rare in English
    shared: dict[str, list[str]]  # a word that is English too
    telling: frozenset[str]  # the sure and the weak words
    added: frozenset[str]  # languages that only the user's files have, whose words may be listed as unreadable too
    scripts: dict[str, re.Pattern[str]]
    any_script: re.Pattern[str]
    alphabets: dict[str, re.Pattern[str]]  # matches a sentence in the language


@lru_cache(maxsize=8)
def load_signs(own: tuple[OwnFile, ...]) -> Signs:
    data = load_toml(HERE / "signs.toml")
    sure = _index([*data["sure"].items(), *((file.path.stem, read_own(file).signs) for file in own)])
    weak = _index(data["weak"].items())
    return Signs(
        frozenset(data["english"].split()),
        frozenset(data["neutral"].split()),
        sure,
        weak,
        _index(data["shared"].items()),
        frozenset(sure | weak),
        frozenset(file.path.stem for file in own if file.path.stem not in data["sure"]),
        {name: re.compile(f"[{letters}]") for name, letters in data["scripts"].items()},
        re.compile(f"[{''.join(data['scripts'].values())}]+"),
        {
            name: re.compile(f"(?!.*[{letters['others']}]).*[{letters['own']}]", re.IGNORECASE | re.DOTALL)
            for name, letters in data["alphabets"].items()
        },
    )


def _index(lists: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for name, text in lists:
        for word in {bare(phrase).replace(" ", "") for phrase in phrases(text, {})}:
            languages.setdefault(word, []).append(name)
    return languages


def detect(sentence: str, english: Container[str], own: tuple[OwnFile, ...]) -> list[str]:
    """The languages that the sentence may be in, likeliest first; none if it is English."""
    signs = load_signs(own)
    if sentence.isascii() and signs.telling.isdisjoint(sentence.lower().translate(_PUNCTUATION).split()):
        return []
    text = _QUOTED.sub(" ", sentence)
    words = _prose(text)
    against = sum(_english_weight(word, signs, english) for word in words)
    runs = signs.any_script.findall(text)
    if runs and (len(runs) > against or sum(map(len, runs)) * _LETTERS_A_SIGN > len(_LATIN.findall(text))):
        return [next(name for name, script in signs.scripts.items() if script.search(text))]
    found = [] if _CODE.search(text) else _by_words(words, against, signs, english)
    if found == [OTHER]:
        return [name for name, alphabet in signs.alphabets.items() if alphabet.match(text)] or found
    return found


def _prose(text: str) -> list[str]:
    """The sentence's words, less the names and acronyms that capitals give away."""
    words = _WORD.findall(text)
    shouted = sum(map(str.isupper, words)) * 2 > len(words)
    return [
        word.lower().replace("’", "'")
        for place, word in enumerate(words)
        if shouted or word == word.lower() or word == "I" or (place == 0 and word.istitle())
    ]


def _english_weight(word: str, signs: Signs, english: Container[str]) -> int:
    if word in signs.english:
        return 2
    return word in english and not (word in signs.neutral or word in signs.shared or word in signs.telling)


def _by_words(words: list[str], against: int, signs: Signs, english: Container[str]) -> list[str]:
    strength: Counter[str] = Counter()
    score: Counter[str] = Counter()
    for word in dict.fromkeys(map(bare, words)):
        # The first part of l'issue or pousse-le is a word of its own.
        start = word.partition("'")[0] if "'" in word else word.partition("-")[0]
        sure = signs.sure.get(word) or signs.sure.get(start) or ([OTHER] if _ALPHABET.match(word) else [])
        if word not in english:
            strength.update(sure * 2 or signs.weak.get(word, []))
        score.update(sure or signs.weak.get(word) or signs.shared.get(word, []))
    if any(not word.isascii() and bare(word).isascii() and bare(word) not in signs.sure for word in words):
        # An accent is one more weak sign of whichever language has others.
        strength.update(list(score))
        score.update(list(score))
    needed = min(2, len(words))  # a weak sign is enough if it is the only word: "non"
    found = [name for name in score if strength[name] >= needed and score[name] > against]
    best = max(found, key=lambda name: (name in signs.added, score[name], name != OTHER), default=None)
    if best is None or score[best] * _WORDS_A_SIGN < len(set(words)):
        return []
    if best == OTHER:
        return [OTHER] if score[OTHER] > 1 or _is_lone_word(words, signs) else []
    return [name for name, _ in score.most_common() if name != OTHER]


def _is_lone_word(words: list[str], signs: Signs) -> bool:
    """Whether a single sign is most of the sentence, and too long to be a slip of the fingers."""
    own = [word for word in words if word not in signs.neutral]
    return len(own) <= 2 and any(len(word) > 3 or not word.isascii() for word in own)
