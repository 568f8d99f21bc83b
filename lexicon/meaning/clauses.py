"""Going through a text clause by clause."""

from collections.abc import Iterable

from lexicon.action import Action
from lexicon.cues import CUES
from lexicon.meaning.acts import EVERYTHING
from lexicon.meaning.blocks import code_line, pointed_command
from lexicon.meaning.commands import commands_in, runs
from lexicon.meaning.confinement import confinement
from lexicon.meaning.ellipsis import exceptions, is_nominal, last_spoken_of
from lexicon.meaning.names import NO_NAME, texts
from lexicon.meaning.objects import Objects
from lexicon.meaning.reading import OPENING, Reading
from lexicon.meaning.said import Said, said_in
from lexicon.syntax.clause import DIRECTIVE, GRANTING, Clause, Mood, Sentence
from lexicon.syntax.layout import Voice
from lexicon.syntax.phrases import Form
from lexicon.syntax.stances import stance_of
from lexicon.syntax.tokens import token_of
from policy.kinds import Kind
from policy.statement import NOTHING, Reach, Stance, Statement

_BOUND = 64  # clauses on either side of a condition that it may bind
_MOVES = frozenset((Kind.WRITE, step) for step in ("switch", "merge", "commit", ""))


def read_text(reading: Reading, twin: Reading | None = None) -> Reading:
    """Earlier turns bear only on a text's opening, so the rest is taken from a `twin` that read the same text."""
    count = len(reading.sentences)
    _read_sentences(reading, range(min(count, OPENING)))
    reading.opening = len(reading.said)
    if twin and _outline(twin) == _outline(reading):
        reading.said += twin.said[twin.opening :]
    else:
        _read_sentences(reading, range(OPENING, count))
    return reading


def read_clause(reading: Reading, clause: Clause, place: int) -> None:
    """Add what the clause says to the reading."""
    sentence, stance = reading.sentences[place], stance_of(clause)
    if not stance or _is_mute(clause, sentence, stance):
        return
    commands = commands_in(clause, reading.vocabulary) or pointed_command(reading, clause, place)
    for command in commands:
        reading.said += reading.spell_out(command, stance, clause, sentence)
    if clause.verb is None and _is_taken_over(clause):
        _taken_over(reading, clause, place)
    elif clause.verb is None and not is_nominal(clause):
        _elliptical(reading, clause, place, stance)
    elif stance is Stance.GRANT or not (commands and runs(clause)):  # "don't run `make x`" bans that command alone
        _by_senses(reading, clause, place, stance, spelled=bool(commands))


def _outline(reading: Reading) -> list[object]:
    """All that the rest of a text can depend on in its opening."""
    opening = (said.statement for said in reading.said[: reading.opening])
    return [reading.setting, *((one.stance, one.acts, one.reach.branches) for one in opening)]


def _read_sentences(reading: Reading, places: Iterable[int]) -> None:
    sentences = reading.sentences
    for place in places:
        if sentences[place].line.voice is Voice.CODE:
            reading.said += code_line(reading, place)
            continue
        for clause in sentences[place].clauses:
            if clause.mood is Mood.CONDITION:
                _without(reading, clause, place)
            elif clause.mood in DIRECTIVE:
                read_clause(reading, clause, place)


def _is_mute(clause: Clause, sentence: Sentence, stance: Stance) -> bool:
    """A pasted line grants nothing, and a heading such as "Deploy" orders nothing."""
    is_pasted = sentence.muted and stance is Stance.GRANT
    is_title = sentence.line.heading and not clause.frames
    return is_pasted or is_title


def _by_senses(reading: Reading, clause: Clause, place: int, stance: Stance, spelled: bool) -> None:
    objects = reading.text.objects(clause.rest)
    actions = reading.senses(clause.verb, clause, place, objects, stance)
    if not actions and clause.verb is None:
        actions = _senses_of_place(reading, clause, place, objects, stance)
    if not actions and clause.verb is None:
        _elliptical(reading, clause, place, stance)
    if clause.mood is Mood.BAN and not spelled and all(action.weak for action in actions):
        _unclear_ban(reading, clause, place, objects)
    if not actions and _is_taken_over(clause):
        _taken_over(reading, clause, place)
    for action in actions:
        is_repeat = stance is Stance.GRANT and _repeats_work(reading, action, objects)
        if not is_repeat and (said := reading.state(clause, place, stance, action, objects)):
            reading.said += [said, *confinement(reading, said, objects)]
            _note_branch(reading, said)


def _senses_of_place(reading: Reading, clause: Clause, place: int, objects: Objects, stance: Stance) -> list[Action]:
    """Read "gpu1 is off limits" as "don't access gpu1", and "staging is all yours" as "you may touch staging"."""
    if clause.frames.isdisjoint({"@barred", "@yours"}):
        return []
    is_closed_file = objects.has("@path") and any("limits" in frame for frame in clause.frames)
    verb = "access" if is_closed_file or objects.has("@host", "@numbered") else "touch"
    return reading.senses(token_of(verb, reading.vocabulary), clause, place, objects, stance)


def _repeats_work(reading: Reading, action: Action, objects: Objects) -> bool:
    """One order to work says as much as a hundred, unless it names a file."""
    if not action.everyday or objects.has("@path", "@known_path"):
        return False
    repeats, reading.has_work = reading.has_work, True
    return repeats


def _note_branch(reading: Reading, said: Said) -> None:
    """Remember which branch the steps so far lead to."""
    statement = said.statement
    if said.grants and statement.speaks_of(Kind.WRITE, "branch"):
        reading.branches = NOTHING
    elif said.grants and not _MOVES.isdisjoint(statement.acts):
        reading.branches = statement.reach.branches - {NO_NAME} or reading.branches


def _unclear_ban(reading: Reading, clause: Clause, place: int, objects: Objects) -> None:
    """A ban whose verb cannot be placed still takes back earlier leave for what it names: "don't hammer gpu1"."""
    named = texts(objects.having("@host", "@numbered", "@environment", "@handle"))
    if clause.verb and named and not reading.text.document:
        hold = Statement(Stance.HOLD, EVERYTHING, Reach(names=frozenset(named)), rule="unclear")
        reading.said.append(said_in(clause, reading.sentences[place], hold))


def _is_taken_over(clause: Clause) -> bool:
    return "@self" in clause.frames and clause.has("@myself")


def _taken_over(reading: Reading, clause: Clause, place: int) -> None:
    """Hold back whatever action "I'll press the merge button myself" mentions."""
    for token in dict.fromkeys(token for token in clause.rest if token.has("@step", "@pr")):
        verb, rest = (token, []) if token.verb else (None, [token])
        read_clause(reading, Clause([token], mood=Mood.HOLD, frames=frozenset({"@self"}), verb=verb, rest=rest), place)


def _elliptical(reading: Reading, clause: Clause, place: int, stance: Stance) -> None:
    """An exception under a line such as "Don't delete anything except:" is read against that line."""
    rule = clause.parent
    if rule and "@except" in clause.frames - rule.frames and not last_spoken_of(reading, place):
        read_clause(reading, rule, place)
    reading.said += list(exceptions(reading, clause, place, stance))


def _without(reading: Reading, condition: Clause, place: int) -> None:
    """The push is banned in "commit without pushing", and ordered in "don't stop without pushing"."""
    words = condition.rest
    if len(words) < 2 or not words[0].has("without") or words[1].form is not Form.GERUND:
        return
    verb, at = words[1], reading.text.passages.position(condition, place)
    near = reading.sentences[place].clauses[max(at - _BOUND, 0) : at + _BOUND]
    main = next((clause for clause in near if condition in clause.conditions), None)
    if main and main.mood in GRANTING - {Mood.OFFER}:
        read_clause(reading, Clause(condition.tokens, mood=Mood.BAN, verb=verb, rest=words[2:]), place)
    elif main and main.mood is Mood.BAN and main.has(*CUES["ending"]):
        read_clause(reading, Clause([verb], mood=Mood.ORDER, verb=verb), place)
