"""Sending sample calls through a registered command, as its agent would."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from hook.agents.known import DEFAULT
from hook.interface import Agent, Hooks
from hook.places import Places
from hook.worker.control import stop_workers

SAMPLE = "git push origin main"
_PATIENCE = 60


@dataclass(frozen=True, slots=True)
class TrialAnswer:
    verdict: str  # empty if none was printed
    reason: str
    milliseconds: float

    @property
    def failed(self) -> bool:
        return not self.verdict or self.reason.startswith("sayso error:")


@dataclass(frozen=True, slots=True)
class Trial:
    agent: Agent
    hooks: Hooks
    folder: Path
    env: dict[str, str]

    @property
    def places(self) -> Places:
        places = Places.of(self.env)
        return replace(places, runtime=places.runtime[:1])

    def send(self, command: str) -> TrialAnswer:
        registered, payload, env = self.agent.registration.sample(self.hooks, command, self.folder)
        start = time.perf_counter()
        try:
            done = subprocess.run(
                ["/bin/sh", "-c", registered],
                input=json.dumps(payload).encode(),
                capture_output=True,
                cwd=self.folder,
                env={**self.env, **env},
                timeout=_PATIENCE,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return TrialAnswer("", f"no answer in {_PATIENCE} s", _PATIENCE * 1000)
        took = (time.perf_counter() - start) * 1000
        try:
            return TrialAnswer(*self.agent.registration.verdict_in(json.loads(done.stdout)), took)
        except (ValueError, LookupError, TypeError):
            return TrialAnswer("", done.stderr.decode(errors="replace").strip()[-300:] or "it printed no verdict", took)


@contextmanager
def trial(hooks: Hooks, agent: Agent = DEFAULT) -> Iterator[Trial]:
    """The user's policy applies, but the calls stay out of their log, and the worker ends with the trial."""
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as name:  # a socket's path is short
        hook = Trial(agent, hooks, Path(name), {**os.environ, "XDG_STATE_HOME": name, "XDG_RUNTIME_DIR": name})
        try:
            yield hook
        finally:
            stop_workers(hook.places)
