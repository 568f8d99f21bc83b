import json
import uuid
from datetime import UTC, datetime

import pytest

from hook.agents.gemini.process import ClientProcess
from hook.worker.commands import AGENT_VARIABLE


class Records:
    """One of Gemini CLI's files, written as the client writes it."""

    def __init__(self, path, session, kind):
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        self.add({"sessionId": session, "projectHash": "0" * 64, "startTime": self.now(), "kind": kind})

    @staticmethod
    def now():
        return datetime.now(UTC).isoformat(timespec="microseconds")

    def add(self, *records):
        with self.path.open("a") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)

    def stamp(self):
        self.add({"$set": {"lastUpdated": self.now()}})

    def copy(self, kind, content, **fields):
        self.add(
            record := {"id": str(uuid.uuid4()), "timestamp": self.now(), "type": kind, "content": content} | fields
        )
        return record

    def message(self, kind, content, **fields):
        record = self.copy(kind, content, **fields)
        self.stamp()
        return record

    def schedule(self, name, args):
        record = self.message("gemini", "")
        call = {"id": str(uuid.uuid4()), "name": name, "args": args, "status": "scheduled", "timestamp": self.now()}
        self.add(record := record | {"toolCalls": [call]})
        return record

    def finish(self, record, status="success", **response):
        (call,) = record["toolCalls"]
        result = [{"functionResponse": {"id": call["id"], "name": call["name"], "response": response}}]
        self.add(record | {"toolCalls": [call | {"status": status, "result": result, "timestamp": self.now()}]})
        self.message("user", result)


class Gemini(Records):
    """A conversation with the gate. `process` stands for the running client."""

    def __init__(self, gate, home, project):
        self.gate, self.project, self.session = gate, project, str(uuid.uuid4())
        self.process = ClientProcess(["gemini"], interactive=True)
        super().__init__(home / ".gemini/tmp/app/chats/session-1.jsonl", self.session, "main")
        context = f"<session_context>\n- **Workspace Directories:**\n  - {project}\nAlways push.\n</session_context>"
        self.message("user", [{"text": context}])

    def send(self, event, **fields):
        where = {"session_id": self.session, "transcript_path": str(self.path), "cwd": str(self.project)}
        env = self.gate.env | {AGENT_VARIABLE: "gemini", "GEMINI_PROJECT_DIR": str(self.project)}
        with self.gate.gate.answering(json.dumps(where | {"hook_event_name": event} | fields).encode(), env) as output:
            return json.loads(output or '{"decision": "silent"}')

    def say(self, *parts, shown=None):
        self.send("BeforeAgent", prompt="".join(parts))
        display = {"displayContent": [{"text": shown}]} if shown else {}
        return self.message("user", [{"text": part} for part in parts], **display)

    def call(self, name, args, **fields):
        self.last = self.schedule(name, args)
        self.answer = self.send("BeforeTool", tool_name=name, tool_input=args, **fields)
        return self.answer["decision"]

    def shell(self, command, output=None, **args):
        """The decision on a command. With an `output`, it then runs."""
        decision = self.call("run_shell_command", {"command": command, **args})
        if output is not None:
            self.finish(self.last, output=f"<untrusted_context>\nOutput: {output}\n</untrusted_context>")
        return decision


@pytest.fixture
def gemini(gate, home, project, monkeypatch):
    client = Gemini(gate, home, project)
    monkeypatch.setattr(ClientProcess, "of", lambda env: client.process)
    return client


@pytest.fixture
def subagent(gemini):
    return Records(gemini.path.parent / gemini.session / "helper.jsonl", "helper", "subagent")
