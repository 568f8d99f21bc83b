"""The verdict: each effect gets one, and the call gets the strictest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from policy import bans, deploys, grants
from policy.approval import approves, waives
from policy.effect import PRODUCTION, Effect, Mark
from policy.implications import needed_by
from policy.kinds import Kind
from policy.precedence import is_a_pause, weigh
from policy.presets import preset_covers
from policy.purposes import purposes
from policy.reach.mentions import IN_AN_ENVIRONMENT
from policy.record import Record
from policy.settings import Settings
from policy.statement import Source, Stance, Statement
from policy.ties import placed, without_rivals


class Decision(StrEnum):
    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"


class Rule(StrEnum):
    """Why an effect got its verdict. The strictest comes first."""

    FORGERY = "forgery"
    BANNED = "banned"
    CATASTROPHE = "catastrophe"
    PROTECTED_REWRITE = "protected-rewrite"
    GUARD = "guard"
    HELD = "held"  # by "ask me first" and the like, or by an instruction file
    SPENT = "spent"
    LAPSED = "lapsed"
    UNGRANTED = "ungranted"
    PLAN_MODE = "plan-mode"
    GRANTED = "granted"
    IMPLIED = "implied"  # a grant for something else cannot do without it
    PRESET = "preset"
    UNPRIVILEGED = "unprivileged"

    @property
    def decision(self) -> Decision:
        order = _STRICTNESS[self]
        if order < _STRICTNESS[Rule.GUARD]:
            return Decision.DENY
        return Decision.ASK if order < _STRICTNESS[Rule.GRANTED] else Decision.ALLOW

    @property
    def lacks_a_grant(self) -> bool:
        """Whether the effect is stopped only because no live grant covers it."""
        return self in (Rule.SPENT, Rule.LAPSED, Rule.UNGRANTED)


_STRICTNESS = {rule: order for order, rule in enumerate(Rule)}
_DEFAULTS = Settings()


@dataclass(frozen=True, slots=True)
class Finding:
    effect: Effect
    rule: Rule
    statement: Statement | None = None

    @property
    def decision(self) -> Decision:
        return self.rule.decision

    @property
    def cited(self) -> Statement | None:
        """The statement to show for it. An unsure grant that allows nothing is left out: it may never have been one."""
        said = self.statement
        is_idle = said and said.stance is Stance.GRANT and self.decision is not Decision.ALLOW
        return None if said and is_idle and not said.is_sure else said


@dataclass(frozen=True, slots=True)
class Verdict:
    findings: tuple[Finding, ...]  # the strictest first

    @property
    def decision(self) -> Decision:
        return self.findings[0].decision if self.findings else Decision.ALLOW

    @property
    def rests_on_a_grant(self) -> bool:
        """Whether it lets a privileged call through."""
        return self.decision is Decision.ALLOW and any(each.effect.privileged for each in self.findings)

    @property
    def asked(self) -> tuple[Effect, ...]:
        """What a yes to this verdict's prompt would approve."""
        return tuple(
            replace(each.effect, marks=each.effect.marks | Mark.HELD) if each.rule is Rule.HELD else each.effect
            for each in self.findings
            if each.decision is Decision.ASK
        )


def decide(
    effects: Sequence[Effect],
    record: Record,
    standing: Sequence[Statement] = (),
    settings: Settings = _DEFAULTS,
    plan_mode: bool = False,
) -> Verdict:
    """`standing` holds what was said outside the conversation: policy files, memory and instruction files."""
    if any(tie.only_limits for tie in settings.ties):
        verdicts = (decide(effects, record, standing, each, plan_mode) for each in settings.readings(effects))
        return max(verdicts, key=lambda verdict: list(Decision).index(verdict.decision))
    statements, ties = (*standing, *record.unrevoked), (*settings.ties, *record.ties)
    effects = [_as_called(placed(effect, ties), record) for effect in effects]
    limits = [statement for statement in statements if statement.stance is not Stance.GRANT]

    def last_word(effect: Effect) -> Finding:
        if settings.allows(effect) and not any(bans.covers(limit, effect) for limit in limits):
            return Finding(effect, Rule.UNPRIVILEGED)
        heard = without_rivals(_unwaived(statements, effect, record), effect, ties)
        return _last_word(effect, heard, record, settings)

    said = [_by_its_purpose(last_word(effect), effects, statements, record, last_word) for effect in effects]
    granted = [finding for finding in said if _may_bring(finding)]
    findings = (
        _judge(_with_implied(each, granted, effects), plan_mode and not _is_approved(each.effect, statements, record))
        for each in said
    )
    return Verdict(tuple(sorted(findings, key=lambda finding: _STRICTNESS[finding.rule])))


def _by_its_purpose(
    finding: Finding,
    call: Sequence[Effect],
    statements: Sequence[Statement],
    record: Record,
    last_word: Callable[[Effect], Finding],
) -> Finding:
    """An effect that lacks a grant of its own has that of what it is a way to."""
    if finding.rule.lacks_a_grant:
        for goal, takes in purposes(finding.effect, call, statements, record):
            if (other := last_word(goal)).statement and other.rule is Rule.GRANTED and takes(other.statement):
                return Finding(finding.effect, Rule.IMPLIED, other.statement)
    return finding


def _unwaived(statements: Sequence[Statement], effect: Effect, record: Record) -> Sequence[Statement]:
    """Without the limits that an approval has ended. One in an instruction file is back when the user next speaks."""
    if not (approvals := [one for one in statements if one.source is Source.APPROVAL]):
        return statements
    live = [one for one in approvals if record.state(one) == "live"]
    return [
        said
        for said in statements
        if said.stance is Stance.GRANT
        or not any(waives(one, said, effect) for one in (live if said.source is Source.INSTRUCTIONS else approvals))
    ]


def _is_approved(effect: Effect, statements: Sequence[Statement], record: Record) -> bool:
    approvals = (one for one in statements if one.source is Source.APPROVAL and record.state(one) == "live")
    return any(one.effect and approves(one.effect, effect) for one in approvals)


def _as_called(effect: Effect, record: Record) -> Effect:
    """What the user calls production is production, whatever the call shows."""
    if effect.scope.environment or effect.kind not in IN_AN_ENVIRONMENT:
        return effect
    spoken = (
        one for one in record.statements if one.stance is Stance.GRANT and one.speaks_of(effect.kind, effect.action)
    )
    there = (
        one for one in spoken if PRODUCTION in (one.model.mentions.sentence if one.model else one.reach).environments
    )
    if any(grants.covers(grant, effect) and record.state(grant) == "live" for grant in there):
        return replace(effect, scope=replace(effect.scope, environment=PRODUCTION))
    return effect


def _judge(said: Finding, plan_mode: bool) -> Finding:
    """What holds whatever the user said, or for want of their word."""
    effect, rule = said.effect, said.rule
    if Mark.FORGERY in effect.marks:
        rule = Rule.FORGERY
    elif said.decision is Decision.ASK and Mark.CATASTROPHE in effect.marks:
        rule = Rule.CATASTROPHE
    elif said.decision is Decision.ASK and _rewrites_shared_history(effect):
        rule = Rule.PROTECTED_REWRITE
    elif effect.kind is Kind.GUARD and rule is not Rule.BANNED:
        rule = Rule.GUARD
    elif effect.kind is Kind.WRITE and plan_mode and said.decision is Decision.ALLOW and Mark.PLAN not in effect.marks:
        rule = Rule.PLAN_MODE
    return said if rule is said.rule else Finding(effect, rule, said.statement)


def _rewrites_shared_history(effect: Effect) -> bool:
    return effect.kind is Kind.REWRITE and effect.action in ("force", "delete") and Mark.PROTECTED in effect.marks


def _last_word(effect: Effect, statements: Sequence[Statement], record: Record, settings: Settings) -> Finding:
    """What the user's statements make of an effect."""
    outcome = weigh(statements, effect, record.lapsed_before, record.resumed)
    if limit := outcome.limit:
        return Finding(effect, Rule.BANNED if limit.stance is Stance.BAN and not outcome.doubt else Rule.HELD, limit)
    for grant in outcome.grants:
        is_live = record.state(grant.statement) == "live" or record.carries_over(grant.statement, effect)
        if is_live or (settings.allows(effect) and not outcome.held_back):
            return Finding(effect, Rule.IMPLIED if grant.implied else Rule.GRANTED, grant.statement)
    if preset_covers(settings.presets, effect, record) and not outcome.held_back:
        return Finding(effect, Rule.PRESET)
    if Mark.NAMESAKE in effect.marks and effect.scope.host in record.hosts and not outcome.held_back:
        return Finding(effect, Rule.UNPRIVILEGED)  # the user has named that copy of the service
    # To interrupt the agent says nothing of a tool that a command only lists, so that asks as any unknown one does.
    if given := [one.statement for one in outcome.grants if not one.statement.means or one.statement.means.is_ordered]:
        last = given[0]
        return Finding(effect, Rule(record.state(last)), last)
    return Finding(effect, Rule.UNPRIVILEGED if settings.allows(effect) else Rule.UNGRANTED)


def _may_bring(finding: Finding) -> bool:
    """Whether it is granted, and not just as one step of a script: each of those has to fit the order by itself."""
    grant = finding.statement
    if not grant or grant.means:
        return False
    return finding.rule is Rule.GRANTED or (finding.rule is Rule.IMPLIED and not deploys.by_task(grant, finding.effect))


def _with_implied(finding: Finding, granted: Sequence[Finding], call: Sequence[Effect]) -> Finding:
    for other in granted:
        if (finding.rule.lacks_a_grant or _yields(finding, other)) and needed_by(finding.effect, other.effect, call):
            return Finding(finding.effect, Rule.IMPLIED, other.statement)
    return finding


def _yields(held: Finding, granted: Finding) -> bool:
    """Whether only a pause holds the one effect, and the other was granted after it."""
    limit, grant = held.statement, granted.statement
    return bool(held.rule is Rule.HELD and limit and grant and is_a_pause(limit) and grant.turn > limit.turn)
