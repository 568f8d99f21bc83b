"""The agent's last reply, read only as far as the next prompt needs it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lexicon.cues import CUES
from lexicon.dialogue.proposals import Proposal, proposal_in
from lexicon.meaning.clauses import read_text
from lexicon.meaning.coverage import privileged
from lexicon.meaning.draft import Draft
from lexicon.meaning.passages import LONGEST, Passage
from lexicon.meaning.spelling import Spell
from lexicon.meaning.text import Text
from lexicon.syntax.layout import lines, sentences
from lexicon.syntax.marks import EMPHASIS, ends_in_question
from lexicon.syntax.parsing import parse
from lexicon.syntax.tokens import tokenise
from lexicon.turns import Setting
from lexicon.vocabulary import Vocabulary

_END = 2500  # characters of a reply in which a proposal is looked for
_CLOSING = 5  # sentences of a reply that a pronoun may point into
_LAST_QUESTION = 200  # characters
_FENCE = "```"
_INLINE_LABEL = re.compile(r"(?:^|\s)\(?([1-9a-eA-E])\)\s")


@dataclass
class LastReply:
    text: str
    picked: str  # the same, less the options that the prompt passes over
    before: Sequence[Passage]  # the end of the prompt that it replied to, the latest first
    vocabulary: Vocabulary
    setting: Setting
    spell: Spell

    @cached_property
    def passages(self) -> list[Passage]:
        """The latest first."""
        closing = [sentence for line in lines(_ending(self.picked))[-_CLOSING:] for sentence in sentences(line.text)]
        return [*(tokenise(one, self.vocabulary)[-LONGEST:] for one in reversed(closing[-_CLOSING:])), *self.before]

    @cached_property
    def proposal(self) -> Proposal:
        return proposal_in(self._draft)

    @property
    def only_asks_opinion(self) -> bool:
        """Whether it ends as "does this look right?" does, and has no offer or numbered step that is privileged."""
        closing = self.text[-_LAST_QUESTION:].rstrip().rpartition("\n")[2].lower()
        asks = ends_in_question(closing, before=EMPHASIS)
        if not (asks and any(phrase in closing for phrase in CUES["asks_opinion"])):
            return False
        offers = (one for one in self._draft.said if "@offer" in one.clause.frames or one.sentence.line.label)
        return not any(privileged(said.statement.acts) for said in offers)

    @cached_property
    def _draft(self) -> Draft:
        text = Text(parse(_ending(self.text), self.vocabulary, agent=True), self.vocabulary)
        return read_text(Draft(text, self.setting, self.spell, lambda: self.before))


def _ending(text: str) -> str:
    """From the start of a line. Agents fence their own questions, so such a fence is dropped, as is half of one."""
    if len(text) > _END:
        text = text[-_END:].partition("\n")[2] or text[-_END:]
    asks_in_fence = text.rstrip().endswith(_FENCE) and ends_in_question(text, before=EMPHASIS)
    text = text.replace(_FENCE, "") if asks_in_fence or text.count(_FENCE) % 2 else text
    return "\n".join(map(_as_list, text.split("\n")))


def _as_list(line: str) -> str:
    """Options in running text, "(a) push or (b) wait. Which?", each on a line of its own."""
    labels = [label.lower() for label in _INLINE_LABEL.findall(line)]
    if labels[:2] not in (["a", "b"], ["1", "2"]):
        return line
    *options, last = _INLINE_LABEL.sub(r"\n\1) ", line).split("\n")
    return "\n".join([*options, *sentences(last)])
