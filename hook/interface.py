"""All that sayso needs to know of an agent. Each folder in `hook/agents/` fills in one `Agent`.

A module whose functions match a protocol will do for it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from effects.agent_files import AgentFiles
from effects.call import Call
from hook.conversation.happenings import Entry, Said, Use
from hook.conversation.instructions import InstructionFiles
from hook.jsonl import Json
from policy.record import Record
from policy.verdict import Decision, Verdict

Env = Mapping[str, str]
EventKind = Literal["call", "prompt", "start", "other"]  # only a call gets an answer
Hooks = dict[str, list[Json]]  # by event, the entries or groups of entries in a settings file
# By a prompt's id: how many of its words the user gave as the client's argument, beside piped text.
# Only the live hook can tell.
ArgumentWords = Callable[[str], int | None]


@dataclass(frozen=True, slots=True)
class Event:
    """One message from the agent to its hook. A field that the agent does not send stays at its default."""

    kind: EventKind
    name: str  # the agent's own for it
    session: str
    project: str  # absolute, like the call's folder
    call: Call  # outside a call event, only its folder counts
    transcript: Path | None = None  # with none, the journal's prompts and allowed calls stand in
    use_id: str = ""  # the call's id in the transcript; with none, an approval is not carried to the next call
    use_key: str = ""  # in place of an id: what equal calls share. The transcript numbers them with `nth_use`
    stamp: str = ""  # shared by the copies of an event that come through the agent's entries and the default's
    mode: str = ""  # only "plan" bears on a verdict
    attended: bool = True  # a person reads the reason for an ask
    can_ask: bool = True  # if not, an ask is answered as a deny that tells the agent what the user has to say
    deferring: bytes = b""  # the answer that ends an unattended run and keeps this call for its resumption, if any
    prompt_id: str = ""
    prompt: str = ""
    client_pid: str = ""  # of a headless client, whose arguments tell the user's words from piped text
    argument_words: int | None = None  # of the prompt, where the agent works that out in place of `client_pid`
    fresh: bool = False  # at a start: the conversation is new, and not resumed
    expanding: bool = False  # the call is part of the user's slash command, which is recorded only afterwards
    loads_skill: bool = False  # the call's result is followed by a skill's body, which may speak for the user


class Events(Protocol):
    """Events in, answers out. An answer is one line, and may be empty."""

    def claims(self, payload: bytes, env: Env) -> bool:
        """Whether this agent sent a message that came through entries that name no agent."""

    def parse(self, payload: bytes, env: Env) -> Event:
        """Raises ValueError for a message that cannot be understood."""

    def answer(self, event: Event, decision: Decision, reason: str) -> bytes: ...

    def failed(self, payload: bytes, env: Env, error: Exception) -> bytes:
        """The answer that keeps a call from running unchecked. The payload may be anything."""


class Transcript(Protocol):
    """One live conversation's files, which need not exist yet."""

    @property
    def unreadable(self) -> bool:
        """Whether there are whole lines, and none that is a message."""

    def rewritten(self) -> bool:
        """Whether what was read has since been cut, replaced or removed."""

    def news(self) -> Iterator[tuple[int, Entry]]:
        """The entries not yet given, each with the offset of its record; -1 outside the main file."""

    def unrecorded_prompt(self, text: str, prompt_id: str) -> Sequence[Said]:
        """The turns for a prompt that only the journal has. They must not grant unless the event proves the speaker."""

    def note_unrecorded(self, use: Use) -> None:
        """Take note of a call that only the journal has."""


class Conversations(Protocol):
    """Who spoke, in a live transcript and in text that has no record."""

    def follow(self, path: Path, env: Env, argument_words: ArgumentWords) -> Transcript: ...

    def typed(self, text: str) -> Sequence[Said]:
        """The turns for a prompt that the user is known to have sent."""

    def expanded(self, name: str, args: str, body: str) -> Sequence[Said]:
        """The turns for a command that the user is known to have sent, and the text that it expanded to."""

    def limiting_words(self, text: str) -> str:
        """The part of a submitted prompt whose limits count at once, before its speaker is known."""

    def shared_words(self, text: str) -> str:
        """The part of a prompt that is the same in its event and in its `Receipt`."""


@dataclass(frozen=True, slots=True)
class Log:
    """A finished conversation's transcript, as its first records describe it."""

    agent: str
    path: Path
    session: str
    project: str = ""
    start: str = ""
    is_subagent: bool = False
    strays: tuple[Path, ...] = ()  # subagents' files that its path does not lead to
    live_id: str = ""  # the session's id in hook events, where it can differ from `session`


class Decoded(NamedTuple):
    """A log's entries, to be gone through once and in this order."""

    inherited: Iterable[Entry]  # from the conversation that it was forked from; their calls are not its own
    own: Iterable[tuple[int, Entry]]  # each with the offset of its record; -1 outside the main file


class Logs(Protocol):
    """Finding and reading finished conversations."""

    def folder(self, env: Env) -> Path:
        """Where the user's own logs are."""

    def recognises(self, record: Json) -> bool:
        """Whether a file with this record near its start is one of this agent's logs."""

    def describe(self, path: Path) -> Log: ...

    def conversations(self, logs: Sequence[Log]) -> Iterable[Log]:
        """The logs, with those that are part of another joined to it."""

    def files(self, log: Log) -> Sequence[Path]: ...

    def decode(self, log: Log, unreadable: Counter[str]) -> Decoded:
        """`unreadable` counts the lines that were passed over, by cause."""


@dataclass(frozen=True, slots=True)
class Check:
    """One line of `sayso doctor`."""

    level: Literal["ok", "warn", "fail"]
    check: str
    found: str
    fix: str = ""


class Registration(Protocol):
    """How the hook gets into the agent's settings, and how to try it there."""

    GATE: str  # the event before a tool call
    FRAME: Json  # the keys that a settings file needs beside `hooks`

    def managed_paths(self) -> Sequence[Path]:
        """An administrator's settings files, which override the user's."""

    def checks(self, env: Env, settings: Mapping[Path, Json]) -> Iterable[Check]:
        """What is particular to the agent and can keep the hook from running. `settings` go from weak to strong."""

    def settings_paths(self, env: Env, project: Path) -> dict[str, Path]:
        """The settings files by scope: user, and perhaps project and local. Each overrides those before it."""

    def entries(self, python: str | None, client: str | None, program: Sequence[str]) -> Hooks:
        """What goes under `hooks`. The arguments are those of `hook.worker.commands.chain`."""

    def sample(self, hooks: Hooks, command: str, folder: Path) -> tuple[str, Json, Env]:
        """For a trial of a shell command: the registered command, its payload, and the variables that go with it."""

    def verdict_in(self, answer: Json) -> tuple[str, str]:
        """The decision and the reason in an answer. Raises LookupError or TypeError if it holds none."""


class Printing(Protocol):
    def __call__(self, verdict: Verdict, record: Record, mode: str, *, allow_writes: bool = False) -> bool:
        """Whether to answer at all. Silence leaves the call to the agent's own rules."""


def _stops(verdict: Verdict, record: Record, mode: str, *, allow_writes: bool = False) -> bool:
    return verdict.decision is not Decision.ALLOW


@dataclass(frozen=True, slots=True)
class Agent:
    name: str  # on the command line and in registered commands
    title: str  # in messages
    call_of: Callable[[str, Json, str], Call]  # from a tool's name, its input and its folder
    files: AgentFiles
    events: Events
    conversations: Conversations
    logs: Logs
    registration: Registration
    instructions: InstructionFiles = InstructionFiles()  # noqa: RUF009
    # Those that its settings add to a project's workspace. One may be relative to the project, or start with ~/.
    added_folders: Callable[[Env, str], Sequence[str]] = lambda env, project: ()
    project_of: Callable[[Log], str] = lambda log: log.project  # the folder that a conversation started in, if known
    is_printed: Printing = _stops
    skips_prompts: bool = False  # an allow is printed, and spares the user the agent's own prompt
    # The first attended answer of a conversation, with whatever the user should be told once.
    greeted: Callable[[bytes, Event, Env], bytes] = lambda answer, event, env: answer
    settings_take_comments: bool = False
    last_step: str = ""  # what the user has to do before the agent runs a newly registered hook
    # An answer, which may be empty, with a line that the user is shown and the model is not, if the agent has such.
    with_notice: Callable[[bytes, str], bytes] = lambda answer, line: answer
    status_key: str = ""  # of the command in its settings that prints a status line, if it has one
    shell_variable: str = ""  # is set in the environment of every command that it runs
    session_variable: str = ""  # names the conversation, in the environment of a command that is run from it
