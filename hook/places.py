"""Where sayso keeps its files, for a given environment."""

import os
import pwd
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from hook.client import folders

ENCODINGS = "encodings"  # the reader's cache, beside the journals

_VARIABLES = (
    *("HOME", "XDG_RUNTIME_DIR"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"),
)


@dataclass(frozen=True, slots=True)
class Places:
    """None of these folders need exist yet."""

    home: Path
    config: Path  # policy, lexicon, specs, memory and trust
    data: Path  # the installed binary
    state: Path  # the decision log and the journals
    cache: Path
    runtime: tuple[Path, ...]  # where sockets go: the first that can be used

    @classmethod
    def of(cls, env: Mapping[str, str]) -> "Places":
        return cls._of(tuple((name, env[name]) for name in _VARIABLES if name in env))

    @classmethod
    @lru_cache(maxsize=16)
    def _of(cls, variables: tuple[tuple[str, str], ...]) -> "Places":
        env = dict(variables)

        def absolute(variable: str) -> Path | None:
            return Path(env[variable]) if env.get(variable, "").startswith("/") else None

        home = absolute("HOME") or _account_home()
        return cls(
            home=home,
            config=(absolute("XDG_CONFIG_HOME") or home / ".config") / "sayso",
            data=(absolute("XDG_DATA_HOME") or home / ".local/share") / "sayso",
            state=(absolute("XDG_STATE_HOME") or home / ".local/state") / "sayso",
            cache=(absolute("XDG_CACHE_HOME") or home / ".cache") / "sayso",
            runtime=tuple(Path(os.fsdecode(path)) for path in folders(os.fsencode(env.get("XDG_RUNTIME_DIR", "")))),
        )

    @property
    def journals(self) -> Path:
        return self.state / "journals"

    @property
    def encodings(self) -> Path:
        return self.state / ENCODINGS

    @property
    def own(self) -> tuple[Path, ...]:
        """The folders that an agent could weaken the gate through."""
        return (self.config, self.data, self.state, self.cache, *self.runtime)


def _account_home() -> Path:
    try:
        return Path(pwd.getpwuid(os.getuid()).pw_dir)
    except KeyError:  # a container may run under an id that has no account
        return Path("/nonexistent")
