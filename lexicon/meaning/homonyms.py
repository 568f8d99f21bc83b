"""Orders whose verb fits an entry, and whose sentence shows it to be about something else."""

from collections.abc import Sequence

from lexicon.meaning.draft import Draft
from lexicon.meaning.objects import Objects
from lexicon.meaning.passages import LONGEST
from lexicon.meaning.said import Said
from lexicon.syntax.clause import Clause, Sentence
from lexicon.syntax.spans import any_has


def has_other_sense(draft: Draft, clause: Clause, place: int, objects: Objects, firm: Sequence[Said]) -> bool:
    """A verb has one sense in a sentence: "push it onto the stack, then push the sum"."""
    if not (clause.verb and clause.verb.has("@step") and objects.direct.tokens):
        return False
    use = (place, clause.verb.verb)
    if not firm:
        draft.other_senses.add(use)
        return False
    if _is_about_data(draft.sentences[place], clause):
        return True
    wraps_up = objects.refers and not objects.others  # "push it" ends any work
    if wraps_up or objects.head or any(said.statement.reach.facets for said in firm):
        return False
    return use in draft.other_senses or _pushes_data(clause, objects, draft.sentences[place])


def _pushes_data(clause: Clause, objects: Objects, sentence: Sentence) -> bool:
    """As "push the neighbours" does, with no word of git in its sentence."""
    words = objects.direct.without("the")
    is_unknown = objects.direct.has("the") and len(words) == 1 and words[0].is_unknown
    return is_unknown and _pushes_without_git(sentence, clause)


def _is_about_data(sentence: Sentence, clause: Clause) -> bool:
    """As "push it, and pop on a closing bracket" is."""
    return any_has(sentence.tokens[:LONGEST], "pop", "pops") and _pushes_without_git(sentence, clause)


def _pushes_without_git(sentence: Sentence, clause: Clause) -> bool:
    others = (token for token in sentence.tokens[:LONGEST] if token is not clause.verb)
    is_push = clause.verb is not None and clause.verb.has("push")
    return is_push and not any(token.has("@routine", "@far", "@branch", "@pr", "@stash") for token in others)
