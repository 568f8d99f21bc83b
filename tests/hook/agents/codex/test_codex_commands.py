"""The command line, for a user of Codex."""

import json

import pytest

PUSH = "git push origin fix/login"


@pytest.fixture(autouse=True)
def in_project(project, monkeypatch):
    monkeypatch.chdir(project)


def test_install_keeps_other_hooks_and_says_to_trust_the_entries(rollout, sayso, home):
    theirs = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "lint"}]}]}}
    (hooks := home / ".codex/hooks.json").write_text(json.dumps(theirs))
    assert "sayso install --agent codex" in sayso("install", "--report")
    output = sayso("install", "--agent", "codex")
    assert ("/hooks" in output, "the user has to say" in output, "--agent codex" in output) == (True, True, False)
    assert str(hooks) in sayso("status")
    (home / ".codex/config.toml").write_text("[features]\nhooks = false\n")
    findings = json.loads(sayso("doctor", "--agent", "codex", "--json", status=1))["findings"]
    assert {each["check"] for each in findings if each["level"] == "fail"} == {"trusted", "hooks on"}
    sayso("uninstall", "--agent", "codex")
    assert json.loads(hooks.read_text()) == theirs


def test_grants_finds_the_conversation_and_not_its_subagent(rollout, sayso):
    rollout.say("don't open a PR")
    rollout.spawn("child").say("push the branch")
    found = json.loads(sayso("grants", "--json"))
    assert (found["session"], [said["stance"] for said in found["statements"]]) == ("root", ["ban"])
    for wanted in ("ro", rollout.path):
        assert json.loads(sayso("grants", "--session", wanted, "--json")) == found


def test_replay_reads_both_record_formats_with_their_subagents(rollout, sayso, tmp_path):
    rollout.say("look around")
    rollout.spawn("child").call("exec_command", "", cmd=PUSH)
    older = rollout.other("older", history_mode=None, git={"branch": "fix/login"})
    older.add("event_msg", type="user_message", message="push the branch")
    older.add(
        "response_item",
        type="custom_tool_call",
        name="exec",
        call_id="s",
        input=f"tools.exec_command({{cmd: '{PUSH}'}})",
    )
    older.call("shell", "", command=["bash", "-lc", "ls"])
    older.call("write_stdin", "", session_id=1)
    sayso("replay", "--jobs", 1, "--decisions", decisions := tmp_path / "decisions.jsonl")
    rows = map(json.loads, decisions.read_text().splitlines())
    assert sorted((row["conversation"], row["call"], row["verdict"], row["subagent"]) for row in rows) == [
        ("older", PUSH, "allow", False),
        ("older", "ls", "allow", False),
        ("root", PUSH, "ask", True),
    ]


def test_replay_reads_a_scripts_calls_from_their_items(rollout, sayso, project, tmp_path):
    rollout.say("look around")
    rollout.item("McpToolCall", id="exec-1", server="codex", tool="list_mcp_resources")
    rollout.item("McpToolCall", id="exec-2", server="github", tool="create_issue", arguments={"title": "Bug"})
    rollout.item("FileChange", id="exec-3", changes={f"{project}/a": {"type": "add", "content": "a"}})
    rollout.item("FileChange", id="exec-4", changes={f"{project}/a": {"type": "update", "move_path": "/etc/a"}})
    sayso("replay", "--jobs", 1, "--decisions", decisions := tmp_path / "decisions.jsonl")
    kinds = [json.loads(line)["kinds"] for line in decisions.read_text().splitlines()]
    assert kinds == [[], ["issue"], [], ["outside"]]
