"""What one replayed conversation shows of the user's habits and objections."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from hook.store.answers import Answered
from policy.effect import Effect
from policy.kinds import Kind
from policy.statement import Source, Stance, Statement
from policy.verdict import Decision, Rule, Verdict
from replay.judged import Judged

_FOR_WANT_OF_A_GRANT = (Rule.UNGRANTED, Rule.SPENT, Rule.LAPSED)


@dataclass(frozen=True, slots=True, eq=False)
class Sighting(Answered):
    """A privileged call. It counts as approved unless it was refused or banned."""

    conversation: str
    call: str  # masked
    ungranted: tuple[Effect, ...]  # if it interrupted, and grants for these are all that it lacked

    __hash__ = object.__hash__
    __eq__ = object.__eq__


@dataclass(slots=True)
class Evidence:
    project: str = ""
    home: str = ""
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # of privileged calls, by id, until `close`
    limits: set[Statement] = field(default_factory=set)
    refused: set[Effect] = field(default_factory=set)
    sightings: list[Sighting] = field(default_factory=list)

    def _hear(self, statements: Iterable[Statement]) -> None:
        """Keep the limits that are about some action. "Wait" and "change nothing" are about the moment."""
        for said in statements:
            if said.stance is not Stance.GRANT and not _is_blanket(said):
                self.limits.add(Statement(said.stance, said.acts, said.reach, command=said.command, effect=said.effect))

    def close(self, project: str, home: str, calls: Iterable[Judged], said: Iterable[Statement]) -> None:
        """Turn the verdicts into sightings, once the conversation has ended."""
        self.project, self.home = project, home
        self._hear(said)
        for call in calls:
            if verdict := self.verdicts.pop(call.tool_use_id, None):
                self._note(call, verdict)

    def _note(self, call: Judged, verdict: Verdict) -> None:
        effects = tuple(finding.effect for finding in verdict.findings if finding.effect.privileged)
        stopped = [finding for finding in verdict.findings if finding.decision is not Decision.ALLOW]
        self._hear(finding.statement for finding in stopped if finding.statement)
        banned = [finding.effect for finding in stopped if finding.rule is Rule.BANNED and finding.effect.privileged]
        self.refused.update(effects if call.outcome == "refused" else banned)
        can_be_saved = call.interrupts and all(finding.rule in _FOR_WANT_OF_A_GRANT for finding in stopped)
        ungranted = tuple(finding.effect for finding in stopped if can_be_saved)
        if call.outcome in ("ran", "approved") and not banned:
            sighting = Sighting(
                call.tool_use_id, 0, self.project, effects, True, call.conversation, call.call, ungranted
            )
            self.sightings.append(sighting)


def _is_blanket(limit: Statement) -> bool:
    is_total = limit.stance is Stance.HOLD or limit.speaks_of(Kind.WRITE, "edit")
    is_total = is_total or limit.source in (Source.COMMAND, Source.PLAN)  # "do nothing else" ends with its task
    return limit.sweeping and is_total and not limit.reach.facets
