"""Records reach the transcript late. This says when a verdict is worth holding back for one."""

import time
from collections.abc import Iterator
from os.path import basename

from hook.conversation.recall import changes_something
from hook.conversation.session import Judgement
from hook.interface import Event
from hook.limits import MAX_PROMPT, PROMPT_LAG, RECORD_LAG
from hook.worker.conversation import Conversation
from policy.statement import Source
from policy.verdict import Decision

_CLOCK_TICK = 0.005  # seconds by which a file's time can trail the clock
_UNTIMED = (Source.POLICY, Source.MEMORY)


def worth_waiting(conversation: Conversation, event: Event, judgement: Judgement, began: float, looked: float) -> bool:
    """Whether a record that could change this verdict was still due when the call last `looked` for one."""
    session, pending, waited = conversation.session, conversation.pending.prompts, looked - began
    weighty = judgement.verdict.decision is not Decision.ALLOW or any(effect.privileged for effect in judgement.effects)
    # A submitted prompt's bans are known if it was read whole, so it can only grant, lift, or end an earlier grant.
    weighty = weighty or (
        any(len(prompt.text) > MAX_PROMPT for prompt in pending) and changes_something(judgement.effects)
    )
    if weighty and pending and not event.expanding and max(looked - pending[-1].time, waited) < PROMPT_LAG:
        return True
    if weighty and conversation.awaited and conversation.transcribed and not event.expanding:
        if waited < PROMPT_LAG:
            return True
        conversation.awaited.clear()
    unseen = _unseen(conversation, event)
    if waited >= RECORD_LAG:
        conversation.waited.update([event.prompt_id] if unseen else [])
        return False
    if weighty and not session.open.keys().isdisjoint(session.asked):
        return True  # for the user's yes or no
    if any(weighty or basename(path) in event.call.command for path in _just_written(conversation)):
        return True  # until then the file does not count as the session's own
    return unseen and (weighty or changes_something(judgement.effects)) and event.prompt_id not in conversation.waited


def doubt(conversation: Conversation, event: Event, judgement: Judgement) -> str:
    """Why this verdict cannot stand, if it cannot."""
    if judgement.verdict.decision is Decision.DENY:
        return ""
    if state := "missing" if conversation.missing else "not JSON Lines" if conversation.unreadable else "":
        return f"the conversation's transcript is {state}, so what the user said is not known"
    if changes_something(judgement.effects) and _unseen(conversation, event) and not conversation.transcribed:
        return "the latest prompt is in neither a transcript nor the journal"
    grants = [finding.statement for finding in judgement.verdict.findings if finding.statement]
    may_be_spent = any(not grant.standing and grant.source not in _UNTIMED for grant in grants)
    if judgement.verdict.decision is Decision.ALLOW and may_be_spent and _submitted(conversation, event):
        return "the latest prompt has not reached the transcript" if _unheard(conversation, event) else ""
    return ""


def _just_written(conversation: Conversation) -> Iterator[str]:
    """Files that an earlier call has changed on disk, though the transcript does not yet show its result."""
    session = conversation.session
    for use_id, judged, paths in conversation.writes:
        if not session.outcome(use_id):
            since = max(judged - _CLOCK_TICK, time.time() - RECORD_LAG)
            yield from (path for path in paths if (session.world.modified(path) or 0) > since)


def _unseen(conversation: Conversation, event: Event) -> bool:
    return _unheard(conversation, event) and not _submitted(conversation, event)


def _unheard(conversation: Conversation, event: Event) -> bool:
    """Whether the event's prompt is known not to have reached the transcript.

    Older clients number no prompts, so nothing shows that theirs are late.
    """
    landed = conversation.pending.landed
    numbered = bool(landed) or not conversation.session.record.prompt
    return numbered and bool(event.prompt_id) and event.prompt_id not in landed


def _submitted(conversation: Conversation, event: Event) -> bool:
    return any(prompt.prompt_id == event.prompt_id for prompt in conversation.pending.prompts)
