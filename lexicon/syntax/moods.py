"""The mood and the verb of one clause, from its own words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from lexicon.cues import CUES
from lexicon.syntax.clause import Clause, Mood, bare_mood
from lexicon.syntax.frames import take_frames
from lexicon.syntax.phrases import Form
from lexicon.syntax.predicates import take_causative, take_predicate, take_read_only
from lexicon.syntax.spans import END, any_has, at, first_without, place_of, without
from lexicon.syntax.tokens import Token, token_of
from lexicon.syntax.typos import corrected
from lexicon.syntax.verbs import set_verb
from lexicon.vocabulary import ANY_VERB, Vocabulary

_FINITE = frozenset({"@finite", "@fine", "@barred", "@passive_ban", "@passive_order"})
_RELATIVES = frozenset({"@subject", "@payload", "@free_relative"})
_SENSELESS = frozenset({"@keeping", "@regarding", "@causative"})  # verbs that only the grammar may know
_INFLECTIONS = ("ed", "ing", "s", "ly")


def analyse(clause: Clause, vocabulary: Vocabulary, agent: bool) -> None:
    """Fill in the clause's mood, verb and objects."""
    clause.standing = clause.has("@standing")
    if "@condition" in first_without(clause.tokens, "@filler", "@only").tags:
        clause.mood, clause.rest = Mood.CONDITION, clause.tokens
        return
    if _is_listed_infinitive(clause):
        clause.tokens = clause.tokens[1:]
    if not agent and _is_relative_order(clause):
        clause.tokens = _with_pronoun(clause.tokens[1:], vocabulary)
    body = clause.rest = clause.tokens[take_frames(clause, agent) :]
    if (
        not body
        or take_read_only(clause, vocabulary)
        or take_predicate(clause, body, vocabulary)
        or take_causative(clause, body, vocabulary)
    ):
        return
    _read_body(clause, body, vocabulary, agent)
    if "@nothing" in at(clause.rest, 0).tags and clause.mood in (Mood.ORDER, Mood.FRAGMENT):
        is_subject = not clause.verb and _looks_third(at(clause.rest, 1))  # "nothing references it"
        clause.mood = Mood.NARRATION if is_subject else Mood.BAN  # "push nothing"


def _looks_third(word: Token) -> bool:
    return word.text.endswith("s") and not word.text.endswith(("ous", "ss")) and not word.has("@passive")


def _is_listed_infinitive(clause: Clause) -> bool:
    """As in "you are allowed to restart and | to post"."""
    if "to" not in clause.tokens[0].tags or clause.joiners.isdisjoint({"@list", ","}):
        return False
    verb = at(clause.tokens, 1)
    return verb.is_base and not verb.has("@environment")


def _is_relative_order(clause: Clause) -> bool:
    """As in "gpu1, | which you may ssh into"."""
    frame = at(clause.tokens, 1)
    is_addressed = frame.text.startswith("you ") and frame.has("@permit", "@ban", "@order")
    return clause.tokens[0].text == "which" and bool(clause.joiners) and is_addressed and at(clause.tokens, 2).is_base


def _with_pronoun(tokens: Sequence[Token], vocabulary: Vocabulary) -> list[Token]:
    """The frame and the verb, with "it" where the object is missing."""
    is_stranded = len(tokens) == 3 and tokens[2].has("@preposition")
    end = 3 if is_stranded else 2
    return [*tokens[:end], token_of("it", vocabulary), *tokens[end:]]


def _read_body(clause: Clause, body: Sequence[Token], vocabulary: Vocabulary, agent: bool) -> None:
    """Read what follows the frames as a request, a question, an order or a statement."""
    head = corrected(body[0], vocabulary)
    framed = clause.mood is not Mood.FRAGMENT
    if not framed and _opens_question(head):
        clause.mood = Mood.QUESTION
    elif head.verb and _heads_clause(head, body[1:], clause.frames):
        if not framed and head.form is not Form.GERUND:
            clause.mood = bare_mood(agent)
        set_verb(clause, head, body[1:], vocabulary)
        _negate_by_object(clause)
        _hold_for_user(clause)
    elif _is_unknown_order(body, clause.frames):
        clause.mood = clause.mood if framed else bare_mood(agent)
        set_verb(clause, replace(head, verb=ANY_VERB, form=Form.BASE), body[1:], vocabulary)
    elif "@except" in clause.joiners and 0 < (end := place_of(body, "@relative")) < len(body):
        clause.rest, clause.payload = list(body[:end]), list(body[end:])  # "except a.py which is wrong"
    elif _is_statement(body):
        clause.mood = Mood.NARRATION
    elif end := place_of(body, "@quoting"):
        clause.rest, clause.payload = list(body[:end]), list(body[end:])


def _opens_question(head: Token) -> bool:
    """As "why" and "did" do. A word that can give an order gives one, apart from "do"."""
    can_order = head.is_base and head.text != "do"
    return "@question" in head.tags and not can_order


def _negate_by_object(clause: Clause) -> None:
    """Read "push no" and "make no changes" as bans."""
    if clause.mood is not Mood.ORDER or not any_has(clause.rest, "@refusal", "@negator", "@countless"):
        return
    words = without(clause.rest, "@filler", "yet")
    if len(words) == 1 and words[0].has("@refusal", "@negator"):
        clause.mood, clause.rest = Mood.BAN, []
    elif clause.rest[0].has("@countless"):
        clause.mood, clause.rest = Mood.BAN, clause.rest[1:]


def _hold_for_user(clause: Clause) -> None:
    """Read "run each merge by me" as "ask me before any merge"."""
    if clause.mood is not Mood.ORDER or not (clause.verb and clause.verb.has(*CUES["consulting"])):
        return
    for place, (link, person) in enumerate(pairwise(clause.rest)):
        if place and link.has("by", "past", "with") and person.has("me", "us"):
            clause.mood, clause.rest = Mood.HOLD, clause.rest[:place]
            clause.verb, clause.frames = replace(clause.verb, verb="do"), clause.frames | {"@ask_first"}
            return


def _heads_clause(head: Token, rest: Sequence[Token], frames: frozenset[str]) -> bool:
    """Whether the first word is the clause's verb. It is a noun in "push failed" and in "no pushes"."""
    if head.form is Form.THIRD:
        return "@nobody" in frames  # "nobody merges"
    if head.form is Form.PAST:
        return False
    following = at(rest, 0)
    if head.has("@pr") and following.has("@number"):  # "merge PR 4 and | PR 5"
        return False
    if following.has("@determiner", "@it", "@handle"):
        return True
    if "@countless" not in frames:
        return bool(frames) or following.has("me") or not _has_own_verb(rest)
    if head.is_base:
        return not head.has("@action_noun", "@artifact", "@work") and not following.has("@action_noun")
    return following.has("me") or not _has_own_verb(rest)


def _has_own_verb(rest: Sequence[Token]) -> bool:
    """Whether a finite verb comes before any relative clause: "to staging is broken", not "what is broken"."""
    for place, word in enumerate(rest):
        following = at(rest, place + 1)
        is_adjective_next = "@determiner" in word.tags and following.form is Form.PAST
        if is_adjective_next or not _RELATIVES.isdisjoint(word.tags) or word.text.startswith("what "):
            break
        if "@resulting" not in word.tags and _is_finite(word, following):
            return True
    return False


def _is_finite(word: Token, following: Token) -> bool:
    """Whether the word is the verb of a subject before it: "failed" is in "push failed", and not in "failed jobs"."""
    if not _FINITE.isdisjoint(word.tags):
        return "@seldom_finite" not in word.tags
    if not _is_past(word):
        return False
    return following is END or following.has("@preposition", "@determiner", "@filler", "@later", "@it")


def _is_past(word: Token) -> bool:
    """A word that we do not know is past by its ending: "crashed"."""
    if word.verb and word.form is Form.PAST:
        return True
    return (
        not word.has("@service", "@ident") and word.text.endswith("ed") and len(word.text) > 4 and word.text.isalpha()
    )


def _is_unknown_order(body: Sequence[Token], frames: frozenset[str]) -> bool:
    """A word that we do not know is a verb if it stands as one: "stick an alias in ~/.zshrc"."""
    word = body[0]
    if len(body) < 2 or "@countless" in frames or word.tags - _SENSELESS != {word.text}:
        return False
    looks_like_verb = word.text.isalpha() and not word.text.endswith(_INFLECTIONS)
    stands_as_verb = bool(frames) or body[1].has("@determiner", "@it")
    rest = body[2:]
    return looks_like_verb and stands_as_verb and not any_has(rest[: place_of(rest, "@payload", "@subject")], "@finite")


def _is_statement(body: Sequence[Token]) -> bool:
    """Whether it has a pronoun for a subject, or a finite verb: "we ship on Fridays", "the build broke"."""
    if len(body) > 1 and (body[0].has("@person", "@offer", "it", "you") or body[0].is_personal):
        return True
    body = body[: place_of(body, "@quoting") or len(body)]  # "a comment saying that it is fixed"
    return any(map(_is_finite, body, [*body[1:], END]))
