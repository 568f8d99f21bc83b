"""Cutting a sentence's tokens into clauses."""

from dataclasses import dataclass, field

from lexicon.languages.schema import Role, Syntax
from lexicon.languages.tables import glosses
from lexicon.languages.tokens import Token

JOINTS = {Role.COMMA, Role.AND, Role.OR, Role.BUT}
CONDITIONS = {Role.IF, Role.PROVIDED}
SUBORDINATE = CONDITIONS | {Role.ASIDE, Role.UNTIL, Role.BEFORE}
NAMES = {Role.NAME, Role.NUMBER, Role.COMMAND}


@dataclass
class Clause:
    joint: Role | None = None  # what joins it to the clause before; None when nothing is written between them
    tokens: list[Token] = field(default_factory=list)

    def has(self, *roles: Role) -> bool:
        return any(token.role in roles for token in self.tokens)

    @property
    def answer(self) -> str:
        """Yes, no or the like, if that is all that the clause says."""
        if not all(token.answer or token.role in (Role.FILLER, Role.ORDER) for token in self.tokens):
            return ""
        answers = [token.answer for token in self.tokens if token.answer]
        return next((answer for answer in answers if answer != "yes"), "yes" if answers else "")


def split(tokens: list[Token], syntax: Syntax) -> list[Clause]:
    clauses = [Clause()]
    for token in _join_names(_drop_work_conditions(tokens), syntax):
        closes = token.role in syntax.closers or token.role in (Role.PROVIDED, Role.LINK)
        if token.role in JOINTS:
            if clauses[-1].tokens:
                clauses.append(Clause())
            if token.role is not Role.COMMA or clauses[-1].joint is None:
                clauses[-1].joint = token.role
            continue
        if not closes and token.role in SUBORDINATE | {Role.WITHOUT} and clauses[-1].tokens:
            clauses.append(Clause())
        clauses[-1].tokens.append(token)
        if closes:
            clauses.append(Clause())
    return [
        clause for clause in clauses if clause.answer or any(token.role is not Role.FILLER for token in clause.tokens)
    ]


def _drop_work_conditions(tokens: list[Token]) -> list[Token]:
    """A condition on the work itself ("when the tests pass") takes nothing from an order."""
    kept = list(tokens)
    for at, token in enumerate(tokens):
        if token.role not in CONDITIONS:
            continue
        step = 1 if token.role is Role.IF else -1
        edge = at + step
        while 0 <= edge < len(tokens) and _about_work(tokens[edge]):
            edge += step
        span = range(at, edge, step)
        beyond = tokens[edge].role if 0 <= edge < len(tokens) else Role.COMMA
        if any(tokens[place].role is Role.PASS for place in span) and beyond not in _OPEN_ENDED:
            if beyond is Role.PROVIDED:
                span = range(at, edge + step, step)
            for place in span:
                kept[place] = Token(Role.COMMA, "")
    return kept


_OPEN_ENDED = NAMES | {Role.UNKNOWN, Role.NOT, Role.LATER, Role.ME, Role.SAY, Role.OF, Role.NOUN}


def _about_work(token: Token) -> bool:
    if token.role is Role.NOUN:
        return token.gloss in glosses().checks
    return token.role in (Role.PASS, Role.FILLER, Role.TELL, Role.TOPIC) or (
        token.role is Role.PLACE and not token.gloss
    )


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
