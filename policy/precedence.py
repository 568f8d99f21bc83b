"""Which of the statements that speak to an effect has the last word."""

from collections.abc import Iterable
from dataclasses import dataclass

from policy import bans, grants
from policy.approval import approves
from policy.effect import Effect
from policy.kinds import ACTIONS
from policy.statement import Source, Stance, Statement


@dataclass(frozen=True, slots=True)
class Voice:
    statement: Statement
    implied: bool = False  # a grant for something else brings the effect


def voices(statements: Iterable[Statement], effect: Effect) -> list[Voice]:
    """The statements that speak to the effect: the latest first, and within a prompt the more specific first."""
    found = []
    for statement in statements:
        if statement.stance is not Stance.GRANT:
            if bans.covers(statement, effect):
                found.append(Voice(statement))
        elif statement.source is Source.APPROVAL and statement.effect:
            if approves(statement.effect, effect):
                found.append(Voice(statement))
        elif grants.covers(statement, effect):
            found.append(Voice(statement))
        elif grants.brings(statement, effect):
            found.append(Voice(statement, implied=True))
    return sorted(found, key=_rank)[::-1]


def overrides(grant: Voice, ban: Statement, effect: Effect) -> bool:
    """A later grant lifts a ban for the scope that it names: a bare "push" does not lift "never push to main"."""
    if not (ban.reach.facets or ban.command):
        return True
    return not grant.implied and grants.named_exactly(grant.statement, effect)


def _rank(voice: Voice) -> tuple[int, bool, int, int, bool]:
    statement = voice.statement
    facets = statement.reach.facets
    spelled = bool(statement.command or statement.effect)
    depth = max((path.count("/") + 9 * ("*" in path) for path in statement.reach.paths), default=0)
    sweeping = sum(1 if action else len(ACTIONS[kind]) for kind, action in statement.acts) > 30
    return statement.turn, not voice.implied, len(facets) + 2 * spelled - sweeping, depth, not sweeping
