"""Sending sample calls through a registered command, as Claude Code would."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from hook.control import stop_workers
from hook.places import Places
from sayso.setup.settings import Hooks

SAMPLE = "git push origin main"
_PATIENCE = 60


@dataclass(frozen=True, slots=True)
class Reply:
    verdict: str  # empty if none was printed
    reason: str
    milliseconds: float

    @property
    def failed(self) -> bool:
        return not self.verdict or self.reason.startswith("sayso error:")


@dataclass(frozen=True, slots=True)
class Trial:
    command: str
    folder: Path
    env: dict[str, str]

    @property
    def places(self) -> Places:
        places = Places.of(self.env)
        return replace(places, runtime=places.runtime[:1])

    def send(self, command: str) -> Reply:
        payload = {
            "hook_event_name": "PreToolUse",
            "session_id": "sample",
            "transcript_path": str(self.folder / "sample.jsonl"),
            "cwd": str(self.folder),
            "permission_mode": "bypassPermissions",
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_use_id": f"sample-{time.monotonic_ns()}",
        }
        start = time.perf_counter()
        try:
            done = subprocess.run(
                ["/bin/sh", "-c", self.command],
                input=json.dumps(payload).encode(),
                capture_output=True,
                cwd=self.folder,
                env=self.env,
                timeout=_PATIENCE,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return Reply("", f"no answer in {_PATIENCE} s", _PATIENCE * 1000)
        took = (time.perf_counter() - start) * 1000
        try:
            output = json.loads(done.stdout)["hookSpecificOutput"]
            return Reply(output["permissionDecision"], output.get("permissionDecisionReason", ""), took)
        except (ValueError, LookupError, TypeError):
            return Reply("", done.stderr.decode(errors="replace").strip()[-300:] or "it printed no verdict", took)


@contextmanager
def trial(hooks: Hooks) -> Iterator[Trial]:
    """The user's policy applies, but the calls stay out of their log, and the worker ends with the trial."""
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as name:  # a socket's path is short
        folder = Path(name)
        (folder / "sample.jsonl").touch()
        env = {**os.environ, "XDG_STATE_HOME": name, "XDG_RUNTIME_DIR": name, "CLAUDE_PROJECT_DIR": name}
        env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
        hook = Trial(hooks["PreToolUse"][0]["hooks"][0]["command"], folder, env)
        try:
            yield hook
        finally:
            stop_workers(hook.places)
