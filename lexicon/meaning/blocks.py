"""Commands that stand apart from the order to run them: in a code block, or in an earlier sentence."""

import re
from collections.abc import Iterable
from itertools import pairwise

from lexicon.cues import CUES
from lexicon.meaning.commands import runs, starts_with_program, typed
from lexicon.meaning.draft import Draft
from lexicon.meaning.said import Said
from lexicon.syntax.clause import Clause, Mood, Sentence
from lexicon.syntax.layout import Voice
from lexicon.syntax.stances import stance_of
from policy.statement import Stance

_STEP_NUMBER = re.compile(r"^\d{1,2}[.)] +")
_LONGEST_BLOCK = 40  # lines
_LONGEST_COMMAND = 12  # lines
_NEXT_CLAUSES = 12  # after a block, that may say to run it
_BEHIND = 3  # passages in which "run that" finds its command


def code_line(draft: Draft, place: int) -> list[Said]:
    """A line of code counts if the prose beside it says to run it, or if it is a step of a document."""
    sentences = draft.sentences
    sentence, clause = sentences[place], sentences[place].clauses[0]
    before = _prose(reversed(sentences[max(place - _LONGEST_BLOCK, 0) : place]))
    after = _prose(sentences[place + 1 : place + _LONGEST_BLOCK])
    is_pasted = before is not None and before.muted and sentence.line.paragraph > 0
    if is_pasted or sentence.text.startswith("#"):
        return []
    intro = before.clauses[-1:] if before else []
    around = [*([] if is_only_shown(clause) else intro), *(after.clauses[:_NEXT_CLAUSES] if after else ())]
    order = next((one for one in around if _runs_block(one, draft)), None)
    if order and (stance := stance_of(order)):
        return draft.spell_out(_STEP_NUMBER.sub("", sentence.text.rstrip("\\")), stance, clause, sentence)
    is_step = draft.text.document and starts_with_program(sentence.text, draft.vocabulary, "@runner", "@path")
    if is_step and not is_only_shown(clause) and not any(map(warns, intro)):
        return draft.spell_out(_continued(draft, place), Stance.GRANT, clause, sentence)
    return []


def pointed_command(draft: Draft, clause: Clause, place: int) -> list[str]:
    """The command that "run that" means."""
    points = runs(clause) and bool(clause.rest) and clause.rest[0].has(*CUES["singular_pronoun"])
    if not points or not draft.text.objects(token for token in clause.rest if not token.has("command")).refers:
        return []
    for passage in draft.passages(clause, place)[0][:_BEHIND]:
        if found := [token.raw for token in passage if token.has("@code")]:
            return found[-1:]
        for before, word in pairwise(range(len(passage))):  # "the README says brew install jq"
            if passage[before].has("@report") and passage[word].has("@program"):
                return [typed(passage[word:])]
    return []


def _prose(sentences: Iterable[Sentence]) -> Sentence | None:
    return next((sentence for sentence in sentences if sentence.line.voice is Voice.OWN), None)


def is_only_shown(clause: Clause) -> bool:
    """As the lines under "the script should do:" and "the log says:" are."""
    lead = clause.parent
    return lead is not None and (lead.embeds or "@report" in lead.frames)


def _runs_block(clause: Clause, draft: Draft) -> bool:
    """As "run this" and "don't run the following" do."""
    words = (token for token in clause.rest if not token.has(*CUES["code_block"]))
    follows = clause.verb is not None and clause.verb.has(*CUES["follow_verb"]) and bool(clause.rest)
    return (runs(clause) or follows) and draft.text.objects(words).refers


def warns(intro: Clause) -> bool:
    """Whether it forbids or holds back what it introduces."""
    return intro.mood is Mood.BAN or stance_of(intro) is Stance.HOLD


def _continued(draft: Draft, place: int) -> str:
    """The line with those that backslashes join to it."""
    text = draft.sentences[place].text
    for following in draft.sentences[place + 1 : place + _LONGEST_COMMAND]:
        if not text.endswith("\\"):
            break
        text = text[:-1] + following.text
    return text
