"""Who spoke: the user's prompts, commands and mid-turn messages among the records of the main conversation."""

from collections import deque
from collections.abc import Callable

from effects.call import Call
from hook import markup
from hook.records import Json, mapping, string, texts
from lexicon.turns import CommandBody, Plan, Prompt, Setting, SlashCommand, Turn

_PLAN_OPENING = "Implement the following plan:"
_PLAN_TRAILER = "If you need specific details from before exiting plan mode"
_SCHEDULING_TOOLS = ("CronCreate", "ScheduleWakeup")
_LOCAL_COMMANDS_WITH_A_TASK = ("/plan", "/goal")
_FIRST_VERSION_TO_MARK_SOURCES = (2, 1, 161)


class Speech:
    """`changed` tells whether the session has changed the file behind a slash command, given its name and body."""

    def __init__(self, setting: Callable[[], Setting], changed: Callable[[str, str], bool]) -> None:
        self._setting, self._changed = setting, changed
        self._scheduled: set[str] = set()
        self._command = ""  # the user's slash command, until its body arrives
        self._after_caveat = False
        self._version = ""
        self._queue: deque[str] = deque()
        self._drained: list[str] = []  # heard from the queue, and perhaps about to be repeated by an attachment

    def agent_spoke(self, record: Json) -> None:
        self._command, self._after_caveat, self._drained = "", False, []
        self._version = string(record, "version")

    def agent_called(self, call: Call) -> None:
        if call.tool in _SCHEDULING_TOOLS:
            self._scheduled.add(" ".join(str(call.input.get("prompt")).split()))

    def message(self, record: Json) -> list[Turn]:
        """The turns in a `user` record that holds no tool result."""
        parts = texts(mapping(record, "message").get("content"))
        local, self._after_caveat = self._after_caveat, any(map(markup.is_caveat, parts))
        if markup.marked_foreign(record):
            self._command = ""
            return []
        if record.get("isMeta"):
            return self._body(markup.own_words(parts))
        self._command = ""
        human = markup.marked_human(record)
        text = markup.own_words(parts, human=human)
        command = markup.slash_command(text)
        if not human and self._is_scheduled(" ".join(command) if command else text):
            return []
        if command:
            return self._invoked(*command, local=local)
        if text.startswith(_PLAN_OPENING):
            return [Plan(text.removeprefix(_PLAN_OPENING).partition(_PLAN_TRAILER)[0].strip(), self._setting())]
        return [Prompt(text, self._setting())] if text else []

    def queued(self, attachment: Json) -> list[Turn]:
        """The turns in a `queued_command` attachment."""
        if markup.marked_foreign(attachment) or attachment.get("isMeta"):
            return []
        human = markup.marked_human(attachment)
        text = markup.own_words(texts(attachment.get("prompt")), human=human)
        if not text or text in self._drained or (not human and self._is_scheduled(text)):
            return []
        return [Prompt(text, self._setting(), mid_turn=True)]

    def queue_operation(self, record: Json) -> list[Turn]:
        """Older clients show a mid-turn message only as it enters and leaves their queue."""
        match record.get("operation"):
            case "enqueue":
                text = markup.own_words(texts(record.get("content")))
                self._queue.append("" if text.startswith(("/", '{"task_id"')) or self._is_scheduled(text) else text)
            case "dequeue" if self._queue:
                self._queue.popleft()
            case "popAll":
                self._queue.clear()
            case "remove":
                drained = [text for text in self._queue if text and self._client_is_old()]
                self._queue.clear()
                self._drained += drained
                return [Prompt(text, self._setting(), mid_turn=True) for text in drained]
        return []

    def _invoked(self, name: str, args: str, *, local: bool) -> list[Turn]:
        if not local:
            self._command = name
        elif not (args and name in _LOCAL_COMMANDS_WITH_A_TASK):
            return []
        return [SlashCommand(name, args, self._setting())]

    def _body(self, text: str) -> list[Turn]:
        if not (text and self._command):
            return []
        name, self._command = self._command, ""
        return [CommandBody(text, self._setting(), grants=not self._changed(name, text))]

    def _is_scheduled(self, text: str) -> bool:
        return bool(self._scheduled) and " ".join(text.split()) in self._scheduled

    def _client_is_old(self) -> bool:
        numbers = self._version[:20].split(".")[:3]
        return all(map(str.isdecimal, numbers)) and tuple(map(int, numbers)) < _FIRST_VERSION_TO_MARK_SOURCES
