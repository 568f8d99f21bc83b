"""Who spoke: the user's own words among all that Codex and its apps send in the user's name."""

import re

from hook.conversation.happenings import MOST_REPLY_PARTS, UNPLACED, Said, unproved
from hook.jsonl import Json, mapping, mappings, object_in, parse_line, string
from lexicon.turns import Answer, CommandBody, Plan, Prompt, Reply

_PIPED = "\n<stdin>\n"
_REQUEST = re.compile(r"^## My request(?: for Codex)?:$", re.MULTILINE)  # ends the context that an app puts first
_WRAPPED = re.compile(r"\s*<([a-z]+(?:_[a-z]+)+|heartbeat|automation|skill)[\s>]")  # how a client marks its own text
_ANSWERS = "send_user_message_question_reply"
_PLAN_ACCEPTED = "Implement the plan."
_PLAN_OPENING = "PLEASE IMPLEMENT THIS PLAN:\n"
_SKILL = re.compile(r"<skill>\n<name>([^<\n]+)</name>\n<path>([^<\n]+)</path>\n(?:---\n.*?\n---\n)?(.*)</skill>", re.S)
_SCHEDULED = re.compile(r"automation|heartbeat|schedul|cron")
_TYPED_KINDS = ("user.text", "user.image", "user.audio")


class Speakers:
    """Turns the main thread's messages into what was said."""

    def __init__(self, *, is_users: bool) -> None:
        self.is_users = is_users
        self._scheduled = False  # nobody typed this turn's first prompt
        self._marked_foreign = ""  # the text of the latest message that is marked as not typed
        self._typed: list[str] = []  # the user's own words in this turn
        self._prompted = False
        self._reply: list[str] = []
        self._plan = ""
        self._goal = ""

    def turn_started(self, started: Json) -> None:
        self._scheduled = bool(_SCHEDULED.search(string(mapping(started, "turn_attribution"), "turn_trigger")))
        self._typed, self._prompted = [], False

    def agent_spoke(self, text: str) -> list[Said]:
        """Each Reply holds all that the agent has said since its last call or the user's last word."""
        if not text.strip():
            return []
        self._reply = [*self._reply, text][-MOST_REPLY_PARTS:]
        return [Said(Reply("\n\n".join(self._reply)))]

    def agent_called(self) -> None:
        self._reply = []

    def agent_proposed(self, plan: str) -> None:
        self._plan = plan

    def submitted(self, text: str) -> list[Said]:
        """The turns for a message that Codex records as submitted, as opposed to added for the model."""
        mid_turn, plan = self._prompted, self._plan
        proved = self.is_users and text != self._marked_foreign and (mid_turn or not self._scheduled)
        self._prompted, self._reply, self._plan = True, [], ""
        if not proved:
            return [unproved(text)]
        if text == _PLAN_ACCEPTED and plan:
            return [Said(Plan(plan, UNPLACED))]
        said = spoken(text, mid_turn=mid_turn)
        prompts = (each.turn for each in said if isinstance(each.turn, Prompt) and each.turn.grants)
        self._typed += [part for prompt in prompts for part, own in prompt.stretches() if own]
        return said

    def added(self, message: Json, text: str) -> list[Said]:
        """The turns for a user-role message to the model. Only the body of a skill that the user named counts."""
        kinds = mapping(message, "internal_chat_message_metadata_passthrough").get("content_item_kinds")
        is_foreign = isinstance(kinds, list) and bool(kinds) and not any(kind in _TYPED_KINDS for kind in kinds)
        self._marked_foreign = text if is_foreign else ""
        if not (skill := _SKILL.match(text)) or (kinds and not is_foreign):
            return []
        name, path, body = skill.groups()
        mention = re.compile(rf"\${re.escape(name)}(?![\w-])")
        if not any(map(mention.search, self._typed)):
            return []
        return [Said(CommandBody(body.strip(), UNPLACED, asked_for=f"${name}"), (path,))]

    def goal_set(self, objective: str) -> list[Said]:
        """The agent can set a goal too, and the record does not say who did."""
        is_new, self._goal = objective != self._goal, objective
        return [unproved(objective)] if is_new and objective else []

    def answered(self, asked: Json, output: str) -> list[Said]:
        """The user's answers to a `request_user_input` call. A question that timed out has none."""
        answers = mapping(object_in(output), "answers")
        said = []
        for question in mappings(asked.get("questions")) if self.is_users else ():
            chosen = mapping(answers, string(question, "id")).get("answers")
            if isinstance(chosen, list) and chosen:
                answer = "\n".join(str(each).removeprefix("user_note: ") for each in chosen)
                offered = mappings(question.get("options"))
                options = tuple((string(option, "label"), string(option, "description")) for option in offered)
                said.append(Said(Answer(string(question, "question"), answer, UNPLACED, options)))
        return said


def spoken(text: str, *, mid_turn: bool = False) -> list[Said]:
    """The turns for a message from the user. What an app puts before their words, or a pipe after, is unvouched."""
    if wrapped := _WRAPPED.match(text):
        return (wrapped[1] == _ANSWERS and _late_answers(text)) or [unproved(text)]
    if text.startswith(_PLAN_OPENING):
        return [Said(Plan(text.removeprefix(_PLAN_OPENING), UNPLACED))]
    end = len(text.partition(_PIPED)[0])
    start = max((found.end() for found in _REQUEST.finditer(text, 0, end)), default=0)
    unvouched = tuple((low, high) for low, high in ((0, start), (end, len(text))) if low < high)
    return [Said(Prompt(text, UNPLACED, mid_turn=mid_turn, unvouched=unvouched))]


def _late_answers(text: str) -> list[Said]:
    """Answers to questions that the agent did not wait for. They quote the questions, which are the agent's words."""
    listed = text.strip().removeprefix(f"<{_ANSWERS}>").removesuffix(f"</{_ANSWERS}>")
    replies = (each for found in parse_line(f'{{"all":{listed}}}'.encode()) for each in mappings(found.get("all")))
    return [Said(Answer(string(each, "question"), string(each, "answer"), UNPLACED)) for each in replies]
