"""Which clauses a condition or a time bears on."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexicon.syntax.clause import DIRECTIVE, LIMITING, Clause, Mood, Sentence
from lexicon.syntax.spans import first_without

_COMMA = frozenset({",", "@pause"})


def extend_condition(condition: Clause, clause: Clause) -> bool:
    """Read the clause as more of the condition before it, if it is: "when lint is clean and | the tests pass"."""
    is_conjunct = "@list" in clause.joiners and "@pause" not in clause.joiners and not clause.frames
    if not is_conjunct or condition.mood is not Mood.CONDITION:
        return False
    if clause.mood in (Mood.ORDER, Mood.OFFER) and not _has_personal_verb(condition):
        return False
    condition.rest = condition.rest + clause.tokens
    clause.mood, clause.rest, clause.parent = Mood.CONDITION, condition.rest, condition
    return True


def attach_conditions(clauses: Sequence[Clause]) -> None:
    """A condition that follows a clause binds it alone; one that comes first binds all that follow."""
    leading: list[Clause] = []
    last: Clause | None = None
    for clause in clauses:
        if clause.mood is not Mood.CONDITION:
            if "so" in clause.joiners and clause.mood in LIMITING:  # what comes before is its reason
                leading = []
            elif last and clause.mood is Mood.BAN:  # "when it works, push, and don't merge" bans from now on
                leading = [condition for condition in leading if not condition.tokens[0].has("when", "once")]
            for condition in leading:
                _bind(clause, condition)
            last = last if clause.mood is Mood.FRAGMENT else clause
        elif not last:
            leading.append(clause)
        elif _looks_back(clause, last, ends_sentence=clause is clauses[-1]):
            for bound in _negated_list(last):
                _bind(bound, clause)
        elif not _is_narrated(clause, last):
            leading, last = [clause], None


def share_time(sentence: Sentence) -> None:
    """A closing "then" points to the time that was named: "the freeze ends on Thursday, so deploy then"."""
    if len(sentence.clauses) > 1 and first_without(reversed(sentence.tokens), "@pause").text == "then":
        last = sentence.clauses[-1]
        last.tokens = last.tokens + [token for token in sentence.tokens if token.has("@later")]
        if last.mood is Mood.CONDITION:
            last.rest = last.tokens


def _bind(clause: Clause, condition: Clause) -> None:
    clause.conditions.append(condition)
    clause.standing |= condition.standing


def _has_personal_verb(condition: Clause) -> bool:
    """Whether a bare verb can go on from it: "after you commit | and push"."""
    return any(word.has("@person", "you") and following.is_base for word, following in pairwise(condition.rest))


def _looks_back(condition: Clause, last: Clause, ends_sentence: bool) -> bool:
    """As in "push | if it is green" and "push, | but only if it is green"; not in "push, | if it fails, tell me"."""
    if last.mood not in DIRECTIVE:
        return False
    trails = ends_sentence and condition.joiners <= _COMMA
    return not condition.joiners or trails or "@except" in condition.joiners or condition.has("@not_until", "@only_if")


def _is_narrated(condition: Clause, last: Clause) -> bool:
    """As in "I want it to pause | when the tab is hidden, and don't commit", where it binds no order."""
    return last.mood is Mood.NARRATION and not condition.joiners and "@report" not in last.frames


def _negated_list(last: Clause) -> Iterator[Clause]:
    """The clause, and those before it under the same negation: all of "don't push or merge | until I say so"."""
    yield last
    while last.mood in LIMITING and last.parent and last.parent.mood is last.mood:
        last = last.parent
        yield last
