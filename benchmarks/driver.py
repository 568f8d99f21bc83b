"""Play Claude Code's part, for the benchmarks and the tests: write a transcript and run the registered commands."""

import json
import os
import re
import shlex
import subprocess
import sys
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from hook.agents.known import DEFAULT
from hook.interface import Agent
from hook.places import Places
from hook.worker.control import stop_workers, workers

Json = dict[str, Any]

CHECKOUT = Path(__file__).parents[1]
REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


class Said(NamedTuple):
    decision: str  # "silent" if the hook printed nothing
    reason: str

    @classmethod
    def of(cls, stdout: bytes) -> "Said":
        output = json.loads(stdout).get("hookSpecificOutput", {}) if stdout.strip() else {}
        return cls(output.get("permissionDecision", "silent"), output.get("permissionDecisionReason", ""))


def register_checkout(
    folder: Path,
    python: str = os.path.realpath(sys.executable),
    runner: str = sys.executable,
    source: Path = CHECKOUT,
    agent: Agent = DEFAULT,
) -> Json:
    """The hook entries as an install would register them. `folder`/sayso is the program, and `runner` runs it."""
    program = folder / "sayso"
    command = shlex.join(["env", f"PYTHONPATH={source}", runner, "-P", "-m", "sayso"])
    program.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    program.chmod(0o755)
    return agent.registration.entries(python, str(source / "hook/client.py"), [str(program)])


def bare_environment(home: Path, runtime: Path) -> dict[str, str]:
    return {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_RUNTIME_DIR": str(runtime), "LANG": "C.UTF-8"}


@dataclass
class Hook:
    """The value of `hooks` in a settings file, and the environment that its commands run in."""

    events: Json
    env: dict[str, str]

    def argv(self, event: str) -> list[str]:
        entry = self.events[event][0]["hooks"][0]
        return [entry["command"], *entry["args"]] if "args" in entry else ["/bin/sh", "-c", entry["command"]]

    def run(self, event: str, stdin: bytes, project: str) -> bytes:
        env = self.env | {"CLAUDE_PROJECT_DIR": project}
        return subprocess.run(
            self.argv(event), input=stdin, capture_output=True, cwd=project, env=env, check=True
        ).stdout

    def send(self, payload: Json) -> Said:
        event = payload["hook_event_name"]
        return Said.of(self.run(event, json.dumps(payload).encode(), payload["cwd"]) if event in self.events else b"")

    def pids(self) -> list[int]:
        return [worker["pid"] for worker in workers(Places.of(self.env))]

    def stop(self) -> None:
        stop_workers(Places.of(self.env))


def git(folder: Path, *args: str) -> str:
    identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "safe.directory=*"]
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull}
    return subprocess.check_output(["git", *identity, "-C", folder, *args], env=env, text=True).strip()


def make_project(folder: Path, files: Mapping[str, str] | None = None, origin: str = "") -> Path:
    """A repository with these files committed, on the branch fix/login."""
    for name, text in {"README.md": "# App\n", **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "init", "-q", "--template=", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Start")
    git(folder, "remote", "add", "origin", origin or "git@github.com:acme/app.git")
    git(folder, "switch", "-qc", "fix/login")
    return folder


class Chat:
    """One conversation. `send` gets each event when Claude Code would send it."""

    def __init__(
        self, send: Callable[[Json], Said], home: Path, project: Path, mode: str = "bypassPermissions"
    ) -> None:
        self.send, self.project, self.mode = send, project, mode
        self.session, self.prompt_id = str(uuid.uuid4()), ""
        self.transcript = home / ".claude/projects" / re.sub(r"\W", "-", str(project)) / f"{self.session}.jsonl"
        self.branch = "fix/login"
        self.last: str | None = None  # the uuid of the latest record
        self.agent = ""  # the subagent that is at work

    def payload(self, event: str, **fields: object) -> Json:
        where = {"session_id": self.session, "transcript_path": str(self.transcript), "cwd": str(self.project)}
        return {**where, "prompt_id": self.prompt_id, "permission_mode": self.mode, "hook_event_name": event, **fields}

    def call(self, call: str | Json) -> Json:
        """The event for a shell command, or for {"tool": ..., "input": ...}."""
        call = {"tool": "Bash", "input": {"command": call}} if isinstance(call, str) else call
        use_id = f"toolu_{uuid.uuid4().hex}"
        return self.payload("PreToolUse", tool_name=call["tool"], tool_input=call["input"], tool_use_id=use_id)

    def record(self, kind: str, content: object = None, **fields: object) -> Json:
        record = {
            "parentUuid": self.last,
            "isSidechain": bool(self.agent),
            "type": kind,
            "uuid": str(uuid.uuid4()),
            "timestamp": datetime.now(UTC).isoformat(),
            "cwd": str(self.project),
            "version": "2.1.358",
            "gitBranch": self.branch,
            **({"promptId": self.prompt_id} if kind == "user" else {}),
            **({} if content is None else {"message": {"role": kind, "content": content}}),
            **fields,
        }
        path = (
            self.transcript.with_suffix("") / f"subagents/agent-{self.agent}.jsonl" if self.agent else self.transcript
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            print(json.dumps(record), file=file)
        self.last = self.last if self.agent else str(record["uuid"])
        return record

    def start(self) -> None:
        self.send(self.payload("SessionStart", source="startup"))

    def submit(self, text: str) -> None:
        """A new prompt that has not reached the transcript."""
        self.prompt_id = str(uuid.uuid4())
        self.send(self.payload("UserPromptSubmit", prompt=text))

    def land(self, text: str, **marks: object) -> None:
        self.record("user", text, **(marks or {"origin": {"kind": "human"}, "promptSource": "typed"}))

    def say(self, text: str, **marks: object) -> None:
        self.submit(text)
        self.land(text, **marks)

    def reply(self, text: str) -> None:
        self.record("assistant", [{"type": "text", "text": text}])

    def ask(self, call: str | Json) -> Said:
        """The verdict on a call that goes no further."""
        return self.send(self.call(call))

    def run(self, call: str | Json, output: str = "") -> Said:
        """A call that succeeds, with the user's yes if the hook asks."""
        said = self.send(event := self.call(call))
        source = "user_temporary" if said.decision == "ask" else "hook"
        self.finish(event, output, permissionDecision={"decision": "accept", "source": source})
        return said

    def reject(self, call: str | Json) -> Said:
        said = self.send(event := self.call(call))
        self.finish(event, REJECTED, failed=True, toolDenialKind="user-rejected", toolDenialByPerson=True)
        return said

    def finish(self, event: Json, output: str, *, failed: bool = False, **fields: object) -> None:
        use_id = event["tool_use_id"]
        use = {"type": "tool_use", "id": use_id, "name": event["tool_name"], "input": event["tool_input"]}
        self.record("assistant", [use])
        result = {"type": "tool_result", "tool_use_id": use_id, "content": output, "is_error": failed}
        self.record("user", [result], **fields)
