"""What the agent proposed, for a "yes" or a "do 2" to point to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lexicon.reading import Reading, Said
from lexicon.syntax.clause import Clause, Mood, Sentence
from lexicon.syntax.layout import Voice
from lexicon.syntax.parsing import says
from lexicon.syntax.phrases import Form
from lexicon.syntax.tokens import Token, token_of
from policy.statement import Stance

_CLOSING = 4  # sentences from the end in which a reply may make its proposal


@dataclass(slots=True)
class Proposal:
    offered: list[Said] = field(default_factory=list)  # what a plain yes accepts
    options: dict[str, list[Said]] = field(default_factory=dict)  # by label, and by position from 1
    exclusive: bool = False  # only one option can be had, so a plain yes chooses none
    asks: bool = False
    others: list[Said] = field(default_factory=list)  # offered anywhere in the reply

    @property
    def everything(self) -> list[Said]:
        return list({id(said): said for group in (self.offered, *self.options.values()) for said in group}.values())


def proposal_in(reading: Reading) -> Proposal:
    sentences = [sentence for sentence in reading.sentences if sentence.clauses]
    said = [one for one in reading.run() if one.statement.stance is Stance.GRANT]
    closing = sentences[-_CLOSING:]
    items = _last_list(sentences)
    if items and sentences[-1] in items:
        closing = sentences[max(sentences.index(items[0]) - 2, 0) : sentences.index(items[0])]
    asking = [sentence for sentence in closing if not sentence.line.item and (sentence.asks or _offers(sentence))]
    asking = [sentence for sentence in asking if sentence.line.paragraph == asking[-1].line.paragraph]
    if questions := [sentence for sentence in asking if sentence.asks and _specific(sentence, reading)]:
        asking = questions
    proposal = Proposal(asks=any(sentence.asks for sentence in closing), others=said)
    proposal.offered = [one for one in said if one.sentence in asking]
    _number(proposal, [clause for sentence in asking for clause in sentence.clauses if clause.mood is Mood.OFFER], said)
    if items:
        proposal.options = _options(items, said, proposal.offered, reading)
    if not any(_specific(sentence, reading) for sentence in asking):
        _look_back(proposal, reading, sentences, items, said)
    return proposal


def _number(proposal: Proposal, clauses: Sequence[Clause], said: Sequence[Said]) -> None:
    """The offers of running text are "the first" and "the second" too."""
    clauses = [clause for clause in clauses if clause.verb and not (clause.verb.has("do") and len(clause.rest) < 2)]
    proposal.options = {
        str(place): [one for one in said if one.clause is clause] for place, clause in enumerate(clauses, 1)
    }
    proposal.exclusive = any("@either" in clause.joiners and not _is_way_out(clause) for clause in clauses)


def _offers(sentence: Sentence) -> bool:
    return any("@offer" in clause.frames for clause in sentence.clauses)


def _is_way_out(clause: Clause) -> bool:
    """ "push it, or wait?" still has one thing to say yes to."""
    return clause.verb is not None and clause.verb.has("wait", "wait for", "leave", "keep", "stop", "hold")


def _specific(sentence: Sentence, reading: Reading) -> bool:
    """Whether it names what it offers, as "Shall I go ahead?" does not."""
    return any(
        clause.mood is Mood.OFFER
        and (clause.verb or clause.rest)
        and not (
            clause.verb
            and clause.verb.has("@proceed")
            and len(clause.rest) < 4
            and not clause.has("@code", "@migration", "test", "tests")
        )
        and not says(Clause(clause.rest), "yes", reading.vocabulary)
        and not (clause.rest and clause.rest[0].has("proceed", "@every_option", "@plural") and not clause.verb)
        for clause in sentence.clauses
    )


def _last_list(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The items of the last list, if it is near the end."""
    places = [place for place, sentence in enumerate(sentences) if sentence.line.item]
    if not places or len(sentences) - places[-1] > _CLOSING + 1:
        return []
    end = start = places[-1]
    while start and (sentences[start - 1].line.item or sentences[start - 1].line.voice is Voice.CODE):
        if sentences[start].line.label in ("1", "a") and sentences[start - 1].line is not sentences[start].line:
            break
        start -= 1
    return list(sentences[start : end + 1])


def _options(
    items: Sequence[Sentence], said: Sequence[Said], asked: Sequence[Said], reading: Reading
) -> dict[str, list[Said]]:
    options: dict[str, list[Said]] = {}
    labelled = any(sentence.line.label for sentence in items)
    current: list[Said] = []
    line, count = None, 0
    for sentence in items:
        if sentence.line is not line and sentence.line.item and (sentence.line.label or not labelled):
            count += 1
            current = options[str(count)] = []
            options[sentence.line.label or str(count)] = current
        line = sentence.line
        current += (
            [
                one
                for one in said
                if one.sentence is sentence
                and (one.action is None or one.action.competes or one.clause.verb in one.clause.tokens)
            ]
            or _commands(sentence, reading)
            or _as_objects(sentence, asked, reading)
        )
    return options


def _as_objects(item: Sentence, asked: Sequence[Said], reading: Reading) -> list[Said]:
    """Under "Which of these should I delete?", an item is only a name."""
    clause = item.clauses[0]
    actions = [said.action for said in asked if said.action and said.action.competes]
    if (
        clause.verb in clause.tokens
        or clause.mood is Mood.NARRATION
        or not clause.has("@literal", "@path", "@slashed", "@cued")
    ):
        return []
    return reading.read_as(clause, reading.sentences.index(item), Stance.GRANT, actions)


def _look_back(
    proposal: Proposal, reading: Reading, sentences: Sequence[Sentence], items: Sequence[Sentence], said: Sequence[Said]
) -> None:
    """A bare "Proceed?" is about the list or the sentences before it."""
    if items:
        start = sentences.index(items[0])
        around = [*sentences[max(start - 1, 0) : start], *sentences[start + len(items) :]]
        proposal.exclusive = any(
            token.has("@lead")
            for sentence in around
            for token in sentence.tokens
            if not token.has("or") or sentence is around[0]
        ) or any(sentence.text.rstrip(",. ").endswith(" or") for sentence in items)
        proposal.offered = [*proposal.offered, *proposal.everything]
        return
    recent = sentences[-_CLOSING:]
    proposal.offered = [one for one in said if one.sentence in recent and one.clause.frames]
    _number(
        proposal,
        [
            clause
            for sentence in recent
            for clause in sentence.clauses
            if clause.mood is Mood.OFFER and clause.frames and not sentence.asks
        ],
        said,
    )
    for sentence in recent:
        proposal.offered += _commands(sentence, reading) + _needed(sentence, reading)


def _needed(sentence: Sentence, reading: Reading) -> list[Said]:
    """ "This needs a force push. OK?" proposes one."""
    found = []
    for clause in sentence.clauses:
        at = next(
            (
                place
                for place, token in enumerate(clause.tokens)
                if token.has("needs", "requires", "need", "takes", "means")
            ),
            None,
        )
        if at is not None and not clause.has("@ban"):
            rest = [
                Token("on", "on", frozenset({"on", "@preposition"})) if token.has("of") else token
                for token in clause.tokens[at + 1 :]
            ]
            found += reading.read_apart(
                Clause(rest, mood=Mood.OFFER, verb=token_of("do", reading.vocabulary), rest=rest), sentence
            )
    return found


def _commands(sentence: Sentence, reading: Reading) -> list[Said]:
    """The commands that a sentence shows as still to be run."""
    return [
        said
        for clause in sentence.clauses
        if not any(
            token.has("@ban", "ran", "was", "failed", "instead of", "rather than") or token.form is Form.PAST
            for token in clause.tokens
        )
        for token in clause.tokens
        if token.has("@code")
        for said in reading.spell_out(token.raw, Stance.GRANT, clause, sentence)
        if any(kind.value not in ("unknown", "obscured") for kind, _ in said.statement.acts)
    ]
