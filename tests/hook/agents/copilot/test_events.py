"""Copilot's events and tools, and the commands that register it and read its logs."""

import json

import pytest

from effects.call import UseMcp
from hook.agents.copilot import events

PUSH = "git push origin fix/login"


def as_claude(chat, tool, arguments):
    where = {"session_id": chat.session, "timestamp": "2027-01-15T08:00:00.123Z", "cwd": str(chat.project)}
    return {"hook_event_name": "PreToolUse", **where, "tool_name": tool, "tool_input": arguments}


def patch(path):
    return f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"


@pytest.mark.parametrize(
    ("tool", "claude_name", "arguments", "decision"),
    [
        ("view", "Read", {"path": "README.md"}, "silent"),
        ("view", "Read", {"path": "HOME/.ssh/id_rsa"}, "ask"),
        ("create", "Write", {"path": "new.py", "file_text": ""}, "silent"),
        ("create", "Write", {"path": "HOME/.copilot/session-state/a/plan.md", "file_text": ""}, "silent"),
        ("create", "Write", {"path": "HOME/.copilot/session-state/a/events.jsonl", "file_text": ""}, "stopped"),
        ("edit", "Edit", {"path": "HOME/.claude/settings.json", "old_str": "a", "new_str": "b"}, "stopped"),
        ("apply_patch", "Edit", patch("new.py"), "silent"),
        ("apply_patch", "Edit", patch(".github/extensions/mine/extension.mjs"), "stopped"),
        ("rg", "Grep", {"pattern": "a", "paths": ["."], "output_mode": "content"}, "silent"),
        ("write_bash", "write_bash", {"shellId": "1", "input": PUSH + "{enter}"}, "ask"),
        ("sql", "sql", {"query": "select * from todos"}, "silent"),
        ("sql", "sql", {"query": "attach 'app.db' as app"}, "ask"),
        ("github-mcp-server-list_issues", "github-mcp-server-list_issues", {}, "silent"),
        ("github-mcp-server-merge_pull_request", "github-mcp-server-merge_pull_request", {"pullNumber": 4}, "ask"),
        ("something_new", "something_new", {}, "ask"),
    ],
)
def test_a_tool_is_judged_alike_under_both_its_names(chat, home, tool, claude_name, arguments, decision):
    chat.say("fix it")
    arguments = json.loads(json.dumps(arguments).replace("HOME", str(home)))
    said = chat.ask(arguments, tool)
    assert said.decision in (("ask", "deny") if decision == "stopped" else (decision,))
    assert "sayso error" not in said.reason
    assert chat.send(as_claude(chat, claude_name, arguments), named=False).decision == said.decision


def test_an_mcp_server_is_known_by_its_configured_name(chat, project, env):
    (project / ".mcp.json").write_text('{"mcpServers": {"my": {}, "my-notes": {}}}')
    payload = json.dumps(chat.payload(toolName="my-notes-create-page", toolArgs={}))
    assert events.parse(payload.encode(), env).call.steps == (UseMcp("my-notes", "create-page", {}),)


def test_only_a_copy_through_the_other_entries_goes_unjudged(chat):
    chat.say("don't push")
    own = chat.payload(toolName="bash", toolArgs={"command": PUSH}) | {"timestamp": 1_800_000_000_123}
    copy = as_claude(chat, "Bash", {"command": PUSH})
    assert [chat.send(copy, named=False).decision for _ in range(2)] == ["deny", "deny"]
    chat.gate.restart()
    assert chat.send(own).decision == "deny"
    assert chat.send(copy | {"tool_input": {"command": "git push"}}, named=False).decision == "deny"
    assert chat.send(copy, named=False).decision == "silent"


def test_claude_code_under_copilot_is_not_taken_for_it():
    assert not events.claims(b'{"transcript_path": "/a.jsonl"}', {"COPILOT_PROJECT_DIR": "/app"})


def test_a_new_worker_finds_the_conversation_of_a_subagents_subagent(chat):
    chat.say("don't push")
    chat.record("subagent.started", agent="outer")
    assert chat.ask(PUSH, sessionId="inner", parentAgentId="outer").decision == "deny"
    assert "transcript is missing" in chat.ask("touch a", sessionId="lost", parentAgentId="stranger").reason


@pytest.mark.parametrize("change", [{"toolArgs": None}, {"toolName": 1}, {"cwd": ""}, {"sessionId": "../a"}])
def test_a_message_that_cannot_be_understood_asks(chat, change):
    said = chat.send(chat.payload(toolName="bash", toolArgs={"command": "ls"}) | change)
    assert (said.decision, said.reason[:12]) == ("ask", "sayso error:")


def test_install_doctor_and_uninstall(home, project, sayso, monkeypatch):
    monkeypatch.chdir(project)
    hooks = home / ".copilot/hooks/sayso.json"
    assert "ask" in sayso("install", "--agent", "copilot")
    assert json.loads(hooks.read_text())["version"] == 1
    assert str(hooks) in sayso("status")
    (home / ".copilot/settings.json").write_text('// mine\n{\n  "disableAllHooks": true\n}\n')
    assert "sets disableAllHooks" in sayso("doctor", "--agent", "copilot", status=1)
    sayso("uninstall")
    assert "sayso" not in hooks.read_text()


def test_replay_reads_its_logs_by_default(chat, sayso, tmp_path):
    chat.say("fix it")
    chat.run(PUSH)
    chat.say("push the branch")
    chat.run(PUSH)
    sayso("replay", "--jobs", 1, "--decisions", decisions := tmp_path / "decisions.jsonl")
    assert [json.loads(line)["verdict"] for line in decisions.read_text().splitlines()] == ["ask", "allow"]
