"""What may be put in the user's mouth. No verdict depends on it: it decides only how a statement is told.

Each reader alone finds orders in sentences that give none, and seldom do both find the same one there.
"""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from lexicon.meaning.coverage import privileged
from lexicon.reader.activities import named_in
from lexicon.reader.reading import Reading
from lexicon.reader.thresholds import thresholds
from lexicon.reader.words import forbids_or_consults
from lexicon.syntax.marks import ends_in_question
from policy.kinds import Kind
from policy.statement import Act, Stance, Statement

_SHORT_ANSWER = 30  # characters
_BARE_ANSWER = 10  # characters; the lexicon finds no order of its own in so few
_SENTENCE_END = re.compile(r"(?<=[.!?])[*_`]*\s+|(?<=[。！？])|\n")


def attributed(
    statements: Sequence[Statement], reading: Reading, team_rules: Set[str] = frozenset()
) -> Iterator[Statement]:
    """The statements of one text, each with what both readers agree on and the question that it answers.

    `team_rules` are the entries of the user's own lexicon, whose words the model does not know.
    """
    credible = list(filter(_is_credible, statements))
    by_model, by_lexicon = [one for one in credible if one.model], [one for one in credible if not one.model]
    for one in statements:
        others = (by_lexicon if one.model else by_model) if _is_credible(one) else ()
        # The model gives each action one sentence, though a short text may order it in two.
        twins = [other for other in others if _agree(one, other, anywhere=reading.is_short and not one.model)]
        seconded = {act for twin in twins for act in twin.acts}
        attested = None if one.rule in team_rules else _attested(one, seconded, is_short=reading.is_short)
        yield replace(one, span=replace(one.span, attested=attested, answers=_question(one, reading)))


def _is_credible(statement: Statement) -> bool:
    if not statement.model:
        return not statement.tentative
    return statement.confidence >= (thresholds().routine if statement.stance is Stance.GRANT else thresholds().hold)


def _agree(one: Statement, other: Statement, *, anywhere: bool) -> bool:
    overlap = one.span.start < other.span.end and other.span.start < one.span.end
    return (one.stance is Stance.GRANT) == (other.stance is Stance.GRANT) and (anywhere or overlap)


def _attested(statement: Statement, seconded: Set[Act], *, is_short: bool) -> frozenset[Act] | None:
    """`seconded` are the acts that the other reader found. None if the words speak for themselves."""
    if _orders_command(statement) or _is_plain_limit(statement, is_short=is_short):
        return None
    # Any word may pass for the name of an unknown program.
    is_of_program = statement.stance is Stance.GRANT and statement.command and not statement.proposed
    acts = (act for act in statement.acts if not (is_of_program and act[0] is Kind.UNKNOWN))
    return frozenset(act for act in acts if _overlaps(act, seconded))


def _orders_command(statement: Statement) -> bool:
    """Whether it grants a command that its words start with, or say to run."""
    if statement.stance is not Stance.GRANT or not statement.command or statement.command[0].startswith("-"):
        return False
    is_run = re.search(rf"(?i:^|\b(?:run|execute):? )`?{re.escape(statement.command[0])}(?![\w/-])", statement.words)
    return bool(is_run) and not statement.second


def _is_plain_limit(statement: Statement, *, is_short: bool) -> bool:
    """Whether the lexicon read a limit that is worded as one. In a long text, loose names are seldom its target."""
    if statement.stance is Stance.GRANT or statement.model or statement.tentative:
        return False
    is_worded = forbids_or_consults(statement.words)
    return is_worded and statement.confidence >= thresholds().hold and (is_short or not statement.reach.names)


def _overlaps(act: Act, acts: Set[Act]) -> bool:
    """Whether it has an action in common with one of these. Either may stand for a whole kind."""
    return any(kind is act[0] and (action == act[1] or not (action and act[1])) for kind, action in acts)


def _question(statement: Statement, reading: Reading) -> str:
    """The agent's sentence that gives a short answer its action: the last to name it, else the last question."""
    reply = reading.around.end_of_reply
    is_answer = statement.proposed or len(statement.words) <= (_SHORT_ANSWER if statement.model else _BARE_ANSWER)
    if not (reply and is_answer) or _names_it(statement.words, statement):
        return ""
    parts = (part.replace("**", "").strip("*_#- \t") for part in reversed(_SENTENCE_END.split(reply)))
    sentences = [part for part in parts if part and not part.startswith("|")]  # a table's row says nothing alone
    questions = list(filter(ends_in_question, sentences))
    naming = (sentence for sentence in (*questions, *sentences) if _names_it(sentence, statement))
    return next(naming, questions[0] if questions else "")


def _names_it(text: str, statement: Statement) -> bool:
    telling = privileged(statement.acts) or statement.acts
    return any(_overlaps(act, acts) for acts in named_in(text) for act in telling)
