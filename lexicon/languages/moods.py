"""What one clause does with its action: orders it, bans it, or only mentions it."""

from enum import Enum, auto

from lexicon.languages.actions import LIGHT, is_fronted
from lexicon.languages.clauses import CONTENT, NAMES, SUBORDINATE, Clause
from lexicon.languages.schema import Role, Syntax
from lexicon.languages.spelling import fold


class Mood(Enum):
    ORDER = auto()
    PERMIT = auto()
    BAN = auto()
    HOLD = auto()
    MINE = auto()
    OFFER = auto()
    ANSWER = auto()
    PLAIN = auto()  # a bare noun or infinitive: an order, unless it goes on from a clause in another mood
    MENTION = auto()


def mood_of(clause: Clause, head: int | None, syntax: Syntax, *, question: bool) -> Mood:
    if clause.has(Role.ANSWER):
        return Mood.ANSWER
    if clause.has(Role.NOT, Role.WITHOUT):
        return _negated(clause, head, syntax)
    if clause.has(Role.ASK):
        return Mood.HOLD
    if clause.has(*SUBORDINATE) or (clause.has(Role.TELL) and not _orders_result(clause, syntax)):
        return Mood.MENTION
    if clause.has(Role.OFFER):
        return Mood.OFFER
    if clause.has(Role.MINE) or (clause.has(Role.ME) and not (syntax.verb_last and clause.has(Role.ORDER))):
        return Mood.MINE
    if clause.has(Role.LATER, Role.SAY) or (head is not None and not _in_place(clause, head, syntax)):
        return Mood.MENTION
    if clause.has(Role.MAY) or (clause.has(Role.CAN) and not question):
        return Mood.PERMIT
    if clause.has(Role.STANDING, Role.UNASKED):
        # "You always push without asking" is a complaint.
        return Mood.MENTION if clause.has(Role.YOU) else Mood.PERMIT
    inflected = head is not None and _inflected(clause, head, syntax)
    return Mood.ORDER if inflected or clause.has(Role.DO, Role.ORDER, Role.REQUEST, Role.CAN) else Mood.PLAIN


def is_sure(clause: Clause, head: int | None, syntax: Syntax) -> bool:
    """Whether the clause is addressed to the agent whatever came before it."""
    verb = "" if head is None else fold(clause.tokens[head].text)
    return clause.has(Role.ORDER, Role.REQUEST, Role.CAN, Role.MAY) or verb.endswith(tuple(syntax.ordering))


def is_terse(clause: Clause, head: int | None, syntax: Syntax) -> bool:
    """Whether every word is known or stands where a name would. Only then is a bare noun or infinitive an order."""
    roles = [token.role for token in clause.tokens if token.role is not Role.FILLER]
    before_name = {Role.PLACE, Role.OF, Role.NAME} if syntax.latin else set()
    if syntax.latin and head is not None and clause.tokens[head].role is Role.VERB:
        before_name |= {Role.VERB, Role.NOUN}
    pairs = zip([Role.VERB, *roles], roles, strict=False)
    return all(role is not Role.PASS and (role is not Role.UNKNOWN or before in before_name) for before, role in pairs)


def _orders_result(clause: Clause, syntax: Syntax) -> bool:
    """With its object in front and no subject, a finished verb is an order: "把 PR 4 合并了"."""
    telling = (token for token in clause.tokens if token.role is Role.TELL)
    return clause.tokens[0][:2] == (Role.PLACE, "") and all(token.text in syntax.ordering for token in telling)


def _inflected(clause: Clause, head: int, syntax: Syntax) -> bool:
    word = clause.tokens[head]
    return word.role is Role.VERB and not fold(word.text).endswith(tuple(syntax.plain))


def _negated(clause: Clause, head: int | None, syntax: Syntax) -> Mood:
    """A ban, unless what is denied is a fact: "the push does not work", "I cannot merge"."""
    roles = [token.role for token in clause.tokens]
    negation = next(at for at, role in enumerate(roles) if role in (Role.NOT, Role.WITHOUT))
    first, last = sorted((negation, negation if head is None else head))
    around = roles[first : max(last, negation + 1) + 1]
    if Role.TELL in around or Role.MINE in around or (syntax.latin and Role.ME in roles[:first]):
        return Mood.MENTION
    if head is not None and syntax.latin and not syntax.infinitive_last and clause.tokens[head].gloss == "edit":
        subject = next((role for role in roles[:first] if role is not Role.FILLER), None)
        if subject in (Role.NAME, Role.NOUN):
            return Mood.MENTION  # "a.py ne change pas"
    if head is not None and roles[head] is Role.NOUN and Role.UNKNOWN in around:
        # Unless a light verb takes the noun, it is the subject or the object of a verb that we do not know.
        taken = any(role in LIGHT for role in roles[:head]) or roles[head - 1] is Role.NOT
        if syntax.verb_last or not (taken or is_fronted(clause)):
            return Mood.HOLD if syntax.verb_last or negation < head else Mood.MENTION
    return Mood.HOLD if Role.UNASKED in roles else Mood.BAN


def _in_place(clause: Clause, head: int, syntax: Syntax) -> bool:
    """Whether the action stands where an order has it, with no subject before it and no other verb after it."""
    before = [token.role for token in clause.tokens[:head] if token.role in CONTENT | {Role.PLACE, Role.ABOUT}]
    after = {token.role for token in clause.tokens[head + 1 :]}
    if syntax.verb_last:
        return Role.UNKNOWN not in after
    if not syntax.owner_last and Role.OF in (token.role for token in clause.tokens[head + 1 : head + 2]):
        return False
    if before[-1:] in ([Role.PLACE], [Role.ABOUT]) and not is_fronted(clause):
        return False  # "in order to deploy"
    if not before:
        return True
    if is_fronted(clause):
        return Role.UNKNOWN not in after
    if syntax.infinitive_last and not after & CONTENT and not _inflected(clause, head, syntax):
        return clause.tokens[head].role is Role.VERB or before[0] is Role.PLACE
    # A place may come first, and so may a known object where verbs have no endings; a name there is a subject.
    return (before[0] is Role.PLACE or (not syntax.latin and before[0] not in NAMES)) and is_terse(clause, head, syntax)
