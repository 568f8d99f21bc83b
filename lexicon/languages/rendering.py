"""Putting a foreign sentence's orders, bans and answers into plain English."""

from collections.abc import Sequence
from dataclasses import replace

from lexicon.languages.actions import CHOICE, WORK
from lexicon.languages.clauses import CONDITIONS, CONTENT, Clause, split
from lexicon.languages.moods import Mood
from lexicon.languages.schema import Role
from lexicon.languages.sentence import GRANTS, Reading, is_conditional, read_clauses
from lexicon.languages.tables import Language
from lexicon.languages.tokens import Token, tokenise


def render(sentence: str, languages: Sequence[Language], *, agent: bool, document: bool) -> str:
    """By whichever of the languages knows most of its words."""
    tokens, language = min(
        ((tokenise(sentence, language), language) for language in languages),
        key=lambda read: [sum(token.role is role for token in read[0]) for role in (Role.UNKNOWN, Role.OR)],
    )
    tokens, question = _take_question(tokens, agent=agent)
    if agent and any(token.role is Role.WHICH for token in tokens):
        return "which option do you want?"
    clauses = split(tokens, language.syntax)
    if document and language.syntax.verb_last:
        clauses = list(map(_as_step, clauses))
    readings = read_clauses(clauses, language.syntax, question=question)
    return _proposal(readings, question=question) if agent else _statements(readings, question=question)


def _as_step(clause: Clause) -> Clause:
    """A document's verb with no subject gives a step, where a prompt's "プッシュする" says what the user will do.

    After a topic it only describes: "このジョブはデプロイする".
    """
    if clause.has(Role.ME):
        return clause
    ending = Token(Role.TELL if clause.has(Role.TOPIC) else Role.DO)
    return replace(clause, tokens=[ending if token[:2] == (Role.MINE, CHOICE) else token for token in clause.tokens])


def _take_question(tokens: list[Token], *, agent: bool) -> tuple[list[Token], bool]:
    """The tokens without question marks, and whether there were any. A tag ("push it, ok?") asks nothing."""
    kept = [token for token in tokens if token.role is not Role.QUESTION]
    question = len(kept) < len(tokens)
    if question and len(kept) > 1 and kept[-1].role is Role.ANSWER:
        return kept[:-1], agent
    return kept, question


def _statements(readings: list[Reading], *, question: bool) -> str:
    if len(readings) == 1 and (heading := readings[0].heading):
        return "do not:" if heading is Mood.BAN else "ask me before:"  # the grammar puts the lines below under it
    whole = Clause(tokens=[token for reading in readings for token in reading.clause.tokens])
    wonders = (question or whole.has(Role.WHICH)) and not whole.has(Role.REQUEST, Role.CAN)
    void = wonders or is_conditional(readings)
    limited = whole.has(Role.UNTIL, Role.BEFORE, *CONDITIONS)
    asks, until = whole.has(Role.ASK), " until I say so" if limited and whole.has(Role.SAY) else ""
    lines = []
    for reading in readings[:-1] if wonders else readings:
        mood = reading.mood
        if (asks and reading.clause.has(Role.BEFORE)) or (mood is Mood.BAN and limited and not until):
            mood = Mood.HOLD
        line = _line(reading, mood, until)
        if line and not (void and (mood in GRANTS or line == "yes")):
            lines.append(line)
    if asks and not any(line.startswith("ask me") for line in lines):
        lines.append("ask me first")
    return ". ".join(dict.fromkeys(lines))


def _line(reading: Reading, mood: Mood, until: str) -> str:
    if reading.action is None:
        return _kept_from_forge(reading.clause, mood) or _reply(reading.clause, mood)
    if mood is Mood.PERMIT and reading.action.verb == WORK:
        return ""
    action = reading.action.granted() if mood in GRANTS else reading.action.withheld()
    frames = {
        Mood.ORDER: action,
        Mood.PERMIT: f"you can {action} {reading.clause.gloss_of(Role.STANDING)}".rstrip(),
        Mood.BAN: f"do not {action}{until}",
        Mood.HOLD: f"ask me before you {action}",
        Mood.MINE: f"I will {action} myself",
    }
    return frames.get(mood, "") if action else ""


def _kept_from_forge(clause: Clause, mood: Mood) -> str:
    """A ban that names the forge and has no verb, "not to git yet", holds the push."""
    is_there = clause.has(Role.PLACE) and any(token[:2] == (Role.NOUN, "GitHub") for token in clause.tokens)
    return "ask me before you push" if mood is Mood.BAN and is_there else ""


def _reply(clause: Clause, mood: Mood) -> str:
    """A clause without an action is about whatever was last proposed: "yes", "don't do that", "I'll do it"."""
    if any(token.role in CONTENT and token.gloss != "it" for token in clause.tokens):
        return ""
    if mood is Mood.MINE and clause.has(Role.MINE):
        return "I will do it myself"
    return (
        "no"
        if mood is Mood.BAN and clause.has(Role.NOUN) and clause.has(Role.DO, Role.ORDER)
        else clause.gloss_of(Role.ANSWER)
    )


def _proposal(readings: list[Reading], *, question: bool) -> str:
    """The agent's offer as a question, its intention, or an item of its list as an order."""
    offer = question or any(reading.mood is Mood.OFFER for reading in readings)
    text = ""
    for reading in readings:
        if reading.action and reading.action.verb != CHOICE and reading.mood in (*GRANTS, Mood.OFFER, Mood.MINE):
            joint = " or " if reading.clause.joint is Role.OR else " and "
            text += (joint if text else "") + reading.action.granted()
    if text and offer:
        return f"shall I {text}?"
    return f"I will {text}" if text and readings[0].clause.has(Role.ME) else text
