"""The turns of a conversation, and what they come to when the user rewinds some of them."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from hook.conversation.happenings import Entry, Rewound, opens_prompt
from lexicon.listener import Listener
from lexicon.turns import Answer, CommandBody, Interruption, Plan, Prompt, Ran, Rejection, Reply, SlashCommand, Turn
from policy.record import Record
from policy.statement import Source, Stance, Statement

Onlooker = Callable[[Turn, Record], None]  # is told of each new turn, with the record just after it


class History:
    def __init__(self, new_listener: Callable[[], Listener]) -> None:
        self._new_listener = new_listener
        self.listener = new_listener()
        self.turns: list[Turn] = []
        self.onlookers: list[Onlooker] = []
        self.limits: dict[Hashable, Statement] = {}  # each once, as first heard; in the record, later words change them
        self._heard_by: dict[int, int] = {}  # by the hash of an entry's id: the number of turns that lead up to it
        self._last_prompt = -1  # the place in `turns` of the last prompt that still stands

    def hear(self, turn: Turn) -> None:
        self._add(turn)
        for onlooker in self.onlookers:
            onlooker(turn, self.listener.record)

    def _add(self, turn: Turn) -> None:
        if opens_prompt(turn):
            self._last_prompt = len(self.turns)
        self.turns.append(turn)
        self.listener.hear(turn)
        for said in () if isinstance(turn, Ran | Reply) else self.listener.record.statements:
            if said.stance is not Stance.GRANT and said.source is not Source.REJECTION:  # that ban ends by itself
                self.limits[said.stance, said.words, said.acts, said.reach] = said

    def take(self, entry: Entry, turns: Sequence[Turn]) -> None:
        """Hear an entry's turns, after any rewind that it causes."""
        point = 0 if entry.parent is None else self._heard_by.get(hash(entry.parent))
        earliest = [point] if point is not None and any(map(opens_prompt, turns)) else []
        for each in entry.happenings:
            if isinstance(each, Rewound) and each.prompts > 0:
                earliest += [at for at, turn in enumerate(self.turns) if opens_prompt(turn)][-each.prompts :]
        if earliest and min(earliest) <= self._last_prompt:
            self._rewind(min(earliest))
        for turn in turns:
            self.hear(turn)
        if entry.id:
            self._heard_by[hash(entry.id)] = len(self.turns) if turns or point is None else point

    def _rewind(self, kept: int) -> None:
        before, rewound = self.turns[:kept], self.turns[kept:]
        proposal = before[-1] if before and isinstance(before[-1], Reply) else Reply("")
        self.listener, self.turns, self._last_prompt = self._new_listener(), [], -1
        for turn in (*before, *chain.from_iterable(map(_bans_only, rewound)), proposal):
            self._add(turn)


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
