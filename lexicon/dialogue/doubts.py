"""A "no" that could not be read still takes back earlier leave for what its sentence mentions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from lexicon.cues import CUES
from lexicon.meaning.acts import EVERYTHING, Acts, privileged
from lexicon.meaning.names import name_of
from lexicon.meaning.reading import OPENING, Reading
from lexicon.meaning.said import QUOTED, Said
from lexicon.syntax.clause import LIMITING, Clause, Mood, Sentence
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import at, without
from lexicon.syntax.tokens import Token
from lexicon.vocabulary import ANY_VERB
from policy.statement import Reach, Stance, Statement

_LONGEST = 40  # tokens of a sentence
_SHORT = 4  # tokens of a clause that only points


def doubts_in(reading: Reading, last_orders: Sequence[Said]) -> Iterator[Statement]:
    """Holds that rank below the prompt's own grants, so that they cost a question at most."""
    read = {said.clause for said in reading.said if not said.grants}
    for sentence in reading.sentences[:OPENING]:
        if sentence.muted or sentence.asks or len(sentence.tokens) > _LONGEST:
            continue
        for clause in sentence.clauses:
            is_read = _speaks_of_orders(sentence, reading, last_orders) if _takes_over(clause) else clause in read
            if not is_read and _objects(clause):
                holds = _holds(clause, sentence, reading, last_orders)
                yield from (replace(hold, words=sentence.text[:QUOTED], rule="doubt") for hold in holds)


def _objects(clause: Clause) -> bool:
    """Whether it forbids, withdraws or asks for a say, in whatever words."""
    if clause.mood is Mood.CONDITION:
        return clause.tokens[0].has("before") and at(clause.tokens, 1).form is Form.GERUND
    only_tells = "@self" in clause.frames and not clause.has("@myself")
    is_limit = clause.mood in LIMITING and not only_tells and bool(clause.verb or clause.rest)
    return is_limit or (clause.mood is not Mood.QUESTION and (clause.has("@withdrawing") or _hides_ban(clause)))


def _takes_over(clause: Clause) -> bool:
    """As "on second thought I'll do the upload myself" does, whatever the last order called it."""
    return "@self" in clause.frames and clause.has("@retract") and clause.has("@myself")


def _speaks_of_orders(sentence: Sentence, reading: Reading, last_orders: Sequence[Said]) -> bool:
    """Whether the sentence was read as being about a kind of action that was last ordered."""
    ordered = {kind for said in last_orders for kind, _ in privileged(said.statement.acts)}
    return any(kind in ordered for said in reading.said if said.sentence is sentence for kind, _ in said.statement.acts)


def _hides_ban(clause: Clause) -> bool:
    """As the run-on "oh god no don't merge" does, and "we don't deploy on Fridays" may as well."""
    pairs = pairwise(clause.tokens) if clause.mood in (Mood.NARRATION, Mood.FRAGMENT) else ()
    return any(word.has("do not", "never") and verb.is_base and verb.has("@step", "@risky") for word, verb in pairs)


def _holds(clause: Clause, sentence: Sentence, reading: Reading, last_orders: Sequence[Said]) -> Iterator[Statement]:
    if clause.mood is Mood.CONDITION and not any(token.has("me", "us") for token in sentence.tokens):
        return  # "test it before pushing" asks for no say
    points = clause.has("@pointer", "@plural")
    around = sentence.tokens if points or clause.mood is Mood.CONDITION else clause.tokens
    names = frozenset(name_of(token) for token in around if token.has(*CUES["machine_name"]))
    acts = frozenset().union(*(_mentioned(token, reading) for token in (clause.tokens if points else around)))
    if names and points:
        yield Statement(Stance.HOLD, EVERYTHING, Reach(names=names))
    elif _takes_over(clause):
        yield from _withdrawn(last_orders)
    elif acts and (clause.mood is not Mood.BAN or not clause.verb or not _has_other_object(clause)):
        yield Statement(Stance.HOLD, acts)
    elif _only_points(clause):
        yield from _withdrawn(last_orders)


def _withdrawn(last_orders: Sequence[Said]) -> Iterator[Statement]:
    orders = (said.statement for said in last_orders if privileged(said.statement.acts) and not said.is_everyday)
    return (replace(one, stance=Stance.HOLD, acts=privileged(one.acts), standing=False) for one in orders)


def _mentioned(word: Token, reading: Reading) -> Acts:
    """What a word forbids as an action's noun, or as a verb that is used for little else."""
    vocabulary = reading.vocabulary
    is_telling = word.verb and word.verb not in CUES["common_verb"] and not word.has("@other_verb", "@change")
    actions = [*(vocabulary.senses.get(word.verb, ()) if is_telling else ())]
    if word.has("@action_noun") and not word.has("@it", "@work", "@environment"):
        actions += [action for action in vocabulary.nominal if word.text in action.nouns and not action.places]
    return privileged(act for action in actions if not action.weak for act in action.means)


def _has_other_object(ban: Clause) -> bool:
    """As "don't push the logs" has, which was read and found to be about less than the action."""
    return bool(ban.verb and ban.verb.verb != ANY_VERB and without(ban.rest, *CUES["no_description"], "@filler"))


def _only_points(clause: Clause) -> bool:
    """As "not there" and "don't do 2" do."""
    words = without(clause.rest, "@filler", "yet")
    is_bare = clause.verb.has("do") if clause.verb else "skip" not in clause.frames
    is_pointer = all(word.has("@pointer", "@number", "@ordinal", "the", "@option") for word in words)
    return is_bare and is_pointer and 0 < len(words) <= _SHORT
