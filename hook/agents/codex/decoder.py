"""Codex's rollout records as neutral entries. It needs no session, and reads no wording."""

from collections.abc import Iterator
from pathlib import Path

from hook.agents.codex.calls import Calls
from hook.agents.codex.results import text_of
from hook.agents.codex.rollouts import Thread, ancestry, inherited
from hook.agents.codex.speakers import Speakers
from hook.conversation.happenings import Entry, FoldersAdded, Forked, Happening, Moved, Receipt, Rewound, Said
from hook.jsonl import Json, mapping, string
from lexicon.turns import Interruption

_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_QUESTIONS = ("request_user_input", "message_userrequest_user_input")


class Decoder:
    """Give it one conversation's records, in order."""

    def __init__(self, *, starter: str = "", with_branch: bool = False) -> None:
        """`starter` is the thread whose shell this Codex runs in, if any.

        A rollout names only the branch that it began on. `with_branch` passes that on, for want of a better source.
        """
        self.begun = False
        self._starter, self._with_branch = starter, with_branch
        self._speakers = Speakers(is_users=False)
        self._seen: set[str] = set()
        self._main = Calls(self._seen, subagent=False)
        self._subagents: dict[Path, Calls] = {}
        self._thread = Thread()
        self._turn = ""
        self._questions: dict[str, Json] = {}  # the input by call id, until the answers arrive

    def decode(self, record: Json, subagent: Path | None = None) -> list[Entry]:
        """`subagent` is the record's file, unless that is the main one. Never raises: a fault is put in an entry."""
        try:
            return list(self._of_subagent(record, subagent) if subagent else self._of_main(record))
        except Exception as error:
            return [Entry(fault=error)]

    def before_fork(self, path: Path) -> Iterator[Entry]:
        """The entries that this rollout continues without copying them."""
        for fork, base in ancestry(path):
            if base:
                yield from (entry for record in inherited(fork, base) for entry in self.decode(record))
            else:
                yield Entry((Forked(fork.base),))

    def _of_subagent(self, record: Json, path: Path) -> Iterator[Entry]:
        calls = self._subagents.setdefault(path, Calls(self._seen, subagent=True))
        yield from (Entry((happening,)) for happening in _work_in(record, calls))

    def _of_main(self, record: Json) -> Iterator[Entry]:
        payload = mapping(record, "payload")
        yield from (Entry((happening,)) for happening in _work_in(record, self._main))
        if record.get("type") == "session_meta":
            self._begin(Thread.of(payload))
        if (text := _submitted(record)) is not None:
            yield from (Entry((happening,)) for happening in self._main.moved_on())
            receipt = Receipt(string(payload, "turn_id") or self._turn, text)
            yield Entry((self._place(), *self._speakers.submitted(text)), receipt=receipt)
        elif record.get("type") == "response_item":
            yield from self._model_item(payload)
        elif happenings := tuple(self._bookkeeping(string(record, "type"), payload)):
            yield Entry(happenings)

    def _begin(self, thread: Thread) -> None:
        """A subagent's rollout may go on to copy its parent's first record, which does not make it the user's."""
        if not self._thread.is_subagent:
            self.begun, self._thread = True, thread
            self._speakers.is_users = thread.is_users and self._starter in ("", thread.id)

    def _place(self) -> Moved:
        return Moved(self._main.cwd, self._thread.branch if self._with_branch else "")

    def _model_item(self, payload: Json) -> Iterator[Entry]:
        """What the model does shows that its turn has begun, even one that no prompt opened."""
        kind, use_id, begun = payload.get("type"), string(payload, "call_id"), Receipt(self._turn, "")
        if kind == "message" and payload.get("role") == "user":
            yield Entry(tuple(self._speakers.added(payload, text_of(payload.get("content")))))
        elif kind == "message" and payload.get("role") == "assistant":
            yield Entry(tuple(self._speakers.agent_spoke(text_of(payload.get("content")))), receipt=begun)
        elif kind in _CALLS:
            self._speakers.agent_called()
            if (call := self._main.open.get(use_id)) and call.tool in _QUESTIONS:
                self._questions[use_id] = dict(call.input)
            yield Entry(receipt=begun)
        elif kind in _OUTPUTS and (asked := self._questions.pop(use_id, None)):
            yield Entry(tuple(self._speakers.answered(asked, text_of(payload.get("output")))))

    def _bookkeeping(self, kind: str, payload: Json) -> Iterator[Happening]:
        if kind in ("session_meta", "turn_context"):
            yield self._place()
        match payload:
            case {"type": "task_started"}:
                self._turn = string(payload, "turn_id")
                self._speakers.turn_started(payload)
            case {"type": "turn_aborted", "reason": "interrupted"}:
                yield Said(Interruption())
            case {"type": "thread_rolled_back", "num_turns": int(turns)}:
                yield Rewound(turns)
            case {"type": "thread_goal_updated", "goal": {"objective": str(objective)}}:
                yield from self._speakers.goal_set(objective)
            case {"type": "item_completed", "item": {"type": "Plan", "text": str(plan)}}:
                self._speakers.agent_proposed(plan)
            case (
                {"runtime_workspace_roots": list(roots)}
                | {"thread_settings": {"runtime_workspace_roots": list(roots)}}
                | {"sandbox_policy": {"writable_roots": list(roots)}}
            ):
                added = (root for root in roots if isinstance(root, str) and root != self._thread.cwd)
                yield FoldersAdded(tuple(added), replaces=True)


def _work_in(record: Json, calls: Calls) -> Iterator[Happening]:
    """The calls and results in a record of any thread."""
    kind, payload, time = record.get("type"), mapping(record, "payload"), string(record, "timestamp")
    if kind == "session_meta":
        calls.records_nested_calls = Thread.of(payload).records_nested_calls
    if kind in ("session_meta", "turn_context"):
        calls.cwd = string(payload, "cwd") or calls.cwd
    elif kind == "response_item" and payload.get("type") in _CALLS:
        yield from calls.made(payload, time)
    elif kind == "response_item" and payload.get("type") in _OUTPUTS:
        yield from calls.returned(string(payload, "call_id"), text_of(payload.get("output")))
    elif kind == "event_msg" and payload.get("type") == "item_completed":
        yield from calls.completed(mapping(payload, "item"), time)
    elif kind == "event_msg" and payload.get("type") == "task_complete":
        yield from calls.moved_on()


def _submitted(record: Json) -> str | None:
    """The text of a submitted prompt, in the current form or the older one. None for any other record."""
    match record:
        case {"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": "UserMessage"} as item}}:
            return text_of(item.get("content"))
        case {"type": "event_msg", "payload": {"type": "user_message", "message": str(text)}}:
            return text
    return None
