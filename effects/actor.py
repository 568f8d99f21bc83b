"""What a reader of programs or code may do and ask. Readers say what happens; the actor says what that amounts to."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from policy.effect import Command, Mark, Scope
from policy.kinds import Kind


class Actor(Protocol):
    """One process of a call. Every string may have holes (`effects.text`), and paths may be relative to `cwd`."""

    @property
    def cwd(self) -> str: ...

    @property
    def home(self) -> str: ...

    @property
    def host(self) -> str:
        """The machine that it runs on, empty for this one."""

    @property
    def stdin(self) -> str | None:
        """What is piped or redirected in, if anything."""

    @property
    def in_project(self) -> bool:
        """Whether this code sits in the project's own files, where only effects that are positively seen count."""

    @property
    def env(self) -> Mapping[str, str | None]:
        """The variables that the call itself has set or, with None, unset."""

    @property
    def via(self) -> tuple[Command, ...]:
        """The commands that lead to it, from the call's own to this one."""

    @property
    def authored(self) -> int:
        """The number of the prompt in which the session last changed the running file, or 0."""

    def getenv(self, name: str) -> str | None:
        """An environment variable, if it is known to be set."""

    def resolve(self, path: str) -> str:
        """The absolute path, with `..` and symlinks resolved."""

    def in_workspace(self, path: str) -> bool: ...

    def in_scratch(self, path: str) -> bool: ...

    def is_skill_file(self, path: str) -> bool:
        """Whether a resolved path lies in a skill or plugin of the user's, whose scripts count as the project's."""

    def exists(self, path: str) -> bool | None:
        """Whether there is a file or folder at the path. None when it cannot be told, as in replay."""

    def is_session_made(self, path: str) -> bool:
        """Whether the session created this file."""

    def is_session_changed(self, path: str) -> bool:
        """Whether the session wrote or edited this file, so that it cannot vouch for what the session does."""

    def glob(self, pattern: str) -> list[str] | None: ...

    def source(self, path: str) -> str | None:
        """A file's text for a reader to follow, as the call has left it so far. No effect."""

    def unread_file(self, text: str) -> str:
        """The file that the call took this text from whole, if its content cannot be told, as in replay."""

    def repo_scope(self, named: str = "") -> tuple[Scope, Mark]:
        """The repository here with its checked-out branch, or the one `named` as owner/name or by URL."""

    def is_protected(self, branch: str) -> bool: ...

    def emit(self, kind: Kind, action: str, scope: Scope = ..., marks: Mark = ..., rule: str = "") -> None:
        """Record an effect. The actor adds `via`, `authored` and the far side's host."""

    def read(self, path: str) -> str:
        """Take in a file's content. A secret comes back as a hole, and counts once it is shown, copied out or sent."""

    def show(self, text: str) -> None:
        """Put text in front of the agent. A command's returned output is shown unless it is piped or redirected."""

    def write(self, path: str, text: str | None = None, *, append: bool = False) -> None:
        """Create or replace a file, or add to its end."""

    def edit(self, path: str, marks: Mark = ...) -> None:
        """Change a file or folder in place, keeping what it holds: sed -i, chmod, touch, a formatter, unpacking."""

    def mkdir(self, path: str) -> None: ...

    def delete(self, path: str, *, recursive: bool = False) -> None: ...

    def copy(self, source: str, target: str, *, move: bool = False, link: bool = False) -> None: ...

    def request(self, method: str, url: str, body: str = "", headers: str = "") -> str:
        """Make an HTTP request, and return the response."""

    def signal(self, process: str) -> None:
        """Stop a process, given by id, job or name."""

    def run(self, argv: Sequence[str], stdin: str | None = None) -> str:
        """Run a program, and return its output."""

    def shell(self, code: str, args: Sequence[str] = (), stdin: str | None = None) -> str:
        """Run shell code in a new shell, and return its output."""

    def child(
        self, *, cwd: str | None = None, env: Mapping[str, str | None] | None = None, file: str = "", host: str = ""
    ) -> "Actor":
        """A process in another folder, with other variables, running the code in `file`, or on another machine."""
