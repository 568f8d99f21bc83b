"""Statements that the user has withdrawn."""

import zlib
from dataclasses import dataclass

from policy.kinds import PRIVILEGED
from policy.statement import Stance, Statement


@dataclass(frozen=True, slots=True)
class Revocation:
    """It picks out every reading of the same words that shares a kind, and holds none of the words themselves."""

    turn: int
    checksum: int  # of the words
    of_grant: bool  # else of a ban or a hold, since the one can turn into the other
    kinds: frozenset[str]

    @classmethod
    def of(cls, statement: Statement) -> "Revocation":
        """A grant's writes only serve its privileged kinds, so they do not tell it from another."""
        grants, kinds = statement.stance is Stance.GRANT, {kind for kind, _ in statement.acts}
        telling = (kinds & PRIVILEGED or kinds) if grants else kinds
        checksum = zlib.crc32(statement.words.encode(errors="replace"))
        return cls(statement.turn, checksum, grants, frozenset(map(str, telling)))

    def covers(self, statement: Statement) -> bool:
        """A statement with no kinds, such as a spelled-out command, goes with any reading of its words."""
        if statement.turn != self.turn:
            return False
        other = Revocation.of(statement)
        if statement.tentative:  # nobody is shown it, so it cannot be revoked by itself
            return self.of_grant == other.of_grant
        shares_kind = bool(self.kinds & other.kinds) or not (self.kinds and other.kinds)
        return (self.checksum, self.of_grant) == (other.checksum, other.of_grant) and shares_kind
