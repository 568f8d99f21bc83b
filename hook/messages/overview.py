"""What a conversation's statements come to, for people to read."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from hook.messages.phrases import cut, phrase
from policy.kinds import PRIVILEGED, Kind
from policy.record import Record
from policy.revocation import Revocation
from policy.statement import Stance, Statement

_MOST_IN_A_LINE = 3  # of each stance
_LONGEST_PHRASE = 40
_LONG_PATH = re.compile(r"(?<!\S)[~/]\S{16,200}/([^\s/]+)")
_HEADINGS = {Stance.GRANT: "may", Stance.HOLD: "asks", Stance.BAN: "banned"}


class Item(NamedTuple):
    """One thing that the user said, however many statements were read in it."""

    statement: Statement  # the one that stands for the rest: by preference live, sure and about a privileged step
    revocation: Revocation  # that withdraws them all


def worth_showing(statements: Iterable[Statement]) -> list[Statement]:
    """The statements that people are told of. The unsure limits in one sentence come as one, with all their acts."""
    shown: list[Statement] = []
    unsure: dict[tuple[int, str, Stance], int] = {}
    for said in statements:
        if said.tentative or _changes_nothing(said):
            continue
        stands_alone = said.is_sure or said.stance is Stance.GRANT  # each grant is spent by its own step
        place = len(shown) if stands_alone else unsure.setdefault((said.turn, said.words, said.stance), len(shown))
        if place == len(shown):
            shown.append(said)
        else:
            shown[place] = replace(shown[place], acts=shown[place].acts | said.acts)
    return shown


def _changes_nothing(statement: Statement) -> bool:
    """Whether it is an unsure order to edit files in the workspace, as half the lines of a plan are."""
    reach = statement.reach
    if statement.stance is not Stance.GRANT or statement.is_sure or not (reach.paths and reach.workspace):
        return False
    is_inside = all(path.lower().startswith(reach.workspace.lower() + "/") or "*" in path for path in reach.paths)
    return is_inside and {kind for kind, _ in statement.acts} <= {Kind.WRITE, Kind.OUTSIDE}


def items(record: Record) -> list[Item]:
    """What the user said in the conversation, oldest first, whether or not it still counts."""

    def rank(statement: Statement) -> tuple[bool, ...]:
        is_telling = statement.stance is not Stance.GRANT or not is_everyday(statement)
        return record.state(statement) == "live", statement.is_sure, is_telling

    by_turn: dict[int, list[Item]] = {}
    for statement in worth_showing(record.statements):
        found = by_turn.setdefault(statement.turn, [])
        place = next((at for at, item in enumerate(found) if item.revocation.covers(statement)), None)
        if place is None:
            found.append(Item(statement, Revocation.of(statement)))
        elif rank(statement) > rank(found[place].statement):
            found[place] = found[place]._replace(statement=statement)
    return [item for turn in sorted(by_turn) for item in by_turn[turn]]


def in_one_line(record: Record, home: str, mask: Callable[[str], str], *, with_grants: bool = True) -> str:
    """The live grants, holds and bans, the latest first: "may: push to fix/login · banned: deploy; 1 unsure"."""
    live = [said for said, _ in reversed(items(record)) if record.state(said) == "live"]
    live = [said for said in live if said.stance is not Stance.GRANT or (with_grants and not is_everyday(said))]
    parts = []
    for stance, heading in _HEADINGS.items():
        alike = [said for said in live if said.stance is stance]
        phrases = list(dict.fromkeys(phrase(said, home) for said in alike if said.is_sure))
        shown = "; ".join(
            cut(_LONG_PATH.sub(r"…/\1", mask(text)), _LONGEST_PHRASE) for text in phrases[:_MOST_IN_A_LINE]
        )
        more = f" +{len(phrases) - _MOST_IN_A_LINE}" if phrases[_MOST_IN_A_LINE:] else ""
        unsure = len({said.words for said in alike if not said.is_sure})
        if told := "; ".join(filter(None, (shown + more, f"{unsure} unsure" if unsure else ""))):
            parts.append(f"{heading}: {told}")
    return "".join(filter(str.isprintable, " · ".join(parts)))


def is_everyday(grant: Statement) -> bool:
    """Whether it orders work that needs no leave. An order to edit may reach outside, if both readers say so."""
    kinds = {kind for kind, _ in grant.span.attested or grant.acts}
    is_on_files = any(grant.speaks_of(Kind.WRITE, action) for action in ("edit", "create", "remove"))
    return kinds.isdisjoint(PRIVILEGED) or (is_on_files and not grant.is_sure)
