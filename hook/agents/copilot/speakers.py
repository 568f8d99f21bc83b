"""Who spoke: the user's prompts, skills, answers and plans among the records of the main conversation."""

from collections import deque

from hook.conversation.happenings import UNPLACED, Said, unproved
from hook.conversation.skill_names import naming
from hook.jsonl import Json, mapping, string
from lexicon.turns import Answer, CommandBody, Plan, Prompt, SlashCommand

_NOTICES = ("<system_notification>", "<system_reminder>", "<skill-context", "[Scheduled prompt #")
_MACHINES = ("agent-", "skill-", "schedule-", "system")  # how their messages' `source` starts
_MOST_HOOK_REASONS = 50


def is_notice(text: str) -> bool:
    """Whether a prompt opens as the client's own do."""
    return text.lstrip().startswith(_NOTICES)


def unproved_if_any(text: str) -> list[Said]:
    return [unproved(text)] if text.strip() else []


class Speakers:
    """Each method takes the `data` of one kind of record."""

    def __init__(self) -> None:
        self._said: list[str] = []  # the user's own words since the current prompt began
        self._invoked: Json = {}  # the skill that the user ran, until the message that does so
        self._bodies: dict[str, str] = {}  # by a skill's path; a later record only points to the first
        self._schedules: dict[str, str] = {}  # the prompts that the user scheduled, by their messages' source
        self._hook_reasons: deque[str] = deque(maxlen=_MOST_HOOK_REASONS)

    def hook_ended(self, data: Json) -> None:
        """A hook that keeps the agent from stopping has its reason recorded as a message, with no mark on it."""
        output = mapping(data, "output")
        if data.get("hookType") != "preToolUse" and (reason := string(output, "reason").strip()):
            self._hook_reasons.append(reason)

    def scheduled(self, data: Json) -> None:
        source = f"schedule-{data.get('id')}"
        self._schedules[source] = string(data, "prompt") if data.get("origin") == "user" else ""

    def message(self, data: Json) -> list[Said]:
        """The turns in a `user.message`. Its `content` is what was typed; all that was added is kept apart."""
        text, source = string(data, "content").strip(), string(data, "source")
        if self._schedules.get(source):
            text, source = self._schedules[source], ""
        if not text or source.startswith(_MACHINES) or data.get("isAutopilotContinuation") or is_notice(text):
            return []
        if reason := next((reason for reason in self._hook_reasons if reason in text), None):
            self._hook_reasons.remove(reason)
            return unproved_if_any(text.replace(reason, ""))
        if source not in ("", "user"):
            return unproved_if_any(text)
        mid_turn = data.get("delivery") == "steering"
        self._said = [*(self._said if mid_turn else ()), text]
        skill, self._invoked = self._invoked, {}
        if skill and text.startswith("/"):
            name, *args = text.split(maxsplit=1)
            return [Said(SlashCommand(name, "".join(args), UNPLACED)), self._body(skill)]
        prompt = Said(Prompt(text, UNPLACED, mid_turn=mid_turn))
        return [prompt, *self._body_if_named(skill)]

    def skill(self, data: Json) -> list[Said]:
        """The turn for a skill's body, if the user named that skill."""
        if "content" in data:
            self._bodies[string(data, "path")] = string(data, "content")
        if data.get("trigger") == "user-invoked":
            self._invoked = data
            return []
        return self._body_if_named(data)

    def response(self, data: Json) -> list[Said]:
        """The turns for a reply to a question or a plan. A host program can reply too."""
        response = mapping(data, "response")
        if data.get("actor") != "human_response":
            return []
        if response.get("responseKind") != "exit_plan_mode":
            return list(map(Said, _answers(response)))
        runs = response.get("approved") is True and response.get("selectedAction") != "exit_only"
        plan = string(response, "planContent") or string(response, "summary")
        feedback = string(response, "feedback").strip()
        plans = [Said(Plan(plan, UNPLACED))] if runs else []
        return [*plans, *([Said(Prompt(feedback, UNPLACED, mid_turn=True))] if feedback else [])]

    def _body_if_named(self, skill: Json) -> list[Said]:
        name = naming(string(skill, "name"), self._said)
        return [self._body(skill, name)] if name else []

    def _body(self, skill: Json, asked_for: str = "") -> Said:
        path = string(skill, "path")
        return Said(CommandBody(self._bodies.get(path, ""), UNPLACED, asked_for=asked_for), (path,))


def _answers(response: Json) -> list[Answer]:
    """The answer to a plain question, or one for each field of a form."""
    if answer := string(response, "answer"):
        return [Answer(string(response, "question"), answer, UNPLACED)]
    fields, content = mapping(mapping(response, "requestedSchema"), "properties"), mapping(response, "content")
    message = string(response, "message")
    return [
        Answer(_question(message, mapping(fields, name), name, alone=len(fields) == 1), _spelled(value), UNPLACED)
        for name, value in content.items()
    ]


def _question(message: str, field: Json, name: str, *, alone: bool) -> str:
    """In a form of several fields, a yes to one is no yes to the message above them all."""
    label = string(field, "title") or string(field, "description") or name
    return message if alone and message.rstrip().endswith("?") else label


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
