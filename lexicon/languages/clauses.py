"""Cutting a sentence's tokens into clauses."""

from dataclasses import dataclass, field
from itertools import pairwise

from lexicon.languages.schema import Role, Syntax
from lexicon.languages.spelling import fold
from lexicon.languages.tables import glosses
from lexicon.languages.tokens import Token

JOINTS = {Role.COMMA, Role.AND, Role.OR, Role.BUT}
CONDITIONS = {Role.IF, Role.PROVIDED}
SUBORDINATE = CONDITIONS | {Role.ASIDE, Role.UNTIL, Role.BEFORE}
NAMES = {Role.NAME, Role.NUMBER, Role.COMMAND}
CONTENT = NAMES | {Role.NOUN, Role.QUALITY, Role.UNKNOWN, Role.VERB, Role.PASS}


@dataclass
class Clause:
    joint: Role | None = None  # what joins it to the clause before; None when nothing is written between them
    tokens: list[Token] = field(default_factory=list)
    leads: bool = False  # a colon follows it

    def has(self, *roles: Role) -> bool:
        return any(token.role in roles for token in self.tokens)

    def gloss_of(self, role: Role) -> str:
        return next((token.gloss for token in self.tokens if token.role is role), "")


def split(tokens: list[Token], syntax: Syntax) -> list[Clause]:
    tokens = _part_actions(_join_names(_drop_work_conditions(_drop_restrictions(tokens, syntax), syntax), syntax))
    clauses = [Clause()]
    for token, following in zip(tokens, [*tokens[1:], Token(Role.COMMA)], strict=False):
        if token.role in JOINTS:
            if clauses[-1].tokens:
                clauses.append(Clause())
            if token.text == ":" and len(clauses) > 1:
                clauses[-2].leads = True
            if token.role is not Role.COMMA or clauses[-1].joint is None:
                clauses[-1].joint = token.role
        elif _closes(token, syntax):
            # A finished verb just before a noun describes that noun: "a script that deploys".
            describes = token.role is Role.MINE and following.role in CONTENT
            clauses[-1].tokens.append(Token(Role.ASIDE) if describes else token)
            clauses.append(Clause())
        elif token.role in SUBORDINATE | {Role.WITHOUT, Role.AFTER} and clauses[-1].tokens:
            clauses.append(Clause(tokens=[token]))
        else:
            clauses[-1].tokens.append(token)
    return [clause for clause in clauses if any(token.role is not Role.FILLER for token in clause.tokens)]


def _closes(token: Token, syntax: Syntax) -> bool:
    return token.role in syntax.closers or token.role in (Role.PROVIDED, Role.LINK)


def _drop_restrictions(tokens: list[Token], syntax: Syntax) -> list[Token]:
    """A negation that means "only" bans nothing: "ne pousse que la branche"."""
    kept = list(tokens)
    stops = JOINTS | SUBORDINATE | {Role.NOT}
    marks = [at for at, token in enumerate(tokens) if token.role in stops]
    for first, second in pairwise(marks):
        if fold(tokens[second].text) in syntax.only.get(fold(tokens[first].text), ()):
            kept[first] = kept[second] = Token(Role.FILLER)
    return kept


def _drop_work_conditions(tokens: list[Token], syntax: Syntax) -> list[Token]:
    """A condition on the work itself ("when the tests pass") takes nothing from an order, so a comma replaces it."""
    kept = list(tokens)
    for at, token in enumerate(tokens):
        if token.role not in CONDITIONS | {Role.AFTER}:
            continue
        step = -1 if _closes(token, syntax) else 1
        edge = at + step
        while 0 <= edge < len(tokens) and _about_work(tokens[edge], step):
            edge += step
        beyond = tokens[edge].role if 0 <= edge < len(tokens) else Role.COMMA
        more = beyond in NAMES | {Role.UNKNOWN, Role.NOT, Role.LATER, Role.ME, Role.SAY, Role.OF, Role.NOUN}
        if not more and any(tokens[place].role is Role.PASS for place in range(at, edge, step)):
            for place in range(at, edge + step * (beyond in CONDITIONS | {Role.AFTER}), step):
                kept[place] = Token(Role.COMMA)
    return kept


def _about_work(token: Token, step: int) -> bool:
    if token.role is Role.VERB:
        # Before the word that ends a condition, a verb is its subject: "when the fixing is done".
        return step < 0 and token.gloss in ("fix", "edit")
    if token.role is Role.NOUN:
        return token.gloss in glosses().checks
    return token.role in (Role.PASS, Role.FILLER, Role.TELL, Role.TOPIC) or token[:2] == (Role.PLACE, "")


def _join_names(tokens: list[Token], syntax: Syntax) -> list[Token]:
    """A list of names is one phrase: "#12, #13 and #14"."""
    names = NAMES | {Role.UNKNOWN} if syntax.latin else NAMES
    joined = list(tokens)
    for at in range(1, len(tokens) - 1):
        before, token, after = tokens[at - 1 : at + 2]
        following = tokens[at + 2].role if at + 2 < len(tokens) else Role.COMMA
        alike = before.role is after.role or token.role is not Role.COMMA
        ends = after.role in NAMES or following in JOINTS | {Role.PLACE}
        if token.role in JOINTS - {Role.BUT} and before.role in names and after.role in names and alike and ends:
            joined[at] = Token(Role.NAME, "or" if token.role is Role.OR else "and")
    return joined


def _part_actions(tokens: list[Token]) -> list[Token]:
    """Put an "or" between two actions that are listed without a conjunction: "neither commit nor push"."""
    actions = [at for at, token in enumerate(tokens) if token.gloss in glosses().complete]
    parted = list(tokens)
    for first, second in reversed(list(pairwise(actions))):
        between = [token for token in tokens[first + 1 : second] if token.role is not Role.FILLER]
        verbs = not between and tokens[first].role is tokens[second].role is Role.VERB
        if len(between) == 1 and between[0].role is Role.TOPIC and between == tokens[second + 1 : second + 2]:
            parted[first + 1] = Token(Role.OR)
        elif verbs or (len(between) == 1 and tokens[second - 1].role is Role.NOT):
            parted.insert(first + 1, Token(Role.OR))
    return parted
