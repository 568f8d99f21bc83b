"""Moods that are set after the subject: "pushing is fine", "prod is not to be touched", "get it merged"."""

from collections.abc import Sequence

from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import any_has, at, place_of, without
from lexicon.syntax.tokens import Token, token_of
from lexicon.syntax.verbs import set_verb
from lexicon.vocabulary import Vocabulary

_PASSIVES = ("@passive_ban", "@passive_order", "@passive")
_PREDICATES = ("@fine", "@barred", "@passive_ban", "@passive_order", "@myself", "@expendable")
_REMOVABLE = ("@path", "@slashed", "@branch", "@stash", "@resource")
_LONGEST_OBJECT = 5  # words between "get" and its participle


def take_predicate(clause: Clause, body: Sequence[Token], vocabulary: Vocabulary) -> bool:
    """Read a subject and what is said of it, if that grants, bans or holds."""
    negative = "@nothing" in body[0].tags or "no" in clause.frames
    if clause.frames and not negative:
        return False
    place = place_of(body, *_PREDICATES, "@passive") if negative else place_of(body, *_PREDICATES)
    if place == len(body):
        return _take_denial(clause, body, vocabulary)
    start = 1 if body[0].has("@regarding") else 0  # "treat prod as read only"
    subject, predicate, after = list(body[start:place]), body[place], list(body[place + 1 :])
    if not _is_subject(subject):
        return False
    if predicate.has(*_PASSIVES) and not predicate.has("@barred"):
        found = _take_passive(clause, subject, predicate, after, negative, vocabulary)
    elif predicate.has("@expendable"):
        found = not negative and all(word.has("@filler") for word in after) and any_has(subject, *_REMOVABLE)
        if found:
            clause.mood, clause.verb, clause.rest = Mood.ORDER, token_of("delete", vocabulary), subject
    elif predicate.has("@myself"):
        found = _take_reservation(clause, subject, predicate, vocabulary)
    else:
        clause.mood, found = Mood.BAN if predicate.has("@barred") else Mood.PERMISSION, True
        if at(after, 0).has("to") and at(after, 1).is_base and not after[1].has("@environment", "@release"):
            set_verb(clause, after[1], subject + after[2:], vocabulary)  # "~/old is fine to delete"
        else:
            _set_subject(clause, subject + after, vocabulary)
    if found:
        clause.frames |= predicate.tags
    return found


def take_read_only(clause: Clause, vocabulary: Vocabulary) -> bool:
    """Read "treat this audit as read only", which is about all the work, as "don't change anything"."""
    if not any(word.text.endswith(("read only", "readonly")) for word in clause.tokens):
        return False
    words = {word for token in without(clause.tokens, "@filler", "@standing") for word in token.text.split()}
    if not words - {"read", "readonly"} <= vocabulary.classes["session"] or words <= {
        "it",
        "that",
        "is",
        "read",
        "only",
    }:
        return False
    clause.mood, clause.verb, clause.rest = Mood.BAN, token_of("change", vocabulary), [token_of("anything", vocabulary)]
    return True


def take_causative(clause: Clause, body: Sequence[Token], vocabulary: Vocabulary) -> bool:
    """Read "get it merged" and "I don't want it pushed"."""
    if "@cause" in body[0].tags:
        wanted = body[1:]
    elif clause.frames and any("want" in frame or frame == "would you like" for frame in clause.frames):
        wanted = body
    else:
        return False
    place = _participle_in(wanted)
    is_check = body[0].has("@ensuring") and at(wanted, place).verb not in vocabulary.classes["routine"]
    if not place or is_check:  # "make sure it is deployed" only asks to look
        return False
    clause.verb, clause.rest = wanted[place], without([*wanted[:place], *wanted[place + 1 :]], "@finite")
    if clause.mood is Mood.FRAGMENT:
        clause.mood = Mood.ORDER
    return True


def _take_denial(clause: Clause, body: Sequence[Token], vocabulary: Vocabulary) -> bool:
    """Read the end of "pushing is fine, force pushing is not"."""
    is_denied = len(body) > 2 and body[-2].has("@copula") and body[-1].has("not")
    if not is_denied or not (body[0].has("@action_noun") or body[0].form is Form.GERUND):
        return False
    clause.mood = Mood.BAN
    _set_subject(clause, list(body[:-2]), vocabulary)
    return True


def _is_subject(words: Sequence[Token]) -> bool:
    """Whether the words name a thing or an action, and are no clause of their own: "push it", "what I did"."""
    if not words or any_has(words, "@person", "@question", "@finite"):
        return False
    is_order = words[0].is_base and at(words, 1).has("@determiner", "@it")
    return not is_order or words[0].has("leave")


def _take_passive(
    clause: Clause, subject: list[Token], auxiliary: Token, after: list[Token], negative: bool, vocabulary: Vocabulary
) -> bool:
    """Read "this needs to be pushed", "nothing gets merged" and "nothing goes to origin"."""
    is_report = negative and auxiliary.has("@copula") and clause.has("@so_far")  # "nothing is pushed yet"
    if at(after, 0).form is Form.PAST and not is_report:
        clause.mood = Mood.BAN if negative or auxiliary.has("@passive_ban") else Mood.ORDER
        set_verb(clause, after[0], subject + after[1:], vocabulary)
    elif negative and auxiliary.has("goes"):
        clause.mood, clause.verb, clause.rest = Mood.BAN, token_of("push", vocabulary), after
    else:
        return False
    return True


def _take_reservation(clause: Clause, subject: list[Token], predicate: Token, vocabulary: Vocabulary) -> bool:
    """Read "merging is my job" and "leave the deploy to me", and not "send it to me"."""
    leaves = subject[0].has("leave")
    if predicate.has("to me") != leaves or (predicate.has("by hand") and subject[0].is_base):
        return False
    clause.mood = Mood.HOLD
    _set_subject(clause, subject[1:] if leaves else subject, vocabulary)
    return True


def _set_subject(clause: Clause, subject: list[Token], vocabulary: Vocabulary) -> None:
    """A subject that is an action, "pushing to main", gives the clause its verb."""
    head = at(subject, 0)
    if head.form in (Form.GERUND, Form.BASE) and not head.has("@environment"):
        set_verb(clause, head, subject[1:], vocabulary)
    else:
        clause.rest = subject


def _participle_in(words: Sequence[Token]) -> int:
    """The place of "merged" in "the fix merged", or 0. In "the merged branch" it is an adjective."""
    for place, word in enumerate(words[1 : _LONGEST_OBJECT + 1], 1):
        if word.has("@preposition", "@payload", "@person", "you"):
            break
        if word.form is Form.PAST and not words[place - 1].has("the", "@indefinite", "@ban"):
            return place
    return 0
