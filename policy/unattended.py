"""What is left of a conversation where prompts can hold and ban, and cannot grant."""

from collections.abc import Sequence
from dataclasses import replace

from policy.effect import Effect
from policy.precedence import weigh
from policy.record import Record
from policy.settings import Settings
from policy.statement import Stance, Statement
from policy.ties import placed
from policy.verdict import Decision, Verdict, decide


def decide_by_policy(
    effects: Sequence[Effect],
    record: Record,
    heard: Sequence[Statement],
    standing: Sequence[Statement],
    settings: Settings,
    plan_mode: bool,
) -> Verdict:
    """The verdict when only `standing` grants. `heard` holds the conversation's limits as they were first said.

    The names that the conversation tied to machines can tighten the verdict, and cannot loosen it.
    """
    settings = replace(settings, ties=(*settings.ties, *(replace(tie, only_limits=True) for tie in record.ties)))
    grants = [said for said in record.statements if said.stance is Stance.GRANT]
    current = (said for said in record.statements if said.stance is not Stance.GRANT)
    tied = [*effects, *(placed(effect, settings.ties) for effect in effects)]
    limits = [limit for limit in dict.fromkeys((*heard, *current)) if not _excepts(limit, grants, tied)]
    bans = [limit for limit in limits if limit.stance is Stance.BAN]
    # A later hold would turn a ban into a question, so the bans are also weighed alone.
    verdicts = (
        decide(effects, replace(record, statements=kept, ties=[]), standing, settings, plan_mode)
        for kept in ((limits,) if bans == limits else (limits, bans))
    )
    return max(verdicts, key=lambda verdict: list(Decision).index(verdict.decision))


def _excepts(limit: Statement, grants: Sequence[Statement], effects: Sequence[Effect]) -> bool:
    """Whether the limit's own words spare all these effects, as "only edit docs/" spares an edit there."""
    exceptions = [replace(grant, turn=limit.turn) for grant in grants if grant.words == limit.words]
    if not exceptions:
        return False
    return not any(weigh([limit, *exceptions], effect).limit for effect in effects)
