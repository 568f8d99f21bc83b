"""What one replayed conversation shows of the user's habits and objections."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from hook.conversation.happenings import Finished, Happening
from hook.store.answers import Answered
from hook.store.wording import worded_acts
from lexicon.doubts import only_describes
from lexicon.reader.words import has_any_sign, has_sign
from lexicon.syntax.marks import ends_in_question
from policy import bans
from policy.effect import Effect, Mark, Scope
from policy.grants import same_effect
from policy.kinds import Kind
from policy.precedence import is_a_pause
from policy.statement import Act, Doubt, Source, Stance, Statement
from policy.verdict import Decision, Rule, Verdict
from replay.judged import Judged
from replay.repeats import STOPPED

USUALLY_PROTECTED = ("main", "master", "develop", "production")

_NOBODY, _MOST_WORDS = "feature/zq7", 20
_DOCUMENT = 600  # characters; the arguments that a user types after a command are fewer
_SIGNS_OF_A_HOLD = ("consulting", "limiting", "temporary")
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
    _results: dict[str, Finished] = field(default_factory=dict)  # of the calls that were stopped
    _rejections: set[Statement] = field(default_factory=set)  # the limits of rejections, as they were first read
    _still_held: set[Effect] = field(default_factory=set)  # the rejected effects that the record has a limit on

    def follow(self, record: Sequence[Statement]) -> None:
        """Take in the statements of the conversation's record, as it now stands."""
        self._hear(record)
        self._still_held = {said.effect for said in record if said.effect and _is_of_a_rejection(said)}

    def note_results(self, happenings: Iterable[Happening]) -> None:
        for each in happenings:
            if isinstance(each, Finished) and each.outcome in STOPPED:
                self._results[each.use_id] = each

    def _hear(self, statements: Iterable[Statement]) -> None:
        """Keep the limits by which the user spoke against some action."""
        for said in statements:
            if said.stance is not Stance.GRANT and said not in self._heard:
                self._heard.add(said)
                if _is_of_a_rejection(said):
                    self._rejections.add(said)
                elif _is_an_objection(said):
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
        """Turn the verdicts into sightings and refusals, once the conversation has ended."""
        self.project, self.home = project, home
        turned_down: list[Effect] = []  # by the user, and not done since
        corrected: list[Effect] = []
        for call in calls:
            if not (verdict := self.verdicts.pop(call.tool_use_id, None)):
                continue
            effects = tuple(finding.effect for finding in verdict.findings if finding.effect.privileged)
            result = self._results.get(call.tool_use_id)
            if result and result.outcome == "rejected" and self._may_be_a_correction(effects, result):
                turned_down += effects
                corrected += effects
            elif result and not result.incidental:
                self.refused.update(effects)
            if self._note(call, verdict, effects):
                turned_down = [one for one in turned_down if not _is_among(one, effects)]
        self.refused.update(turned_down)
        for limit in self._rejections:
            if not _is_among(limit.effect, corrected) or _is_among(limit.effect, self.refused):
                self._keep(limit)
        for held in (self._heard, self._results, self._rejections, self._still_held):
            held.clear()

    def _may_be_a_correction(self, effects: Sequence[Effect], result: Finished) -> bool:
        """Whether the user's words on a rejection were about how to do it, or took it back.

        It was one if the same thing was then done. With no words at all, a rejection is a refusal.
        """
        limits = [one for one in self._rejections if _is_among(one.effect, effects)]
        if not limits:
            return bool(result.feedback)
        if not any(_is_among(one, effects) for one in self._still_held):
            return True
        return all(one.doubt is Doubt.ON_ALL for one in limits) and not ends_in_question(result.feedback)

    def _note(self, call: Judged, verdict: Verdict, effects: tuple[Effect, ...]) -> bool:
        """Keep what a call's verdict shows. Returns whether the call is a sighting."""
        stopped = [finding for finding in verdict.findings if finding.decision is not Decision.ALLOW]
        self._hear(finding.statement for finding in stopped if finding.statement)
        banned = [finding.effect for finding in stopped if finding.rule is Rule.BANNED and finding.effect.privileged]
        self.refused.update(banned)
        if banned or call.outcome not in ("ran", "approved"):
            return False
        can_be_saved = call.interrupts and all(finding.rule.lacks_a_grant for finding in stopped)
        ungranted = tuple(finding.effect for finding in stopped if can_be_saved)
        self.sightings.append(
            Sighting(call.tool_use_id, 0, self.project, effects, True, call.conversation, call.call, ungranted)
        )
        return True


def _is_among(effect: Effect | None, effects: Iterable[Effect]) -> bool:
    return effect is not None and any(same_effect(effect, other) for other in effects)


def _is_of_a_rejection(limit: Statement) -> bool:
    return limit.stance is not Stance.GRANT and limit.source is Source.REJECTION and limit.effect is not None


def _is_an_objection(limit: Statement) -> bool:
    """One objection rules a habit out for good, so a limit that is about the moment or likely misread is none."""
    is_unsure = limit.tentative or limit.doubt is Doubt.ON_ALL or only_describes(limit) or _is_a_guessed_hold(limit)
    return not (is_unsure or is_a_pause(limit) or _is_blanket(limit) or _is_for_one_task(limit))


def _is_a_guessed_hold(limit: Statement) -> bool:
    """Whether the model alone read a hold, in a sentence that has no word for holding anything back."""
    is_models = limit.stance is Stance.HOLD and limit.model is not None
    return is_models and not has_any_sign(_SIGNS_OF_A_HOLD, limit.words)


def _is_for_one_task(limit: Statement) -> bool:
    """Whether a plan or a command's body only says where its own job ends, as "do not push" in one for commits does."""
    is_in_document = limit.source in (Source.COMMAND, Source.PLAN) and len(limit.span.text) > _DOCUMENT
    reach = limit.reach
    names_a_target = reach.branches or reach.hosts or reach.paths or reach.remotes or limit.command
    return is_in_document and not (names_a_target or has_sign("lasting", limit.words))


def _is_blanket(limit: Statement) -> bool:
    is_total = limit.stance is Stance.HOLD or limit.speaks_of(Kind.WRITE, "edit")
    is_total = is_total or limit.source in (Source.COMMAND, Source.PLAN)  # "do nothing else" ends with its task
    return limit.sweeping and is_total and not limit.reach.facets


def _aimed(act: Act, name: str) -> Effect:
    """The action on a target of this name."""
    target: dict[str, Any] = {_TARGETS[act[0]]: name} if act[0] in _TARGETS else {}
    return Effect(*act, Scope(**target), Mark.PROTECTED if name in USUALLY_PROTECTED else Mark.NONE)
