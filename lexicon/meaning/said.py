"""A statement, with the place in a text that it came from."""

from dataclasses import dataclass, replace

from lexicon.action import Action
from lexicon.syntax.clause import Clause, Mood, Sentence
from policy.kinds import Kind
from policy.statement import Reach, Stance, Statement

QUOTED = 200  # characters of the user's words that a statement keeps


@dataclass(frozen=True, slots=True, eq=False)
class Said:
    statement: Statement
    clause: Clause
    sentence: Sentence
    action: Action | None = None
    confines: bool = False  # it is one half of "edit only src/": the ban on the rest, or the grant for src/

    @property
    def grants(self) -> bool:
        return self.statement.stance is Stance.GRANT

    @property
    def forbids_all_work(self) -> bool:
        """As "change nothing" does."""
        return not self.grants and self.action is not None and self.action.until_work

    @property
    def is_everyday(self) -> bool:
        """As "fix the redirect" is."""
        return self.action is not None and self.action.everyday and not self.confines

    @property
    def is_exception(self) -> bool:
        """Whether it frees some files from a ban on editing, and no more: "edit nothing except docs/"."""
        is_set_apart = self.confines or "@except" in self.clause.frames | self.clause.joiners
        frees = self.grants and is_set_apart and bool(self.statement.reach.paths)
        return (
            frees
            and bool(self.statement.acts)
            and all(kind in (Kind.WRITE, Kind.OUTSIDE) for kind, _ in self.statement.acts)
        )

    @property
    def for_edits(self) -> "Said":
        """The same, of ordinary writes alone."""
        acts = frozenset(act for act in self.statement.acts if act[0] is Kind.WRITE)
        return replace(self, statement=replace(self.statement, acts=acts, tentative=True))

    def within(self, reach: Reach) -> "Said":
        return replace(self, statement=replace(self.statement, reach=reach))


def said_in(clause: Clause, sentence: Sentence, statement: Statement) -> Said:
    """The statement with the clause's words and lifetime."""
    worded = replace(statement, words=words_of(clause, sentence), standing=is_standing(clause))
    return Said(worded, clause, sentence)


def words_of(clause: Clause, sentence: Sentence) -> str:
    if len(sentence.text) <= QUOTED:
        return sentence.text
    return " ".join(token.raw for token in clause.tokens[:QUOTED])[:QUOTED]


def is_standing(clause: Clause) -> bool:
    """As "always push" and "you may push" are, and "you may push this once" is not."""
    lasts = clause.standing or clause.mood is Mood.PERMISSION
    return lasts and not clause.has("@once")
