"""Responses that take some of a proposal and leave the rest: "do 2", "staging yes, prod no"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from lexicon.cues import CUES
from lexicon.dialogue.blanks import filled, is_answer
from lexicon.dialogue.labels import LAST, labels_in
from lexicon.dialogue.proposals import Proposal
from lexicon.meaning.names import texts
from lexicon.meaning.reading import Reading
from lexicon.meaning.said import Said
from lexicon.meaning.scope import with_facets
from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.parsing import says
from lexicon.syntax.tokens import Token, token_of
from policy.effect import PRODUCTION
from policy.statement import Stance

Opening = Sequence[tuple[int, Clause]]  # the first clauses of a prompt, each with the place of its sentence

_LONGEST_PART = 4  # tokens
_PLACES = ("@environment", "@host", "@trunk", "@slashed", "@remote", "@registry", "@numbered")
_PLACE_FACETS = ("environments", "hosts", "branches", "remotes", "systems")


@dataclass(frozen=True, slots=True)
class Pick:
    found: Sequence[Said]
    refuses: bool


def choices(reading: Reading, opening: Opening, proposal: Callable[[], Proposal]) -> Iterator[Pick]:
    """By label: "do 2", "a and b, not c", "both"."""
    refuses = False
    for place, clause in opening:
        picked = _labelled(clause, reading, proposal)
        if picked is None:
            continue
        goes_on = refuses and "@list" in clause.joiners and not clause.has("@yes", "do")  # the 3 of "not 2 or 3"
        refuses = goes_on or clause.has("@ban", "@no") or "@except" in clause.joiners
        wonders = reading.sentences[place].asks and not clause.frames
        if not clause.has("@self"):
            yield Pick([] if wonders or clause.has("@later") else picked, refuses)


def parts(reading: Reading, opening: Opening, proposal: Callable[[], Proposal], answers: bool) -> Iterator[Pick]:
    """By name: "staging yes, prod no". An answer, or a prompt of one clause, may be nothing but a name."""
    following = [clause for _, clause in opening[1:]]
    for (place, clause), after in zip_longest(opening, following):
        words = [token for token in clause.rest if not token.has(*CUES["around_part"])]
        then_no = after is not None and not after.joiners and says(after, "no", reading.vocabulary)
        may_fill = (
            (answers or len(opening) <= _LONGEST_PART) and is_answer(clause) and not reading.sentences[place].asks
        )
        if may_fill and (found := list(filled(proposal().blanks, clause, place, reading))):
            yield Pick(found, then_no)
            continue
        if not 0 < len(words) <= _LONGEST_PART or not _may_be_part(clause, place, reading):
            continue
        refuses = then_no or clause.has("@ban", "@no")
        is_marked = refuses or answers or len(opening) == 1 or clause.has("@yes", "@only", "@fine")
        if not is_marked:
            continue
        found = _named(words, proposal())
        may_move = refuses or proposal().asks
        if may_move and not found:
            found = list(_moved(words, clause, place, reading, proposal()))
        if found:
            yield Pick(found, refuses)


def _labelled(clause: Clause, reading: Reading, proposal: Callable[[], Proposal]) -> list[Said] | None:
    """None, if the clause gives no label."""
    words = [token for token in clause.tokens if not token.has(*CUES["around_every_option"])]
    if says(Clause(words), "every_option", reading.vocabulary):
        return proposal().everything
    labels = labels_in(_before_praise(clause.tokens), reading.vocabulary.numbers)
    if not labels:
        return None
    options = proposal().options
    if LAST in labels:
        labels = [max(filter(str.isdecimal, options), key=int, default="")]
    return [said for label in labels for said in options.get(label, ())]


def _before_praise(tokens: Sequence[Token]) -> Sequence[Token]:
    """The "B" of "B sounds safest"."""
    is_praised = len(tokens) > 2 and tokens[-2].has(*CUES["seems"])
    return tokens[:-2] if is_praised and _is_praise(tokens[-1]) else tokens


def _is_praise(word: Token) -> bool:
    return word.has("@liking", *CUES["praise"]) or (word.text.endswith("est") and not word.has(*CUES["blame"]))


def _may_be_part(clause: Clause, place: int, reading: Reading) -> bool:
    """It has no verb, and is neither a question nor a label."""
    if clause.verb or clause.mood not in (Mood.FRAGMENT, Mood.BAN, Mood.PERMISSION, Mood.ORDER):
        return False
    return not reading.sentences[place].asks and not labels_in(clause.tokens, reading.vocabulary.numbers)


def _named(words: Sequence[Token], proposal: Proposal) -> list[Said]:
    """What was proposed in these words."""
    wanted = texts(token for token in words if not token.has("@determiner", "@it"))
    return [said for said in proposal.everything if wanted and wanted <= _words_of(said)]


def _words_of(said: Said) -> set[str]:
    tokens = (*said.clause.rest, *said.clause.tokens)
    words = {word for token in tokens for word in (token.text, token.verb, *token.text.split())}
    words |= said.statement.reach.environments
    return words.union(CUES["production"]) if PRODUCTION in words else words


def _moved(words: Sequence[Token], clause: Clause, place: int, reading: Reading, proposal: Proposal) -> Iterator[Said]:
    """What was offered, in the place that the words name: "staging", to "Where shall I deploy?"."""
    if not any(token.has(*_PLACES) for token in words):
        return
    fragment = Clause(clause.tokens, rest=[token_of("to", reading.vocabulary), *words])
    for offer in proposal.offered:
        for said in reading.read_as(fragment, place, Stance.GRANT, [offer.action] if offer.action else []):
            if facets := {
                name: values for name, values in said.statement.reach.facets.items() if name in _PLACE_FACETS
            }:
                yield offer.within(with_facets(offer.statement.reach, facets))
