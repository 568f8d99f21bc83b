"""Nobody saw a replay's asks, so none was approved. This tells the asks that an earlier yes would have spared."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

from hook.conversation.happenings import Outcome
from hook.conversation.session import Session
from policy.approval import grants_of
from policy.statement import Statement
from policy.verdict import Decision, Verdict

STOPPED: tuple[Outcome, ...] = ("rejected", "refused")
GRANTS_KEPT = 200  # of each lifetime; a repeat of an older ask counts as an interruption


class EarlierAsks:
    """The grants that approving each ask would have left. They are weighed as the live hook weighs real ones."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._one_off: deque[tuple[str, Statement]] = deque(maxlen=GRANTS_KEPT)  # each with its call's id
        self._standing: deque[tuple[str, Statement]] = deque(maxlen=GRANTS_KEPT)

    def repeats(self, use_id: str, judge: Callable[[Sequence[Statement]], Verdict]) -> bool:
        """Whether a call that was asked about would have passed. `judge` gives its verdict with more statements."""
        session, record = self._session, self._session.record
        kept = (*self._standing, *self._one_off)
        verdict = judge([grant for call, grant in kept if session.outcome(call) not in STOPPED])
        turn = max((said.turn for said in record.statements), default=0) + 1
        for grant in grants_of(verdict.asked):
            given = replace(grant, prompt=record.prompt, turn=turn)
            (self._standing if grant.standing else self._one_off).append((use_id, given))
        return verdict.decision is Decision.ALLOW
