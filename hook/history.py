"""The turns of a conversation, and what they come to when the user rewinds some of them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

from lexicon.listener import Listener
from lexicon.turns import Answer, CommandBody, Plan, Prompt, Ran, Rejection, Reply, SlashCommand, Turn


class History:
    def __init__(self, new_listener: Callable[[], Listener]) -> None:
        self._new_listener = new_listener
        self.listener = new_listener()
        self.turns: list[Turn] = []
        self._heard_by: dict[int, int] = {}  # by the hash of a record's uuid: how many turns there were after it
        self._last_prompt = -1  # the place in `turns` of the last prompt that still stands
        self._linked = False

    def hear(self, turn: Turn) -> None:
        if isinstance(turn, SlashCommand) or (isinstance(turn, Prompt) and turn.grants and not turn.mid_turn):
            self._last_prompt = len(self.turns)
        self.turns.append(turn)
        self.listener.hear(turn)

    def knows(self, uuid: str) -> bool:
        return hash(uuid) in self._heard_by

    def passed(self, uuid: str, parent: str) -> None:
        self._heard_by[hash(uuid)] = len(self.turns)
        self._linked = self._linked or bool(parent)

    def continue_from(self, parent: str) -> None:
        """The user's next message hangs off this record, or off none. Prompts that came after it are rewound."""
        kept = self._heard_by.get(hash(parent)) if parent else 0 if self._linked else None
        if kept is None or kept > self._last_prompt:
            return
        before, rewound = self.turns[:kept], self.turns[kept:]
        proposal = before[-1] if before and isinstance(before[-1], Reply) else Reply("")
        self.listener, self.turns = self._new_listener(), []
        for turn in (*before, *chain.from_iterable(map(_bans_only, rewound)), proposal):
            self.hear(turn)
        self._last_prompt = -1


def _bans_only(turn: Turn) -> Iterator[Turn]:
    match turn:
        case Prompt() | CommandBody():
            yield replace(turn, grants=False)
        case SlashCommand():
            yield Prompt(turn.args, turn.setting, grants=False)
        case Plan():
            yield CommandBody(turn.text, turn.setting, grants=False)
        case Answer():
            yield Reply(turn.question)
            yield Prompt(turn.answer, turn.setting, grants=False, mid_turn=True)
        case Rejection():
            yield replace(turn, feedback="")
            yield Prompt(turn.feedback, turn.setting, grants=False, mid_turn=True)
        case Reply() | Ran():
            yield turn
