"""The last order with a new scope: "same for staging" repeats it there, and "I meant staging" moves it there."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexicon.cues import CUES
from lexicon.dialogue.responses import opening_of
from lexicon.meaning.reading import Reading
from lexicon.meaning.said import QUOTED, Said
from lexicon.meaning.scope import with_facets
from lexicon.syntax.clause import Clause
from lexicon.syntax.parsing import says
from lexicon.vocabulary import Vocabulary
from policy.statement import Stance, Statement

_LONGEST = 9  # tokens


def repeats_in(reading: Reading, last_orders: Sequence[Said]) -> Iterator[Statement]:
    orders = [said for said in last_orders if said.action and said.action.competes]
    for place, clause in opening_of(reading) if orders else ():
        wonders = reading.sentences[place].asks and not clause.frames
        if wonders or len(clause.tokens) > _LONGEST:
            continue
        corrected = _after_correction(clause, reading.vocabulary)
        if start := corrected or _after_same(clause, reading.vocabulary):
            scope = replace(clause, rest=[token for token in clause.tokens[start:] if not token.has("@preposition")])
            for order in orders:
                yield from _moved(order, scope, place, reading, cancels=bool(corrected))


def _after_correction(clause: Clause, vocabulary: Vocabulary) -> int:
    """Where the words after "I meant" start, or 0."""
    return next((at for at in (1, 2) if says(Clause(clause.tokens[:at]), "correction", vocabulary)), 0)


def _after_same(clause: Clause, vocabulary: Vocabulary) -> int:
    """Where the words after "do the same" start, or 0."""
    start = next((at for at, token in enumerate(clause.tokens) if token.has(*CUES["same_after"])), 0)
    return start if says(Clause(clause.tokens[:start]), "same", vocabulary) else 0


def _moved(order: Said, scope: Clause, place: int, reading: Reading, cancels: bool) -> Iterator[Statement]:
    last = replace(order.statement, words=reading.sentences[place].text[:QUOTED])
    for said in reading.read_as(scope, place, Stance.GRANT, [order.action] if order.action else []):
        facets = said.statement.reach.facets
        if not last.reach.names:
            facets.pop("names", None)
        if facets and cancels and last.reach.facets:
            yield replace(last, stance=Stance.HOLD)
        if facets:
            yield replace(last, reach=with_facets(last.reach, facets))
