"""One process of a call: the actor that readers talk to."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from effects import limits
from effects.data import listed
from effects.git import facts
from effects.paths import access, copying
from effects.programs.secrets import exposed, scope_of
from effects.run_state import RunState
from effects.signals import signal
from effects.text import Origin, fill, hole, known, known_prefix, labels, shown
from effects.variables import hide_password, is_secret_name
from policy.effect import Command, Effect, Mark, Scope
from policy.kinds import Kind

_NO_SCOPE = Scope()
_WORDED = tuple(each.name for each in fields(Scope) if each.name != "context")
_FILLS_FOLDER = ("build", "format", "dependency", "sync")  # actions that write wherever they are run


@dataclass(frozen=True, slots=True)
class Runners:
    """How a process runs a program and shell code. Both start further processes, so they are handed in from above."""

    program: Callable[["Process", Sequence[str]], str]
    script: Callable[["Process", str, Sequence[str], str | None], str]


class Process:
    """Implements `effects.run_state.StatefulActor`, where its methods are described."""

    def __init__(self, run_state: RunState, runners: Runners, cwd: str) -> None:
        self._runners = runners
        self.run_state, self.view = run_state, run_state.view
        self.cwd = cwd
        self.home = self.view.world.home
        self.stdin: str | None = None
        self.env: Mapping[str, str | None] = {}  # what the call changed; None unsets
        self.via: tuple[Command, ...] = ()
        self.file = ""  # that holds the running code
        self.in_project = False
        self.host = ""

    def but(self, **changed: Any) -> "Process":
        other = object.__new__(Process)
        other.__dict__ = self.__dict__ | changed
        return other

    def child(
        self, *, cwd: str | None = None, env: Mapping[str, str | None] | None = None, file: str = "", host: str = ""
    ) -> "Process":
        other = self.but(host=host, cwd="~", home="~", env={}) if host else self.but()
        if cwd is not None:
            other.cwd = other.resolve(cwd)
        if env:
            other.env = {**other.env, **env}
        if file:
            other.file = self.resolve(file)
            other.in_project = self.in_workspace(other.file) or self.in_scratch(other.file)
            other.in_project |= self.is_skill_file(other.file) and not other.authored
            self.run_state.followed.add(other.file)
            if len(self.run_state.followed) > limits.FILES:
                raise limits.LimitError("it runs too many files")
        return other

    def enter(self, argv: Sequence[str], stdin: str | None) -> "Process":
        """The process of a command that this one starts."""
        self.run_state.step(sum(map(len, argv)) + len(stdin or ""))
        if len(self.via) > limits.DEPTH:
            raise limits.LimitError("its commands are nested too deeply")
        self.run_state.history.append(tuple(argv))
        return self.but(via=(*self.via, tuple(map(shown, argv))), stdin=stdin)

    @property
    def authored(self) -> int:
        return self.view.authored(self.file) if self.file else 0

    def getenv(self, name: str) -> str | None:
        if name in self.env:
            return self.env[name]
        if is_secret_name(name):
            return hole(name, Origin.SECRET)
        if name in ("HOME", "PWD"):
            return self.home if name == "HOME" else self.cwd
        value = None if self.host else self.view.world.site.env.get(name)
        if value is None and name == "USER" and not self.host:
            return posixpath.basename(self.home)
        return value and hide_password(name, value)

    def resolve(self, path: str) -> str:
        if path == "~" or path.startswith("~/"):
            path = self.home + path[1:]
        elif not path.startswith("/") and (known_prefix(path) or not path or _starts_with_name(path)):
            path = f"{self.cwd}/{path}"
        if self.host:
            return posixpath.normpath(path.replace("~/..", "/home", 1))
        return self.view.real(path) if path.startswith("/") else path

    def in_workspace(self, path: str) -> bool:
        return not self.host and self.view.in_workspace(self.resolve(path))

    def is_skill_file(self, path: str) -> bool:
        return not self.host and path.startswith(self.home + "/.") and self.view.places.is_a("skills", path)

    def in_scratch(self, path: str) -> bool:
        path = self.resolve(path)
        return not self.host and self.view.places.is_scratch(path) and not self.view.in_workspace(path)

    def exists(self, path: str) -> bool | None:
        path = self.resolve(path)
        return self.view.exists(path) if known(path) and not self.host else None

    def is_session_made(self, path: str) -> bool:
        return self.view.made_by_session(self.resolve(path))

    def is_session_changed(self, path: str) -> bool:
        return bool(self.view.authored(self.resolve(path)))

    def glob(self, pattern: str) -> list[str] | None:
        pattern = self.resolve(pattern)
        return self.view.glob(pattern) if known(pattern) and not self.host else None

    def source(self, path: str) -> str | None:
        return self.text(fill(self.resolve(path), "*"))

    def text(self, resolved: str) -> str | None:
        return self.view.text(resolved) if resolved.startswith("/") and not self.host else None

    def unread_file(self, text: str) -> str:
        files = {path for path in self.run_state.opened if text == hole(posixpath.basename(path))}
        return min(files) if len(files) == 1 and self.exists(min(files)) is None else ""

    def repo_scope(self, named: str = "") -> tuple[Scope, Mark]:
        return facts.Checkout(self).named_scope(named)

    def is_protected(self, branch: str) -> bool:
        return facts.Checkout(self).is_protected(branch)

    def emit(self, kind: Kind, action: str, scope: Scope = _NO_SCOPE, marks: Mark = Mark.NONE, rule: str = "") -> None:
        if kind in (Kind.OBSCURED, Kind.UNKNOWN) and self._overlooks(action):
            kind, action, scope = Kind.WRITE, "run", _NO_SCOPE
        elif kind is Kind.WRITE and action in _FILLS_FOLDER and not scope.path and self._stands_outside():
            kind, action, scope = Kind.OUTSIDE, "edit", replace(scope, path=self.cwd)
        self._record(kind, action, scope, marks, rule)

    def _stands_outside(self) -> bool:
        return self.cwd.startswith("/") and not self.view.in_workspace(self.cwd) and not self.in_scratch(self.cwd)

    def obscure(self, action: str, what: str, firm: bool = False) -> None:
        (self._record if firm else self.emit)(Kind.OBSCURED, action, Scope(name=what[:200]), Mark.NONE, "shell")

    def _overlooks(self, action: str) -> bool:
        """Whether what cannot be read counts as the project's ordinary work here.

        A script in scratch is not the project's, so hidden code and unknown programs in it still count.
        """
        if not self.in_project or action == "limit":
            return False
        return action == "target" or not self.file or not self.in_scratch(self.file)

    def _record(self, kind: Kind, action: str, scope: Scope, marks: Mark, rule: str) -> None:
        if self.host:
            if kind is Kind.WRITE:
                kind, action = Kind.OUTSIDE, "edit"
            context = (*scope.context, scope.host) if scope.host not in ("", self.host) else scope.context
            scope, marks = replace(scope, host=self.host, context=context), marks | Mark.FAR
        if scope is not _NO_SCOPE:
            holed = {name: value for name in _WORDED if not known(value := getattr(scope, name))}
            if holed or not all(map(known, scope.context)):
                plain: dict[str, Any] = {n: fill(v, "*") if n == "path" else shown(v) for n, v in holed.items()}
                scope = replace(scope, context=tuple(map(shown, scope.context)), **plain)
                marks |= Mark.UNRESOLVED if holed else Mark.NONE
        authored = self.authored if kind not in (Kind.READ, Kind.WRITE) else 0
        self.run_state.emitted += 1
        self.run_state.effects[Effect(kind, action, scope, marks, self.via, rule, authored)] = None

    def read(self, path: str) -> str:
        return access.read(self, path)

    def show(self, text: str) -> None:
        for label in () if known(text) else exposed(self, text):
            self.emit(Kind.SECRET, "show", scope_of(label))

    def write(self, path: str, text: str | None = None, *, append: bool = False) -> None:
        access.write(self, path, text, append)

    def edit(self, path: str, marks: Mark = Mark.NONE) -> None:
        access.edit(self, path, marks=marks)

    def mkdir(self, path: str) -> None:
        access.mkdir(self, path)

    def delete(self, path: str, *, recursive: bool = False) -> None:
        access.delete(self, path, recursive)

    def copy(self, source: str, target: str, *, move: bool = False, link: bool = False) -> None:
        copying.copy(self, source, target, move, link)

    def request(self, method: str, url: str, body: str = "", headers: str = "") -> str:
        from effects.programs.http import request  # few calls make one, and the others need not wait for it to load

        return request(self, method, url, body, headers)

    def signal(self, process: str) -> None:
        signal(self, process)

    def run(self, argv: Sequence[str], stdin: str | None = None) -> str:
        return self._runners.program(self.enter(argv, stdin), argv) if argv else ""

    def shell(self, code: str, args: Sequence[str] = (), stdin: str | None = None) -> str:
        return self._runners.script(self, code, args, stdin)


def _starts_with_name(path: str) -> bool:
    """Whether the hole at the start of a path is a mere name or number, so that the path is relative."""
    first = labels(path, Origin.UNKNOWN)[:1]
    return bool(first) and path.startswith(hole(first[0])) and listed("shell/shell", "mere_names", first[0])
