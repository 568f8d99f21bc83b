"""The turns of a conversation, and what they come to when the user rewinds some of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from hook.records import Json, blocks, mapping, prompt_id, string, texts
from lexicon.listener import Listener
from lexicon.turns import Answer, CommandBody, Interruption, Plan, Prompt, Ran, Rejection, Reply, SlashCommand, Turn
from policy.record import Record

Onlooker = Callable[[Turn, Record], None]  # is told of each new turn, with the record just after it


class History:
    def __init__(self, new_listener: Callable[[], Listener]) -> None:
        self._new_listener = new_listener
        self.listener = new_listener()
        self.turns: list[Turn] = []
        self.onlookers: list[Onlooker] = []
        self._heard_by: dict[int, int] = {}  # by the hash of a record's uuid: the number of turns that lead up to it
        self._messages: set[int] = set()
        self._last_prompt = -1  # the place in `turns` of the last prompt that still stands
        self._linked = False
        self._unanswered: tuple[Json, str] = ({}, "")  # that prompt's place and id, until the agent responds to it

    def hear(self, turn: Turn) -> None:
        self._add(turn)
        for onlooker in self.onlookers:
            onlooker(turn, self.listener.record)

    def _add(self, turn: Turn) -> None:
        if _opens(turn):
            self._last_prompt = len(self.turns)
        self.turns.append(turn)
        self.listener.hear(turn)

    def repeats(self, record: Json) -> bool:
        """Clients write some records twice. A message that shares only its uuid may hold a ban, and is no repeat."""
        uuid = string(record, "uuid")
        if uuid and record.get("type") == "user" and (words := texts(blocks(record))):
            known = (key := hash((uuid, *words))) in self._messages
            self._messages.add(key)
            return known
        return hash(uuid) in self._heard_by

    def take(self, record: Json, turns: Sequence[Turn]) -> None:
        """Hear a record's turns. A prompt that hangs off an earlier point rewinds the prompts since."""
        uuid, parent = string(record, "uuid"), record.get("parentUuid", "")
        if parent is None and self._linked and record.get("type") == "user" and not record.get("isSidechain"):
            point: int | None = 0
        else:
            point = self._heard_by.get(hash(parent)) if isinstance(parent, str) else None
        if any(map(_opens, turns)):
            if self._replaces_unanswered(record):
                point = min(self._last_prompt, len(self.turns) if point is None else point)
            if point is not None and 0 <= point <= self._last_prompt:
                self._rewind(point)
            self._unanswered = mapping(record, "turnPosition"), prompt_id(record)
        elif record.get("type") == "assistant":
            self._unanswered = {}, ""
        for turn in turns:
            self.hear(turn)
        if uuid:
            self._heard_by[hash(uuid)] = len(self.turns) if turns or point is None else point
        self._linked = self._linked or bool(parent)

    def _replaces_unanswered(self, record: Json) -> bool:
        """Esc takes back a prompt that has no response yet. After a first prompt, only its reused place shows that."""
        position, earlier = self._unanswered
        return bool(position) and mapping(record, "turnPosition") == position and prompt_id(record) != earlier

    def _rewind(self, kept: int) -> None:
        before, rewound = self.turns[:kept], self.turns[kept:]
        proposal = before[-1] if before and isinstance(before[-1], Reply) else Reply("")
        self.listener, self.turns = self._new_listener(), []
        for turn in (*before, *chain.from_iterable(map(_bans_only, rewound)), proposal):
            self._add(turn)
        self._last_prompt = -1


def _opens(turn: Turn) -> bool:
    return isinstance(turn, SlashCommand) or (isinstance(turn, Prompt) and turn.grants and not turn.mid_turn)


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
        case Reply() | Ran() | Interruption():
            yield turn
