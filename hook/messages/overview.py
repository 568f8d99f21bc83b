"""What a conversation's statements come to, for people to read."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from hook.messages.phrases import cut, phrase
from policy.record import Record
from policy.revocation import Revocation
from policy.statement import Stance, Statement

_MOST_IN_A_LINE = 3  # of each stance
_LONGEST_PHRASE = 40
_HEADINGS = {Stance.GRANT: "may", Stance.HOLD: "asks", Stance.BAN: "banned"}


class Item(NamedTuple):
    """One thing that the user said, however many statements were read in it."""

    statement: Statement  # the one that stands for the rest: the first that is live, if any is
    revocation: Revocation  # that withdraws them all


def worth_showing(statements: Iterable[Statement]) -> list[Statement]:
    """The statements that people are told of, in listings and in reasons."""
    return [statement for statement in statements if not statement.tentative]


def items(record: Record) -> list[Item]:
    """What the user said in the conversation, oldest first, whether or not it still counts."""
    by_turn: dict[int, list[Item]] = {}
    for statement in worth_showing(record.statements):
        found = by_turn.setdefault(statement.turn, [])
        place = next((at for at, item in enumerate(found) if item.revocation.covers(statement)), None)
        if place is None:
            found.append(Item(statement, Revocation.of(statement)))
        elif record.state(found[place].statement) != "live" and record.state(statement) == "live":
            found[place] = found[place]._replace(statement=statement)
    return [item for turn in sorted(by_turn) for item in by_turn[turn]]


def in_one_line(record: Record, home: str, mask: Callable[[str], str], *, with_grants: bool = True) -> str:
    """The live grants, holds and bans, the latest first: "may: push to fix/login · banned: deploy"."""
    live = [said for said, _ in reversed(items(record)) if record.state(said) == "live"]
    live = [said for said in live if with_grants or said.stance is not Stance.GRANT]
    parts = []
    for stance, heading in _HEADINGS.items():
        if phrases := list(dict.fromkeys(phrase(said, home) for said in live if said.stance is stance)):
            shown = "; ".join(cut(mask(text), _LONGEST_PHRASE) for text in phrases[:_MOST_IN_A_LINE])
            more = f" +{len(phrases) - _MOST_IN_A_LINE}" if phrases[_MOST_IN_A_LINE:] else ""
            parts.append(f"{heading}: {shown}{more}")
    return "".join(filter(str.isprintable, " · ".join(parts)))
