"""Who spoke: the user's prompts and commands among the user-role messages of the main conversation."""

import re

from hook.agents.gemini import commands, markup
from hook.conversation.happenings import UNPLACED, Said, unproved
from hook.interface import Env
from hook.jsonl import Json
from lexicon.turns import CommandBody, Prompt, SlashCommand

_COMMAND = re.compile(r"(/[\w:.-]+)(?:\s+(.*))?", re.DOTALL)
_AFTER_PIPED = "\n\n"


class Speakers:
    """Turns messages into what was said, and keeps what it needs to tell who says the next."""

    def __init__(self, env: Env) -> None:
        self._env = env
        self.said: list[str] = []  # the user's own words in the latest prompt
        self._typed = self._sent = ""  # the latest prompt, as the user entered it and as the model got it

    def message(self, record: Json, project: str, argument_words: int | None) -> list[Said]:
        """The turns in a user-role message that has just been sent."""
        parts = markup.texts(record.get("content"))
        sent = markup.submitted("".join(parts))
        if hints := markup.hints(parts):
            return [unproved(hint) for hint in hints]
        if not sent or markup.is_notice(sent) or _holds_results(record.get("content")):
            return []
        if not record.get("displayContent") and sent == self._sent and _COMMAND.fullmatch(self._typed):
            return []  # a command's expansion, sent again after an error
        typed = markup.submitted("".join(markup.texts(record.get("displayContent") or record.get("content"))))
        # When another hook sends the agent back to work, its words are shown as the prompt or result before them.
        in_users_place = not typed or (typed == self._typed and sent != self._sent)
        if typed != sent and (command := _COMMAND.fullmatch(typed)) and argument_words in (None, len(typed.split())):
            name, args = command[1], command[2] or ""
            body = commands.body(name, args, sent, self._env, project)
            in_users_place = in_users_place and not (isinstance(body.turn, CommandBody) and body.turn.grants)
            turns = [Said(SlashCommand(name, args, UNPLACED)), body]
        else:
            turns = [_prompt(typed, argument_words)]
        if in_users_place:
            return [unproved(sent)]
        self._typed, self._sent = typed, sent
        prompts = (said.turn for said in turns if isinstance(said.turn, Prompt) and said.turn.grants)
        self.said = [text for prompt in prompts for text, own in prompt.stretches() if own]
        return turns


def _prompt(text: str, argument_words: int | None) -> Said:
    """The client puts piped text first, then a blank line, then its argument."""
    if argument_words is None or argument_words == len(text.split()):
        return Said(Prompt(text, UNPLACED))
    piped = len(text.rsplit(maxsplit=argument_words)[0])
    own = len(text) - len(text[piped:].lstrip())
    if not argument_words or _AFTER_PIPED not in text[piped:own]:
        return unproved(text)
    return Said(Prompt(text, UNPLACED, unvouched=((0, own),)))


def _holds_results(content: object) -> bool:
    return isinstance(content, list) and any(isinstance(part, dict) and "functionResponse" in part for part in content)
