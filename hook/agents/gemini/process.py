"""The running client, which alone shows whether anybody can answer it: its events do not."""

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from effects.worlds.disk import command_line
from hook.interface import Env

PID_VARIABLE = "SAYSO_CLIENT"

_PROMPT_OPTION = re.compile(r"(?:--prompt|-[a-z]*p)(?:=(.*))?", re.DOTALL)
_TERMINAL = re.compile(r"/dev/(?:pts/|tty)")
_MOST_WORDS = 200  # of a prompt that was given without quotes


@dataclass(frozen=True, slots=True)
class ClientProcess:
    arguments: Sequence[str] = ()
    interactive: bool = False  # it shows its prompts to a person; any other waits for ever on an ask

    @classmethod
    def of(cls, env: Env) -> "ClientProcess":
        """The process that ran the hook. One that cannot be inspected counts as not interactive."""
        pid = env.get(PID_VARIABLE, "")
        arguments = command_line(pid)[1:]
        scripted = "true" in (env.get("CI"), env.get("GITHUB_ACTIONS")) or any(map(_PROMPT_OPTION.fullmatch, arguments))
        return cls(arguments, bool(arguments) and not scripted and _is_at_terminal(pid))

    @property
    def prompt(self) -> str | None:
        """The value of `--prompt`, if it was given."""
        for argument, following in zip(self.arguments, (*self.arguments[1:], ""), strict=False):
            if found := _PROMPT_OPTION.fullmatch(argument):
                return following if found[1] is None else found[1]
        return None

    def possible_queries(self) -> Iterator[str]:
        """Each text that may be a prompt given with no option before it."""
        for is_option, group in groupby(self.arguments[-_MOST_WORDS:], lambda argument: argument.startswith("-")):
            words = [] if is_option else list(group)
            yield from (" ".join(words[start:]) for start in range(len(words)))


def _is_at_terminal(pid: str) -> bool:
    """Whether both standard input and output are terminals."""
    try:
        streams = _streams_by_proc(pid) if os.path.isdir("/proc/self") else _streams_by_lsof(pid)
    except (OSError, subprocess.SubprocessError):
        return False
    return len(streams) == 2 and all(map(_TERMINAL.match, streams))


def _streams_by_proc(pid: str) -> list[str]:
    return [os.readlink(f"/proc/{pid}/fd/{number}") for number in (0, 1)]


def _streams_by_lsof(pid: str) -> list[str]:
    argv, env = ["lsof", "-nP", "-a", "-p", pid, "-d", "0,1", "-Fn"], {"PATH": "/usr/sbin:/usr/bin"}
    listed = subprocess.run(argv, capture_output=True, text=True, errors="replace", env=env, timeout=1, check=False)
    return [line[1:] for line in listed.stdout.splitlines() if line.startswith("n")]
