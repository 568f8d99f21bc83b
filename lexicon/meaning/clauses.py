"""Going through a text clause by clause."""

from collections.abc import Sequence
from itertools import takewhile

from lexicon.action import Action
from lexicon.cues import CUES
from lexicon.meaning.antecedents import Resolved, resolved
from lexicon.meaning.blocks import code_line, pointed_command
from lexicon.meaning.commands import commands_in, runs
from lexicon.meaning.confinement import confinement, spared_files
from lexicon.meaning.coverage import privileged
from lexicon.meaning.draft import Draft
from lexicon.meaning.ellipsis import exceptions, is_nominal, last_spoken_of
from lexicon.meaning.fallbacks import banned_flags, loose_limits
from lexicon.meaning.homonyms import has_other_sense
from lexicon.meaning.idioms import is_about_behaviour, mistaken_act
from lexicon.meaning.objects import Objects
from lexicon.meaning.said import Said, said_in
from lexicon.syntax.clause import DIRECTIVE, GRANTING, Clause, Mood, Sentence
from lexicon.syntax.layout import Voice
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import at
from lexicon.syntax.stances import stance_of
from lexicon.syntax.tokens import token_of
from policy.kinds import Kind
from policy.statement import NOTHING, Stance, Statement

_MOST_SAID = 12_000  # statements of one text, after which only its limits are read
_BOUND = 64  # clauses on either side of a condition that it may bind
_MOVES = frozenset((Kind.WRITE, step) for step in ("switch", "merge", "commit", ""))


def read_clause(draft: Draft, clause: Clause, place: int) -> None:
    """Add what the clause says to the draft."""
    sentence, stance = draft.sentences[place], stance_of(clause)
    if not stance or _is_mute(clause, sentence, stance) or (stance is Stance.GRANT and len(draft.said) > _MOST_SAID):
        return
    spared = spared_files(draft, clause, place)
    commands = commands_in(clause, draft.vocabulary) or pointed_command(draft, clause, place)
    for command in commands:
        draft.said += draft.spell_out(command, stance, clause, sentence)
    if clause.mood is Mood.BAN and (flags := banned_flags(draft, clause, place, stance)):
        draft.said += flags
    elif clause.verb is None and not is_nominal(clause):
        _elliptical(draft, clause, place, stance)
    elif stance is Stance.GRANT or not _bans_command_alone(clause, commands):
        _by_senses(draft, clause, place, stance, spelled=bool(commands))
    draft.said += spared


def _bans_command_alone(clause: Clause, commands: Sequence[str]) -> bool:
    """As "don't run `make x`" does. What "don't use gpu1" names may be a machine too."""
    first = at(clause.rest, 0)
    return bool(commands) and runs(clause) and not (first.has("@host", "@numbered") or first.is_unknown)


def read_text(draft: Draft) -> Draft:
    """Add what each sentence says to the draft."""
    sentences = draft.sentences
    for place in range(len(sentences)):
        if sentences[place].line.voice is Voice.CODE:
            draft.said += code_line(draft, place)
            continue
        for clause in sentences[place].clauses:
            if clause.mood is Mood.CONDITION:
                _without(draft, clause, place)
            elif clause.mood in DIRECTIVE:
                read_clause(draft, clause, place)
    return draft


def _is_mute(clause: Clause, sentence: Sentence, stance: Stance) -> bool:
    """A pasted line grants nothing, and a heading such as "Deploy" orders nothing."""
    is_pasted = sentence.muted and stance is Stance.GRANT
    is_title = sentence.line.heading and (not clause.frames or "why not" in clause.frames)
    return is_pasted or is_title


def _by_senses(draft: Draft, clause: Clause, place: int, stance: Stance, spelled: bool) -> None:
    objects = draft.text.objects(clause.rest)
    if stance is Stance.GRANT and (act := mistaken_act(draft, clause, place, objects)):
        draft.idioms.append(said_in(clause, draft.sentences[place], Statement(stance, frozenset({act}))).statement)
        return
    found = _statements(draft, clause, place, stance, objects)
    if stance is Stance.GRANT and is_about_behaviour(clause):
        draft.idioms += [said.statement for said in found if privileged(said.statement.acts)]
        found = [said for said in found if not privileged(said.statement.acts)]
    if stance is not Stance.GRANT and (named := resolved(draft, clause, place)) and _is_open(found, clause, named):
        objects = draft.text.objects(named.rest)
        found = _statements(draft, clause, place, stance, objects) or found
    firm = [said for said in found if said.action and not said.action.weak]
    if stance is Stance.GRANT and has_other_sense(draft, clause, place, objects, firm):
        return
    if not found and clause.verb is None:
        _elliptical(draft, clause, place, stance)
    if stance is not Stance.GRANT and not spelled:
        draft.said += loose_limits(draft, clause, place, stance, objects, found)
    for said in found:
        draft.said += [said, *confinement(draft, said, objects)]
        _note_branch(draft, said)


def _is_open(found: Sequence[Said], clause: Clause, named: Resolved) -> bool:
    """Whether a limit says more with the name in the place of its pronoun than as it stands."""
    firm = [said for said in found if said.action and not said.action.weak]
    is_guess = any(said.statement.reach.facets or said.forbids_all_work for said in firm)
    is_placed = at(clause.rest, -1).has("there") or at(clause.rest, -2).has("@preposition")  # "no deploys there"
    return not firm or is_placed or (named.is_topic and is_guess)


def _statements(draft: Draft, clause: Clause, place: int, stance: Stance, objects: Objects) -> list[Said]:
    actions = draft.senses(clause.verb, clause, place, objects, stance)
    if clause.verb is None and (not actions or objects.has("@known_path")):  # "the migrations" are files too
        actions = [*actions, *_senses_of_place(draft, clause, place, objects, stance)]
    fresh = (one for one in actions if stance is not Stance.GRANT or not _repeats_work(draft, one, objects))
    stances = ((action, Stance.BAN if action.keeps else stance) for action in fresh)
    return [said for action, own in stances if (said := draft.state(clause, place, own, action, objects))]


def _senses_of_place(draft: Draft, clause: Clause, place: int, objects: Objects, stance: Stance) -> list[Action]:
    """Read "gpu1 is off limits" as "don't access gpu1", and "staging is all yours" as "you may touch staging"."""
    if clause.frames.isdisjoint({"@barred", "@yours"}):
        return []
    is_private = any(path.raw.startswith(("~", "/", ".")) for path in objects.having("@path"))
    is_closed_file = (is_private or objects.has("@secret")) and any("limits" in frame for frame in clause.frames)
    verb = "access" if is_closed_file or objects.has("@host", "@numbered") else "touch"
    return draft.senses(token_of(verb, draft.vocabulary), clause, place, objects, stance)


def _repeats_work(draft: Draft, action: Action, objects: Objects) -> bool:
    """One order to work says as much as a hundred, unless it names a file."""
    if not action.everyday or objects.has("@path", "@known_path", "files"):
        return False
    repeats, draft.has_work = draft.has_work, True
    return repeats


def _note_branch(draft: Draft, said: Said) -> None:
    """Remember which branch the steps so far lead to."""
    statement = said.statement
    if said.grants and statement.speaks_of(Kind.WRITE, "branch"):
        draft.branches = NOTHING
    elif said.grants and not _MOVES.isdisjoint(statement.acts):
        draft.branches = statement.reach.branches or draft.branches


def _elliptical(draft: Draft, clause: Clause, place: int, stance: Stance) -> None:
    """An exception under a line such as "Don't delete anything except:" is read against that line."""
    rule = clause.parent
    if rule and "@except" in clause.frames - rule.frames and not last_spoken_of(draft, place):
        read_clause(draft, rule, place)
    found = list(exceptions(draft, clause, place, stance))
    if not found and _rules_out_place(clause, draft.sentences[place]):
        objects = draft.text.objects(clause.rest)
        actions = draft.senses(token_of("do", draft.vocabulary), clause, place, objects, stance)
        found = draft.read_as(clause, place, stance, actions)
    draft.said += found


def _rules_out_place(clause: Clause, sentence: Sentence) -> bool:
    """As "Not on main." and "Never in production." do."""
    opens = clause is sentence.clauses[0] and clause.mood is Mood.BAN and at(clause.rest, 0).has("on", "in", "to")
    return opens and clause.has("@trunk", "@environment") and not sentence.asks


def _without(draft: Draft, condition: Clause, place: int) -> None:
    """The push is banned in "commit without pushing", and ordered in "don't stop without pushing"."""
    words = condition.rest
    if len(words) < 2 or not words[0].has("without"):
        return
    if words[1].form is not Form.GERUND and not words[1].has("@flag", "force"):
        return
    verb, spot = words[1], draft.text.passages.position(condition, place)
    near = draft.sentences[place].clauses[max(spot - _BOUND, 0) : spot + _BOUND]
    main = next((clause for clause in near if condition in clause.conditions), None)
    if main and main.mood in GRANTING - {Mood.OFFER}:
        verbs = list(takewhile(lambda word: word.form is Form.GERUND, words[1:]))
        for listed in verbs if verbs else (None,):
            read_clause(draft, Clause(words[1:], mood=Mood.BAN, verb=listed, rest=words[len(verbs) + 1 :]), place)
    elif main and main.mood is Mood.BAN and main.has(*CUES["ending"]):
        read_clause(draft, Clause([verb], mood=Mood.ORDER, verb=verb), place)
