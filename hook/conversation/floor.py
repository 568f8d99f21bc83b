"""The managed limits, judged apart from all that a user, a project or a conversation has set.

Each of those can add specs, words, folders or names for machines, under which a rule would miss what it covers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from effects.analyser import Analyser
from effects.call import Call
from effects.world import World
from hook.conversation.recall import Effects
from hook.conversation.redaction import Redaction
from hook.conversation.session import Judgement, Session
from hook.store.config import Config
from policy.effect import Effect, Mark
from policy.record import Record
from policy.settings import Settings
from policy.statement import Stance, Statement
from policy.ties import placed
from policy.verdict import Decision, Finding, Rule, Verdict, decide


@dataclass(frozen=True, slots=True)
class Floor:
    config: Config  # of the managed layer alone
    analyser: Analyser
    world: World

    def session(self) -> Session:
        """An empty conversation under the managed layer alone."""
        return Session(self.analyser, self.config.vocabulary, self.world)

    def refusal(self, call: Call) -> Judgement | None:
        """The judgement on a call that a managed rule denies. It reads no file of the user's or the project's."""
        session = self.session()
        judgement = self._under(session.judge(call), session, call)
        return judgement if judgement.verdict.findings[0].rule is Rule.BANNED else None

    def judge(
        self,
        session: Session,
        call: Call,
        use_id: str,
        standing: Sequence[Statement],
        settings: Settings,
        plan_mode: bool,
    ) -> Judgement:
        """`Session.judge`, but never looser than the managed layer alone."""
        view = self._own_view(session, call)
        judgement = session.judge(call, use_id, standing, settings, plan_mode, self._needing_a_grant(view))
        return self._under(judgement, session, call, view)

    def _own_view(self, session: Session, call: Call) -> Effects:
        """The call's effects by the managed specs and folders, or none if the session has just the same."""
        if session.analyser is self.analyser and session.world.site == self.world.site:
            return ()
        return self.analyser.effects(call, self.world, session.footprint)

    def _needing_a_grant(self, effects: Effects) -> Effects:
        """The effects that the managed branches, environments or baseline keep from being ordinary work."""
        settings = self.config.settings
        return tuple(
            effect
            for effect in effects
            if Mark.PROTECTED in effect.marks
            or placed(effect, settings.ties) != effect
            or not (effect.privileged or settings.allows(effect))
        )

    def _under(self, judgement: Judgement, session: Session, call: Call, own_view: Effects = ()) -> Judgement:
        """The judgement, led by the managed rules that cover the call unless it is stricter than they are."""
        standing = self.config.standing(self.session(), session.setting(call.cwd))
        limits = [said for said in standing if said.stance is not Stance.GRANT]
        effects = own_view or judgement.effects
        found = decide(effects, Record(), limits, self.config.settings).findings if limits else ()
        stops = [finding for finding in found if finding.statement and finding.decision is not Decision.ALLOW]
        if not stops:
            return judgement
        by_effect: dict[Effect, Finding] = {}
        for finding in sorted((*stops, *judgement.verdict.findings), key=lambda one: list(Rule).index(one.rule)):
            by_effect.setdefault(finding.effect, finding)
        effects = tuple(dict.fromkeys((*judgement.effects, *effects)))
        redaction = Redaction(session.secrets, call, effects)
        return replace(judgement, effects=effects, verdict=Verdict((*by_effect.values(),)), redaction=redaction)
