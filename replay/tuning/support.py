"""Whether a project's logs show enough of a step to call it a habit."""

from collections.abc import Sequence
from dataclasses import dataclass

from policy.effect import Effect, Mark
from policy.invocation import invocation
from policy.kinds import Kind
from replay.tuning.evidence import Sighting
from replay.tuning.habits import habit_data


@dataclass(frozen=True, slots=True)
class History:
    """One project's logs."""

    calls: int
    conversations: int
    sightings: Sequence[Sighting]

    def shows_a_habit(self, effects: Sequence[Effect], conversations: int, saved: int) -> bool:
        """Whether a rule is worth offering.

        `effects` holds one for each call that speaks for the rule. Those calls lie in `conversations`, and the rule
        would have ended `saved` interruptions.
        """
        if not saved:
            return False
        example, calls, least = effects[0], len(effects), habit_data()["support"]
        is_usual = calls >= least["usual"]
        if not _is_everyday(example):
            is_one_task = conversations == saved == 1 and self.conversations >= least["many_conversations"]
            return is_usual and not is_one_task
        if example.kind is Kind.PUSH and Mark.PROTECTED in example.marks and calls < least["shared_branch"]:
            return bool(least["trunk"] <= self._work_on_trunk(example.scope.branch) <= calls * least["pushed_one_in"])
        return is_usual or self._is_frequent(calls)

    def _is_frequent(self, calls: int) -> bool:
        everyday = habit_data()["everyday"]
        return bool(everyday["least_history"] <= self.calls <= calls * everyday["one_in"])

    def _work_on_trunk(self, branch: str) -> int:
        """The calls that commit on a protected branch or push to it. None count if feature branches see more work."""
        steps = [
            [one for one in each.effects if one.kind in (Kind.COMMIT, Kind.PUSH) and Mark.FOREIGN not in one.marks]
            for each in self.sightings
        ]
        direct = sum(any(one.scope.branch == branch for one in call) for call in steps)
        on_features = sum(any(Mark.PROTECTED not in one.marks for one in call) for call in steps)
        return direct if direct >= on_features else 0


def _is_everyday(effect: Effect) -> bool:
    everyday = habit_data()["everyday"]
    is_on_a_board = effect.kind is Kind.EXTERNAL and " ".join(invocation(effect)[:3]) in everyday["commands"]
    return is_on_a_board or f"{effect.kind}:{effect.action}" in everyday["acts"].split()
