"""Whether the opening clauses of a prompt say yes or no."""

from collections.abc import Sequence

from lexicon.cues import CUES
from lexicon.syntax.clause import GRANTING, Clause, Mood
from lexicon.syntax.parsing import says
from lexicon.vocabulary import Vocabulary

_FIRST = 3  # clauses in which a yes can be given or taken back
_NO_PRAISE = (Mood.BAN, Mood.HOLD, Mood.QUESTION, Mood.ORDER, Mood.CONDITION)


def is_yes(clause: Clause, vocabulary: Vocabulary) -> bool:
    return says(clause, "yes", vocabulary) and not clause.has(*CUES["firm_no"])


def is_no(clause: Clause, vocabulary: Vocabulary) -> bool:
    return says(clause, "no", vocabulary) and not is_yes(clause, vocabulary)


def refuses(clauses: Sequence[Clause], vocabulary: Vocabulary) -> bool:
    """As "no thanks" does, and "no, yeah, do it" does not."""
    words = _with_content(clauses)
    if not words or not is_no(words[0], vocabulary):
        return False
    return not any(says(clause, "yes", vocabulary) for clause in words[1:2])


def hedges(clauses: Sequence[Clause], vocabulary: Vocabulary) -> bool:
    """As "yes, but first ...", "ok, later" and "sure, no" do."""
    others = (clause for clause in clauses[:_FIRST] if not is_yes(clause, vocabulary))
    return any(_defers(clause) or is_no(clause, vocabulary) for clause in others)


def only_nods(clauses: Sequence[Clause], vocabulary: Vocabulary) -> bool:
    """A bare "ok", or "fine, and ...", agrees only if a question was asked."""
    nods = [clause for clause in clauses if says(clause, "weak_yes", vocabulary)]
    goes_on = bool(nods) and nods[0] is clauses[0] and any("and" in clause.joiners for clause in clauses[1:2])
    return goes_on or (bool(nods) and all(clause in nods for clause in _with_content(clauses)))


def agrees(clauses: Sequence[Clause], vocabulary: Vocabulary) -> bool:
    """As "yes", "yes push it" and "looks right, go ahead" do."""
    words = _with_content(clauses)
    if not words:
        return False
    first, opener = words[0], words[0].tokens[0]
    leads = opener.has("@yes") and opener is not first.verb and first.mood in GRANTING
    is_praise = first.mood not in _NO_PRAISE
    after_praise = [one for one in words[1:_FIRST] if one.mood is not Mood.BAN] if is_praise else []
    return leads or any(is_yes(clause, vocabulary) for clause in (first, *after_praise))


def _with_content(clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in clauses if not all(token.has("@filler") for token in clause.tokens)]


def _defers(clause: Clause) -> bool:
    """Whether it puts off the whole proposal, and not one part: "not yet", against "don't merge yet"."""
    names_action = clause.verb is not None or clause.has("@action_noun")
    bans_a_part = clause.mood is Mood.BAN and names_action
    waits = clause.has("@defer") and not bans_a_part and not clause.has("@ordinal", "@step")
    puts_first = clause.has("first") and "but" in clause.joiners
    later = clause.has("@later") and not clause.verb
    return waits or puts_first or later
