"""What the agent proposed, for a "yes" or a "do 2" to point to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from lexicon.cues import CUES
from lexicon.dialogue.options import is_choice, last_list, options_in
from lexicon.meaning.draft import Draft
from lexicon.meaning.said import Said
from lexicon.syntax.clause import Clause, Mood, Sentence
from lexicon.syntax.layout import Voice
from lexicon.syntax.parsing import says
from lexicon.vocabulary import Vocabulary
from policy.naming import whole_words

_CLOSING = 4  # sentences from the end in which a reply may make its proposal
_INTRO = 2  # sentences before a closing list
_SHORT = 3  # tokens after the verb of a bare "shall I start on it now?"


@dataclass(slots=True)
class Proposal:
    offered: list[Said] = field(default_factory=list)  # what a plain yes accepts
    options: dict[str, list[Said]] = field(default_factory=dict)  # by label, and by position from 1
    exclusive: bool = False  # only one option can be had, so a plain yes chooses none
    asks: bool = False

    @property
    def everything(self) -> list[Said]:
        return list(dict.fromkeys(said for group in (self.offered, *self.options.values()) for said in group))


def proposal_in(reply: Draft) -> Proposal:
    sentences = [sentence for sentence in reply.sentences if sentence.clauses]
    grants = [said for said in reply.said if said.grants]
    items = last_list(sentences, _CLOSING)
    closing = _closing(sentences, items)
    asking = _asking(closing, reply.vocabulary)
    proposal = Proposal([said for said in grants if said.sentence in asking], asks=any(one.asks for one in closing))
    proposal.offered += _block_before(asking, sentences, grants)
    _number(proposal, _offers(asking), grants)
    if items:
        proposal.options = options_in(items, grants, reply)
    if any(_is_specific(sentence, reply.vocabulary) for sentence in asking):
        return proposal
    if items:  # a bare "Proceed?" is about the list
        proposal.offered, proposal.exclusive = proposal.everything, is_choice(items, sentences)
    return proposal


def _closing(sentences: Sequence[Sentence], items: Sequence[Sentence]) -> Sequence[Sentence]:
    """The last sentences, or those that introduce the list that the reply ends with."""
    if sentences[-1:] and sentences[-1] in items:
        return sentences[: -len(items)][-_INTRO:]
    return sentences[-_CLOSING:]


def _asking(closing: Sequence[Sentence], vocabulary: Vocabulary) -> list[Sentence]:
    """The last paragraph's questions and offers. A question that names its action outweighs the others."""
    found = [sentence for sentence in closing if _asks_or_offers(sentence) and not sentence.line.item]
    found = [sentence for sentence in found if sentence.line.paragraph == found[-1].line.paragraph]
    return [sentence for sentence in found if sentence.asks and _is_specific(sentence, vocabulary)] or found


def _block_before(asking: Sequence[Sentence], sentences: Sequence[Sentence], grants: Sequence[Said]) -> list[Said]:
    """The commands of the code block that "shall I run these?" follows, unless its comments make them alternatives."""
    before = reversed(sentences[: sentences.index(asking[0])] if asking else ())
    block = list(takewhile(lambda sentence: sentence.line.voice is Voice.CODE, before))
    comments = (whole_words(sentence.text.partition("#")[2]) for sentence in block)
    is_asked = any(said.sentence in asking and said.statement.command for said in grants)
    if not is_asked or any(word in CUES["other_way"] for comment in comments for word in comment):
        return []
    return [said for said in grants if said.sentence in block]


def _asks_or_offers(sentence: Sentence) -> bool:
    return sentence.asks or any("@offer" in clause.frames for clause in sentence.clauses)


def _offers(sentences: Sequence[Sentence]) -> list[Clause]:
    return [clause for sentence in sentences for clause in sentence.clauses if clause.mood is Mood.OFFER]


def _number(proposal: Proposal, offers: Sequence[Clause], grants: Sequence[Said]) -> None:
    """The offers of running text are "the first" and "the second" too."""
    offers = [clause for clause in offers if _has_own_verb(clause)]
    proposal.options = {
        str(place): [said for said in grants if said.clause is clause] for place, clause in enumerate(offers, 1)
    }
    proposal.exclusive = any("@either" in clause.joiners and not _is_way_out(clause) for clause in offers)


def _has_own_verb(clause: Clause) -> bool:
    """As "do that" has not."""
    if clause.verb is None:
        return False
    return len(clause.rest) > 1 or not clause.verb.has("do")


def _is_way_out(clause: Clause) -> bool:
    """In "push it, or wait?" there is still one thing to say yes to."""
    return clause.verb is not None and clause.verb.has(*CUES["way_out"])


def _is_specific(sentence: Sentence, vocabulary: Vocabulary) -> bool:
    """Whether it names what it offers, as "Shall I go ahead?" does not."""
    return any(
        not _only_goes_on(clause) and not says(Clause(clause.rest), "yes", vocabulary) for clause in _offers([sentence])
    )


def _only_goes_on(clause: Clause) -> bool:
    if clause.verb:
        return clause.verb.has("@proceed") and len(clause.rest) <= _SHORT and not clause.has(*CUES["runnable"])
    return not clause.rest or clause.rest[0].has(*CUES["going_on"])
