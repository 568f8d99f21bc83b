"""A tool call, as steps that mean the same whichever agent asks for them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from policy.effect import Mark, Scope
from policy.kinds import Kind


@dataclass(frozen=True, slots=True)
class RunShell:
    command: str
    background: bool = False  # the client leaves it running
    typed_into: bool = False  # the agent can go on to write to its input, which no hook is told of


@dataclass(frozen=True, slots=True)
class RunPowerShell:
    command: str


@dataclass(frozen=True, slots=True)
class ReadFile:
    """Shows a file to the agent. Like every path in a step, this one may be relative to the call's folder."""

    path: str
    whole: bool = True


@dataclass(frozen=True, slots=True)
class SendFile:
    """Hands a file to a service. What the service then does is another step."""

    path: str


@dataclass(frozen=True, slots=True)
class SearchFiles:
    """A search that shows the matching lines."""

    path: str
    pattern: str | None  # None if the lines that it shows cannot be worked out
    glob: str = ""
    switches: tuple[str, ...] = ()  # as ripgrep spells them


@dataclass(frozen=True, slots=True)
class WriteFile:
    path: str
    content: str = ""


@dataclass(frozen=True, slots=True)
class EditFile:
    path: str
    replacements: tuple[tuple[str, str, bool], ...] = ()  # old text, new text, and whether everywhere


@dataclass(frozen=True, slots=True)
class FillFolder:
    """Puts files whose names are not known into a folder."""

    path: str


@dataclass(frozen=True, slots=True)
class ApplyPatch:
    """A patch in the `*** Begin Patch` format."""

    text: str


@dataclass(frozen=True, slots=True)
class Fetch:
    url: str


@dataclass(frozen=True, slots=True)
class UseMcp:
    server: str
    tool: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class EnterWorktree:
    name: str


@dataclass(frozen=True, slots=True)
class LeaveWorktree:
    discards: bool


@dataclass(frozen=True, slots=True)
class ReadTask:
    """Fetches the output of a command that runs in the background. It has no effect of its own."""

    task: str


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A part of the call that is missing or malformed, which always asks."""

    part: str  # an action of the kind `obscured`
    why: str


@dataclass(frozen=True, slots=True)
class Act:
    """A step whose effect is given, and needs no analysis."""

    kind: Kind
    action: str
    scope: Scope = Scope()  # noqa: RUF009
    marks: Mark = Mark.NONE
    rule: str = ""


FileStep = ReadFile | WriteFile | EditFile
Step = (
    RunShell
    | RunPowerShell
    | FileStep
    | SendFile
    | SearchFiles
    | FillFolder
    | ApplyPatch
    | Fetch
    | UseMcp
    | EnterWorktree
    | LeaveWorktree
    | ReadTask
    | Unreadable
    | Act
)


@dataclass(frozen=True, slots=True)
class Call:
    """`tool` and `input` are the agent's own spelling, for people to read. Only the steps are judged."""

    tool: str
    input: Mapping[str, Any]
    cwd: str
    steps: tuple[Step, ...]  # none if the tool is not known

    @classmethod
    def shell(cls, command: str, cwd: str) -> "Call":
        return cls("shell", {"command": command}, cwd, (RunShell(command),))

    def in_background(self) -> "Call":
        """The same call, with its commands left running."""
        steps = (replace(step, background=True) if isinstance(step, RunShell) else step for step in self.steps)
        return replace(self, steps=tuple(steps))

    @property
    def command(self) -> str:
        """What it runs in a shell of any kind, if anything."""
        return next((step.command for step in self.steps if isinstance(step, RunShell | RunPowerShell)), "")

    @property
    def path(self) -> str:
        """The file that it reads, writes or edits, if that is what it does."""
        return next((step.path for step in self.steps if isinstance(step, FileStep)), "")

    @property
    def shell_commands(self) -> list[str]:
        """The commands that the shell parser will be asked about."""
        return [step.command for step in self.steps if isinstance(step, RunShell)]

    @property
    def consults_user(self) -> bool:
        """Whether it puts a question or a plan to the user, so that a refusal of it forbids nothing."""
        return any(isinstance(step, Act) and (step.kind, step.action) == (Kind.READ, "answer") for step in self.steps)
