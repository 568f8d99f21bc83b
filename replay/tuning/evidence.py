"""What one replayed conversation shows of the user's habits and objections."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from hook.store.answers import Answered
from hook.store.wording import worded_acts
from lexicon.doubts import only_describes
from policy import bans
from policy.effect import Effect, Mark, Scope
from policy.kinds import Kind
from policy.precedence import is_a_pause
from policy.statement import Act, Doubt, Source, Stance, Statement
from policy.verdict import Decision, Rule, Verdict
from replay.judged import Judged

USUALLY_PROTECTED = ("main", "master", "develop", "production")

_NOBODY, _MOST_WORDS = "feature/zq7", 20
_ONLY_IF_PROTECTED = (Kind.COMMIT, Kind.MERGE)
_TARGETS = {Kind.PUSH: "branch", Kind.COMMIT: "branch", Kind.MERGE: "branch", Kind.REMOTE: "host", Kind.OUTSIDE: "path"}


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
    calls: int = 0
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # of privileged calls, by id, until `close`
    limits: set[Statement] = field(default_factory=set)
    refused: set[Effect] = field(default_factory=set)
    sightings: list[Sighting] = field(default_factory=list)
    _heard: set[Statement] = field(default_factory=set)

    def hear(self, statements: Iterable[Statement]) -> None:
        """Keep the limits by which the user spoke against some action."""
        for said in statements:
            if said.stance is not Stance.GRANT and said not in self._heard:
                self._heard.add(said)
                if _is_an_objection(said):
                    self._keep(said)

    def _keep(self, limit: Statement) -> None:
        """A limit with no stated scope may depend on its conversation, so it is tried on targets while that lasts."""
        acts = set(limit.acts)
        if not (limit.reach.facets or limit.command or limit.effect):
            acts = {act for act in worded_acts() if bans.covers(limit, _aimed(act, _NOBODY))}
            names = [word.strip("`'\".,;:!?()") for word in limit.words.split()[:_MOST_WORDS]]
            rest = (act for act in worded_acts() - acts if limit.speaks_of(*act) and act[0] in _TARGETS)
            aimed = (_aimed(act, name) for act in rest for name in filter(None, names))
            possible = (one for one in aimed if Mark.PROTECTED in one.marks or one.kind not in _ONLY_IF_PROTECTED)
            self.refused.update(effect for effect in possible if bans.covers(limit, effect))
        self.limits.add(
            Statement(limit.stance, frozenset(acts), limit.reach, command=limit.command, effect=limit.effect)
        )

    def close(self, project: str, home: str, calls: Iterable[Judged]) -> None:
        """Turn the verdicts into sightings, once the conversation has ended."""
        self.project, self.home = project, home
        for call in calls:
            if verdict := self.verdicts.pop(call.tool_use_id, None):
                self._note(call, verdict)
        self._heard.clear()

    def _note(self, call: Judged, verdict: Verdict) -> None:
        effects = tuple(finding.effect for finding in verdict.findings if finding.effect.privileged)
        stopped = [finding for finding in verdict.findings if finding.decision is not Decision.ALLOW]
        self.hear(finding.statement for finding in stopped if finding.statement)
        banned = [finding.effect for finding in stopped if finding.rule is Rule.BANNED and finding.effect.privileged]
        self.refused.update(effects if call.outcome == "refused" else banned)
        can_be_saved = call.interrupts and all(finding.rule.lacks_a_grant for finding in stopped)
        ungranted = tuple(finding.effect for finding in stopped if can_be_saved)
        if call.outcome in ("ran", "approved") and not banned:
            sighting = Sighting(
                call.tool_use_id, 0, self.project, effects, True, call.conversation, call.call, ungranted
            )
            self.sightings.append(sighting)


def _is_an_objection(limit: Statement) -> bool:
    """One objection rules a habit out for good, so a limit that is about the moment or likely misread is none."""
    if limit.effect and limit.source is Source.REJECTION:
        return True
    is_unsure = limit.tentative or limit.doubt is Doubt.ON_ALL or only_describes(limit)
    return not (is_unsure or is_a_pause(limit) or _is_blanket(limit))


def _is_blanket(limit: Statement) -> bool:
    is_total = limit.stance is Stance.HOLD or limit.speaks_of(Kind.WRITE, "edit")
    is_total = is_total or limit.source in (Source.COMMAND, Source.PLAN)  # "do nothing else" ends with its task
    return limit.sweeping and is_total and not limit.reach.facets


def _aimed(act: Act, name: str) -> Effect:
    """The action on a target of this name."""
    target: dict[str, Any] = {_TARGETS[act[0]]: name} if act[0] in _TARGETS else {}
    return Effect(*act, Scope(**target), Mark.PROTECTED if name in USUALLY_PROTECTED else Mark.NONE)
