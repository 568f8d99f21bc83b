"""A clause's verb with its particle, its objects, and the message or purpose that follows them."""

from collections.abc import Sequence
from dataclasses import replace

from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import any_has, at, without
from lexicon.syntax.tokens import Token, token_of
from lexicon.vocabulary import Vocabulary

_STARTS_CLAUSE = ("@payload", "@person", "you", "@finite")
_OWN_FRAMES = ("@self", "@offer", "@permit")
_PAYLOAD_CUES = frozenset({*_STARTS_CLAUSE, *_OWN_FRAMES, "@resumptive", "to"})
_DESTINATIONS = ("@environment", "@far", "@chat", "@branch", "@pr", "@machine", "@registry")
_KEEPSAKES = ("@path", "@ident", "@branch", "@slashed", "@stash", "@tag", "@resource")
_LONGEST_KEEPSAKE = 3  # words


def set_verb(clause: Clause, verb: Token, rest: Sequence[Token], vocabulary: Vocabulary) -> None:
    """Give the clause its verb, and set the verb's objects apart from any message or purpose."""
    end = _payload_start(rest)
    clause.verb, clause.rest, clause.payload = verb, list(rest[:end]), list(rest[end:])
    if not _join_particle(clause, verb, vocabulary):
        _ban_by_leaving(clause, verb, vocabulary)
    if not clause.rest:
        _find_object(clause, vocabulary)
    if clause.payload:
        _lift_relative(clause)
    clause.embeds = _causes(verb, clause.rest) or _speaks_of_verbs(verb, clause)


def _payload_start(rest: Sequence[Token]) -> int:
    for place, token in enumerate(rest):
        if not _PAYLOAD_CUES.isdisjoint(token.tags) and _starts_payload(rest, place):
            return place
    return len(rest)


def _starts_payload(rest: Sequence[Token], place: int) -> bool:
    """As in "comment | saying ...", "push | so that ..." and "delete the branch | you made"."""
    token, following = rest[place], at(rest, place + 1)
    if token.has(*_STARTS_CLAUSE) and not token.has("@seldom_finite"):
        return True
    if token.has("@resumptive"):
        return place > 0 and _starts_subclause(rest[place - 1], token, following)
    if token.text == "to":
        return _is_purpose(following, rest[place + 2 : place + 3])
    return token.has(*_OWN_FRAMES) and not token.has("ready to")


def _starts_subclause(before: Token, pronoun: Token, following: Token) -> bool:
    """As in "restart the api | it is stuck" and "add a job | that deploys", and not in "push it to main"."""
    is_relative = pronoun.has("that") and following.form is Form.THIRD and not before.has("@preposition")
    return is_relative or following.has("@subject", "@finite", "@determiner", "@self", "@offer")


def _is_purpose(word: Token, after: Sequence[Token]) -> bool:
    """Whether "to" leads to a verb, "to fix the build", and not to a place: "to test", "to issue 4", "to release"."""
    if not word.is_base or word.has(*_DESTINATIONS):
        return False
    return not after[0].has("@number", "@host") if after else not word.has("@release")


def _join_particle(clause: Clause, verb: Token, vocabulary: Vocabulary) -> bool:
    """Read "roll it back" as "roll back it"."""
    for place, token in enumerate(clause.rest):
        if "@particle" not in token.tags:
            continue
        joined = f"{verb.verb} {token.text}"
        is_loose = not token.has("@preposition") or place == len(clause.rest) - 1
        if is_loose and joined in vocabulary.senses:
            clause.verb = replace(verb, verb=joined)
            del clause.rest[place]
            return True
    return False


def _ban_by_leaving(clause: Clause, verb: Token, vocabulary: Vocabulary) -> None:
    """Read "leave main alone" as "don't touch main", and "keep the stash" as "don't delete the stash"."""
    objects = clause.rest
    if verb.verb in vocabulary.classes["leaving"] and any_has(objects, "@untouched"):
        clause.verb, clause.rest = token_of("touch", vocabulary), without(objects, "@untouched")
        clause.mood = Mood.NARRATION if clause.mood is Mood.BAN else Mood.BAN
    elif "@keeping" in verb.tags and clause.mood is Mood.ORDER and _is_keepsake(objects):
        clause.verb, clause.mood = token_of("delete", vocabulary), Mood.BAN


def _is_keepsake(objects: Sequence[Token]) -> bool:
    """A thing and no more: "the old branch", and not "the branch up to date"."""
    is_bare = len(objects) <= _LONGEST_KEEPSAKE and not any_has(objects, "@preposition", "@particle")
    return is_bare and any_has(objects, *_KEEPSAKES)


def _find_object(clause: Clause, vocabulary: Vocabulary) -> None:
    """The object comes before in "it is generated and must not change", and after in "all you may edit is a.py"."""
    if "@modal_ban" in clause.frames:
        clause.rest = [token_of("it", vocabulary)]
    elif clause.mood is Mood.PERMISSION and at(clause.payload, 0).has("@copula"):
        clause.rest, clause.payload = clause.payload[1:], []


def _lift_relative(clause: Clause) -> None:
    """Read "run anything that writes to the db" as "write to the db"."""
    pronoun, verb = clause.payload[0], at(clause.payload, 1)
    is_anything = len(clause.rest) == 1 and clause.rest[0].has("anything")
    if is_anything and pronoun.has("@relative") and verb.form is Form.THIRD:
        clause.verb, clause.rest, clause.payload = verb, clause.payload[2:], []


def _causes(verb: Token, objects: Sequence[Token]) -> bool:
    """As in "make the script build and deploy"."""
    is_causative = "@causative" in verb.tags and at(objects, 0).has("@definite", "it")
    return is_causative and any(word.is_base for word in objects[2:])


def _speaks_of_verbs(verb: Token, clause: Clause) -> bool:
    """As in "explain how to tag and publish", "write a script to deploy" and "comment saying we will merge"."""
    if not clause.payload:
        return False
    opener = clause.payload[0]
    if not opener.has("to", "@relative", "@payload") or not any(word.verb for word in clause.payload):
        return False
    return verb.has("@embed") or opener.has("@quoting") or any_has(clause.rest, "@performer")
