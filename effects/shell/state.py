"""A shell's variables, and how those of two paths through the code are joined again."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from effects.shell.parser import Node
from effects.text import blur

# None is unset. An array maps its indexes to its elements, and is never changed in place.
Value = str | Mapping[str, str] | None

# State that is not a variable is kept under names that no variable can have, so that it is joined like one.
CWD, ARGS, FOLDERS, CWD_IF_FAILED = ".cwd", "@", ".folders", ".failed"

MOST_CHOICES = 8


class Status(Enum):
    YES = auto()
    NO = auto()
    MAYBE = auto()
    LIKELY = auto()  # an ordinary command, which is meant to succeed

    def __invert__(self) -> "Status":
        return Status.NO if self is Status.YES else Status.YES if self is Status.NO else Status.MAYBE

    @classmethod
    def of(cls, truth: bool | None) -> "Status":
        return cls.MAYBE if truth is None else cls.YES if truth else cls.NO


@dataclass(slots=True)
class State:
    values: dict[str, Value]
    choices: dict[str, tuple[Value, ...]] = field(default_factory=dict)  # what a blurred variable may be, exactly
    exported: frozenset[str] = frozenset()
    functions: Mapping[str, Node] = field(default_factory=dict)
    halt: str = ""  # exit, return, break or continue, once one has run

    def copy(self) -> "State":
        return State(dict(self.values), dict(self.choices), self.exported, self.functions, self.halt)

    def set(self, name: str, value: Value) -> None:
        self.values[name] = value
        self.choices.pop(name, None)

    def export(self, variables: Mapping[str, str]) -> None:
        for name, value in variables.items():
            self.set(name, value)
        self.exported |= frozenset(variables)


def join(states: Iterable[State], inherited: Callable[[str], Value]) -> State:
    """The state after one of these came about. `inherited` gives a variable that a state has not set."""
    every = list(states)
    going = [state for state in every if not state.halt]
    if len(going) <= 1:
        # Leaving a loop or function runs more code afterwards than leaving the shell does.
        return (going or sorted(every, key=lambda state: ("continue", "break", "return", "exit").index(state.halt)))[0]
    joined = going[0].copy()
    for other in going[1:]:
        joined.exported |= other.exported
        joined.functions = {**other.functions, **joined.functions}
        for name in joined.values.keys() | other.values.keys():
            same = joined.values.get(name, ()) == other.values.get(name, ())
            if same and joined.choices.get(name) == other.choices.get(name):
                continue
            options: list[Value] = []
            for state in (joined, other):
                value = state.values[name] if name in state.values else inherited(name)
                options += [option for option in state.choices.get(name, (value,)) if option not in options]
            joined.set(name, blurred(options, name))
            if 1 < len(options) <= MOST_CHOICES:
                joined.choices[name] = tuple(options)
    return joined


def blurred(options: list[Value], name: str) -> Value:
    if len(options) == 1:
        return options[0]
    text = blur(["".join(elements(option)) + ("" if at else "\n") for at, option in enumerate(options)], name)
    return array([text]) if any(isinstance(option, Mapping) for option in options) else text


def array(items: Iterable[str]) -> Mapping[str, str]:
    return {str(index): item for index, item in enumerate(items)}


def elements(value: Value) -> list[str]:
    return [] if value is None else [value] if isinstance(value, str) else list(value.values())
