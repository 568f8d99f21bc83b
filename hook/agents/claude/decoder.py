"""Claude Code's transcript records as neutral entries. It needs no session, and reads no wording."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from effects.call import Call
from hook.agents.claude import markup
from hook.agents.claude.records import blocks, prompt_id, texts, unwrapped, uses
from hook.agents.claude.results import Result
from hook.agents.claude.speakers import Speakers
from hook.conversation.happenings import (
    Entry,
    FileShown,
    Finished,
    FoldersAdded,
    Happening,
    Moved,
    Receipt,
    Rewound,
    Said,
    Use,
    opens_prompt,
    unproved,
)
from hook.interface import ArgumentWords
from hook.jsonl import Json, mapping, string
from lexicon.turns import Interruption

MESSAGES = ("user", "assistant")

_MODE_AFTER = {"EnterPlanMode": "plan", "ExitPlanMode": "default"}
_EDITS = ("Edit", "MultiEdit", "Write")
_ADDED_FOLDER = re.compile(r"<local-command-stdout>Added (?:\x1b\[1m)?(/[^\x1b\n]{1,4096}?)(?:\x1b\[22m)? as a working")


class Decoder:
    """Give it one conversation's records, in order."""

    def __init__(self, env: Mapping[str, str] | None = None, argument_words: ArgumentWords = lambda _: None) -> None:
        self.speakers = Speakers(env or {}, argument_words)
        self._seen: set[int] = set()  # hashes of uuids, and of messages with their words
        self._open: dict[str, Use] = {}
        self._closed: set[str] = set()
        self._early: dict[str, Result] = {}  # results of calls that have not been seen
        self._mode = ""
        self._linked = False  # some record has named its parent
        self._unanswered: tuple[Json, str] = ({}, "")  # the last prompt's place and id, until the agent responds

    def decode(self, record: Json) -> Entry:
        """Never raises: a record that cannot be decoded gives an entry with its fault and its calls."""
        try:
            return self._decode(record)
        except Exception as error:
            return Entry(tuple(uses(record)), fault=error)

    def _decode(self, record: Json) -> Entry:
        inner = unwrapped(record)
        moved = Moved(string(inner, "cwd"), string(inner, "gitBranch"), bool(inner.get("isSidechain")))
        entry = Entry((moved,), is_message=inner.get("type") in MESSAGES, receipt=_receipt(record))
        if self._repeats(record):
            return replace(entry, repeated=True)
        early = list(self._early_results())
        if not moved.subagent:
            self._mode = string(record, "permissionMode") or self._mode
        before, found = self._mode, list(self._happenings_in(inner))
        entry.happenings = (*early, moved, *self._rewinds(record, found), *found, *self._new_uses(inner))
        if not moved.subagent and (self._mode != before or self._shows_mode(record, entry)):
            entry.shown_mode = self._mode
        entry.id, entry.parent = string(record, "uuid"), self._parent(record)
        return entry

    def _shows_mode(self, record: Json, entry: Entry) -> bool:
        """Whether the record states the mode, or has a step that the agent takes only while it plans."""
        if self._mode != "plan" or string(record, "permissionMode"):
            return bool(string(record, "permissionMode"))
        return any(use.call.tool == "ExitPlanMode" or _writes_plan(use.call) for use in entry.uses)

    def _repeats(self, record: Json) -> bool:
        """Whether the record was seen before.

        Clients write some records twice. A message that shares only its uuid may hold a ban, and is no repeat.
        """
        if not (uuid := string(record, "uuid")):
            return False
        words = texts(blocks(record)) if record.get("type") == "user" else []
        known = (key := hash((uuid, *words))) in self._seen
        self._seen.update((key, hash((uuid,))))
        return known

    def _parent(self, record: Json) -> str | None:
        parent, linked = record.get("parentUuid", ""), self._linked
        self._linked = linked or bool(parent)
        restarts = parent is None and linked and record.get("type") == "user" and not record.get("isSidechain")
        return None if restarts else string(record, "parentUuid")

    def _rewinds(self, record: Json, found: list[Happening]) -> list[Rewound]:
        """The rewind that this record's prompt shows, if any.

        Esc takes back a prompt that has no response yet. After a first prompt, only its reused place shows that.
        """
        if any(isinstance(each, Said) and opens_prompt(each.turn) for each in found):
            position, earlier = self._unanswered
            self._unanswered = mapping(record, "turnPosition"), prompt_id(record)
            return [Rewound()] if position and self._unanswered[0] == position and prompt_id(record) != earlier else []
        if record.get("type") == "assistant":
            self._unanswered = {}, ""
        return []

    def _new_uses(self, record: Json) -> Iterator[Use]:
        for use in uses(record):
            if (use.id not in self._closed or use.id in self._early) and use.id not in self._open:
                self.speakers.agent_called(use)
                self._open[use.id] = Use(use.id, use.call, self._mode, use.subagent, use.time)
                yield self._open[use.id]

    def _early_results(self) -> Iterator[Said]:
        for use_id in self._early and self._early.keys() & self._open.keys():
            use = self._open.pop(use_id)
            yield from self._after(use, replace(self._early.pop(use_id), tool=use.call.tool))

    def _happenings_in(self, record: Json) -> Iterator[Happening]:
        kind = record.get("type")
        if kind == "user" and (found := [block for block in blocks(record) if block.get("type") == "tool_result"]):
            for block in found:
                yield from self._result(record, block)
        elif record.get("isSidechain"):
            return
        elif kind == "assistant":
            yield from self.speakers.agent_spoke(record)
        elif kind == "user":
            yield from _added_folder("".join(texts(blocks(record))[:1]))
            yield from self.speakers.message(record)
        elif kind == "attachment":
            yield from self._attached(mapping(record, "attachment"))
        elif kind == "system" and record.get("subtype") == "local_command":
            yield from _added_folder(string(record, "content"))
        elif kind == "queue-operation":
            yield from self.speakers.queue_operation(record)

    def _attached(self, attachment: Json) -> Iterator[Happening]:
        match attachment:
            case {"type": "queued_command"}:
                yield from self.speakers.queued(attachment)
            case {"type": "plan_mode_exit"} if self._mode == "plan":
                self._mode = "default"
            case {"type": "file", "filename": str(path)}:
                yield FileShown(path)
            case {"type": "environment", "snapshot": {"additionalWorkingDirectories": list(folders)}}:
                yield FoldersAdded(tuple(folder for folder in folders if isinstance(folder, str)), replaces=True)

    def _result(self, record: Json, block: Json) -> Iterator[Happening]:
        use_id = string(block, "tool_use_id")
        if use_id in self._closed:
            return
        self._closed.add(use_id)
        use = self._open.pop(use_id, None)
        result, parts = Result(record, block, use.call.tool if use else ""), texts(blocks(record))
        if not use:
            self._early[use_id] = result
        if any(map(markup.is_interruption, parts)) and not record.get("isSidechain"):
            yield Said(Interruption())
        witnessed = "permissionDecision" in record
        finished = Finished(
            use_id,
            result.outcome,
            result.output,
            result.passed_by_person,
            witnessed,
            malformed=result.malformed,
            incidental=result.incidental,
        )
        if finished.outcome == "rejected":
            yield from self._rejection(use.call if use else None, result, finished)
            return
        yield finished
        if use:
            yield from self._after(use, result)
        if finished.outcome != "refused" and finished.passed_by_person and (note := markup.own_words(parts)):
            yield self._remark(note, vouched=witnessed or not record.get("isSidechain"))

    def _rejection(self, call: Call | None, result: Result, finished: Finished) -> Iterator[Happening]:
        if call and not call.consults_user and not result.could_be_forged:
            yield replace(finished, feedback=result.feedback)
            return
        yield finished
        if result.feedback:
            yield self._remark(result.feedback, vouched=not result.could_be_forged)

    def _after(self, use: Use, result: Result) -> Iterator[Said]:
        """Follow the mode past a call that succeeded, and give the user's replies to it."""
        if result.outcome != "ran":
            return
        if not use.subagent:
            self._mode = _MODE_AFTER.get(use.call.tool, self._mode)
        if self._mode == "plan" and use.call.tool in _EDITS and not _writes_plan(use.call):
            self._mode = "default"  # the user left plan mode in the middle of a turn, which no record shows
        yield from map(Said, result.replies())

    def _remark(self, text: str, *, vouched: bool) -> Said:
        """Words typed at a permission prompt."""
        if vouched:
            return self.speakers.spoken(text, mid_turn=True)
        return unproved(text)


def _writes_plan(call: Call) -> bool:
    return call.tool in _EDITS and "/plan" in call.path


def _added_folder(output: str) -> list[FoldersAdded]:
    return [FoldersAdded((found[1],))] if (found := _ADDED_FOLDER.match(output)) else []


def _receipt(record: Json) -> Receipt | None:
    if record.get("type") not in ("user", "attachment"):
        return None
    if record.get("type") == "user" and not record.get("isSidechain"):
        source, parts = record, texts(blocks(record))
    else:
        source = mapping(record, "attachment")
        parts = texts(source.get("prompt")) if source.get("type") == "queued_command" else []
    if text := "\n".join(parts):
        return Receipt(prompt_id(record), text, markup.marked_foreign(source), bool(source.get("isMeta")))
    return Receipt(prompt_id(record), "") if record.get("toolUseResult") else None
