"""Near matches: the verb that a misspelt word was meant to be."""

from functools import lru_cache

from lexicon.syntax.tokens import Token, token_of
from lexicon.vocabulary import Vocabulary

_SHORTEST = 4
_LONGEST_STRING = 12  # tokens
_LONG = 8  # letters from which a word may have two slips


def corrected(token: Token, vocabulary: Vocabulary) -> Token:
    """The token, or the verb or action noun that it is a typo of."""
    if token.verb or len(token.tags) > 1:
        return token
    if len(token.text) < _SHORTEST or not token.text.isalpha():
        return token
    meant = _nearest(token.text, vocabulary)
    return token_of(meant, vocabulary, token.raw) if meant else token


def with_steps_corrected(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """In a short string of steps, each typo has to be known before the clauses are: "comit psuh"."""
    if not 1 < len(tokens) <= _LONGEST_STRING or not (tokens[0].is_unknown or tokens[0].has("@routine")):
        return tokens
    if not corrected(tokens[0], vocabulary).has("@routine"):
        return tokens
    return [meant if (meant := corrected(word, vocabulary)).has("@routine") else word for word in tokens]


@lru_cache(maxsize=4096)
def _nearest(word: str, vocabulary: Vocabulary) -> str:
    """A match has to be within the floor, and nearer than every other reading, an inflected form included."""
    from rapidfuzz import distance, process  # not from its submodules, whose imports can race between threads

    floor = 2 if len(word) >= _LONG else 1
    near = process.extract(word, _targets(vocabulary), scorer=distance.OSA.distance, score_cutoff=floor, limit=None)
    best = [verb for verb, apart, _ in near if apart == near[0][1]]
    bases = [verb for verb in best if verb in vocabulary.classes["typo_target"]]
    if len(bases) != 1:
        return ""
    verb, slips = bases[0], near[0][1]
    if _is_inflected(word, verb, best) or _is_another_word(word, verb, vocabulary):
        return ""
    keeps_outline = (word[0], word[-1]) == (verb[0], verb[-1])
    return verb if slips == 1 or keeps_outline else ""


def _is_inflected(word: str, verb: str, rivals: list[str]) -> bool:
    """Whether another form fits better: "mergad" has the length and the ending of "merged", so it is no order."""
    return len(word) != len(verb) and any(len(rival) == len(word) and rival[-1] == word[-1] for rival in rivals)


def _is_another_word(word: str, verb: str, vocabulary: Vocabulary) -> bool:
    """One wrong letter in four is more often another word ("oven"), unless the verb is an everyday step ("pish")."""
    is_short = len(verb) == len(word) == _SHORTEST
    return is_short and sorted(verb) != sorted(word) and verb not in vocabulary.classes["step"]


@lru_cache(maxsize=4)
def _targets(vocabulary: Vocabulary) -> list[str]:
    targets = vocabulary.classes["typo_target"]
    return sorted(targets | {word for word, (verb, _) in vocabulary.verbs.items() if verb in targets})
