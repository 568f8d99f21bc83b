"""Whether a text that orders no edit still moves the work on, and so bears on the limits that wait for that."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from policy.kinds import DELIVERY, Kind
from policy.statement import Stance, Statement

if TYPE_CHECKING:
    from lexicon.reader.reading import Reading  # it loads the model's libraries

_SHIPPING = (*DELIVERY, Kind.PUBLISH, Kind.DEPLOY)
_POSSIBLE = 0.05  # the model's odds


def may_order_work(statements: Iterable[Statement], reading: "Reading") -> bool:
    """Whether a text that surely orders no edit may yet lead to some, as "go with B" and "get it merged" do."""
    return reading.odds_of("edit") >= _POSSIBLE or orders_delivery(statements)


def orders_delivery(statements: Iterable[Statement]) -> bool:
    """Whether they order the work to be committed, pushed, merged or shipped."""
    orders = (one for one in statements if one.stance is Stance.GRANT and not (one.tentative or one.standing))
    return any(kind in _SHIPPING for one in orders for kind, _ in one.acts)
