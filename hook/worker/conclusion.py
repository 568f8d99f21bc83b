"""From the judgement on a call to what is printed, journaled and logged."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from hook.conversation.redaction import Redaction, Secrets
from hook.conversation.session import Judgement
from hook.interface import Agent, Event
from hook.places import Places
from hook.store import decisions, deferrals, departures
from hook.store.answers import record_answer
from hook.store.audit import copy_to_syslog
from hook.store.files import StoreError
from hook.store.suggestions import remember_line
from hook.store.switch import Switch
from hook.worker import lag
from hook.worker.conversation import Conversation
from hook.worker.live import Surroundings
from policy.record import Record
from policy.statement import Source, Stance, Statement
from policy.verdict import Decision, Finding, Rule, Verdict


@dataclass(slots=True)
class Response:
    """What one event comes to: the output, and the chores to do once that is sent."""

    output: bytes = b""
    decided: bool = False  # the output gives a decision
    deferral: str = ""  # the fingerprint of a call that waits for a person, or that one has approved
    here: Surroundings | None = None  # as far as they could be loaded
    chores: list[Callable[[], object]] = field(default_factory=list)


def conclude(
    conversation: Conversation,
    event: Event,
    here: Surroundings,
    judgement: Judgement,
    switch: Switch,
    response: Response,
) -> None:
    """Fill in the response. Raises ValueError if the transcript leaves the judgement in doubt."""
    if cause := lag.doubt(conversation, event, judgement):
        raise ValueError(cause)
    judgement = _with_deferral(event, here, judgement, response)
    session, verdict, state, root = conversation.session, judgement.verdict, here.places.state, here.world.root
    events, attended = here.agent.events, event.attended and event.can_ask
    decision = Decision.DENY if verdict.decision is Decision.ASK and not event.can_ask else verdict.decision
    record = Record() if judgement.limited_by else session.record  # a host that a prompt names is no leave either
    shown = here.agent.is_printed(verdict, record, event.mode, allow_writes=here.config.allow_writes)
    shown = shown and not switch.silent
    defers = shown and bool(response.deferral) and decision is Decision.ASK
    response.deferral = response.deferral if defers or decision is Decision.ALLOW else ""
    asked = verdict.asked if shown and decision is Decision.ASK and not defers else ()
    record_answers(conversation, here)
    remember = remember_line(state, asked, session, session.setting(event.call.cwd)) if asked and attended else ""
    reason = judgement.reason(session.record, home=here.world.home, attended=attended, remember=remember)
    reason += _departure_note(verdict, here)
    runs = switch.silent or not (shown and decision is Decision.DENY)
    departures.note_call(state, root, judgement.effects if runs else ())
    conversation.note_call(event, asked, judgement.redaction, allowed=verdict.decision is Decision.ALLOW)
    response.output, response.decided = events.answer(event, decision, reason) if shown else b"", shown
    if shown and here.config.show_grants and verdict.rests_on_a_grant:
        response.output = here.agent.with_notice(response.output, reason)
    if defers:
        response.output = event.deferring
    if event.attended and not (conversation.greeted or switch.silent):
        conversation.greeted = True
        response.output = here.agent.greeted(response.output, event, here.world.site.env)
    response.chores.append(partial(log_call, here.places, here.agent, event, judgement, reason, switch, response))
    response.chores.append(session.analyser.warm)
    response.chores.append(partial(_publish, conversation))


def record_answers(conversation: Conversation, here: Surroundings) -> None:
    session = conversation.session
    for use_id in [use_id for use_id in conversation.unanswered if session.outcome(use_id)]:
        asked = conversation.unanswered.pop(use_id)
        if (outcome := session.outcome(use_id)) != "refused":
            record_answer(here.places.state, use_id, here.world.root, asked, outcome != "rejected")


def log_call(
    places: Places,
    agent: Agent,
    event: Event,
    judgement: Judgement | None,
    reason: str,
    switch: Switch,
    response: Response,
) -> None:
    redaction = judgement.redaction if judgement else Redaction(Secrets(), event.call)
    here, digest = response.here, ""
    repo = here.world.repo(here.world.root) if here else None
    with suppress(StoreError):  # a file that has just gone must not cost the record
        digest = here.config.digest if here else ""
    entry = decisions.record(
        places.state,
        redaction.verdict(judgement.verdict) if judgement else None,
        call_id=event.use_id,
        session=event.session,
        project=here.world.root if here else event.project,
        tool=event.call.tool,
        input=event.call.input,
        reason=reason,
        redact=redaction.text,
        printed=response.decided,
        mode="paused" if switch.paused else switch.mode,
        agent=agent.name,
        repository=repo.name if repo else "",
        policy=digest,
        deferral=response.deferral,
    )
    if here and here.config.syslog:
        copy_to_syslog(entry)


def _publish(conversation: Conversation) -> None:
    with conversation.lock:
        conversation.publish()


def _with_deferral(event: Event, here: Surroundings, judgement: Judgement, response: Response) -> Judgement:
    """Note the fingerprint of an ask that can wait for a person. One that a person has approved is an allow."""
    verdict, redaction = judgement.verdict, judgement.redaction
    if not (event.deferring and verdict.decision is Decision.ASK and here.config.defers):
        return judgement
    asked = verdict.asked
    call = redaction.text(decisions.subject(event.call.tool, event.call.input))
    response.deferral = deferrals.fingerprint(event.session, event.use_id, call, redaction.effects(asked))
    if not (user := deferrals.approver(here.places.state, response.deferral)):
        return judgement
    approval = Statement(Stance.GRANT, frozenset(), words="sayso approve", source=Source.APPROVAL)
    findings = (Finding(one.effect, Rule.GRANTED, approval) if one.effect in asked else one for one in verdict.findings)
    return replace(judgement, verdict=Verdict(tuple(findings)), note=f" {user} ran `sayso approve`.")


def _departure_note(verdict: Verdict, here: Surroundings) -> str:
    """What to add to the reason for a call that a departed limit stopped."""
    if verdict.decision is Decision.ALLOW or not (file := here.config.departed):
        return ""
    limits, statement = file.content, verdict.findings[0].statement
    by_rule = statement is not None and statement.words in (*limits.deny, *limits.ask)
    if by_rule or (not statement and (limits.protected or limits.baseline or limits.prompts == "limit")):
        return f" Limits that have left {file.path.name} hold until the user runs `sayso trust`."
    return ""
