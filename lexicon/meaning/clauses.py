"""Going through a text clause by clause."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from lexicon.action import Action
from lexicon.cues import CUES
from lexicon.meaning.antecedents import clauses_before, resolved
from lexicon.meaning.blocks import code_line, pointed_command
from lexicon.meaning.commands import commands_in, runs
from lexicon.meaning.confinement import confinement
from lexicon.meaning.ellipsis import exceptions, is_nominal, last_spoken_of
from lexicon.meaning.fallbacks import banned_flags, loose_limits
from lexicon.meaning.homonyms import has_other_sense
from lexicon.meaning.names import NO_NAME
from lexicon.meaning.objects import Objects
from lexicon.meaning.reading import OPENING, Reading
from lexicon.meaning.said import Said
from lexicon.syntax.clause import DIRECTIVE, GRANTING, Clause, Mood, Sentence
from lexicon.syntax.layout import Voice
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import at, without
from lexicon.syntax.stances import stance_of
from lexicon.syntax.tokens import Token, token_of
from lexicon.syntax.verbs import set_verb
from policy.kinds import Kind
from policy.statement import NOTHING, Stance

_MOST_SAID = 12_000  # statements of one text, after which only its limits are read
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
    if not stance or _is_mute(clause, sentence, stance) or (stance is Stance.GRANT and len(reading.said) > _MOST_SAID):
        return
    commands = commands_in(clause, reading.vocabulary) or pointed_command(reading, clause, place)
    for command in commands:
        reading.said += reading.spell_out(command, stance, clause, sentence)
    if clause.mood is Mood.BAN and (flags := banned_flags(reading, clause, place, stance)):
        reading.said += flags
    elif _is_pro_verb(clause) and not _is_label(sentence):
        _ban_last_mentioned(reading, clause, place)
    elif clause.verb is None and _is_taken_over(clause):
        _taken_over(reading, clause, place)
    elif clause.verb is None and not is_nominal(clause):
        _elliptical(reading, clause, place, stance)
    elif stance is Stance.GRANT or not _bans_command_alone(clause, commands):
        _by_senses(reading, clause, place, stance, spelled=bool(commands))


def _bans_command_alone(clause: Clause, commands: Sequence[str]) -> bool:
    """As "don't run `make x`" does. What "don't use gpu1" names may be a machine too."""
    first = at(clause.rest, 0)
    return bool(commands) and runs(clause) and not (first.has("@host", "@numbered") or first.is_unknown)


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
    is_title = sentence.line.heading and (not clause.frames or "why not" in clause.frames)
    return is_pasted or is_title


def _by_senses(reading: Reading, clause: Clause, place: int, stance: Stance, spelled: bool) -> None:
    objects, found = _best_reading(reading, clause, place, stance)
    if stance is Stance.GRANT and has_other_sense(reading, clause, place, objects, _firm(found)):
        return
    if not found and clause.verb is None:
        _elliptical(reading, clause, place, stance)
    if not found and _is_taken_over(clause):
        _taken_over(reading, clause, place)
    if stance is not Stance.GRANT and not spelled:
        reading.said += loose_limits(reading, clause, place, stance, objects, found)
    for said in found:
        reading.said += [said, *confinement(reading, said, objects)]
        _note_branch(reading, said)


def _best_reading(reading: Reading, clause: Clause, place: int, stance: Stance) -> tuple[Objects, list[Said]]:
    """The clause as it stands, or with a name in the place of its pronoun if that says more."""
    objects = reading.text.objects(clause.rest)
    found = _statements(reading, clause, place, stance, objects)
    is_empty = stance is Stance.GRANT and (clause.verb is None or clause.verb.has(*CUES["empty_verb"]))
    named = None if is_empty else resolved(reading, clause, place)
    if not named:
        return objects, found
    firm = _firm(found)
    is_guess = any(said.statement.reach.facets or said.forbids_all_work for said in firm)
    others = reading.text.objects(named.rest)
    if stance is Stance.GRANT and firm:
        is_unsure = all(_is_guessed(said, clause) for said in firm) and named.is_topic
        return others, (is_unsure and _firm(_statements(reading, clause, place, stance, others))) or found
    is_placed = at(clause.rest, -1).has("there") or at(clause.rest, -2).has("@preposition")  # "no deploys there"
    if firm and not (is_placed or (named.is_topic and is_guess)):
        return objects, found
    better = _statements(reading, clause, place, stance, others)
    if stance is Stance.GRANT:
        return others, found + _firm(better)
    return others, better or found


def _firm(found: Sequence[Said]) -> list[Said]:
    return [said for said in found if said.action and not said.action.weak]


def _is_guessed(said: Said, clause: Clause) -> bool:
    """Whether its sense came from the last noun before the pronoun, or its "there" led nowhere."""
    objects = said.action.objects if said.action else NOTHING
    takes_pronoun = not objects or not objects.isdisjoint({"@it", "@pointer"})
    return not said.statement.reach.facets and (clause.has("there") or not takes_pronoun)


def _statements(reading: Reading, clause: Clause, place: int, stance: Stance, objects: Objects) -> list[Said]:
    actions = reading.senses(clause.verb, clause, place, objects, stance)
    if clause.verb is None and (not actions or objects.has("@known_path")):  # "the migrations" are files too
        actions = [*actions, *_senses_of_place(reading, clause, place, objects, stance)]
    fresh = (one for one in actions if stance is not Stance.GRANT or not _repeats_work(reading, one, objects))
    stances = ((action, Stance.BAN if action.keeps else stance) for action in fresh)
    return [said for action, own in stances if (said := reading.state(clause, place, own, action, objects))]


def _senses_of_place(reading: Reading, clause: Clause, place: int, objects: Objects, stance: Stance) -> list[Action]:
    """Read "gpu1 is off limits" as "don't access gpu1", and "staging is all yours" as "you may touch staging"."""
    if clause.frames.isdisjoint({"@barred", "@yours"}):
        return []
    is_private = any(path.raw.startswith(("~", "/", ".")) for path in objects.having("@path"))
    is_closed_file = (is_private or objects.has("@secret")) and any("limits" in frame for frame in clause.frames)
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


def _is_pro_verb(clause: Clause) -> bool:
    """As in "..., so don't" and "never do that again"."""
    if clause.mood is not Mood.BAN or clause.frames.isdisjoint(CUES["pro_verb_frame"]) or clause.payload:
        return False
    words = without(clause.rest, "@filler", "@standing", "yet", "anymore")
    if not clause.verb:
        return not words and "not" not in clause.frames
    return clause.verb.has("do") and len(words) == 1 and words[0].has(*CUES["singular_pronoun"])


def _is_label(sentence: Sentence) -> bool:
    """As "Never:" is, over a list."""
    return sentence.is_set_off and len(sentence.clauses) == 1


def _ban_last_mentioned(reading: Reading, clause: Clause, place: int) -> None:
    """Ban the action that "you restarted nginx" or "pushing is risky" mentions."""
    for other in clauses_before(reading, clause, place):
        for spot, word in enumerate(other.tokens[:_BOUND]):
            if word.verb and not word.has("do", "@finite"):
                ban = replace(clause, verb=word, rest=[])
                set_verb(ban, word, other.tokens[spot + 1 :], reading.vocabulary)
                found = _statements(reading, ban, place, Stance.BAN, reading.text.objects(ban.rest))
                if found := [replace(said, clause=clause) for said in found if said.action and said.action.competes]:
                    reading.said += found
                    return


def _is_taken_over(clause: Clause) -> bool:
    return "@self" in clause.frames and clause.has("@myself")


def _taken_over(reading: Reading, clause: Clause, place: int) -> None:
    """Hold back whatever action "I'll press the merge button myself" mentions."""
    for token in dict.fromkeys(token for token in clause.rest if _names_step(token)):
        verb, rest = (token, []) if token.verb else (None, [token])
        read_clause(reading, Clause([token], mood=Mood.HOLD, frames=frozenset({"@self"}), verb=verb, rest=rest), place)


def _names_step(word: Token) -> bool:
    return (
        word.has("@step", "@pr") or word.form is Form.GERUND or (word.has("@action_noun") and word.form is Form.THIRD)
    )


def _elliptical(reading: Reading, clause: Clause, place: int, stance: Stance) -> None:
    """An exception under a line such as "Don't delete anything except:" is read against that line."""
    rule = clause.parent
    if rule and "@except" in clause.frames - rule.frames and not last_spoken_of(reading, place):
        read_clause(reading, rule, place)
    found = list(exceptions(reading, clause, place, stance))
    if not found and _rules_out_place(clause, reading.sentences[place]):
        objects = reading.text.objects(clause.rest)
        actions = reading.senses(token_of("do", reading.vocabulary), clause, place, objects, stance)
        found = reading.read_as(clause, place, stance, actions)
    reading.said += found


def _rules_out_place(clause: Clause, sentence: Sentence) -> bool:
    """As "Not on main." and "Never in production." do."""
    opens = clause is sentence.clauses[0] and clause.mood is Mood.BAN and at(clause.rest, 0).has("on", "in", "to")
    return opens and clause.has("@trunk", "@environment") and not sentence.asks


def _without(reading: Reading, condition: Clause, place: int) -> None:
    """The push is banned in "commit without pushing", and ordered in "don't stop without pushing"."""
    words = condition.rest
    if len(words) < 2 or not words[0].has("without"):
        return
    if words[1].form is not Form.GERUND and not words[1].has("@flag", "force"):
        return
    verb, spot = words[1], reading.text.passages.position(condition, place)
    near = reading.sentences[place].clauses[max(spot - _BOUND, 0) : spot + _BOUND]
    main = next((clause for clause in near if condition in clause.conditions), None)
    if main and main.mood in GRANTING - {Mood.OFFER}:
        verbs = list(takewhile(lambda word: word.form is Form.GERUND, words[1:]))
        for listed in verbs if verbs else (None,):
            read_clause(reading, Clause(words[1:], mood=Mood.BAN, verb=listed, rest=words[len(verbs) + 1 :]), place)
    elif main and main.mood is Mood.BAN and main.has(*CUES["ending"]):
        read_clause(reading, Clause([verb], mood=Mood.ORDER, verb=verb), place)
