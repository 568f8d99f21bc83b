"""The mood and the verb of one clause, from its own words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.phrases import Form
from lexicon.syntax.segments import is_base
from lexicon.syntax.tokens import Token, token_of
from lexicon.syntax.typos import corrected
from lexicon.vocabulary import ANY_VERB, Vocabulary

_USER_FRAMES = (
    ("@permit", Mood.PERMISSION),
    ("@ask_first", Mood.HOLD),
    ("@ban", Mood.BAN),
    ("@order", Mood.ORDER),
    ("@suggest", Mood.SUGGESTION),
    ("@self", Mood.HOLD),
)
_AGENT_FRAMES = (("@offer", Mood.OFFER), ("@ban", Mood.NARRATION), ("@permit", Mood.NARRATION), ("@order", Mood.OFFER))
_PADDING = ("@filler", "@standing", "@once", "@only", "@later", "@retract", "@yes", "@program")
_RELATIVES = ("@subject", "@payload", "whatever", "anything", "everything")
_PREDICATES = ("@fine", "@barred", "@passive_ban", "@passive_order", "@myself")


def analyse(clause: Clause, vocabulary: Vocabulary, agent: bool) -> None:
    """Fill in the clause's mood, verb and objects."""
    tokens = clause.tokens
    clause.standing = clause.has("@standing")
    if _is_condition(tokens):
        clause.mood, clause.rest = Mood.CONDITION, tokens
        return
    if (
        len(tokens) > 1
        and tokens[0].has("to")
        and is_base(tokens[1])
        and clause.joiners & {"@list", ","}
        and not tokens[1].has("@environment")
    ):
        tokens = clause.tokens = tokens[1:]  # "allowed to restart and to post"
    body = tokens[_take_frames(clause, vocabulary, agent) :]
    clause.rest = body
    if not body:
        return
    head = corrected(body[0], vocabulary)
    framed = clause.mood is not Mood.FRAGMENT
    if _predicate(clause, body, vocabulary) or _causative(clause, body):
        return
    if not framed and (start := _after_request(clause, body, agent)):
        _set_verb(clause, body[start], body[start + 1 :], vocabulary)
    elif head.has("@question") and not framed and not (is_base(head) and head.text != "do"):
        clause.mood = Mood.QUESTION
    elif _heads_clause(head, body[1:], clause):
        if not framed:
            clause.mood = Mood.FRAGMENT if head.form is Form.GERUND else Mood.OFFER if agent else Mood.ORDER
        _set_verb(
            clause,
            head,
            [corrected(token, vocabulary) if len(token.text) > 5 else token for token in body[1:]],
            vocabulary,
        )
        if clause.mood is Mood.ORDER and [
            token.has("no", "nope", "never", "not") for token in clause.rest if not token.has("@filler", "yet")
        ] == [True]:
            clause.mood, clause.rest = Mood.BAN, []
        elif clause.mood is Mood.ORDER and clause.rest[:1] and clause.rest[0].has("@countless"):
            clause.mood, clause.rest = Mood.BAN, clause.rest[1:]  # "make no changes"
    elif _is_unknown_order(body, clause):
        clause.mood = clause.mood if framed else Mood.OFFER if agent else Mood.ORDER
        _set_verb(clause, replace(head, verb=ANY_VERB, form=Form.BASE), body[1:], vocabulary)
    elif (
        any(map(_is_finite, body, [*body[1:], None]))
        or (head.has("@person", "@offer") or head.text in ("it", "you"))
        and body[1:]
    ):
        clause.mood = Mood.NARRATION
    if any(token.has("@nothing") for token in clause.rest[:1]) and clause.mood in (Mood.ORDER, Mood.FRAGMENT):
        clause.mood = Mood.BAN


def _after_request(clause: Clause, body: Sequence[Token], agent: bool) -> int:
    """Where the verb is in a request worded as no frame is: "could I trouble you to merge", "one way is to reset"."""
    if is_base(body[0]) and not body[0].has("consider", "want", "need"):
        return 0
    for place in range(1, min(len(body) - 1, 9)):
        word, before = body[place], body[place - 1]
        if before.has("@ban", "@report", "did", "was", "were", "if") or (
            before.form is Form.PAST and not before.has("@authorising")
        ):
            break
        if not (word.has("to") and is_base(body[place + 1])):
            continue
        addressed = any(token.has("you", "yourself", "your") for token in body[:place])
        if agent and before.has("is", "be", "need", "needs", "have"):
            clause.mood, clause.frames = Mood.OFFER, frozenset({"@offer"})
        elif (
            not agent
            and before.has("you")
            and (body[0].text.partition(" ")[0] in ("i", "we", "could", "can", "may", "time", "need", "want", "it"))
        ):
            clause.mood, clause.frames = Mood.ORDER, frozenset({"@order"})
        elif not agent and before.has("@authorising") and addressed and not body[0].has("@question"):
            clause.mood, clause.frames = Mood.PERMISSION, frozenset({"@permit"})
        else:
            break
        return place + 1
    return 0


def _is_condition(tokens: Sequence[Token]) -> bool:
    first = next((token for token in tokens if not token.has("@filler", "@only")), None)
    return first is not None and first.has("@condition")


def _take_frames(clause: Clause, vocabulary: Vocabulary, agent: bool) -> int:
    """Read the words before the verb, and return where they end."""
    tokens = clause.tokens
    for place, token in enumerate(tokens):
        following = next((word for word in tokens[place + 1 : place + 4] if word.verb or not word.has("@filler")), None)
        leads = following is not None and corrected(following, vocabulary).form in (Form.BASE, Form.GERUND)
        mood = next((mood for tag, mood in (_AGENT_FRAMES if agent else _USER_FRAMES) if tag in token.tags), None)
        if is_base(token) and not (leads and (mood or token.has("@filler", "@program"))):
            return place
        if is_base(token) and mood is Mood.BAN and following and following.form is not Form.GERUND:
            return place
        if mood:
            clause.frames |= token.tags
            if clause.mood not in (Mood.BAN, Mood.HOLD, Mood.NARRATION) and (
                mood is not Mood.ORDER or clause.mood is Mood.FRAGMENT
            ):
                clause.mood = Mood.HOLD if mood is Mood.BAN and clause.mood is Mood.HOLD else mood
            elif mood is Mood.BAN and "@self" in clause.frames:
                clause.mood = Mood.NARRATION
        elif not (
            (token.has(*_PADDING) or leads and token.text.endswith("ly")) and (leads or not token.has("@program"))
        ) and not (
            token.text == "you"
            and leads
            and (
                clause.frames
                or not clause.joiners
                and following
                and following.has("@step")
                and clause.tokens[0] is token
                and not agent
            )
        ):
            return place
    return len(tokens)


def _is_finite(token: Token, following: Token | None) -> bool:
    """Whether the token is the verb of a subject before it: "failed" is in "push failed", and not in "failed jobs"."""
    if token.has("@finite", "@fine", "@barred", "@passive_ban", "@passive_order"):
        return not token.has("runs", "uses", "fine", "allowed")
    past = token.form is Form.PAST or (len(token.text) > 4 and token.text.endswith("ed") and token.text.isalpha())
    return past and (following is None or following.has("@preposition", "@determiner", "@filler", "@later", "@it"))


def _heads_clause(head: Token, rest: Sequence[Token], clause: Clause) -> bool:
    """Whether the first word is the clause's verb. It is a noun in "push failed" and in "merge conflicts again"."""
    if head.form is Form.THIRD:
        return not clause.frames.isdisjoint({"nobody", "no one", "noone"})
    if head.form not in (Form.BASE, Form.GERUND):
        return False
    if "@countless" in clause.frames and head.form is Form.BASE:
        noun = head.has("@action_noun", "@artifact", "@work") or any(token.has("@action_noun") for token in rest[:1])
        return not noun or any(token.has("@determiner", "@it") for token in rest[:1])
    if (clause.frames and "@countless" not in clause.frames) or (rest and rest[0].has("@determiner", "@it", "me")):
        return True
    for token, following in zip(rest, [*rest[1:], None], strict=False):
        if token.has(*_RELATIVES) or token.has("@determiner") and following and following.form is Form.PAST:
            break
        if _is_finite(token, following) and not (token.form is Form.PAST and _is_particle_like(token)):
            return False
    return True


def _is_unknown_order(body: Sequence[Token], clause: Clause) -> bool:
    """A word that we do not know is a verb if it stands as one: "stick an alias in ~/.zshrc"."""
    word = body[0]
    if (
        len(body) < 2
        or word.tags != {word.text}
        or not word.text.isalpha()
        or word.text.endswith(("ed", "ing", "s", "ly"))
    ):
        return False
    finite = any(
        token.has("@finite") for token in takewhile(lambda token: not token.has("@payload", "@subject"), body[2:])
    )
    return (
        not finite and "@countless" not in clause.frames and (body[1].has("@determiner", "@it") or bool(clause.frames))
    )


def _is_particle_like(token: Token) -> bool:
    return token.has("resolved", "closed", "called", "named", "untouched", "unchanged")


def _set_verb(clause: Clause, verb: Token, rest: Sequence[Token], vocabulary: Vocabulary) -> None:
    """Join the verb with its particle, and set its objects apart from any message or purpose."""
    end = next((place for place in range(len(rest)) if _starts_payload(rest, place)), len(rest))
    objects, clause.payload = list(rest[:end]), list(rest[end:])
    for place, token in enumerate(objects):
        loose = not token.has("@preposition") or place == len(objects) - 1
        if token.has("@particle") and loose and (joined := f"{verb.verb} {token.text}") in vocabulary.senses:
            verb = replace(verb, verb=joined)
            del objects[place]
            break
    else:
        if verb.verb in ("leave", "keep") and any(token.has("@untouched") for token in objects):
            verb, objects = token_of("touch", vocabulary), [token for token in objects if not token.has("@untouched")]
            clause.mood = Mood.NARRATION if clause.mood is Mood.BAN else Mood.BAN
    if (
        verb.has("keep", "preserve", "retain")
        and clause.mood is Mood.ORDER
        and len(objects) < 4
        and any(token.has("@path", "@ident", "@branch", "@slashed", "@stash", "@tag", "@resource") for token in objects)
        and not any(token.has("@preposition", "@particle") for token in objects)
    ):
        verb, clause.mood = token_of("delete", vocabulary), Mood.BAN
    if not objects and not clause.frames.isdisjoint(
        {"must not", "should not", "may not", "must never", "should never"}
    ):
        objects = [token_of("it", vocabulary)]  # its subject is in the clause before
    if not objects and clause.mood is Mood.PERMISSION and clause.payload and clause.payload[0].has("is", "are"):
        objects, clause.payload = clause.payload[1:], []  # "the only file you may edit is ..."
    clause.verb, clause.rest = verb, objects
    relative = clause.payload[1:2] if clause.payload and clause.payload[0].has("that", "which") else []
    if relative and relative[0].form is Form.THIRD and [token.text for token in objects] == ["anything"]:
        clause.verb, clause.rest, clause.payload = (
            relative[0],
            clause.payload[2:],
            [],
        )  # "anything that writes to the db"
    causes = verb.has("make", "have", "let") and any(map(is_base, objects[2:])) and objects[0].has("the", "it")
    spoken_of = any(word.verb for word in clause.payload) and clause.payload[0].has("to", "that", "which", "@payload")
    clause.embeds = (
        causes
        or spoken_of
        and (
            verb.has("@embed")
            or any(token.has("@performer") for token in objects)
            or clause.payload[0].has("saying", "asking", "telling", "how")
        )
    )


def _starts_payload(rest: Sequence[Token], place: int) -> bool:
    token, following = rest[place], rest[place + 1 : place + 3]
    if token.has("@payload", "@person", "you", "@finite") and not token.has("runs", "uses"):
        return True
    if token.has("that", "it", "its") and place and following:
        return (
            following[0].has("@subject", "@finite", "@determiner", "@self", "@offer")
            or following[0].form is Form.THIRD
            and token.has("that")
            and not rest[place - 1].has("@preposition")
        )
    if token.text == "to" and following and is_base(following[0]):
        if following[1:] and following[1].has("@number", "@host"):
            return False
        return not following[0].has("@environment", "@far", "@chat", "@branch", "@pr", "@machine", "@registry") and (
            len(following) > 1 or not following[0].has("@release")
        )
    return token.has("@self", "@offer", "@permit") and not token.has("ready to")


def _predicate(clause: Clause, body: Sequence[Token], vocabulary: Vocabulary) -> bool:
    """A mood that follows its subject: "pushing is fine", "prod is not to be touched", "nothing gets pushed"."""
    negative = body[0].has("@nothing") or "no" in clause.frames
    place = next(
        (place for place, token in enumerate(body) if token.has(*_PREDICATES) or (negative and token.has("@passive"))),
        0,
    )
    if (
        not place
        or (clause.frames and not negative)
        or "so" in clause.joiners
        and body[place].has("@barred")
        and body[0].has("my", "the", "it")
    ):
        return False
    subject, word, after = list(body[body[0].has("treat", "consider") : place]), body[place], list(body[place + 1 :])
    if not subject:
        return False
    if any(token.has("@person", "@question", "@finite") for token in subject) or (
        is_base(subject[0]) and subject[1:2] and subject[1].has("@determiner", "@it") and subject[0].text != "leave"
    ):
        return False
    if word.has("@passive_ban", "@passive_order", "@passive") and not word.has("@barred"):
        if (
            after
            and after[0].form is Form.PAST
            and not (negative and word.has("is", "are") and clause.has("still", "yet"))
        ):
            clause.mood = Mood.BAN if negative or word.has("@passive_ban") else Mood.ORDER
            _set_verb(clause, after[0], [*subject, *after[1:]], vocabulary)
        elif word.has("goes") and negative:
            clause.mood, clause.verb, clause.rest = Mood.BAN, token_of("push", vocabulary), after
        else:
            return False
    elif word.has("@myself"):
        if word.has("to me") != (subject[0].text == "leave"):
            return False
        clause.mood, subject = Mood.HOLD, subject[subject[0].text == "leave" :]
    else:
        clause.mood = Mood.BAN if word.has("@barred") else Mood.PERMISSION
        subject += after
    clause.frames |= word.tags
    if not clause.verb:
        if subject and subject[0].form in (Form.GERUND, Form.BASE) and not subject[0].has("@environment"):
            _set_verb(clause, subject[0], subject[1:], vocabulary)
        else:
            clause.rest = subject
    return True


def _causative(clause: Clause, body: Sequence[Token]) -> bool:
    """ "get it merged", "I want this deployed", "I don't want it pushed"."""
    start = 1 if body[0].has("@cause") else 0 if any("want" in frame for frame in clause.frames) else -1
    if start < 0:
        return False
    for place, token in enumerate(body[start + 1 : start + 6], start + 1):
        if token.has("@preposition", "@payload", "@person", "you"):
            break
        if token.form is Form.PAST and not body[place - 1].has("the", "a", "@ban"):
            if body[0].has("make sure", "ensure") and not token.has("pushed", "committed"):
                break
            clause.mood = Mood.ORDER if clause.mood is Mood.FRAGMENT else clause.mood
            clause.verb = token
            clause.rest = [word for word in (*body[start:place], *body[place + 1 :]) if not word.has("@finite")]
            return True
    wanted = start and body[0].text.startswith(("i ", "we ")) and not any(token.has("@finite", "to") for token in body)
    if wanted and any(token.has("@far", "@environment", "@registry") for token in body):  # "I want this on origin"
        clause.mood = Mood.ORDER if clause.mood is Mood.FRAGMENT else clause.mood
        clause.verb, clause.rest = Token("put", "put", frozenset({"put"}), "put", Form.BASE), list(body[1:])
        return True
    return False
