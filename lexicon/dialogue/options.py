"""The list near the end of a reply, as options to choose from."""

from collections.abc import Sequence
from itertools import groupby

from lexicon.cues import CUES
from lexicon.meaning.draft import Draft
from lexicon.meaning.said import Said
from lexicon.syntax.clause import Clause, Sentence
from lexicon.syntax.layout import Voice
from lexicon.syntax.phrases import Form
from policy.kinds import Kind
from policy.statement import Stance

_FIRST_LABELS = ("1", "a")


def last_list(sentences: Sequence[Sentence], within: int) -> Sequence[Sentence]:
    """The sentences of the last list, if no more than `within` others follow it."""
    places = [place for place, sentence in enumerate(sentences) if sentence.line.item]
    if not places or len(sentences) - places[-1] - 1 > within:
        return []
    start = places[-1]
    while start and _continues_list(sentences[start - 1], sentences[start]):
        start -= 1
    return sentences[start : places[-1] + 1]


def options_in(items: Sequence[Sentence], grants: Sequence[Said], reply: Draft) -> dict[str, list[Said]]:
    """By position and by label. Bullets and code below a numbered item belong to it."""
    options: dict[str, list[Said]] = {}
    labelled = any(sentence.line.label for sentence in items)
    current: list[Said] = []
    count = 0
    for _, group in groupby(items, key=lambda sentence: id(sentence.line)):
        sentences = list(group)
        line = sentences[0].line
        if line.label if labelled else line.item:
            count += 1
            current = options[str(count)] = options[line.label or str(count)] = []
        for sentence in sentences:
            own = [said for said in grants if said.sentence is sentence and _is_own_offer(said)]
            current += own or _shown_commands(sentence, reply)
    return options


def is_choice(items: Sequence[Sentence], sentences: Sequence[Sentence]) -> bool:
    """Whether the items are alternatives ("Which do you prefer?"), and not steps."""
    start = sentences.index(items[0])
    around = [*sentences[max(start - 1, 0) : start], *sentences[start + len(items) :]]
    leads = [(sentence, token) for sentence in around for token in sentence.tokens if token.has("@lead")]
    invites = any(sentence is around[0] or not token.has("or") for sentence, token in leads)
    return invites or any(sentence.text.rstrip(",. ").endswith(" or") for sentence in items)


def _shown_commands(sentence: Sentence, reply: Draft) -> list[Said]:
    """The commands that a sentence shows as still to be run."""
    return [
        said
        for clause in filter(_looks_ahead, sentence.clauses)
        for token in clause.tokens
        if token.has("@code")
        for said in reply.spell_out(token.raw, Stance.GRANT, clause, sentence)
        if any(kind not in (Kind.UNKNOWN, Kind.OBSCURED) for kind, _ in said.statement.acts)
    ]


def _continues_list(before: Sentence, sentence: Sentence) -> bool:
    starts_anew = sentence.line.label in _FIRST_LABELS and before.line is not sentence.line
    belongs = before.line.item or before.line.voice is Voice.CODE
    return belongs and not starts_anew


def _looks_ahead(clause: Clause) -> bool:
    return not clause.has(*CUES["not_to_run"]) and not any(token.form is Form.PAST for token in clause.tokens)


def _is_own_offer(said: Said) -> bool:
    """An item that only takes over the verb of its introduction offers no everyday work by it."""
    return said.action is None or said.action.competes or said.clause.verb in said.clause.tokens
