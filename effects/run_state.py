"""What the processes of one call share, and the interface of an actor that gives access to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol, Self

from effects import limits
from effects.actor import Actor
from effects.paths.view import View
from effects.programs.specs import Specs
from effects.shell.parser import Parser
from policy.effect import Command, Effect
from policy.kinds import Kind


@dataclass(slots=True)
class RunState:
    """What all the processes of one call share."""

    specs: Specs
    parser: Parser
    view: View
    effects: dict[Effect, None] = field(default_factory=dict)  # an ordered set
    emitted: int = 0
    history: list[Command] = field(default_factory=list)
    followed: set[str] = field(default_factory=set)
    loaded: set[str] = field(default_factory=set)  # the first words of each file that was read
    opened: list[str] = field(default_factory=list)  # each file that was read, in order
    swept: set[str] = field(default_factory=set)  # secret files that `find` or another listing came upon
    typed_into: bool = False  # as in `RunShell`
    guessed_empty: bool = False  # a variable was taken for empty that may not be
    steps: int = 0
    unsure: int = 0  # how many conditions the current command hangs on

    @property
    def has_only_read(self) -> bool:
        """Whether the disk still is as the call found it."""
        return all(effect.kind is Kind.READ for effect in self.effects)

    def step(self, length: int = 0) -> None:
        """Count one step on `length` characters of text. Raises LimitError once the call has taken too many."""
        self.steps += 1 + length // limits.STEP_LENGTH
        if self.steps > limits.STEPS:
            raise limits.LimitError("it runs too many commands, or on too much text")


class StatefulActor(Actor, Protocol):
    """An actor for the models of files, git and signals, which depend on what the call and the session did before."""

    @property
    def run_state(self) -> RunState: ...

    @property
    def view(self) -> View:
        """The world as the call has left it so far."""

    def text(self, resolved: str) -> str | None:
        """As `source`, for a path that is resolved already."""

    def obscure(self, action: str, what: str, firm: bool = False) -> None:
        """Record that `what` cannot be read. Only a `firm` one counts inside the project's own files."""

    def child(
        self, *, cwd: str | None = None, env: Mapping[str, str | None] | None = None, file: str = "", host: str = ""
    ) -> Self: ...
