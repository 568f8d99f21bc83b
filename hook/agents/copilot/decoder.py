"""Copilot's transcript records as neutral entries. It needs no session, and reads no wording."""

import re
from collections import Counter
from collections.abc import Iterator

from hook.agents.copilot.speakers import Speakers, unproved_if_any
from hook.agents.copilot.tools import call_of, input_of, use_key
from hook.conversation.happenings import Entry, FileShown, Finished, Happening, Moved, Receipt, Said, Use, nth_use
from hook.jsonl import Json, mapping, mappings, string
from lexicon.turns import Interruption, Reply

_MESSAGES = ("user.message", "assistant.message", "tool.execution_complete", "skill.invoked", "skill.invoked_ref")
_EXIT_STATUS = re.compile(r"\s?<(?:shellId: \S{1,80} completed|exited) with exit code (-?\d+)>\Z")
_STATUS_LENGTH = 150  # characters
_BY_A_PERSON = "human_response"


class Decoder:
    """Give it one conversation's records, in order.

    With a `session`, calls get the ids that the live hook gives them, since their events hold none.
    """

    def __init__(self, session: str = "") -> None:
        self._session, self._speakers = session, Speakers()
        self._made = Counter[str]()  # calls by their key
        self._open: dict[str, Use] = {}  # by the client's id
        self._permissions: dict[str, Json] = {}  # how each open call's prompt ended
        self._submitted: Json = {}  # what the prompt hook was last sent, until its message arrives
        self._mode = self._cwd = ""

    def decode(self, record: Json) -> Entry:
        """Never raises: a record that cannot be decoded gives an entry with its fault."""
        try:
            kind, data = string(record, "type"), mapping(record, "data")
            subagent = bool(record.get("agentId") or data.get("parentToolCallId"))
            happenings = [*self._of_calls(kind, data, string(record, "timestamp"), subagent=subagent)]
            if subagent:
                return Entry(tuple(happenings), is_message=False)
            said = [*self._of_conversation(kind, data)]
            receipt = self._receipt(kind, data, spoke=any(isinstance(each, Said) for each in said))
            return Entry((*happenings, *said), is_message=kind in _MESSAGES, receipt=receipt)
        except Exception as error:
            return Entry(fault=error)

    def _of_conversation(self, kind: str, data: Json) -> Iterator[Happening]:
        match kind:
            case "session.start" | "session.resume" | "session.context_changed":
                context = mapping(data, "context") or data
                self._cwd = string(context, "cwd") or self._cwd
                yield from self._abandoned(subagents=True) if kind == "session.resume" else ()
                yield Moved(self._cwd, string(context, "branch"))
            case "user.message":
                files = (each for each in mappings(data.get("attachments")) if each.get("type") == "file")
                yield from (FileShown(string(file, "path")) for file in files)
                yield from self._speakers.message(data)
            case "assistant.message" if text := string(data, "content").strip():
                yield Said(Reply(text))
            case "skill.invoked" | "skill.invoked_ref":
                yield from self._speakers.skill(data)
            case "human_response.recorded":
                yield from self._speakers.response(data)
            case "abort":
                yield from self._abandoned(subagents=False)
                yield Said(Interruption())
            case "session.mode_changed":
                self._mode = string(data, "newMode")
            case "session.schedule_created":
                self._speakers.scheduled(data)
            case "hook.start" if data.get("hookType") == "userPromptSubmitted":
                if "parentAgentId" not in (sent := mapping(data, "input")):
                    self._submitted = sent

    def _receipt(self, kind: str, data: Json, *, spoke: bool) -> Receipt | None:
        """A message typed during a turn is not sent to the prompt hook, and the client's notices are."""
        unannounced = data.get("delivery") == "steering" and not self._submitted
        if unannounced or kind not in ("user.message", "system.notification"):
            return None
        sent, self._submitted = self._submitted, {}
        text = string(sent, "prompt") or string(data, "content")
        return Receipt(str(sent.get("timestamp", "")), text, foreign=not spoke)

    def _of_calls(self, kind: str, data: Json, time: str, *, subagent: bool) -> Iterator[Happening]:
        call_id = string(data, "toolCallId")
        if kind == "hook.end":
            self._speakers.hook_ended(data)
        elif kind == "tool.execution_start" and call_id not in self._open and not data.get("isUserRequested"):
            given = input_of(data.get("arguments"))
            call = call_of(string(data, "toolName"), given, self._cwd, filter(None, [string(data, "mcpServerName")]))
            self._open[call_id] = Use(self._id(call_id, given), call, self._mode, subagent, time)
            yield self._open[call_id]
        elif kind == "permission.completed" and call_id in self._open:
            self._permissions[call_id] = data
        elif kind == "tool.execution_complete" and call_id in self._open:
            yield from self._finished(call_id, data)

    def _id(self, call_id: str, given: Json) -> str:
        if not self._session:
            return call_id
        key = use_key(self._session, given)
        self._made[key] += 1
        return nth_use(key, self._made[key] - 1)

    def _abandoned(self, *, subagents: bool) -> Iterator[Happening]:
        """End the calls that will get no result."""
        for call_id in [call_id for call_id, use in self._open.items() if subagents or not use.subagent]:
            yield from self._finished(call_id, {"error": {"code": "denied"}})

    def _finished(self, call_id: str, data: Json) -> Iterator[Happening]:
        use, permission = self._open.pop(call_id), self._permissions.pop(call_id, {})
        reply, error = mapping(permission, "result"), mapping(data, "error")
        by_person, decision = permission.get("decisionSource") == _BY_A_PERSON, string(reply, "kind")
        output = string(mapping(data, "result"), "content") or string(error, "message")
        if decision == "denied-interactively-by-user" and (by_person or "decisionSource" not in permission):
            feedback = string(reply, "feedback")
            yield Finished(use.id, "rejected", output, witnessed=by_person, feedback=feedback if by_person else "")
            yield from () if by_person else unproved_if_any(feedback)
        elif error.get("code") in ("denied", "rejected"):
            yield Finished(use.id, "refused", output, witnessed=True)
        else:
            status = mapping(data, "shellExecution").get("exitCode")
            if use.call.command and (trailer := _EXIT_STATUS.search(output[-_STATUS_LENGTH:])):
                output, status = output.removesuffix(trailer[0]), int(trailer[1])
            approved = by_person and decision.startswith("approved")
            yield Finished(use.id, "ran" if data.get("success") and not status else "failed", output, approved, True)
