"""A session kept in step with its transcript and journal. It can be thrown away and rebuilt from them at any time."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path

from effects.call import Call
from hook.conversation.happenings import Entry, Finished, Forked, Moved, Receipt, Use, nth_use
from hook.conversation.recall import Effects, changes_something
from hook.conversation.redaction import Redaction, Secrets
from hook.conversation.session import Session
from hook.interface import Agent, Event
from hook.jsonl import Json
from hook.limits import MAX_PROMPT, PROMPT_LAG, ends_of
from hook.messages.overview import in_one_line
from hook.places import ENCODINGS
from hook.status_line import STATUS_FOLDER
from hook.store.formats import write_document
from hook.worker import journal
from hook.worker.arguments import PromptArguments
from hook.worker.journal import Journal
from hook.worker.pending import Pending, Submitted, gist
from lexicon.reader import cache
from policy.kinds import Kind
from policy.revocation import Revocation
from policy.statement import Statement

_NO_FILE = Path("/nonexistent/transcript.jsonl")


class Conversation:
    def __init__(self, agent: Agent, path: Path | None, session_id: str, journals: Path) -> None:
        self.agent = agent
        self.path = path or _NO_FILE
        self.lock = threading.Lock()
        self.journal = Journal(journals, session_id or self.path.stem)
        self.arguments = PromptArguments(journals)
        self.waited: set[str] = set()  # prompt ids that a call has already waited for in vain
        self.unanswered: dict[str, Effects] = {}  # by call id: what this process asked about, without secrets
        self.writes: deque[tuple[str, float, list[str]]] = deque(maxlen=8)  # the latest calls' ids, times and files
        self.awaited: set[str] = set()  # ids of calls whose answer or skill has not reached the transcript
        self.started = False
        self.greeted = False  # this process has told the user what they should know once
        self._journals = journals
        self._secrets = Secrets()

    def start(self, session: Session) -> None:
        """Read everything again, into this new session."""
        self.session, self.pending = session, Pending(session, self.agent.conversations)
        session.secrets = self._secrets
        self.transcribed = False  # the transcript has been seen, now or earlier
        self.announced = False  # the hook has seen the conversation start, or a prompt
        self.improvised = False  # there is no transcript, so the journal stands in for it
        self.started = True
        self.journal.rewind()
        self._transcript = self.agent.conversations.follow(self.path, session.world.site.env, self.arguments.words)
        self._backlog: Iterator[tuple[int, Entry]] | None = None
        self._unplayed: list[Json] = []
        self._spelled: set[str] = set()
        self._published: tuple[int, ...] = ()  # how far the record had come when the status was last written
        self._fresh = True  # there is no file yet

    def forget(self) -> None:
        """Give the memory back, unless a call is using it."""
        if self.lock.acquire(blocking=False):
            if self.started:
                self.started = False
                self.session.close()
            self.lock.release()

    @property
    def stale(self) -> bool:
        if not self.started:
            return True
        return self.path.exists() if self.improvised else self._backlog is None and self._transcript.rewritten()

    @property
    def missing(self) -> bool:
        """Whether the record of what the user said is lost, as opposed to not yet written or not kept."""
        return (self.transcribed or not self.announced) and not self.path.exists()

    @property
    def unreadable(self) -> bool:
        """Whether the transcript has whole lines, and none that is a message."""
        return self._transcript.unreadable

    def catch_up(self, until: float) -> bool:
        """Take in what is new, and say whether that was finished by this monotonic time."""
        try:
            with cache.kept_in(self._journals.with_name(ENCODINGS), self._secrets.mask):
                return self._catch_up(until)
        except BaseException:
            self.started = False  # the record that failed may hold a ban, so it is never read past
            raise

    def _catch_up(self, until: float) -> bool:
        self._read_journal()
        if self._backlog is None:
            self._fresh = self._fresh and not self.path.exists()
            self._backlog = self._transcript.news()
        for offset, entry in self._backlog:
            self._take(offset, entry)
            if time.monotonic() > until:
                return False
        self._backlog = None
        if self._fresh:
            self._improvise()
        elif not self.transcribed:
            self.transcribed = True
            self._unplayed.clear()
            self.journal.add("transcribed")
        return True

    def pending_bans(self) -> tuple[Statement, ...]:
        """The limits in the prompts that were submitted and have not landed."""
        with cache.kept_in(self._journals.with_name(ENCODINGS), self._secrets.mask):
            return tuple(self.pending.bans())

    def identified(self, event: Event) -> Event:
        """The event, with the id of the first unfinished call that has its key, if it has one."""
        if not event.use_key:
            return event
        ids = (nth_use(event.use_key, earlier) for earlier in count())
        return replace(event, use_id=next(use_id for use_id in ids if not self.session.outcome(use_id)))

    def note_prompt(self, event: Event, branch: str) -> None:
        """Keep a submitted prompt without its secrets, and of one past the limit only the ends that are read."""
        offset = os.path.getsize(self.path) if self.path.exists() else 0
        self._secrets.learn(ends_of(event.prompt))
        text = {"text": self._secrets.mask(ends_of(event.prompt)), "cut": len(event.prompt) > MAX_PROMPT}
        where = {"offset": offset, "cwd": event.call.cwd, "branch": branch}
        self.journal.add(
            "prompt", id=event.prompt_id, gist=gist(event.prompt, self.agent.conversations), **text, **where
        )

    def note_call(self, event: Event, asked: Effects, redaction: Redaction, *, allowed: bool) -> None:
        """Keep what a later worker could not work out again. `asked` is what our printed ask was about."""
        self._note_spelled()
        asked = asked if event.use_id else ()  # with no id, no result can be told to be its approval
        effects = self.session.recall.judged.get(event.use_id, ())
        if asked or any(effect.privileged or effect.action == "commit" for effect in effects):
            kept = redaction.effects(effects)
            stored = {"effects": journal.stored(kept), "asked": journal.stored(redaction.effects(asked))}
            self.journal.add("call", id=event.use_id, masked=kept != effects, **stored)
        if event.use_id and (event.loads_skill or event.call.consults_user):
            self.awaited.add(event.use_id)
        if asked:
            self.session.asked[event.use_id] = asked
            self.unanswered[event.use_id] = redaction.effects(asked)
        if paths := [effect.scope.path for effect in effects[:20] if effect.kind is Kind.WRITE and effect.scope.path]:
            self.writes.append((event.use_id, time.time(), paths))
        if self._fresh and ((allowed and changes_something(effects)) or "prompt" in event.call.input):
            call, arguments = event.call, redaction.data(dict(event.call.input))
            self.journal.add("unrecorded", id=event.use_id, tool=call.tool, input=arguments, cwd=call.cwd, ran=allowed)

    def revoke(self, revocations: Iterable[Revocation]) -> None:
        """Withdraw statements, for every worker. Raises OSError if that cannot be stored."""
        for each in revocations:
            self.journal.save("revoked", **asdict(each) | {"kinds": sorted(each.kinds)})
        self._read_journal()
        self.publish()

    def publish(self) -> None:
        """Write down the statements in force for the status line, if they have changed."""
        session, record = self.session, self.session.record
        latest = max((said.turn for said in record.statements), default=0)
        stage = (
            id(record),
            record.prompt,
            latest,
            session.limited,
            *map(len, (record.statements, record.interrupted, record.revocations)),
        )
        if stage != self._published:
            path = self._journals.with_name(STATUS_FOLDER) / f"{self.journal.path.stem}.json"
            line = in_one_line(record, session.world.home, session.secrets.mask, with_grants=not session.limited)
            if line or path.exists():
                write_document(path, {"line": line})
            self._published = stage

    def _note_spelled(self) -> None:
        """Journal the effects of the commands that the user spelled out.

        A command that holds a secret is left for a later worker to work out again.
        """
        for key in self.session.recall.spelled.keys() - self._spelled:
            self._spelled.add(key)
            effects = self.session.recall.spelled[key]
            redaction = Redaction(self._secrets, Call.shell(key, "/"), effects)
            if redaction.data(key) == key and redaction.effects(effects) == effects:
                self.journal.add("spelled", id=key, effects=journal.stored(effects))

    def _read_journal(self) -> None:
        for entry in self.journal.news():
            kind, recall = entry["kind"], self.session.recall
            recall.journaled_since = min(recall.journaled_since, entry["time"])
            self.announced = self.announced or kind in ("start", "prompt")
            self.transcribed = self.transcribed or kind == "transcribed"
            if kind == "prompt":
                self.pending.add(self._submitted(entry))
            elif kind == "spelled":
                self._spelled.add(entry["id"])
                recall.spelled[entry["id"]] = journal.restored(entry["effects"])
            elif kind == "call":
                self._recall(entry)
            elif kind == "revoked":
                revocation = Revocation(entry["turn"], entry["checksum"], entry["of_grant"], frozenset(entry["kinds"]))
                self.session.revocations.append(revocation)
            if kind in ("prompt", "unrecorded") and not self.transcribed:
                self._unplayed.append(entry)

    def _recall(self, entry: Json) -> None:
        recall = self.session.recall
        if entry["id"] not in recall.judged:
            (recall.masked if entry.get("masked") else recall.judged)[entry["id"]] = journal.restored(entry["effects"])
        if entry["asked"]:
            self.session.asked.setdefault(entry["id"], journal.restored(entry["asked"]))

    def _take(self, offset: int, entry: Entry) -> None:
        for fork in (each for each in entry.happenings if isinstance(each, Forked)):
            for noted in Journal(self._journals, fork.session).news():
                if noted["kind"] == "prompt":
                    self.pending.give_up(self._submitted(noted))
        submitted = entry.receipt and self.pending.settle(offset, entry.receipt)
        if submitted and not any(isinstance(each, Moved) and each.branch for each in entry.happenings):
            # A bare "push" is about the branch of that moment, and not all agents record it.
            entry.happenings = (Moved(branch=submitted.branch or "HEAD"), *entry.happenings)
        if self.awaited and entry.is_message:  # a skill's body is the message after its call's result
            self.awaited = {use_id for use_id in self.awaited if not self.session.outcome(use_id)}
        self.session.feed(entry)

    def _improvise(self) -> None:
        """With no transcript by the time it is due, the journal's prompts and allowed calls are the record."""
        if self.transcribed or not self._unplayed:
            return
        self.improvised = self.improvised or time.time() - self._unplayed[0]["time"] >= PROMPT_LAG
        while self.improvised and self._unplayed:
            self._take(0, self._unrecorded(self._unplayed.pop(0)))

    def _unrecorded(self, noted: Json) -> Entry:
        """The entry that a prompt or a call in the journal stands in for."""
        if noted["kind"] == "prompt":
            said = self._transcript.unrecorded_prompt(text := _text(noted), noted["id"])
            return Entry((Moved(noted["cwd"], noted["branch"]), *said), receipt=Receipt(noted["id"], text))
        use = Use(noted["id"], self.agent.call_of(noted["tool"], noted["input"], noted["cwd"]))
        self._transcript.note_unrecorded(use)
        self.session.feed(Entry((Moved(noted["cwd"]), use)))
        return Entry((Finished(use.id, "ran"),) if noted["ran"] else ())

    def _submitted(self, noted: Json) -> Submitted:
        checksum = noted.get("gist") or gist(noted["text"], self.agent.conversations)
        where = noted["offset"], noted["cwd"], noted["branch"]
        return Submitted(noted["id"], _text(noted), checksum, noted["time"], *where)


def _text(prompt: Json) -> str:
    """The text of a journaled prompt.

    A prompt that was cut gets a blank middle, which puts it past the limit again.
    """
    text: str = prompt["text"]
    return text[: len(text) // 2] + " " * MAX_PROMPT + text[len(text) // 2 :] if prompt.get("cut") else text
