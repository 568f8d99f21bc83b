"""How the model takes a statement to bear on an effect."""

from dataclasses import dataclass, replace
from functools import cached_property

from lexicon.reader.activities import activity_of
from lexicon.reader.reading import Part, Reading
from lexicon.reader.thresholds import thresholds
from lexicon.reader.words import has_sign
from lexicon.turns import Setting
from policy.effect import Effect, Mark, Scope
from policy.kinds import DESTROYING_ACTIONS, Kind
from policy.naming import matches
from policy.statement import Bearing, Mentions, Statement

_ROUTINE = frozenset({Kind.WRITE, Kind.COMMIT, Kind.PUSH, Kind.PR, Kind.ISSUE, Kind.COMMENT, Kind.REMOTE})
_AMONG_PASTES = 0.05  # for a grant that the lexicon read in a long prompt, where output and code look like orders
_LOSSES = DESTROYING_ACTIONS | {"kill"}
_NO_NAME = "zqx"


@dataclass(eq=False)
class OwnSense:
    """Of a statement that the model alone read."""

    part: Part
    sentence: str
    grants: bool
    contested: bool  # the lexicon read a grant of the same action in the same text, and has its own view of the scope
    twins: tuple[Statement, ...]  # what the lexicon read of the same action there, to the same end
    agreed: bool  # the lexicon read a yes, and the window has the words that it answers
    on_request: bool = False  # the lexicon read its step as part of updating a pull request, which is off the trunk

    def bearing(self, effect: Effect) -> Bearing | None:
        odds = self.part.odds(effect)
        confidence = odds.grants if self.grants else odds.limits
        if confidence < self._least(effect) or confidence < max(odds.grants, odds.limits):
            return None
        if not self.grants and self._is_about_another_branch(effect):
            return None
        if self.grants and self._is_off_the_list(effect):
            return None
        if self.grants and self.part.is_led and self.part.topic(activity_of(effect)).grants < thresholds().led:
            return None  # a name in the agent's words makes the small graph surer than the user's words are
        other = self.part.odds(_elsewhere(effect, self.part.reading.around.setting))
        particular = (other.grants if self.grants else other.limits) < confidence / 2
        certain = odds.limits * odds.bans >= thresholds().ban and not self._is_second_to_lexicon(effect)
        return Bearing(confidence, certain=certain, particular=particular)

    def _is_second_to_lexicon(self, effect: Effect) -> bool:
        """Where it read the limit too, the lexicon says what ordinary work is denied, and what a grant beside it is."""
        on_work = not effect.privileged and any(kind is Kind.WRITE for one in self.twins for kind, _ in one.acts)
        return on_work or (self.contested and bool(self.twins))

    def _is_about_another_branch(self, effect: Effect) -> bool:
        """As "never commit to main" is for a commit on an unprotected branch."""
        named = [one.reach.branches for one in self.twins]
        is_elsewhere = all(branches and not matches(branches, effect.scope.branch) for branches in named)
        return bool(named and effect.scope.branch) and is_elsewhere and not effect.privileged

    def _least(self, effect: Effect) -> float:
        least = thresholds()
        if self.contested:
            return least.contested if self.grants else least.contested_hold
        if self.grants and effect.kind in _ROUTINE and self._names_branch(effect):
            return least.named
        if self.grants and self.agreed:
            return least.agreed
        if self.grants:
            return least.routine if effect.kind in _ROUTINE else least.grant
        return least.hold if effect.privileged else least.hold_short if self.part.reading.is_short else least.hold_work

    def _is_off_the_list(self, effect: Effect) -> bool:
        """Whether it deletes a branch, and the lexicon read a yes to deleting others. The reply may name both."""
        listed = {branch for one in self.twins if one.proposed for branch in one.reach.branches}
        is_removal = effect.kind in (Kind.DELETE, Kind.DISCARD) and effect.action == "branch"
        return is_removal and bool(listed) and not matches(listed, effect.scope.branch)

    def _names_branch(self, effect: Effect) -> bool:
        return Mark.PROTECTED not in effect.marks and effect.scope.branch.lower() in self.mentions.sentence.branches

    @property
    def mentions(self) -> Mentions:
        named, opened = self._as_said, self.part.reading.around.opened
        return replace(named, near=replace(named.near, numbers=named.near.numbers | opened)) if opened else named

    @cached_property
    def _as_said(self) -> Mentions:
        sentence = self.part.reading.names(self.sentence, bare_numbers=True)
        named = replace(self.part.reading.mentions, sentence=sentence, wide=has_sign("wide", self.sentence))
        is_on_trunk = named.checked_out == self.part.reading.around.setting.default_branch
        return replace(named, checked_out="") if self.on_request and is_on_trunk else named


@dataclass(frozen=True, slots=True, eq=False)
class SecondOpinion:
    """Of a statement that the lexicon read, which counts where the model finds it plausible."""

    reading: Reading
    grants: bool
    is_plain: bool  # it stands in a prompt, in English, and is no limit on all work
    is_aimed: bool  # it names a scope or spells a command
    is_outright: bool = False  # it is a limit with no scope, in a foreign text in which the lexicon found no grant
    is_sure_step: bool = False  # it is a document's delivery, which stands by itself off the protected branches

    def bearing(self, effect: Effect) -> Bearing | None:
        odds, least = self.reading.odds(effect), thresholds()
        if self.grants:
            return Bearing(odds.grants) if odds.grants >= self._least_for_a_grant(effect) else None
        overruling = least.contested if odds.limits >= least.second_ban else least.grant
        is_overruled = odds.grants >= max(overruling if self.is_plain else least.routine, odds.limits)
        if self.is_plain and effect.privileged:  # a needless hold costs little here, and a lost ban much
            return None if is_overruled else Bearing(odds.limits, certain=odds.limits >= least.second_ban)
        is_credible = self.is_plain or self.reading.is_short
        if is_overruled or odds.limits < (least.second_hold if is_credible else least.hold):
            return Bearing(odds.limits) if self.is_outright and effect.privileged else None
        return Bearing(
            odds.limits, certain=odds.limits * odds.bans >= (least.second_ban if self.is_plain else least.loose_ban)
        )

    def _least_for_a_grant(self, effect: Effect) -> float:
        """Where both readers are sure of the action, the scope is the lexicon's to judge, unless it destroys."""
        least = thresholds()
        if self.is_sure_step and effect.kind in (Kind.PUSH, Kind.PR) and Mark.PROTECTED not in effect.marks:
            return 0.0
        is_sure = self.reading.odds_of(activity_of(effect).name) >= least.contested and effect.action not in _LOSSES
        names_trunk = Mark.PROTECTED in effect.marks and effect.scope.branch in self.reading.mentions.turn.branches
        if is_sure and names_trunk and self.is_aimed and self.reading.is_short and effect.kind in _ROUTINE:
            return 0.0
        if not (is_sure or self.is_aimed or effect.kind in _ROUTINE):
            return least.second_rare
        return _AMONG_PASTES if self.is_plain and self.reading.may_hold_a_paste else least.second


def forbids_all_work(reading: Reading) -> bool:
    """Whether the text limits edits whatever the file, as "change nothing" does."""
    edit = _elsewhere(Effect(Kind.WRITE, "edit", Scope(path="/")), reading.around.setting)
    return reading.odds(edit).limits >= thresholds().signal


def _elsewhere(effect: Effect, setting: Setting) -> Effect:
    """The same action on a target that nobody has named."""
    scope = effect.scope
    other = Scope(
        branch=scope.branch and f"feat/{_NO_NAME}",
        remote=scope.remote and "origin",
        number=scope.number and "90817",
        host=scope.host and _NO_NAME,
        path=scope.path and f"{setting.root}/src/{_NO_NAME}.py",
        name=scope.name and _NO_NAME,
        system=scope.system,
    )
    marks = effect.marks & Mark.FAR | (Mark.NEW_BRANCH if scope.branch else Mark.NONE)
    return Effect(effect.kind, effect.action, other, marks, tuple(command[:2] for command in effect.via[-1:]))
