"""A name that is nearly the one that the user said is another thing, whichever reader read the grant."""

import re
from collections.abc import Collection

from policy.effect import Effect
from policy.kinds import DESTROYING_ACTIONS, Kind
from policy.naming import pieces

_DIGITS = re.compile(r"\d+")
_PORT = re.compile(r"\d{4,5}")  # a shorter number is more likely a count


def mistaken(words: Collection[str], effect: Effect) -> bool:
    """Whether these lower-case words have a look-alike of the effect's target, and not the target itself."""
    if _is_other_port(words, effect):
        return True
    name = effect.scope.name.lower()
    parts = name.split()
    if effect.scope.branch or all(part in words for part in parts):
        return False
    said = [word for word in words if not name.startswith(f"{word}/")]
    if any(differ_in_number(word, part) for word in said for part in parts if part not in words):
        return True
    others = {effect.scope.host, *map(str.lower, effect.scope.context)}
    return effect.action in DESTROYING_ACTIONS and any(_extends(word, name) for word in said if word not in others)


def _is_other_port(words: Collection[str], effect: Effect) -> bool:
    """Whether it stops what listens on a port, and the words have numbers for other ports or processes only."""
    scope = effect.scope
    said = set(filter(_PORT.fullmatch, words)) if effect.kind is Kind.SERVICE and scope.port else set()
    return bool(said) and said.isdisjoint({scope.port, scope.number})


def differ_in_number(word: str, name: str) -> bool:
    """As gpu1 and gpu2 do, or Q3 and Q4. Numbers and versions have checks of their own."""
    is_name = word[:2].isalpha() or (word[:1].isalpha() and word[0] != "v")
    return word != name and is_name and _DIGITS.sub("0", word) == _DIGITS.sub("0", name)


def _extends(word: str, name: str) -> bool:
    """As shop_dev and old_shop do shop."""
    longer, own = pieces(word), pieces(name)
    is_plain = not {".", "/", ":"}.intersection(word)
    return is_plain and 0 < len(own) < len(longer) and own in (longer[: len(own)], longer[-len(own) :])
