"""Records reach the transcript late. This says when a verdict is worth holding back for one."""

import time

from hook.conversation import Conversation
from hook.limits import PROMPT_LAG, RECORD_LAG
from hook.session import Judgement
from hook.wire import Event
from policy.kinds import Kind
from policy.statement import Source
from policy.verdict import Decision

_UNTIMED = (Source.POLICY, Source.MEMORY)


def patience(conversation: Conversation, event: Event, judgement: Judgement, waited: float) -> float:
    """The seconds still to wait for a record that could change this verdict."""
    session, pending = conversation.session, conversation.pending
    allowed = judgement.verdict.decision is Decision.ALLOW
    # A submitted prompt's bans are known, so it can only grant, lift, or end an earlier grant.
    if not allowed or any(effect.privileged for effect in judgement.effects):
        if pending.prompts and (left := pending.prompts[-1].time + PROMPT_LAG - time.time()) > 0:
            return min(left, PROMPT_LAG - waited)
        if not session.open.keys().isdisjoint(session.asked):
            return RECORD_LAG - waited  # for the user's yes or no
    if _unheard(conversation, event) and not _submitted(conversation, event):
        harmless = allowed and all(effect.kind is Kind.READ for effect in judgement.effects)
        if waited >= RECORD_LAG:
            conversation.waited.add(event.prompt_id)
        return 0 if harmless or event.prompt_id in conversation.waited else RECORD_LAG - waited
    return 0


def doubt(conversation: Conversation, event: Event, judgement: Judgement) -> str:
    """Why this verdict cannot stand, if it cannot."""
    if judgement.verdict.decision is Decision.DENY:
        return ""
    if conversation.missing:
        return "the conversation's transcript is missing, so what the user said is not known"
    grants = [finding.statement for finding in judgement.verdict.findings if finding.statement]
    may_be_spent = any(not grant.standing and grant.source not in _UNTIMED for grant in grants)
    if judgement.verdict.decision is Decision.ALLOW and may_be_spent and _submitted(conversation, event):
        return "the latest prompt has not reached the transcript" if _unheard(conversation, event) else ""
    return ""


def _unheard(conversation: Conversation, event: Event) -> bool:
    """Older clients number no prompts, so nothing shows that theirs are late."""
    landed = conversation.pending.landed
    numbered = bool(landed) or not conversation.session.record.prompt
    return numbered and bool(event.prompt_id) and event.prompt_id not in landed


def _submitted(conversation: Conversation, event: Event) -> bool:
    return any(prompt.prompt_id == event.prompt_id for prompt in conversation.pending.prompts)
