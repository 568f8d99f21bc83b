import json
from itertools import count

import pytest

from hook.worker.commands import AGENT_VARIABLE


class Rollout:
    """A thread's transcript, written as Codex writes it, and the events that go with it."""

    def __init__(self, gate, folder, project, name="root", ticks=None, **meta):
        self.gate, self.project, self.name, self.ticks = gate, project, name, ticks or count()
        self.path, self.turn, self.identity = folder / f"rollout-{name}.jsonl", "", {"session_id": name}
        meta = {"id": name, "cwd": str(project), "source": "cli", "history_mode": "paginated"} | meta
        self.add("session_meta", **meta)

    def add(self, kind, /, **payload):
        time = f"2027-01-01T00:00:00.{next(self.ticks):06}Z"
        with self.path.open("a") as file:
            print(json.dumps({"timestamp": time, "type": kind, "payload": payload}), file=file)

    def event(self, name, **fields):
        base = {"transcript_path": str(self.path), "cwd": str(self.project), "turn_id": self.turn}
        return self.gate.send(base | self.identity | {"hook_event_name": name} | fields)

    def other(self, name, **meta):
        return Rollout(self.gate, self.path.parent, self.project, name, self.ticks, **meta)

    def spawn(self, name):
        self.item("SubAgentActivity", kind="started", agent_thread_id=name)
        child = self.other(name, source={"subagent": {"thread_spawn": {"parent_thread_id": self.name}}})
        child.identity = self.identity | {"agent_id": name}
        return child

    def item(self, kind, /, **fields):
        self.add("event_msg", type="item_completed", turn_id=self.turn, item={"type": kind, **fields})

    def message(self, role, text, *kinds):
        marks = {"internal_chat_message_metadata_passthrough": {"content_item_kinds": kinds}}
        self.add("response_item", type="message", role=role, content=[{"text": text}], **marks)

    def say(self, text, kind="user.text", trigger="user"):
        self.turn = f"turn-{next(self.ticks)}"
        self.add("event_msg", type="task_started", turn_id=self.turn, turn_attribution={"turn_trigger": trigger})
        self.event("UserPromptSubmit", prompt=text)
        self.message("user", text, kind)
        self.item("UserMessage", content=[{"type": "text", "text": text}])

    def call(self, name, output, **arguments):
        call_id = f"call-{next(self.ticks)}"
        self.add("response_item", type="function_call", name=name, arguments=json.dumps(arguments), call_id=call_id)
        self.add("response_item", type="function_call_output", call_id=call_id, output=output)

    def ask(self, command="git push origin fix/login", tool="Bash", **fields):
        given = {"command": command}
        return self.event("PreToolUse", tool_name=tool, tool_input=given, tool_use_id=f"c{next(self.ticks)}", **fields)


@pytest.fixture
def rollout(gate, home, project):
    gate.env = gate.env | {AGENT_VARIABLE: "codex"}
    (folder := home / ".codex/sessions/2027/01/01").mkdir(parents=True)
    return Rollout(gate, folder, project)
