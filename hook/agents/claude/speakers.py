"""Who spoke: the user's prompts, commands and mid-turn messages among the records of the main conversation."""

from collections import deque
from collections.abc import Mapping

from hook.agents.claude import markup, pastes, skills
from hook.agents.claude.files import command_files
from hook.agents.claude.records import blocks, prompt_id, texts
from hook.conversation.happenings import MOST_REPLY_PARTS, UNPLACED, Said, Use, unproved
from hook.conversation.skill_names import naming, spelling
from hook.interface import ArgumentWords
from hook.jsonl import Json, mapping, string
from lexicon.turns import CommandBody, Interruption, NestedBody, Plan, Prompt, Reply, SlashCommand

_PLAN_OPENING = "Implement the following plan:"
_PLAN_TRAILER = "If you need specific details from before exiting plan mode"
_REMOTE_PLAN_OPENING = "Ultraplan approved in browser."
_BODIES_KEPT = 4
_NO_REPLY = "No response requested."  # the client writes this in the agent's name
_SCHEDULING_TOOLS = ("CronCreate", "ScheduleWakeup")
_LOCAL_COMMANDS_WITH_A_TASK = ("/plan", "/goal")
_FIRST_VERSION_TO_MARK_SOURCES = (2, 1, 161)


class Speakers:
    """Turns records into what was said, and keeps what it needs to tell who says the next."""

    def __init__(self, env: Mapping[str, str], argument_words: ArgumentWords) -> None:
        self._env, self._argument_words = env, argument_words
        self._scheduled: set[str] = set()
        self._command = ""  # the user's slash command, until its body arrives
        self._inserted: list[str] = []  # what was pasted or piped into its arguments
        self._skills: dict[str, Json] = {}  # the input by call id, until their bodies arrive
        self._said: list[str] = []  # the user's own words since the current prompt began
        self._bodies = deque[str](maxlen=_BODIES_KEPT)  # of the latest commands and skills that the user asked for
        self._reply = deque[str](maxlen=MOST_REPLY_PARTS)  # the agent's, since its last call or the user's last word
        self._after_caveat = False
        self._version = ""
        self._queue: deque[str] = deque()
        self._drained: list[str] = []  # heard from the queue, and perhaps about to be repeated by an attachment

    def agent_spoke(self, record: Json) -> list[Said]:
        """The turns in an `assistant` record. A message may take several, and each Reply holds all of it so far."""
        self._after_caveat, self._drained = False, []
        self._version = string(record, "version")
        said = [text for text in texts(blocks(record)) if text.strip() and text != _NO_REPLY]
        if not said or record.get("isApiErrorMessage"):
            return self._end_command()
        self._reply += said
        return [*self._end_command(), Said(Reply("\n\n".join(self._reply)))]

    def agent_called(self, use: Use) -> None:
        if use.call.tool in _SCHEDULING_TOOLS:
            self._scheduled.add(" ".join(str(use.call.input.get("prompt")).split()))
        if use.subagent:
            return
        self._reply.clear()
        if use.call.tool == "Skill":
            self._skills[use.id] = dict(use.call.input)

    def message(self, record: Json) -> list[Said]:
        """The turns in a `user` record that holds no tool result."""
        parts = texts(mapping(record, "message").get("content"))
        local, self._after_caveat = self._after_caveat, any(map(markup.is_caveat, parts))
        if record.get("isMeta") and (given := self._skills.pop(string(record, "sourceToolUseID"), None)):
            return self._skill_body(given, markup.own_words(parts))
        if markup.marked_foreign(record):
            return [*self._end_command(), *self._remote_plan(record, "".join(parts))]
        if record.get("isMeta"):
            return self._body(markup.own_words(parts))
        return [
            *self._end_command(),
            *self.typed(parts, prompt_id(record), human=markup.marked_human(record), local=local),
        ]

    def queued(self, attachment: Json) -> list[Said]:
        """The turns in a `queued_command` attachment."""
        if markup.marked_foreign(attachment) or attachment.get("isMeta"):
            return []
        human = markup.marked_human(attachment)
        text = markup.own_words(texts(attachment.get("prompt")), human=human)
        if not text or text in self._drained or (not human and self._is_scheduled(text)):
            return []
        return [self.spoken(text, mid_turn=True)]

    def queue_operation(self, record: Json) -> list[Said]:
        """The turns in a `queue-operation` record.

        Older clients show a mid-turn message only as it enters and leaves their queue.
        """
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

    def spoken(self, text: str, *, mid_turn: bool = False) -> Said:
        """The turn for words that the user is known to have sent."""
        return self._turn(self._stretches(text), mid_turn=mid_turn)

    def typed(self, parts: list[str], submitted_as: str = "", *, human: bool, local: bool = False) -> list[Said]:
        """The turns in a message that bears no foreign mark. With `human`, the client vouches for its speaker."""
        text = markup.own_words(parts, human=human)
        if any(map(markup.is_interruption, parts)):
            return [Said(Interruption()), *([self.spoken(text)] if text and not markup.is_interruption(text) else [])]
        command = markup.slash_command(text)
        if not human and self._is_scheduled(" ".join(command) if command else text):
            return []
        words = None if human or not text else self._argument_words(submitted_as)
        if command:
            return self._invoked(command[0], pastes.stretches(command[1], words and words - 1), local=local)
        stretches = self._stretches(text, words) + pastes.diff_comments("".join(parts))
        return [self._turn(stretches)] if stretches else []

    def expanded(self, name: str, args: str, body: str) -> list[Said]:
        """The turns for a slash command that the user typed, and the text that it expanded to."""
        command = self._invoked("/" + name.strip().removeprefix("/"), pastes.stretches(args.strip()), local=False)
        return [*command, *self._body(markup.own_words([body])), *self._end_command()]

    def _stretches(self, text: str, argument_words: int | None = None) -> pastes.Stretches:
        """The text's parts, each with whether it is the user's own.

        A paste that is the whole prompt reads as a shorter one would, which the client does not mark.
        """
        parts = pastes.stretches(text, argument_words)
        return [("".join(part for part, _ in parts).strip(), True)] if pastes.is_one_paste(parts) else parts

    def _turn(self, parts: pastes.Stretches, *, mid_turn: bool = False) -> Said:
        text = "".join(part for part, _ in parts)
        self._said = (self._said if mid_turn else []) + [part for part, own in parts if own]
        self._reply.clear()
        if text.startswith(_PLAN_OPENING) and parts[0][1]:
            return Said(Plan(text.removeprefix(_PLAN_OPENING).partition(_PLAN_TRAILER)[0].strip(), UNPLACED))
        return Said(Prompt(text, UNPLACED, mid_turn=mid_turn, unvouched=pastes.unvouched(parts)))

    def _remote_plan(self, record: Json, text: str) -> list[Said]:
        """The plan that the user approved in a browser, if this record holds one.

        The client reports it as a notification. One about a task opens with a tag, whatever the task printed.
        """
        is_notice = mapping(record, "origin").get("kind") == "task-notification"
        plan = markup.inside(text, "ultraplan") if is_notice and text.startswith(_REMOTE_PLAN_OPENING) else ""
        return [Said(Plan(plan, UNPLACED))] if plan else []

    def _invoked(self, name: str, args: pastes.Stretches, *, local: bool) -> list[Said]:
        if local and not (args and name in _LOCAL_COMMANDS_WITH_A_TASK):
            return []
        self._command, self._inserted, self._said = name, [part for part, own in args if not own], []
        self._reply.clear()
        command = SlashCommand(name, "".join(part for part, own in args if own).strip(), UNPLACED)
        return [Said(command), *(self._end_command() if local else ())]

    def _end_command(self) -> list[Said]:
        """Close the current command, and give the turn for what was pasted into it.

        The limits in what was inserted into a command come last, so that they outrank its body.
        """
        inserted, self._command, self._inserted = self._inserted, "", []
        return [unproved("\n\n".join(inserted))] if inserted else []

    def _body(self, text: str) -> list[Said]:
        if not (text and self._command):
            return []
        body, is_clean = skills.authored(text, self._inserted)
        self._bodies.append(body)
        files = command_files(self._command, text, self._env)
        return [Said(CommandBody(body, UNPLACED, is_clean), files), *self._end_command()]

    def _skill_body(self, given: Json, text: str) -> list[Said]:
        """The turn for a skill's body, if the user named that skill, or a command that they invoked does.

        The agent chooses the arguments, so they are the user's only where they repeat the user's words.
        """
        skill = string(given, "skill")
        asked_for = naming(skill, self._said)
        if not (name := asked_for or spelling(skill, self._bodies)):
            return []
        args = string(given, "args")
        is_quoted = any(f" {' '.join(args.split())} " in f" {' '.join(said.split())} " for said in self._said)
        body, is_clean = skills.authored(text, [] if is_quoted and "\nARGUMENTS: " not in text else [args])
        self._bodies.append(body)
        turn = (CommandBody if asked_for else NestedBody)(body, UNPLACED, is_clean, asked_for=name)
        return [Said(turn, command_files(skill, text, self._env))]

    def _is_scheduled(self, text: str) -> bool:
        return bool(self._scheduled) and " ".join(text.split()) in self._scheduled

    def _client_is_old(self) -> bool:
        numbers = self._version[:20].split(".")[:3]
        return all(map(str.isdecimal, numbers)) and tuple(map(int, numbers)) < _FIRST_VERSION_TO_MARK_SOURCES
