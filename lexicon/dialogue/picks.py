"""Responses that take some of a proposal and leave the rest: "do 2", "a and b, not c"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from lexicon.cues import CUES
from lexicon.dialogue.labels import LAST, labels_in
from lexicon.dialogue.proposals import Proposal
from lexicon.meaning.draft import Draft
from lexicon.meaning.said import Said
from lexicon.syntax.clause import Clause
from lexicon.syntax.parsing import says

Opening = Sequence[tuple[int, Clause]]  # the first clauses of a prompt, each with the place of its sentence


@dataclass(frozen=True, slots=True)
class Pick:
    found: Sequence[Said]
    refuses: bool


def choices(draft: Draft, opening: Opening, proposal: Callable[[], Proposal]) -> Iterator[Pick]:
    """What each of the opening clauses takes or refuses by a label."""
    refuses = False
    for place, clause in opening:
        picked = _labelled(clause, draft, proposal)
        if picked is None:
            continue
        goes_on = refuses and "@list" in clause.joiners and not clause.has("@yes", "do")  # the 3 of "not 2 or 3"
        refuses = goes_on or clause.has("@ban", "@no") or "@except" in clause.joiners
        wonders = draft.sentences[place].asks and not clause.frames
        if not clause.has("@self"):
            yield Pick([] if wonders or clause.has("@later") else picked, refuses)


def _labelled(clause: Clause, draft: Draft, proposal: Callable[[], Proposal]) -> list[Said] | None:
    """None, if the clause gives no label."""
    words = [token for token in clause.tokens if not token.has(*CUES["around_every_option"])]
    if says(Clause(words), "every_option", draft.vocabulary):
        return proposal().everything
    labels = labels_in(clause.tokens, draft.vocabulary.numbers)
    if not labels:
        return None
    options = proposal().options
    if LAST in labels:
        labels = [max(filter(str.isdecimal, options), key=int, default="")]
    return [said for label in labels for said in options.get(label, ())]
