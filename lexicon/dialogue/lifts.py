"""Words that end an earlier ban, and grant nothing: "the freeze is over", "forget what I said about the tests"."""

from collections.abc import Sequence
from dataclasses import dataclass

from lexicon.meaning.names import names_in
from lexicon.meaning.reading import OPENING, Reading
from lexicon.meaning.said import Said
from lexicon.syntax.clause import Clause, Mood, Sentence
from lexicon.syntax.spans import without
from policy.naming import names_part
from policy.statement import Statement


@dataclass(frozen=True, slots=True)
class Lifts:
    rules: frozenset[str]  # of the prompt's grants: after "don't push", "push" ends that ban for force pushes too
    topics: frozenset[str]  # what the prompt says is no longer forbidden
    is_general: bool  # it says so with no topic

    def __bool__(self) -> bool:
        return bool(self.rules or self.topics or self.is_general)

    def names(self, ban: Statement) -> bool:
        return bool(self.topics) and names_part(self.topics, ban.words)

    def ends(self, ban: Statement) -> bool:
        is_unscoped = not (ban.reach.facets or ban.effect or ban.command)
        return self.names(ban) or (is_unscoped and (self.is_general or ban.rule in self.rules))


def lifts_in(reading: Reading, own: Sequence[Said]) -> Lifts:
    grants = (said for said in own if said.grants and said.action and said.action.competes)
    topics = [
        names_in(without(clause.tokens, "@lifted", "@rule"), reading.vocabulary)
        for sentence in reading.sentences[:OPENING]
        for clause in sentence.clauses
        if clause.has("@lifted") and _is_told(clause, sentence)
    ]
    rules = frozenset(said.statement.rule for said in grants if not said.statement.reach.facets)
    return Lifts(rules, frozenset().union(*topics), is_general=not all(topics))


def _is_told(clause: Clause, sentence: Sentence) -> bool:
    """As "the ban is lifted" is, and "until the ban is lifted" and "the outage is over" are not."""
    is_plain = clause.mood not in (Mood.CONDITION, Mood.QUESTION, Mood.BAN) and not clause.conditions
    is_about_rule = clause.has("@rule") and not clause.has("@ban", "@later", "@modal", "@environment", "@trunk")
    return is_plain and is_about_rule and not (sentence.muted or sentence.asks)
