import json
import uuid
from itertools import count

import pytest

from benchmarks.driver import Said
from hook.worker.commands import AGENT_VARIABLE


class Chat:
    """One Copilot conversation: its events go to the gate, and its records to its transcript."""

    def __init__(self, gate, home, project):
        self.gate, self.project, self.session, self.clock = gate, project, str(uuid.uuid4()), count(1_800_000_000_000)
        self.transcript = home / ".copilot/session-state" / self.session / "events.jsonl"
        self.transcript.parent.mkdir(parents=True)
        self.record("session.start", sessionId=self.session, context={"cwd": str(project), "branch": "fix/login"})

    def record(self, kind, /, agent=None, **data):
        record = {"type": kind, "data": data, "timestamp": "2027-01-15T08:00:00.000Z"}
        with self.transcript.open("a") as file:
            print(json.dumps(record | ({"agentId": agent} if agent else {})), file=file)

    def send(self, payload, named=True):
        env = self.gate.env | {"COPILOT_PROJECT_DIR": str(self.project), AGENT_VARIABLE: "copilot" * named}
        with self.gate.gate.answering(json.dumps(payload).encode(), env) as output:
            answer = json.loads(output or "{}")
        return Said(answer.get("permissionDecision", "silent"), answer.get("permissionDecisionReason", ""))

    def payload(self, **fields):
        return {"sessionId": self.session, "timestamp": next(self.clock), "cwd": str(self.project), **fields}

    def submit(self, text):
        self.send(payload := self.payload(prompt=text))
        self.record("hook.start", hookType="userPromptSubmitted", input=payload)

    def say(self, text, **marks):
        self.submit(text)
        self.record("user.message", content=text, **marks)

    def ask(self, arguments, tool="bash", **fields):
        """The verdict on a shell command, or on a tool's arguments."""
        arguments = {"command": arguments} if tool == "bash" else arguments
        return self.send(self.payload(toolName=tool, toolArgs=arguments, **fields))

    def run(self, command, status=0, reply=None, by="human_response"):
        """A command and its records. `reply` is how its permission prompt ended."""
        said, call = self.ask(command), {"toolCallId": str(uuid.uuid4())}
        self.record("tool.execution_start", toolName="bash", arguments={"command": command}, **call)
        if reply:
            self.record("permission.completed", result=reply, decisionSource=by, **call)
        if reply and reply["kind"] != "approved":
            self.record("tool.execution_complete", success=False, error={"code": "denied"}, **call)
        else:
            result = {"content": f"\n<shellId: 0 completed with exit code {status}>"}
            self.record("tool.execution_complete", success=True, result=result, **call)
        return said


@pytest.fixture
def chat(gate, home, project):
    return Chat(gate, home, project)
