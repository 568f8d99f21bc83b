"""Reading a sentence's clauses together: shared verbs, shared moods and conditions."""

from dataclasses import dataclass
from itertools import pairwise

from lexicon.languages.actions import CHOICE, IT, LIGHT, WORK, Action, find_head, is_fronted, read_action, read_verbless
from lexicon.languages.clauses import CONDITIONS, CONTENT, NAMES, Clause
from lexicon.languages.moods import Mood, is_sure, is_terse, mood_of
from lexicon.languages.phrasing import Phrase
from lexicon.languages.schema import Role, Syntax
from lexicon.languages.tables import glosses
from lexicon.languages.tokens import Token

GRANTS = (Mood.ORDER, Mood.PERMIT)


@dataclass
class Reading:
    clause: Clause
    head: int | None
    mood: Mood
    action: Action | None

    @property
    def is_thing(self) -> bool:
        """Whether the action comes from a noun that is as often an object: a PR, a tag."""
        word = None if self.head is None else self.clause.tokens[self.head]
        return word is not None and word.role is Role.NOUN and glosses().deeds[word.gloss] != word.gloss

    @property
    def heading(self) -> Mood | None:
        """The mood of what is listed after its colon: a ban after "forbidden:", and a hold after a less plain no."""
        refuses = self.mood in (Mood.BAN, Mood.HOLD) or self.clause.gloss_of(Role.ANSWER) == "no"
        if not (refuses and self.clause.leads and self.action is None):
            return None
        return Mood.BAN if self.mood is Mood.BAN and not self.clause.has(Role.UNKNOWN) else Mood.HOLD


def read_clauses(clauses: list[Clause], syntax: Syntax, *, question: bool) -> list[Reading]:
    readings = [_read(clause, syntax, question=question) for clause in clauses]
    _ban_lists(readings)
    # A mood spreads from the verb that carries it: forwards, or backwards where verbs come last.
    order = readings[::-1] if syntax.verb_last else readings
    for source, reading in zip([None, *order], order, strict=False):
        if source and source.mood is not Mood.ANSWER:
            joint = (source if syntax.verb_last else reading).clause.joint
            _share_verb(reading, source, joint, syntax)
            _share_mood(reading, source, joint, syntax)
        if reading.mood is Mood.PLAIN:
            reading.mood = Mood.ORDER if _stands_alone(reading, syntax) else Mood.MENTION
    _carry_narration(readings, syntax)
    for before, reading in pairwise(readings):
        is_shown = reading.clause.has(Role.COMMAND) and not (reading.action and reading.mood in GRANTS)
        if is_shown and before.clause.leads and before.mood in GRANTS:
            before.mood = Mood.MENTION  # the command after its colon narrows it, and a gloss would lose that
        if before.action and reading.action:
            _carry_object(before.action, reading.action)
    return readings


def is_conditional(readings: list[Reading]) -> bool:
    """Whether the sentence hangs on something that we cannot check, or takes itself back in words we cannot read."""
    return any(
        reading.clause.has(Role.DOUBT, *CONDITIONS)
        or (reading.clause.has(Role.AFTER) and (reading.action is None or reading.mood not in GRANTS))
        or (
            reading.action is None
            and reading.mood not in (Mood.HOLD, Mood.ANSWER)
            and (reading.clause.has(Role.LATER) or reading.clause.joint is Role.BUT)
        )
        for reading in readings
    )


def _read(clause: Clause, syntax: Syntax, *, question: bool) -> Reading:
    content = [token.role for token in clause.tokens if token.role in CONTENT]
    if syntax.verb_last and content[-1:] in ([Role.UNKNOWN], [Role.PASS]) and clause.has(*LIGHT, Role.AFTER):
        # An unknown verb with an order's ending is ordinary work, whatever its object mentions.
        return Reading(clause, None, mood_of(clause, None, syntax, question=question), Action(WORK, []))
    head = find_head(clause, syntax)
    action = read_verbless(clause, syntax) if head is None else read_action(clause, head, syntax)
    return Reading(clause, head, mood_of(clause, head, syntax, question=question), action)


def _ban_lists(readings: list[Reading]) -> None:
    mood = None
    for reading in readings:
        is_item = reading.mood is Mood.PLAIN or (reading.mood is Mood.ORDER and reading.clause.has(Role.DO))
        if mood and is_item:
            reading.mood = mood
        mood = reading.heading or mood


def _stands_alone(reading: Reading, syntax: Syntax) -> bool:
    if reading.clause.has(Role.LINK) or (reading.action and reading.action.verb == WORK):
        return True
    ends_on_verb = reading.head == len(reading.clause.tokens) - 1 and reading.clause.tokens[-1].role is Role.VERB
    if syntax.verb_last and ends_on_verb and is_fronted(reading.clause):
        return True  # a step leaves out its verb's ending: "対応内容を返信"
    return not reading.is_thing and is_terse(reading.clause, reading.head, syntax)


def _share_verb(reading: Reading, source: Reading, joint: Role | None, syntax: Syntax) -> None:
    """Give the neighbour's verb to a clause that only lists another object: "to dev, not to main"."""
    clause, action = reading.clause, source.action
    if not (action and action.spoken) or clause.has(*LIGHT, Role.AFTER) or reading.mood not in (Mood.PLAIN, Mood.BAN):
        return
    if reading.action and not (action.objects and (reading.is_thing or reading.action.verb == CHOICE)):
        return
    if clause.has(Role.WITHOUT):
        fits = clause.has(Role.MANNER) or any(token.text.startswith("--") for token in clause.tokens)
    else:
        goes_on = source.mood is Mood.BAN and (syntax.verb_last or not clause.has(Role.PLACE))
        listed = joint in (Role.AND, Role.OR) or reading.mood is Mood.BAN or goes_on
        scopes = {Role.NOUN, Role.PLACE, Role.MANNER, *NAMES}
        named = any(token.role in scopes and token.gloss != "anything" for token in clause.tokens)
        fits = listed and named and is_terse(clause, None, syntax)
    # "Push and a PR" lists two actions; "close the issue and the PR" lists two objects.
    if fits and not (reading.is_thing and (action.verb in glosses().complete or action.verb == WORK)):
        reading.head, reading.action = None, read_action(clause, None, syntax, action.spoken)


def _share_mood(reading: Reading, source: Reading, joint: Role | None, syntax: Syntax) -> None:
    clause = reading.clause
    if joint is Role.OR and source.mood is Mood.MENTION and source.clause.has(Role.NOT) and not clause.has(*LIGHT):
        reading.mood = Mood.MENTION  # "neither the push nor the deploy works"
    is_past_aside = source.clause.leads and source.clause.has(Role.WITHOUT)  # "without rerunning: edit a.py"
    if reading.mood not in (*GRANTS, Mood.PLAIN) or joint is Role.BUT or is_past_aside:
        return
    if syntax.verb_last and clause.has(Role.LINK, Role.AFTER):
        # "Commit and not push" orders a commit only if the two are set apart.
        apart = joint is Role.COMMA or source.clause.has(Role.TOPIC, Role.ME)
        if source.mood in (Mood.BAN, Mood.HOLD, Mood.MINE):
            reading.mood = Mood.ORDER if apart else Mood.MENTION
        elif source.action or joint is not Role.COMMA:
            reading.mood = source.mood
    elif joint is Role.OR and source.mood not in GRANTS and not syntax.verb_last:
        reading.mood = source.mood
    elif joint is Role.COMMA and reading.mood is Mood.PLAIN and _is_contrast(reading, source):
        reading.mood = Mood.MENTION
    elif reading.mood is Mood.PLAIN and (source.action or joint is not Role.COMMA) and not clause.has(Role.AFTER):
        verb = reading.head is not None and clause.tokens[reading.head].role is Role.VERB
        if source.mood not in GRANTS or verb or is_terse(clause, reading.head, syntax):
            reading.mood = source.mood
    if source.clause.has(Role.BEFORE) and joint in (Role.AND, Role.OR) and reading.mood is Mood.MENTION:
        clause.tokens.append(Token(Role.BEFORE))


def _is_contrast(reading: Reading, source: Reading) -> bool:
    """Whether it says a banned verb again, as a list under the ban would not: "别改测试，改实现"."""
    if source.mood is not Mood.BAN or reading.head is None or not (reading.action and source.action):
        return False
    verbs = {reading.action.spoken, source.action.spoken}
    return len(verbs) == 1 or verbs == {"touch", "edit"}


def _carry_narration(readings: list[Reading], syntax: Syntax) -> None:
    """No order follows "the CI builds and", "write a script that" or "ask me and then"."""
    describing = False
    for before, reading in pairwise(readings):
        clause = reading.clause
        nouns = {token.gloss for token in before.clause.tokens if token.role is Role.NOUN}
        writes = before.action is not None and before.action.spoken == "create"
        describing |= not nouns.isdisjoint(glosses().code) and (writes or clause.has(Role.ASIDE))
        # A relative clause with no action of its own, or an unknown verb and its article, brings no new subject.
        opening = [token.role for token in before.clause.tokens[:2]]
        unknown_verb = syntax.latin and opening == [Role.UNKNOWN, Role.FILLER] and not before.clause.has(Role.TELL)
        passing = before.action is None and (unknown_verb or before.clause.has(Role.ASIDE))
        narrated = before.mood in (Mood.MENTION, Mood.MINE) and clause.joint is Role.AND and not passing
        carried = (describing or narrated) and reading.mood in GRANTS and not is_sure(clause, reading.head, syntax)
        if carried or (describing and clause.has(Role.ASIDE)):
            reading.mood = Mood.MENTION
        elif before.clause.has(Role.ASK) and reading.mood in GRANTS and clause.joint in (Role.AND, None):
            reading.mood = Mood.HOLD


def _carry_object(earlier: Action, action: Action) -> None:
    """Supply the object that goes unsaid in "tag it and push", or that the gloss of "review PR 12" loses."""
    objects = earlier.objects
    tagged = earlier.verb == "tag" or any(word.gloss == "tag" for word in objects)
    if tagged and action.verb == "push" and not action.phrases:
        action.phrases = [Phrase("", [IT])]
    numbered = len(objects) > 1 and objects[0].gloss in glosses().numbered and objects[1].role is Role.NUMBER
    if numbered and action.verb in ("merge", "close") and all(word.gloss == "it" for word in action.objects):
        action.phrases = [Phrase("", objects), *(phrase for phrase in action.phrases if phrase.place)]
