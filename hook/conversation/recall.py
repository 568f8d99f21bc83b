"""What a conversation's commands amounted to at the time. The disk moves on, so that is kept, not worked out again."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from effects.call import Call, EditFile, WriteFile
from hook.conversation.happenings import Use
from lexicon.turns import Setting
from policy.effect import Effect
from policy.kinds import Kind

Effects = tuple[Effect, ...]


def changes_something(effects: Iterable[Effect]) -> bool:
    return any(effect.kind is not Kind.READ for effect in effects)


class Recall:
    def __init__(self, analyse: Callable[[Call], Effects], prefetch: Callable[[Sequence[str]], None]) -> None:
        self.judged: dict[str, Effects] = {}  # by call id; empty for a call that only reads
        self.masked: dict[str, Effects] = {}  # by call id: as journaled, without the secrets that the call holds
        self.spelled: dict[str, Effects] = {}  # commands in the user's words
        self.journaled_since = math.inf  # the time from which every privileged call is in `judged` or `masked`
        self._analyse, self._prefetch = analyse, prefetch
        self._unparsed: dict[int, list[str]] = {}  # by prompt: commands that ran and were never judged

    def note(self, use_id: str, effects: Effects) -> None:
        self.judged[use_id] = effects if changes_something(effects) else ()

    def only_read(self, use_id: str) -> bool:
        return self.judged.get(use_id) == ()

    def may_push(self, use: Use) -> bool:
        """False if the call is known to have pushed no branch and opened no pull request."""
        effects = self.judged.get(use.id, self.masked.get(use.id))
        if effects is None:
            return use.epoch < self.journaled_since and not use.call.path
        return any(effect.kind in (Kind.PUSH, Kind.PR) for effect in effects)

    def later(self, use: Use, prompt: int) -> Callable[[], Effects]:
        """A way to get a past call's effects, which holds on to as little as it can."""
        if use.id in self.judged:
            return partial(tuple, self.judged[use.id])
        call, batch = use.call, self._unparsed.setdefault(prompt, [])
        batch += call.shell_commands
        match call.steps:
            case [WriteFile(path) | EditFile(path) as step]:  # its text bears on no effect
                call = Call(call.tool, {}, call.cwd, (type(step)(path),))
        return partial(self._recalled, use.id, call, batch)

    def spell(self, command: str, setting: Setting, prompt: int) -> Effects:
        key = f"{prompt} {setting.branch} {setting.cwd} {command}"
        if key not in self.spelled:
            self.spelled[key] = self._analyse(Call.shell(command, setting.cwd))
        return self.spelled[key]

    def _recalled(self, use_id: str, call: Call, batch: list[str]) -> Effects:
        if use_id not in self.judged:
            self._prefetch(batch)  # the rest of the prompt's commands are about to be asked for
            batch.clear()
            self.judged[use_id] = self.masked.pop(use_id, ()) + self._analyse(call)
        return self.judged[use_id]
