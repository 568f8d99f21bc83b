"""Who spoke: the user's prompts, commands and mid-turn messages among the records of the main conversation."""

from collections import deque
from collections.abc import Callable

from effects.call import Call
from hook import markup, pastes, skills
from hook.records import Json, Use, blocks, mapping, prompt_id, string, texts
from lexicon.turns import CommandBody, Interruption, Plan, Prompt, Reply, Setting, SlashCommand, Turn

_PLAN_OPENING = "Implement the following plan:"
_PLAN_TRAILER = "If you need specific details from before exiting plan mode"
_REMOTE_PLAN_OPENING = "Ultraplan approved in browser."
_NO_REPLY = "No response requested."  # the client writes this in the agent's name
_SCHEDULING_TOOLS = ("CronCreate", "ScheduleWakeup")
_LOCAL_COMMANDS_WITH_A_TASK = ("/plan", "/goal")
_FIRST_VERSION_TO_MARK_SOURCES = (2, 1, 161)
_MOST_PARTS = 20  # of one reply


class Speech:
    """`changed` tells whether the session has changed the file behind a slash command, given its name and body."""

    def __init__(self, setting: Callable[[], Setting], changed: Callable[[str, str], bool]) -> None:
        # By a prompt's id: how many of its words come before text that was piped in. Only the live hook can tell.
        self.argument_words: Callable[[str], int | None] = lambda prompt_id: None
        self._setting, self._changed = setting, changed
        self._scheduled: set[str] = set()
        self._command = ""  # the user's slash command, until its body arrives
        self._inserted: list[str] = []  # what was pasted or piped into its arguments
        self._skills: dict[str, Call] = {}  # by call id, until their bodies arrive
        self._said: list[str] = []  # the user's own words since the current prompt began
        self._reply: deque[str] = deque(maxlen=_MOST_PARTS)  # the agent's, since its last call or the user's last word
        self._after_caveat = False
        self._version = ""
        self._queue: deque[str] = deque()
        self._drained: list[str] = []  # heard from the queue, and perhaps about to be repeated by an attachment

    def agent_spoke(self, record: Json) -> list[Turn]:
        """The turns in an `assistant` record. A message may take several, and each Reply holds all of it so far."""
        self._after_caveat, self._drained = False, []
        self._version = string(record, "version")
        said = [text for text in texts(blocks(record)) if text.strip() and text != _NO_REPLY]
        if not said or record.get("isApiErrorMessage"):
            return self._end_command()
        self._reply += said
        return [*self._end_command(), Reply("\n\n".join(self._reply))]

    def agent_called(self, use: Use) -> None:
        if use.call.tool in _SCHEDULING_TOOLS:
            self._scheduled.add(" ".join(str(use.call.input.get("prompt")).split()))
        if use.subagent:
            return
        self._reply.clear()
        if use.call.tool == "Skill":
            self._skills[use.id] = use.call

    def message(self, record: Json) -> list[Turn]:
        """The turns in a `user` record that holds no tool result."""
        parts = texts(mapping(record, "message").get("content"))
        local, self._after_caveat = self._after_caveat, any(map(markup.is_caveat, parts))
        if record.get("isMeta") and (call := self._skills.pop(string(record, "sourceToolUseID"), None)):
            return self._skill_body(call, markup.own_words(parts))
        if markup.marked_foreign(record):
            return [*self._end_command(), *self._remote_plan(record, "".join(parts))]
        if record.get("isMeta"):
            return self._body(markup.own_words(parts))
        return [*self._end_command(), *self._typed(record, parts, local=local)]

    def queued(self, attachment: Json) -> list[Turn]:
        """The turns in a `queued_command` attachment."""
        if markup.marked_foreign(attachment) or attachment.get("isMeta"):
            return []
        human = markup.marked_human(attachment)
        text = markup.own_words(texts(attachment.get("prompt")), human=human)
        if not text or text in self._drained or (not human and self._is_scheduled(text)):
            return []
        return [self.spoken(text, mid_turn=True)]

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
                return [self.spoken(text, mid_turn=True) for text in drained]
        return []

    def spoken(self, text: str, *, mid_turn: bool = False) -> Prompt | Plan:
        """The turn for words that the user is known to have sent."""
        return self._turn(self._stretches(text), mid_turn=mid_turn)

    def _typed(self, record: Json, parts: list[str], *, local: bool) -> list[Turn]:
        human = markup.marked_human(record)
        text = markup.own_words(parts, human=human)
        if any(map(markup.is_interruption, parts)):
            return [Interruption(), *([self.spoken(text)] if text and not markup.is_interruption(text) else [])]
        command = markup.slash_command(text)
        if not human and self._is_scheduled(" ".join(command) if command else text):
            return []
        words = None if human or not text else self.argument_words(prompt_id(record))
        if command:
            return self._invoked(command[0], pastes.stretches(command[1], words and words - 1), local=local)
        stretches = self._stretches(text, words) + pastes.diff_comments("".join(parts))
        return [self._turn(stretches)] if stretches else []

    def _stretches(self, text: str, argument_words: int | None = None) -> pastes.Stretches:
        """A paste that is the whole prompt reads as a shorter one would, which the client does not mark."""
        parts = pastes.stretches(text, argument_words)
        return [("".join(part for part, _ in parts).strip(), True)] if pastes.is_one_paste(parts) else parts

    def _turn(self, parts: pastes.Stretches, *, mid_turn: bool = False) -> Prompt | Plan:
        text = "".join(part for part, _ in parts)
        self._said = (self._said if mid_turn else []) + [part for part, own in parts if own]
        self._reply.clear()
        if text.startswith(_PLAN_OPENING) and parts[0][1]:
            return Plan(text.removeprefix(_PLAN_OPENING).partition(_PLAN_TRAILER)[0].strip(), self._setting())
        return Prompt(text, self._setting(), mid_turn=mid_turn, unvouched=pastes.unvouched(parts))

    def _remote_plan(self, record: Json, text: str) -> list[Turn]:
        """The client reports it as a notification. One about a task opens with a tag, whatever the task printed."""
        is_notice = mapping(record, "origin").get("kind") == "task-notification"
        plan = markup.inside(text, "ultraplan") if is_notice and text.startswith(_REMOTE_PLAN_OPENING) else ""
        return [Plan(plan, self._setting())] if plan else []

    def _invoked(self, name: str, args: pastes.Stretches, *, local: bool) -> list[Turn]:
        if local and not (args and name in _LOCAL_COMMANDS_WITH_A_TASK):
            return []
        self._command, self._inserted, self._said = name, [part for part, own in args if not own], []
        self._reply.clear()
        command = SlashCommand(name, "".join(part for part, own in args if own).strip(), self._setting())
        return [command, *(self._end_command() if local else ())]

    def _end_command(self) -> list[Turn]:
        """The limits in what was inserted into a command come last, so that they outrank its body."""
        inserted, self._command, self._inserted = self._inserted, "", []
        return [Prompt("\n\n".join(inserted), self._setting(), grants=False, mid_turn=True)] if inserted else []

    def _body(self, text: str) -> list[Turn]:
        if not (text and self._command):
            return []
        body, is_clean = skills.authored(text, self._inserted)
        grants = is_clean and not self._changed(self._command, text)
        return [CommandBody(body, self._setting(), grants), *self._end_command()]

    def _skill_body(self, call: Call, text: str) -> list[Turn]:
        """The agent chooses the arguments, so they are the user's only where they repeat the user's words."""
        if not (name := skills.naming(call.text("skill"), self._said)):
            return []
        args = call.text("args")
        is_quoted = any(f" {' '.join(args.split())} " in f" {' '.join(said.split())} " for said in self._said)
        body, is_clean = skills.authored(text, [] if is_quoted and "\nARGUMENTS: " not in text else [args])
        grants = is_clean and not self._changed(call.text("skill"), text)
        return [CommandBody(body, self._setting(), grants, asked_for=name)]

    def _is_scheduled(self, text: str) -> bool:
        return bool(self._scheduled) and " ".join(text.split()) in self._scheduled

    def _client_is_old(self) -> bool:
        numbers = self._version[:20].split(".")[:3]
        return all(map(str.isdecimal, numbers)) and tuple(map(int, numbers)) < _FIRST_VERSION_TO_MARK_SOURCES
