"""Glossing a sentence in another language into plain English orders."""

import unicodedata
from collections.abc import Container
from functools import lru_cache
from pathlib import Path
from time import monotonic

from lexicon.languages.actions import WORK
from lexicon.languages.clauses import CONDITIONS, Clause, split
from lexicon.languages.detection import OTHER, detect
from lexicon.languages.moods import Mood
from lexicon.languages.schema import Role
from lexicon.languages.sentence import GRANTS, Reading, is_conditional, read_clauses
from lexicon.languages.tables import OwnFile, load_language, own_files
from lexicon.languages.tokens import tokenise

UNREADABLE = "\0unreadable"
LENGTH_LIMIT = 2000  # characters in one foreign sentence


def gloss(sentence: str, english: Container[str], *, agent: bool = False, folder: Path | None = None) -> str | None:
    """The sentence's orders, permissions, bans and answers in English, which is "" if it holds none.

    The result is None for an English sentence, and UNREADABLE for one in a language that has no file. `english` holds
    the words that the grammar knows. With `agent`, the sentence is the agent's and its offers are glossed. `folder` may
    have the user's own files in a `languages` subfolder; a faulty one raises ValueError, naming its file and line.
    """
    own = _recent_files(folder, int(monotonic())) if folder else ()
    sentence = unicodedata.normalize("NFKC", sentence)
    names = detect(sentence, english, own)
    if not names:
        return None
    if names == [OTHER] or len(sentence) > LENGTH_LIMIT:
        return UNREADABLE
    languages = [load_language(name, own) for name in names]
    tokens, language = min(
        ((tokenise(sentence, language), language) for language in languages),
        key=lambda read: sum(token.role is Role.UNKNOWN for token in read[0]),
    )
    clauses = split(tokens, language.syntax)
    question = _take_question(clauses, agent=agent)
    readings = read_clauses(clauses, language.syntax, question=question)
    return _proposal(readings, question=question) if agent else _statements(readings, question=question)


@lru_cache(maxsize=8)
def _recent_files(folder: Path, second: int) -> tuple[OwnFile, ...]:
    """Listing the folder costs more than telling that a sentence is English, so it is done once a second."""
    return own_files(folder)


def _take_question(clauses: list[Clause], *, agent: bool) -> bool:
    """Whether the sentence asks something. A tag ("push it, ok?") is removed, and leaves an order an order."""
    question = any(clause.has(Role.QUESTION) for clause in clauses)
    for clause in clauses:
        clause.tokens = [token for token in clause.tokens if token.role is not Role.QUESTION or token.answer]
    clauses[:] = [clause for clause in clauses if clause.tokens]
    if question and len(clauses) > 1 and clauses[-1].answer:
        clauses.pop()
        return agent
    return question


def _statements(readings: list[Reading], *, question: bool) -> str:
    def anywhere(*roles: Role) -> bool:
        return any(reading.clause.has(*roles) and not reading.clause.answer for reading in readings)

    void = is_conditional(readings) or (question and not anywhere(Role.REQUEST, Role.CAN))
    asks = anywhere(Role.ASK)
    limited = anywhere(Role.UNTIL, Role.BEFORE, *CONDITIONS)
    lines = []
    for reading in readings:
        clause, mood = reading.clause, reading.mood
        if question and reading is readings[-1] and not anywhere(Role.REQUEST, Role.CAN):
            continue
        if clause.answer:
            lines.append("" if void and clause.answer == "yes" else clause.answer)
            continue
        if (asks and clause.has(Role.BEFORE)) or (mood is Mood.BAN and limited and not anywhere(Role.SAY)):
            mood = Mood.HOLD
        if not (void and mood in GRANTS):
            line = _line(reading, mood)
            lines.append(f"{line} until I say so" if line and mood is Mood.BAN and limited else line)
    if asks and not any(line.startswith("ask me") for line in lines):
        lines.append("ask me first")
    return ". ".join(dict.fromkeys(filter(None, lines)))


def _line(reading: Reading, mood: Mood) -> str:
    action = reading.action
    if action is None:
        # "Don't!" and "I'll do it" are about whatever was last proposed.
        bare = not reading.clause.has(Role.UNKNOWN, Role.NAME, Role.WITHOUT, Role.PLACE, Role.PASS)
        if mood is Mood.MINE and bare and reading.clause.has(Role.MINE):
            return "I will do it myself"
        return "no" if mood is Mood.BAN and bare and reading.clause.has(Role.DO, Role.ORDER) else ""
    if action.verb == WORK and mood is not Mood.ORDER and not (mood is Mood.BAN and _names_a_path(reading)):
        return ""
    standing = next((f" {token.gloss}" for token in reading.clause.tokens if token.role is Role.STANDING), "")
    match mood:
        case Mood.ORDER:
            return action.english()
        case Mood.PERMIT:
            return f"you can {action.english()}{standing}"
        case Mood.BAN:
            return f"do not {action.english(ban=True)}"
        case Mood.HOLD:
            return f"ask me before you {action.english(ban=True)}"
        case Mood.MINE:
            return f"I will {action.english(ban=True)} myself"
        case _:
            return ""


def _names_a_path(reading: Reading) -> bool:
    return (
        reading.head is not None
        and reading.clause.tokens[reading.head].gloss == "create"
        and reading.clause.has(Role.NAME)
    )


def _proposal(readings: list[Reading], *, question: bool) -> str:
    """The agent's offer as a question, or an item of its list as an order."""
    offer = question or any(reading.mood is Mood.OFFER for reading in readings)
    text = ""
    for reading in readings:
        if reading.action and reading.action.verb != "do" and reading.mood in (*GRANTS, Mood.OFFER, Mood.MINE):
            joint = " or " if reading.clause.joint is Role.OR else " and "
            text += (joint if text else "") + reading.action.english()
    return f"shall I {text}?" if text and offer else text
