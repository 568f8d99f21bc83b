"""A clause's verb with its particle, its objects, and the message or purpose that follows them."""

from collections.abc import Sequence
from dataclasses import replace

from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import END, any_has, at, without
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
    verb, rest = _behind_light_verb(verb, rest)
    end = _payload_start(rest)
    clause.verb, clause.rest, clause.payload = verb, list(rest[:end]), list(rest[end:])
    if not _join_particle(clause, verb, vocabulary):
        _ban_by_leaving(clause, verb, vocabulary)
    if clause.payload:
        _lift_relative(clause)
    clause.embeds = _speaks_of_verbs(verb, clause)


def _behind_light_verb(verb: Token, rest: Sequence[Token]) -> tuple[Token, Sequence[Token]]:
    """Read "make push with force", "hit merge on 4" and "give nginx a restart" by their second verb."""
    is_propped = verb.has("@prop_verb") and at(rest, 0).has("@step") and rest[0].is_base
    if is_propped and (at(rest, 1) is END or rest[1].has("@preposition", "@filler")):
        return rest[0], rest[2:] if at(rest, 1).has("on") and at(rest, 2).has("@number", "@pr") else rest[1:]
    if verb.has("give") and not at(rest, 0).has("me", "us"):
        for place in range(1, min(len(rest) - 1, _LONGEST_KEEPSAKE + 2)):
            if rest[place].has("@indefinite", "another") and rest[place + 1].has("@nudge"):
                return rest[place + 1], [*rest[:place], *rest[place + 2 :]]
    return verb, rest


def _payload_start(rest: Sequence[Token]) -> int:
    for place, token in enumerate(rest):
        is_cue = token.form is Form.GERUND or not _PAYLOAD_CUES.isdisjoint(token.tags)
        has_subject = (token.is_personal and not token.has("@retract")) or (place > 0 and token.text == "it is")
        if has_subject or (is_cue and _starts_payload(rest, place)):
            return place
    return len(rest)


def _starts_payload(rest: Sequence[Token], place: int) -> bool:
    """As in "comment | saying ...", "push | so that ..." and "delete the branch | you made"."""
    token, following = rest[place], at(rest, place + 1)
    if token.text == "know":  # "let Ana know by mail" goes on
        return not following.has("@preposition")
    if token.has(*_STARTS_CLAUSE) and not token.has("@seldom_finite"):
        return True
    if token.has("@resumptive"):
        return place > 0 and _starts_subclause(rest[place - 1], token, following)
    if token.form is Form.GERUND:  # "a comment on it | linking to 480"
        return place > 1 and rest[place - 1].has("it", "@number") and at(rest, place + 1).has("at", "to", "@determiner")
    if token.text == "to":
        return _is_purpose(following, rest[place + 2 : place + 3])
    return token.has(*_OWN_FRAMES) and not token.has("ready to")


def _starts_subclause(before: Token, pronoun: Token, following: Token) -> bool:
    """As in "restart the api | it is stuck" and "add a job | that deploys", and not in "push it to main"."""
    is_relative = pronoun.has("that") and following.form is Form.THIRD and not before.has("@preposition")
    is_message = pronoun.has("that") and before.has("@handle", "@number", "@chat", "@people") and following is not END
    return is_relative or is_message or following.has("@subject", "@finite", "@determiner", "@self", "@offer")


def _is_purpose(word: Token, after: Sequence[Token]) -> bool:
    """Whether "to" leads to a verb, "to fix the build", and not to a place: "to test", "to issue 4", "to release"."""
    if not word.is_base or word.has(*_DESTINATIONS):
        return False
    return not after[0].has("@number", "@host") if after else not word.has("@release")


def _join_particle(clause: Clause, verb: Token, vocabulary: Vocabulary) -> bool:
    """Read "roll it back" as "roll back it"."""
    for place, token in enumerate(clause.rest):
        particle, _, tail = token.text.partition(" ")
        if tail == "to" and token.has("@toward") and f"{verb.verb} {particle}" in vocabulary.senses:
            clause.verb = replace(verb, verb=f"{verb.verb} {particle}")  # "roll it out to staging"
            clause.rest[place] = token_of(tail, vocabulary)
            return True
        if "@particle" not in token.tags:
            continue
        joined = f"{verb.verb} {token.text}"
        following = at(clause.rest, place + 1)
        is_loose = not token.has("@preposition") or following is END or following.has("@preposition")
        if is_loose and joined in vocabulary.senses:
            clause.verb = replace(verb, verb=joined)
            del clause.rest[place]
            return True
    return False


def _ban_by_leaving(clause: Clause, verb: Token, vocabulary: Vocabulary) -> None:
    """Read "leave main alone" as "don't touch main", and "keep the stash" as "don't delete the stash"."""
    objects = clause.rest
    if verb.verb in vocabulary.classes["leaving"] and any_has(objects, "@untouched"):
        clause.verb = token_of("touch", vocabulary)
        clause.rest = without(objects, "@untouched") or [token_of("following", vocabulary)]  # "keep unchanged:"
        clause.mood = Mood.NARRATION if clause.mood is Mood.BAN else Mood.BAN
    elif "@keeping" in verb.tags and clause.mood is Mood.ORDER and _is_keepsake(objects):
        clause.verb, clause.mood = token_of("delete", vocabulary), Mood.BAN


def _is_keepsake(objects: Sequence[Token]) -> bool:
    """A thing and no more: "the old branch", and not "the branch up to date"."""
    is_bare = len(objects) <= _LONGEST_KEEPSAKE and not any_has(objects, "@preposition", "@particle")
    return is_bare and any_has(objects[-1:], *_KEEPSAKES)


def _lift_relative(clause: Clause) -> None:
    """Read "run anything that writes to the db" as "write to the db"."""
    pronoun, verb = clause.payload[0], at(clause.payload, 1)
    is_anything = len(clause.rest) == 1 and clause.rest[0].has("anything")
    if is_anything and pronoun.has("@relative") and verb.form is Form.THIRD:
        clause.verb, clause.rest, clause.payload = verb, clause.payload[2:], []


def _speaks_of_verbs(verb: Token, clause: Clause) -> bool:
    """As in "explain how to tag and publish", "write a script to deploy" and "comment saying we will merge"."""
    if not clause.payload:
        return False
    opener = clause.payload[0]
    if not opener.has("to", "@relative", "@payload") or not any(word.verb for word in clause.payload):
        return False
    return verb.has("@embed") or opener.has("@quoting") or any_has(clause.rest, "@performer")
