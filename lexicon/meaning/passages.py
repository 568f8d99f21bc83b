"""The stretches of a text that a pronoun may point into."""

from collections.abc import Sequence
from itertools import pairwise

from lexicon.syntax.clause import Clause, Mood, Sentence
from lexicon.syntax.tokens import Token

Passage = Sequence[Token]

NEAR = 4  # passages whose words may name a target
LONGEST = 200  # tokens of a passage, counted from its end
_BEHIND = 6  # clauses, and then sentences, that a pronoun may point back into
_EMPTY = frozenset({"@filler", "@yes", "@it", "@step"})


class Passages:
    """Those of one text. Each sentence is gone through once, however many clauses look back at it."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sentences = sentences
        self._whole: dict[tuple[int, bool], Passage] = {}
        self._positions: dict[Clause, int] = {}

    def before(self, clause: Clause, place: int) -> list[Passage]:
        """What stands before a clause of the sentence at this place, the nearest first."""
        bans, at = clause.mood is Mood.BAN, self.position(clause, place)
        clauses = self._sentences[place].clauses[max(at - _BEHIND, 0) : at]
        found = [_passage([other], bans) for other in reversed(clauses)]
        found += [self._sentence(near, bans) for near in reversed(range(max(place - _BEHIND, 0), place))]
        return [passage for passage in found if passage]

    def position(self, clause: Clause, place: int) -> int:
        """Where a clause stands in its sentence. One that was put together from others counts as the first."""
        clauses = self._sentences[place].clauses
        if clauses and clauses[0] not in self._positions:
            self._positions.update((other, at) for at, other in enumerate(clauses))
        return self._positions.get(clause, 0)

    def _sentence(self, place: int, bans: bool) -> Passage:
        if (place, bans) not in self._whole:
            self._whole[place, bans] = _passage(self._sentences[place].clauses, bans)
        return self._whole[place, bans]


def _passage(clauses: Sequence[Clause], bans: bool) -> Passage:
    """Their words but for a leading verb, if they name anything. Only a ban points to what was just forbidden."""
    tokens: list[Token] = []
    for clause in clauses:
        if not bans and clause.mood is Mood.BAN:
            tokens += _not_forbidden(clause)
        else:
            leads = bool(clause.tokens) and clause.tokens[0] is clause.verb
            tokens += clause.tokens[1:][-LONGEST:] if leads else clause.tokens[-LONGEST:]
    return tokens[-LONGEST:] if any(token.tags.isdisjoint(_EMPTY) for token in tokens) else ()


def _not_forbidden(ban: Clause) -> list[Token]:
    """What a ban names without forbidding it, as the machine of "don't change the config on web1"."""
    if not ban.verb and "no" in ban.frames:  # "no jq here" only says what is missing
        return [word for word in ban.rest[:1] if word.is_unknown or word.has("@program", "@ident")]
    if not (ban.verb and ban.verb.has("change", "edit", "modify", "@risky")):
        return []
    return [name for word, name in pairwise(ban.rest[-LONGEST:]) if word.has("on") and name.has("@host", "@numbered")]
