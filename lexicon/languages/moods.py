"""What one clause does with its action: orders it, bans it, or only mentions it."""

from enum import Enum, auto

from lexicon.languages.actions import CONTENT, LIGHT, is_fronted
from lexicon.languages.clauses import NAMES, SUBORDINATE, Clause
from lexicon.languages.schema import Role, Syntax
from lexicon.languages.spelling import fold


class Mood(Enum):
    ORDER = auto()
    PERMIT = auto()
    BAN = auto()
    HOLD = auto()
    MINE = auto()
    OFFER = auto()
    PLAIN = auto()  # a bare noun or infinitive: an order, unless it goes on from a clause in another mood
    MENTION = auto()


def mood_of(clause: Clause, head: int | None, syntax: Syntax, *, question: bool) -> Mood:
    if clause.has(Role.NOT, Role.WITHOUT):
        return _negated(clause, head, syntax)
    if clause.has(Role.ASK):
        return Mood.HOLD
    if clause.has(Role.TELL, *SUBORDINATE):
        return Mood.MENTION
    if clause.has(Role.OFFER):
        return Mood.OFFER
    if clause.has(Role.MINE) or (clause.has(Role.ME) and not (syntax.verb_last and clause.has(Role.ORDER))):
        return Mood.MINE
    if clause.has(Role.LATER, Role.SAY) or (head is not None and not _in_place(clause, head, syntax)):
        return Mood.MENTION
    if clause.has(Role.MAY, Role.STANDING, Role.UNASKED) or (clause.has(Role.CAN) and not question):
        return Mood.PERMIT
    if clause.has(Role.DO, Role.ORDER, Role.REQUEST, Role.CAN) or (
        head is not None and _inflected(clause, head, syntax)
    ):
        return Mood.ORDER
    return Mood.PLAIN


def is_sure(clause: Clause, head: int | None, syntax: Syntax) -> bool:
    """Whether the clause is addressed to the agent whatever came before it."""
    verb = "" if head is None else fold(clause.tokens[head].text)
    return clause.has(Role.ORDER, Role.REQUEST, Role.CAN, Role.MAY) or verb.endswith(tuple(syntax.ordering))


def is_terse(clause: Clause, head: int | None, syntax: Syntax) -> bool:
    """Whether every word is known or stands where a name would. Only then is a bare noun or infinitive an order."""
    tokens = [token for token in clause.tokens if token.role is not Role.FILLER]
    infinitive = head is not None and clause.tokens[head].role is Role.VERB
    for at, token in enumerate(tokens):
        if token.role in (Role.UNKNOWN, Role.PASS):
            after = tokens[at - 1].role if at else Role.VERB
            named = after in (Role.PLACE, Role.OF, Role.NAME) or (infinitive and after in (Role.VERB, Role.NOUN))
            if token.role is Role.PASS or not (syntax.latin and named):
                return False
    return True


def _inflected(clause: Clause, head: int, syntax: Syntax) -> bool:
    word = clause.tokens[head]
    return word.role is Role.VERB and not fold(word.text).endswith(tuple(syntax.plain))


def _negated(clause: Clause, head: int | None, syntax: Syntax) -> Mood:
    """A ban, unless what is denied is a fact: "the push does not work", "I cannot merge"."""
    roles = [token.role for token in clause.tokens]
    negation = next(at for at, role in enumerate(roles) if role in (Role.NOT, Role.WITHOUT))
    first, last = sorted((negation, negation if head is None else head))
    around = roles[first : max(last, negation + 1) + 1]
    if (
        Role.TELL in around
        or Role.MINE in around
        or (Role.ME in roles[:first] and Role.SAY not in roles and syntax.latin)
    ):
        return Mood.MENTION
    noun = head is not None and roles[head] is Role.NOUN
    if noun and head is not None and Role.UNKNOWN in around:
        # The action is then only a part of the object or the subject, unless a light verb takes it.
        beside = roles[negation + 1 : head] if negation < head else roles[:head]
        if syntax.verb_last or not any(role in LIGHT for role in beside):
            return Mood.MENTION
    return Mood.HOLD if Role.UNASKED in roles else Mood.BAN


def _in_place(clause: Clause, head: int, syntax: Syntax) -> bool:
    """Whether the action stands where an order has it, with no subject before it and no other verb after it."""
    before, after = clause.tokens[:head], clause.tokens[head + 1 :]
    if syntax.verb_last:
        return not any(token.role in CONTENT - NAMES for token in after) or is_terse(clause, head, syntax)
    content = [at for at, token in enumerate(before) if token.role in CONTENT]
    if not content:
        return True
    if is_fronted(clause):
        return not any(token.role in (Role.UNKNOWN, Role.OF) for token in after)
    if any(token.role is Role.PLACE for token in before[: content[0]]):
        return is_terse(clause, head, syntax) or not any(token.role in CONTENT for token in after)
    # An infinitive may follow its object: "den PR mergen". A noun may not: "el script de deploy".
    if _inflected(clause, head, syntax) or any(token.role in CONTENT - NAMES for token in after if syntax.latin):
        return False
    if clause.tokens[head].role is Role.VERB and syntax.latin:
        return True
    return not syntax.latin and before[content[0]].role is not Role.NAME and is_terse(clause, head, syntax)
