"""Running code that may or may not run, and merging what it leaves in variables."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum

from effects.code.values import Names, Value, one_of

_UNSET = object()


class Exit(IntEnum):
    """How far a jump goes."""

    LOOP = 1
    RETURN = 2
    RAISE = 3


class Jump(Exception):
    def __init__(self, how: Exit) -> None:
        self.how = how


class Branches:
    def __init__(self) -> None:
        self._trail: list[tuple[Names, Value, Value]] = []

    def store(self, names: Names, key: Value, value: Value) -> None:
        self._trail.append((names, key, names.get(key, _UNSET)))
        names[key] = value

    def either(self, *branches: Callable[[], Value]) -> Value:
        """Run each branch from the same state. Afterwards a variable holds whatever any of them left in it."""
        values, jumps = [], []
        outcomes: list[dict[tuple[int, Value], tuple[Names, Value]]] = []
        for branch in branches:
            start, raised = len(self._trail), False
            try:
                values.append(branch())
            except Jump as jump:
                jumps.append(jump.how)
                raised = jump.how is Exit.RAISE
            changes = self._undo(start)
            if not raised:
                outcomes.append(changes)
        for place, (names, _) in {place: change for changes in outcomes for place, change in changes.items()}.items():
            before = names.get(place[1], _UNSET)
            left = [changes[place][1] if place in changes else before for changes in outcomes]
            self.store(names, place[1], one_of(value for value in left if value is not _UNSET))
        if not values:
            raise Jump(min(jumps))
        return one_of(values)

    def maybe(self, branch: Callable[[], Value]) -> Value:
        results: list[Value] = []
        self.either(lambda: results.append(branch()), lambda: None)
        return one_of(results)

    @contextmanager
    def settled(self) -> Iterator[None]:
        """What is stored meanwhile is never undone."""
        start = len(self._trail)
        try:
            yield
        finally:
            del self._trail[start:]

    def _undo(self, start: int) -> dict[tuple[int, Value], tuple[Names, Value]]:
        changes = {(id(names), key): (names, names[key]) for names, key, _ in self._trail[start:]}
        while len(self._trail) > start:
            names, key, before = self._trail.pop()
            if before is _UNSET:
                del names[key]
            else:
                names[key] = before
        return changes
