"""One event in, one answer out. Whatever goes wrong, a call does not run unchecked."""

import math
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from effects.world import Site
from effects.worlds.disk import DiskWorld
from hook.interface import Agent, Event
from hook.limits import MAX_CONVERSATIONS, MAX_PAYLOAD, PATIENCE, RECORD_LAG
from hook.messages import reasons
from hook.messages.modes import switch_line
from hook.places import Places
from hook.store.switch import Switch, read_switch
from hook.worker import journal, lag
from hook.worker.commands import AGENT_VARIABLE
from hook.worker.conclusion import Response, conclude, log_call, record_answers
from hook.worker.conversation import Conversation
from hook.worker.live import Guarded, Surroundings
from hook.worker.warming import warm_reader, warm_up
from policy.record import Record
from policy.verdict import Decision

_POLL = 0.01  # seconds between looks at a lagging transcript
_MOST_STAMPS = 64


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
        response, event, switch, places = Response(), None, Switch(), Places.of(env)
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
                self._call(agent, event, env, switch, response)
            elif event.kind != "other":
                self._notice(agent, event, env, places, response)
                if event.kind == "start" and (switch := read_switch(places.state)).silent:
                    response.output = agent.with_notice(b"", f"sayso: {switch_line(switch)}")
            if self._cold and event.kind != "other":
                self._cold = False
                response.chores.append(partial(warm_up, env, event.project, agent, self._guarded))
            if self._unread and event.kind == "prompt":
                self._unread = False
                response.chores.append(partial(warm_reader, env, event.project, agent, self._guarded))
        except Exception as error:
            if not event:
                with suppress(Exception):
                    switch = read_switch(places.state)
                response.output = b"" if switch.silent else agent.events.failed(payload, env, error)
            elif event.kind == "call":
                response.output = agent.events.failed(payload, env, error)
                self._fail(agent, event, env, switch, response, reasons.error(error))
        yield response.output
        for chore in response.chores:
            with suppress(Exception):  # the next call meets the same fault, and reports it
                chore()

    def _fail(
        self, agent: Agent, event: Event, env: Mapping[str, str], switch: Switch, response: Response, reason: str
    ) -> None:
        """Conclude a call that could not be judged. A fault elsewhere does not turn a managed deny into a question."""
        judgement = None
        with suppress(Exception):
            managed = Surroundings.managed(env, event.project, agent, self._guarded)
            response.here = response.here or managed
            if managed and (floor := managed.floor) and (judgement := floor.refusal(event.call)):
                reason = judgement.reason(Record(), home=managed.world.home)
                response.output = agent.events.answer(event, Decision.DENY, reason)
        response.output, response.decided = b"" if switch.silent else response.output, not switch.silent
        response.chores.append(partial(log_call, Places.of(env), agent, event, judgement, reason, switch, response))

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

    def _notice(self, agent: Agent, event: Event, env: Mapping[str, str], places: Places, response: Response) -> None:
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
        response.chores.append(partial(_prepare, conversation, event, env, self._guarded))
        if event.kind == "start":
            response.chores.append(partial(journal.prune, places.journals))
            response.chores.append(partial(self._collect_answers, env, places))

    def _collect_answers(self, env: Mapping[str, str], places: Places) -> None:
        """Record the user's answers to asks in all of this home's conversations.

        The answer to a conversation's last ask is followed by no event of its own.
        """
        with self._lock:
            held = list(self.conversations.items())
        for (theirs, project, *_), conversation in held:
            if conversation.unanswered and theirs == places:
                _read_on(conversation, Surroundings.of(env, project, conversation.agent, self._guarded))

    def _call(self, agent: Agent, event: Event, env: Mapping[str, str], switch: Switch, response: Response) -> None:
        here = response.here = Surroundings.of(env, event.project, agent, self._guarded)
        conversation = self._conversation(agent, event, here.places)
        began, until = time.time(), time.monotonic() + PATIENCE
        while True:
            looked = time.time()
            with _reading(conversation, here, until, response):
                event = conversation.identified(event)
                bans = conversation.pending_bans()
                judgement = here.judge(conversation.session, event.call, event.use_id, event.mode, bans)
                if not lag.worth_waiting(conversation, event, judgement, began, looked):
                    conclude(conversation, event, here, judgement, switch, response)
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
def _reading(conversation: Conversation, here: Surroundings, until: float, response: Response) -> Iterator[None]:
    """Hold the conversation, read to its end."""
    busy = TimeoutError("this conversation's transcript is long and still being read; try again in a moment")
    if not conversation.lock.acquire(timeout=min(max(until - time.monotonic(), 0), 60)):
        raise busy
    try:
        if conversation.stale or not here.fits(conversation.session):
            conversation.start(here.session())
        here.enter(conversation.session)
        if not conversation.catch_up(until):
            response.chores.append(partial(_read_on, conversation, here))
            raise busy
        yield
    finally:
        conversation.lock.release()


def _read_on(conversation: Conversation, here: Surroundings) -> bool:
    """Whether a submitted prompt is still to land."""
    with _reading(conversation, here, math.inf, Response()):
        record_answers(conversation, here)
        with suppress(OSError):
            conversation.publish()
        return bool(conversation.pending.prompts)


def _prepare(conversation: Conversation, event: Event, env: Mapping[str, str], guarded: Guarded) -> None:
    """While the model thinks, do the reading that its first call would wait for."""
    here = Surroundings.of(env, event.project, conversation.agent, guarded)
    due = time.monotonic() + RECORD_LAG
    while _read_on(conversation, here) and time.monotonic() < due:
        time.sleep(2 * _POLL)
        with _reading(conversation, here, math.inf, Response()):
            conversation.pending_bans()  # the model's work on a prompt need not wait for its record
