"""The last order with a new scope: "same for staging" repeats it there, and "I meant staging" moves it there."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexicon.cues import CUES
from lexicon.dialogue.responses import opening_of
from lexicon.meaning.reading import Reading
from lexicon.meaning.said import QUOTED, Said
from lexicon.meaning.scope import with_facets
from lexicon.syntax.clause import Clause, Mood, Sentence
from lexicon.syntax.parsing import says
from lexicon.syntax.spans import without
from lexicon.vocabulary import Vocabulary
from policy.statement import Stance, Statement

_LONGEST = 9  # tokens
_NEAR = 3  # sentences from which a pronoun may reach the last order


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
        elif _is_next_place(clause, reading.sentences[place]):
            scope = replace(clause, rest=without(clause.rest, "@filler", "@preposition"))
            for order in (said for said in orders if _has_such_place(said, scope)):
                yield from _moved(order, scope, place, reading, cancels=False)
        elif _says_again(clause, reading.vocabulary):
            yield from (replace(said.statement, words=reading.sentences[place].text[:QUOTED]) for said in orders)


def carried(own: Sequence[Said], reading: Reading, last_said: Sequence[Said]) -> list[Said]:
    """A pronoun that found nothing nearer means what the same verb was last said of: "ok, merge it after all"."""
    return [_with_last_scope(said, last_said) if _points_nowhere(said, reading) else said for said in own]


def _points_nowhere(said: Said, reading: Reading) -> bool:
    points = said.action is not None and any(token.has("it") for token in said.clause.rest[:1])
    return points and not said.statement.reach.facets and said.sentence in reading.sentences[:_NEAR]


def _with_last_scope(said: Said, last_said: Sequence[Said]) -> Said:
    """Only a grant is narrowed so: a ban that cannot be placed stays general."""
    refused = (last.statement.reach for last in reversed(last_said) if last.action is said.action)
    numbers = next((reach.numbers for reach in refused), None)
    return said.within(replace(said.statement.reach, numbers=numbers | {""})) if numbers and said.grants else said


def _is_next_place(clause: Clause, sentence: Sentence) -> bool:
    """As "now production" and "staging, not prod" are."""
    words = without(clause.rest, "@filler", "@preposition")
    is_place = len(words) == 1 and words[0].has("@environment", "@host", "@numbered", "@number")
    if not is_place or clause.verb or clause.mood is not Mood.FRAGMENT:
        return False
    is_marked = clause.has(*CUES["next_place"]) or not clause.joiners.isdisjoint(CUES["next_place"])
    others = [other for other in sentence.clauses if other is not clause and other.rest]
    corrects = len(others) == 1 and "not" in others[0].frames and not others[0].verb
    return corrects or (is_marked and not others)


def _has_such_place(order: Said, scope: Clause) -> bool:
    reach, place = order.statement.reach, scope.rest[0]
    return bool(
        reach.environments if place.has("@environment") else reach.numbers if place.has("@number") else reach.hosts
    )


def _says_again(clause: Clause, vocabulary: Vocabulary) -> bool:
    """As "same again" and "do it once more" do."""
    words = without(clause.tokens, *CUES["again"])
    is_order = clause.mood in (Mood.ORDER, Mood.FRAGMENT) and not clause.conditions
    return is_order and len(words) < len(clause.tokens) and says(Clause(words), "same", vocabulary)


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
        if not (last.reach.names or cancels):
            facets.pop("names", None)
        if facets and cancels and last.reach.facets:
            yield replace(last, stance=Stance.HOLD)
        if facets:
            yield replace(last, reach=with_facets(last.reach, facets))
