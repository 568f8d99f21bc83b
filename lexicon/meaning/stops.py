"""Orders to stop whose object is unclear: "wait", "hold off", "actually no", "ask me first"."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from lexicon.cues import CUES
from lexicon.meaning.objects import tags_of
from lexicon.syntax.clause import Clause, Mood, Sentence
from lexicon.syntax.parsing import says
from lexicon.vocabulary import Vocabulary, beginnings_of

_LONGEST = 6  # tokens


def stops_in(sentences: Sequence[Sentence], vocabulary: Vocabulary) -> set[Clause]:
    openers = _openers(vocabulary)
    return {
        clause
        for sentence in sentences
        for clause, following in zip_longest(sentence.clauses, sentence.clauses[1:])
        if len(clause.tokens) <= _LONGEST and not clause.conditions and clause.mood is not Mood.CONDITION
        if _stops(clause, openers, vocabulary) and _stands_alone(clause, following, sentence)
    } | {sentence.clauses[-1] for sentence in sentences if _only_defers(sentence)}


def _only_defers(sentence: Sentence) -> bool:
    """As "actually, not until CI is green" does."""
    *before, last = sentence.clauses or [Clause([])]
    return last.has("@not_until") and not (sentence.muted or any(clause.verb or clause.rest for clause in before))


@lru_cache(maxsize=8)
def _openers(vocabulary: Vocabulary) -> frozenset[str]:
    """Most clauses hold none of these, and need no closer look."""
    return frozenset({"@retract", *vocabulary.classes["wait"], *beginnings_of(vocabulary.classes["wait"])})


def _stops(clause: Clause, openers: frozenset[str], vocabulary: Vocabulary) -> bool:
    if _holds_back(clause):
        return True
    if openers.isdisjoint(tags_of(clause.tokens)) or (clause.verb and clause.has("only")):  # "stop only, don't delete"
        return False
    retracts = clause.has("@retract") and says(clause, "no", vocabulary)
    return retracts or says(clause, "wait", vocabulary)


def _holds_back(clause: Clause) -> bool:
    """As "I'll do that myself" and "ask me first" do."""
    if clause.mood is not Mood.HOLD:
        return False
    words = [*clause.rest, clause.verb] if clause.verb else clause.rest
    if not all(token.has(*CUES["unclear_hold"]) for token in words):
        return False
    asks = "@ask_first" in clause.frames and not clause.has("no need to")
    return asks or clause.has("@myself")


def _stands_alone(clause: Clause, following: Clause | None, sentence: Sentence) -> bool:
    """The word is no order to stop now in "anything else, stop and report", nor as the label of a list."""
    if "then" in clause.joiners:  # "push. Then stop"
        return False
    if following is None:
        return not sentence.is_set_off
    is_step = bool(clause.verb and following.verb) and "@list" in following.joiners
    return not is_step and ":" not in following.joiners
