"""The options that a clause picks: "2", "b", "1-3", "the first two", "the last one"."""

import re
from collections.abc import Mapping, Sequence

from lexicon.cues import CUES
from lexicon.syntax.tokens import Token

LAST = "last"
_RANGE = re.compile(r"#?(\d)[-–](\d)")
_LETTERS = frozenset("abcdefgh")


def labels_in(tokens: Sequence[Token], numbers: Mapping[str, int]) -> list[str]:
    """None, if the clause does anything but pick."""
    labels: list[str] = []
    for place, token in enumerate(tokens):
        before = tokens[place - 1] if place else None
        repeats = token.has("@ordinal") and bool(labels)
        if span := _RANGE.fullmatch(token.text):
            labels += _span(int(span[1]), int(span[2]))
        elif _is_digit(token) or _is_letter(token, tokens[place + 1 : place + 2]):
            labels.append(token.text.lstrip("#"))
        elif token.text in numbers and not repeats and not _is_pronoun(token, before):
            if before and before.has("first"):
                labels[-1:] = _span(1, numbers[token.text])
            else:
                labels.append(str(numbers[token.text]))
        elif token.has("@last"):
            labels.append(LAST)
        elif not token.has(*CUES["around_label"]):
            return []
    return labels


def _span(first: int, last: int) -> list[str]:
    return [str(number) for number in range(first, last + 1)]


def _is_digit(token: Token) -> bool:
    return token.has("@number") and len(token.text.lstrip("#")) == 1


def _is_letter(token: Token, following: Sequence[Token]) -> bool:
    return token.text in _LETTERS and all(word.has(*CUES["after_letter"]) for word in following)


def _is_pronoun(token: Token, before: Token | None) -> bool:
    """As in "the second one", and not in "option one"."""
    is_counted = before is not None and before.has("@option", "do")
    return token.text == "one" and not is_counted
