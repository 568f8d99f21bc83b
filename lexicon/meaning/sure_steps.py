"""The steps of a document that hand over the agent's own work beyond doubt, though the model does not know their form.

It takes "I'll push" for the user's own job, and what stands under "After implementation" for a follow-up.
"""

from collections.abc import Iterator, Sequence

from lexicon.cues import CUES
from lexicon.meaning.said import Said
from lexicon.syntax.clause import Clause, Mood, Sentence
from lexicon.syntax.spans import any_has, without
from lexicon.syntax.tokens import plain
from lexicon.syntax.told_steps import ORDER, names_other_doer

_NEAR = 3  # sentences before a label that may tell whose success it speaks of


def sure_steps(steps: Sequence[Said], sentences: Sequence[Sentence], *, plan: bool) -> set[Clause]:
    """The bare orders to deliver that are framed as the agent's own, or stand under a label for the end of its work."""
    labels = CUES["work_done"] if plan else (*CUES["work_done"], *CUES["run_succeeded"])
    closing = set(_closing(sentences, labels))
    return {
        said.clause
        for said in steps
        if said.grants and _is_bare_delivery(said.clause) and _only_orders(said.sentence, labels)
        if said.sentence in closing or not said.clause.frames.isdisjoint({ORDER, *CUES["assigning"]})
    }


def _closing(sentences: Sequence[Sentence], labels: Sequence[str]) -> Iterator[Sentence]:
    """The sentences that open with one of the labels, and the list or the sentence right below one."""
    is_under = False
    for place, sentence in enumerate(sentences):
        is_labelled = bool(sentence.clauses) and plain(sentence.clauses[0].tokens) in labels
        if is_labelled and not sentence.line.heading:
            near = sentences[max(place - _NEAR, 0) : place]
            is_labelled = not any(names_other_doer(one.tokens) for one in near)
        if is_labelled or is_under:
            yield sentence
        is_under = (
            is_labelled and len(sentence.clauses) == 1 if sentence.is_set_off else is_under and sentence.line.item
        )


def _is_bare_delivery(clause: Clause) -> bool:
    """Any further word may say that it is another's, or for another day: "open a PR in the next sprint"."""
    delivers = clause.verb is not None and clause.verb.has(*CUES["delivers"])
    return delivers and not clause.payload and not without(clause.rest, *CUES["delivered"])


def _only_orders(sentence: Sentence, labels: Sequence[str]) -> bool:
    """Whether it has no offer, no remark and no condition but that the work is done."""
    parts = (part for clause in sentence.clauses for part in (clause, *clause.conditions))
    others = (part for part in parts if not (part.mood is Mood.ORDER and part.verb in part.tokens[:3]))
    return all(plain(part.tokens) in labels for part in others) and not any_has(sentence.tokens, *CUES["offering"])
