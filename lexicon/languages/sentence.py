"""Reading a sentence's clauses together: shared verbs, shared moods and conditions."""

from dataclasses import dataclass

from lexicon.languages.actions import CONTENT, LIGHT, WORK, Action, Phrase, find_head, read_action
from lexicon.languages.clauses import CONDITIONS, NAMES, Clause
from lexicon.languages.moods import Mood, is_sure, is_terse, mood_of
from lexicon.languages.schema import Role, Syntax
from lexicon.languages.tables import glosses

GRANTS = (Mood.ORDER, Mood.PERMIT)


@dataclass
class Reading:
    clause: Clause
    head: int | None
    mood: Mood
    action: Action | None


def read_clauses(clauses: list[Clause], syntax: Syntax, *, question: bool) -> list[Reading]:
    readings = [_read(clause, syntax, question=question) for clause in clauses]
    # A mood spreads from the verb that carries it: forwards, or backwards where verbs come last.
    order = readings[::-1] if syntax.verb_last else readings
    for source, reading in zip([None, *order], order, strict=False):
        if reading.clause.answer:
            continue
        if source and not source.clause.answer:
            joint = (source if syntax.verb_last else reading).clause.joint
            _share_verb(reading, source, joint, syntax)
            _share_mood(reading, source, joint, syntax)
        if reading.mood is Mood.PLAIN:
            reading.mood = Mood.ORDER if _stands_alone(reading, syntax) else Mood.MENTION
    _follow_on(readings, syntax)
    return readings


def is_conditional(readings: list[Reading]) -> bool:
    """Whether the sentence hangs on something that we cannot check, or takes itself back in words we cannot read."""
    for reading in readings:
        clause = reading.clause
        if clause.answer:
            continue
        unread = reading.action is None and reading.mood is not Mood.HOLD
        if clause.has(Role.DOUBT, *CONDITIONS) or (unread and (clause.has(Role.LATER) or clause.joint is Role.BUT)):
            return True
    return False


def _read(clause: Clause, syntax: Syntax, *, question: bool) -> Reading:
    head = find_head(clause, syntax)
    mood = mood_of(clause, head, syntax, question=question)
    content = [token for token in clause.tokens if token.role in CONTENT]
    if syntax.verb_last and content and content[-1].role is Role.UNKNOWN and clause.has(*LIGHT):
        # An unknown verb with an order's ending is ordinary work, whatever its object mentions.
        mood = mood_of(clause, None, syntax, question=question)
        return Reading(clause, None, mood, None if mood in (Mood.BAN, Mood.MINE) else Action(WORK, []))
    if head is not None:
        return Reading(clause, head, mood, read_action(clause, head, syntax))
    verb = ""
    if content and all(token.role is Role.NUMBER or token.gloss in ("and", "it") for token in content):
        verb = "do" if content[0].role is Role.NUMBER else ""
    elif content and content[-1].role is Role.COMMAND and clause.has(*LIGHT, Role.NOT):
        verb = "run"
    return Reading(clause, None, mood, read_action(clause, None, syntax, verb) if verb else None)


def _is_thing(reading: Reading) -> bool:
    """Whether the clause's action comes from a noun that is as often an object: a PR, a tag."""
    word = None if reading.head is None else reading.clause.tokens[reading.head]
    return word is not None and word.role is Role.NOUN and glosses().deeds[word.gloss] != word.gloss


def _stands_alone(reading: Reading, syntax: Syntax) -> bool:
    if reading.clause.has(Role.LINK):
        return True
    return not _is_thing(reading) and is_terse(reading.clause, reading.head, syntax)


def _share_verb(reading: Reading, source: Reading, joint: Role | None, syntax: Syntax) -> None:
    """Give the neighbour's verb to a clause that only lists another object: "to dev, not to main"."""
    clause, action = reading.clause, source.action
    if action is None or clause.has(*LIGHT) or reading.mood not in (Mood.PLAIN, Mood.BAN):
        return
    if reading.action and not (action.objects and (_is_thing(reading) or reading.action.verb == "do")):
        return
    if clause.has(Role.WITHOUT):
        fits = clause.has(Role.MANNER) or any(token.text.startswith("--") for token in clause.tokens)
    else:
        listed = joint in (Role.AND, Role.OR) or Mood.BAN in (reading.mood, source.mood) or action.verb == WORK
        fits = listed and clause.has(Role.NOUN, Role.PLACE, Role.MANNER, *NAMES) and is_terse(clause, None, syntax)
    if fits and not (action.verb == WORK and (_is_thing(reading) or reading.mood is Mood.BAN)):
        reading.head, reading.action = None, read_action(clause, None, syntax, action.verb)
        if source.head is not None and source.clause.tokens[source.head].role is Role.VERB:
            reading.action = read_action(clause, None, syntax, source.clause.tokens[source.head].gloss)


def _share_mood(reading: Reading, source: Reading, joint: Role | None, syntax: Syntax) -> None:
    clause = reading.clause
    if reading.mood not in (*GRANTS, Mood.PLAIN) or joint is Role.BUT:
        return
    if clause.has(Role.LINK):
        if source.mood is Mood.BAN:
            # "Commit and not push" orders a commit only if the two are set apart.
            apart = joint is Role.COMMA or source.clause.has(Role.TOPIC)
            reading.mood = Mood.ORDER if apart else Mood.MENTION
        elif source.mood is not Mood.HOLD and not (source.mood is Mood.MINE and source.clause.has(Role.TOPIC)):
            reading.mood = source.mood
    elif joint is Role.OR and source.mood not in GRANTS and not syntax.verb_last:
        reading.mood = source.mood
    elif reading.mood is Mood.PLAIN and (source.action or joint is not Role.COMMA):
        if (
            source.mood not in GRANTS
            or is_terse(clause, reading.head, syntax)
            or joint is not Role.COMMA
            and syntax.latin
            and not _is_noun(reading)
        ):
            reading.mood = source.mood
        if source.clause.has(Role.BEFORE) and joint is not Role.COMMA:
            clause.tokens.append(next(token for token in source.clause.tokens if token.role is Role.BEFORE))


def _is_noun(reading: Reading) -> bool:
    return reading.head is None or reading.clause.tokens[reading.head].role is Role.NOUN


def _follow_on(readings: list[Reading], syntax: Syntax) -> None:
    """Carry forwards what a clause leaves behind: its subject, the code that it describes, the PR that it names."""
    describing = False
    for before, reading in zip(readings, readings[1:], strict=False):
        clause, action = reading.clause, reading.action
        nouns = {token.gloss for token in before.clause.tokens if token.role is Role.NOUN}
        writes = before.head is not None and before.clause.tokens[before.head].gloss == "create"
        describing |= not nouns.isdisjoint(glosses().code) and (writes or clause.has(Role.ASIDE))
        if describing and clause.has(Role.ASIDE):
            reading.mood = Mood.MENTION
        narrated = before.mood in (Mood.MENTION, Mood.MINE) and not before.clause.answer
        passing = before.clause.has(Role.ASIDE) and before.action is None
        carried = describing or (narrated and not passing and clause.joint is Role.AND)
        if carried and reading.mood in GRANTS and not is_sure(clause, reading.head, syntax):
            reading.mood = Mood.MENTION
        if action and before.action and action.verb in ("merge", "close"):
            _take_numbered(action, before.action)


def _take_numbered(action: Action, earlier: Action) -> None:
    if all(word.gloss == "it" for word in action.objects):
        for phrase in earlier.phrases:
            if phrase.words and phrase.words[0].gloss in glosses().numbered and len(phrase.words) > 1:
                action.phrases = [Phrase("", phrase.words), *(other for other in action.phrases if other.place)]
