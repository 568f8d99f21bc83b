"""Answers that fill the blank in a question: "staging", to "Which environment should I deploy to?"."""

from collections.abc import Iterator, Sequence

from lexicon.cues import CUES
from lexicon.meaning.clauses import read_clause
from lexicon.meaning.reading import Reading
from lexicon.meaning.said import Said
from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.spans import any_has, at, place_of, without
from lexicon.syntax.tokens import Token, token_of

_LONGEST = 6  # tokens of an answer


def is_answer(clause: Clause) -> bool:
    """Whether it is a name and little else."""
    words = _words(clause)
    is_name = any_has(words, *CUES["proper_name"], "@service", "@registry") or (len(words) == 1 and not words[0].verb)
    is_plain = clause.mood is Mood.FRAGMENT and not clause.verb and "@except" not in clause.joiners
    return is_plain and is_name and len(words) <= _LONGEST and not clause.has("@later", "@no")


def filled(questions: Sequence[Clause], answer: Clause, place: int, reading: Reading) -> Iterator[Said]:
    """The order that the question and the answer make together, if the answer gives it a scope."""
    words = _words(answer)
    for question in questions:
        rest = _with_answer(question, words, reading)
        aside = reading.aside()
        read_clause(aside, Clause(answer.tokens, mood=Mood.ORDER, verb=question.verb, rest=rest), place)
        yield from (said for said in aside.said if said.grants and said.statement.reach.facets)


def _words(answer: Clause) -> list[Token]:
    return without(answer.rest, "@filler", "@only", "@yes", "the")


def _with_answer(question: Clause, words: list[Token], reading: Reading) -> list[Token]:
    """The question's own noun stands last, so the answer follows it. A place gets its preposition."""
    rest = without(question.rest, "@blank")
    if words[0].has("@preposition") or at(rest, -1).has("@preposition"):
        return [*rest[: place_of(rest, "@preposition")], *words] if words[0].has("@preposition") else rest + words
    if question.has("where"):
        return [*rest, token_of("to", reading.vocabulary), *words]
    return rest + words
