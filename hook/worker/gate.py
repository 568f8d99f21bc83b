"""One event in, one reply out. Whatever goes wrong, a call does not run unchecked."""

import math
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from effects.world import Site
from effects.worlds.disk import DiskWorld
from hook.conversation.redaction import Redaction, Secrets
from hook.conversation.session import Judgement
from hook.interface import Agent, Event
from hook.limits import MAX_CONVERSATIONS, MAX_PAYLOAD, PATIENCE, RECORD_LAG
from hook.messages import reasons
from hook.messages.modes import switch_line
from hook.places import Places
from hook.store import decisions, deferrals, departures
from hook.store.answers import record_answer
from hook.store.audit import copy_to_syslog
from hook.store.files import StoreError
from hook.store.suggestions import remember_line
from hook.store.switch import Switch, read_switch
from hook.worker import journal, lag
from hook.worker.commands import AGENT_VARIABLE
from hook.worker.conversation import Conversation
from hook.worker.live import Guarded, Surroundings
from hook.worker.warming import warm_reader, warm_up
from policy.record import Record
from policy.statement import Source, Stance, Statement
from policy.verdict import Decision, Finding, Rule, Verdict

_POLL = 0.01  # seconds between looks at a lagging transcript
_MOST_STAMPS = 64


@dataclass(slots=True)
class _Reply:
    output: bytes = b""
    decided: bool = False  # the output gives a decision
    deferral: str = ""  # the fingerprint of a call that waits for a person, or that one has approved
    here: Surroundings | None = None  # as far as they could be loaded
    chores: list[Callable[[], object]] = field(default_factory=list)


class Gate:
    def __init__(self, agents: Mapping[str, Agent], *, resident: bool = False) -> None:
        self._agents, self._guarded = agents, tuple(agent.files for agent in agents.values())
        self._cold = self._unread = resident
        self.conversations: OrderedDict[tuple[Places, str, str, str, Path | None], Conversation] = OrderedDict()
        self._stamps: deque[tuple[str, bool]] = deque(maxlen=_MOST_STAMPS)  # each with whether its entry named an agent
        self._lock = threading.Lock()

    @contextmanager
    def answering(self, payload: bytes, env: Mapping[str, str]) -> Iterator[bytes]:
        """Yields what to print. The chores that no verdict waits for are done afterwards."""
        reply, event, switch, places = _Reply(), None, Switch(), Places.of(env)
        agent = self._agents.get(env.get(AGENT_VARIABLE, "")) or next(iter(self._agents.values()))
        try:
            if len(payload) > MAX_PAYLOAD:
                raise ValueError(f"the call is larger than the limit of {MAX_PAYLOAD >> 20} MB")
            agent = self._sender(payload, env)
            event = agent.events.parse(payload, env)
            if event.stamp and self._is_copy(event, env):
                event = replace(event, kind="other")
            if event.kind == "call":
                switch = read_switch(places.state)
                self._call(agent, event, env, switch, reply)
            elif event.kind != "other":
                self._notice(agent, event, env, places, reply)
                if event.kind == "start" and (switch := read_switch(places.state)).silent:
                    reply.output = agent.with_notice(b"", f"sayso: {switch_line(switch)}")
            if self._cold and event.kind != "other":
                self._cold = False
                reply.chores.append(partial(warm_up, env, event.project, agent, self._guarded))
            if self._unread and event.kind == "prompt":
                self._unread = False
                reply.chores.append(partial(warm_reader, env, event.project, agent, self._guarded))
        except Exception as error:
            if not event:
                with suppress(Exception):
                    switch = read_switch(places.state)
                reply.output = b"" if switch.silent else agent.events.failed(payload, env, error)
            elif event.kind == "call":
                reply.output = agent.events.failed(payload, env, error)
                self._fail(agent, event, env, switch, reply, reasons.error(error))
        yield reply.output
        for chore in reply.chores:
            with suppress(Exception):  # the next call meets the same fault, and reports it
                chore()

    def _fail(
        self, agent: Agent, event: Event, env: Mapping[str, str], switch: Switch, reply: _Reply, reason: str
    ) -> None:
        """Conclude a call that could not be judged. A fault elsewhere does not turn a managed deny into a question."""
        judgement = None
        with suppress(Exception):
            managed = Surroundings.managed(env, event.project, agent, self._guarded)
            reply.here = reply.here or managed
            if managed and (floor := managed.floor) and (judgement := floor.refusal(event.call)):
                reason = judgement.reason(Record(), home=managed.world.home)
                reply.output = agent.events.answer(event, Decision.DENY, reason)
        reply.output, reply.decided = b"" if switch.silent else reply.output, not switch.silent
        reply.chores.append(partial(_log, Places.of(env), agent, event, judgement, reason, switch, reply))

    def _sender(self, payload: bytes, env: Mapping[str, str]) -> Agent:
        """The agent that the registered command names, else the last in the list that claims the message."""
        if not (name := env.get(AGENT_VARIABLE)):
            return next(agent for agent in reversed([*self._agents.values()]) if agent.events.claims(payload, env))
        if name not in self._agents:
            raise ValueError(f"this version of sayso knows no agent called {name}. Run `sayso install`")
        return self._agents[name]

    def _is_copy(self, event: Event, env: Mapping[str, str]) -> bool:
        """Whether this very event has just come through the other kind of entry, whose answer stands."""
        named = bool(env.get(AGENT_VARIABLE))
        with self._lock:
            if (event.stamp, not named) in self._stamps:
                self._stamps.remove((event.stamp, not named))
                return True
            self._stamps.append((event.stamp, named))
        return False

    def _notice(self, agent: Agent, event: Event, env: Mapping[str, str], places: Places, reply: _Reply) -> None:
        """Take note of a prompt or a start.

        The journal comes first: a broken policy must not cost a ban.
        """
        conversation = self._conversation(agent, event, places)
        if event.kind == "prompt":
            repo = DiskWorld(Site(str(places.home), event.project, env)).repo(event.call.cwd)
            conversation.note_prompt(event, repo.branch if repo else "")
            if event.argument_words is not None:
                conversation.arguments.keep(event.prompt_id, event.argument_words)
            elif not event.attended:
                conversation.arguments.note(event.prompt_id, event.prompt, event.client_pid)
        elif event.fresh:
            conversation.journal.add("start")
        reply.chores.append(partial(_prepare, conversation, event, env, self._guarded))
        if event.kind == "start":
            reply.chores.append(partial(journal.prune, places.journals))
            reply.chores.append(partial(self._collect_answers, env, places))

    def _collect_answers(self, env: Mapping[str, str], places: Places) -> None:
        """Record the user's answers to asks in all of this home's conversations.

        The answer to a conversation's last ask is followed by no event of its own.
        """
        with self._lock:
            held = list(self.conversations.items())
        for (theirs, project, *_), conversation in held:
            if conversation.unanswered and theirs == places:
                _read_on(conversation, Surroundings.of(env, project, conversation.agent, self._guarded))

    def _call(self, agent: Agent, event: Event, env: Mapping[str, str], switch: Switch, reply: _Reply) -> None:
        here = reply.here = Surroundings.of(env, event.project, agent, self._guarded)
        conversation = self._conversation(agent, event, here.places)
        began, until = time.time(), time.monotonic() + PATIENCE
        while True:
            looked = time.time()
            with _reading(conversation, here, until, reply):
                event = conversation.identified(event)
                bans = conversation.pending_bans()
                judgement = here.judge(conversation.session, event.call, event.use_id, event.mode, bans)
                if not lag.worth_waiting(conversation, event, judgement, began, looked):
                    _conclude(conversation, event, here, judgement, switch, reply)
                    return
            time.sleep(_POLL)

    def _conversation(self, agent: Agent, event: Event, places: Places) -> Conversation:
        key = (places, event.project, agent.name, event.session, event.transcript)
        with self._lock:
            if key not in self.conversations:
                self.conversations[key] = Conversation(agent, event.transcript, event.session, places.journals)
                if len(self.conversations) > MAX_CONVERSATIONS:
                    self.conversations.popitem(last=False)[1].forget()
            self.conversations.move_to_end(key)
            return self.conversations[key]


@contextmanager
def _reading(conversation: Conversation, here: Surroundings, until: float, reply: _Reply) -> Iterator[None]:
    """Hold the conversation, read to its end."""
    busy = TimeoutError("this conversation's transcript is long and still being read; try again in a moment")
    if not conversation.lock.acquire(timeout=min(max(until - time.monotonic(), 0), 60)):
        raise busy
    try:
        if conversation.stale or not here.fits(conversation.session):
            conversation.start(here.session())
        here.enter(conversation.session)
        if not conversation.catch_up(until):
            reply.chores.append(partial(_read_on, conversation, here))
            raise busy
        yield
    finally:
        conversation.lock.release()


def _read_on(conversation: Conversation, here: Surroundings) -> bool:
    """Whether a submitted prompt is still to land."""
    with _reading(conversation, here, math.inf, _Reply()):
        _record_answers(conversation, here)
        with suppress(OSError):
            conversation.publish()
        return bool(conversation.pending.prompts)


def _record_answers(conversation: Conversation, here: Surroundings) -> None:
    session = conversation.session
    for use_id in [use_id for use_id in conversation.unanswered if session.outcome(use_id)]:
        asked = conversation.unanswered.pop(use_id)
        if (outcome := session.outcome(use_id)) != "refused":
            record_answer(here.places.state, use_id, here.world.root, asked, outcome != "rejected")


def _prepare(conversation: Conversation, event: Event, env: Mapping[str, str], guarded: Guarded) -> None:
    """While the model thinks, do the reading that its first call would wait for."""
    here = Surroundings.of(env, event.project, conversation.agent, guarded)
    due = time.monotonic() + RECORD_LAG
    while _read_on(conversation, here) and time.monotonic() < due:
        time.sleep(2 * _POLL)
        with _reading(conversation, here, math.inf, _Reply()):
            conversation.pending_bans()  # the model's work on a prompt need not wait for its record


def _conclude(
    conversation: Conversation, event: Event, here: Surroundings, judgement: Judgement, switch: Switch, reply: _Reply
) -> None:
    if cause := lag.doubt(conversation, event, judgement):
        raise ValueError(cause)
    judgement = _with_deferral(event, here, judgement, reply)
    session, verdict, state, root = conversation.session, judgement.verdict, here.places.state, here.world.root
    events, attended = here.agent.events, event.attended and event.can_ask
    decision = Decision.DENY if verdict.decision is Decision.ASK and not event.can_ask else verdict.decision
    record = Record() if judgement.limited_by else session.record  # a host that a prompt names is no leave either
    shown = here.agent.is_printed(verdict, record, event.mode, allow_writes=here.config.allow_writes)
    shown = shown and not switch.silent
    defers = shown and bool(reply.deferral) and decision is Decision.ASK
    reply.deferral = reply.deferral if defers or decision is Decision.ALLOW else ""
    asked = verdict.asked if shown and decision is Decision.ASK and not defers else ()
    _record_answers(conversation, here)
    remember = remember_line(state, asked, session, session.setting(event.call.cwd)) if asked and attended else ""
    reason = judgement.reason(session.record, home=here.world.home, attended=attended, remember=remember)
    reason += _departure_note(verdict, here)
    runs = switch.silent or not (shown and decision is Decision.DENY)
    departures.note_call(state, root, judgement.effects if runs else ())
    conversation.note_call(event, asked, judgement.redaction, allowed=verdict.decision is Decision.ALLOW)
    reply.output, reply.decided = events.answer(event, decision, reason) if shown else b"", shown
    if shown and here.config.show_grants and verdict.rests_on_a_grant:
        reply.output = here.agent.with_notice(reply.output, reason)
    if defers:
        reply.output = event.deferring
    if event.attended and not (conversation.greeted or switch.silent):
        conversation.greeted = True
        reply.output = here.agent.greeted(reply.output, event, here.world.site.env)
    reply.chores.append(partial(_log, here.places, here.agent, event, judgement, reason, switch, reply))
    reply.chores.append(session.analyser.warm)
    reply.chores.append(partial(_publish, conversation))


def _publish(conversation: Conversation) -> None:
    with conversation.lock:
        conversation.publish()


def _with_deferral(event: Event, here: Surroundings, judgement: Judgement, reply: _Reply) -> Judgement:
    """Note the fingerprint of an ask that can wait for a person. One that a person has approved is an allow."""
    verdict, redaction = judgement.verdict, judgement.redaction
    if not (event.deferring and verdict.decision is Decision.ASK and here.config.defers):
        return judgement
    asked = verdict.asked
    call = redaction.text(decisions.subject(event.call.tool, event.call.input))
    reply.deferral = deferrals.fingerprint(event.session, event.use_id, call, redaction.effects(asked))
    if not (user := deferrals.approver(here.places.state, reply.deferral)):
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


def _log(
    places: Places, agent: Agent, event: Event, judgement: Judgement | None, reason: str, switch: Switch, reply: _Reply
) -> None:
    redaction = judgement.redaction if judgement else Redaction(Secrets(), event.call)
    here, digest = reply.here, ""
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
        printed=reply.decided,
        mode="paused" if switch.paused else switch.mode,
        agent=agent.name,
        repository=repo.name if repo else "",
        policy=digest,
        deferral=reply.deferral,
    )
    if here and here.config.syslog:
        copy_to_syslog(entry)
