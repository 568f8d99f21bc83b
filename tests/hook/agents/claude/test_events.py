"""Every way in gets a verdict, under the name that it came by."""

import json
import subprocess

import pytest

from benchmarks.driver import CHECKOUT, register_checkout

SKILL_SHELL = "PreSkillShellCommand"
FORCE = {"command": "git push --force origin main"}


def answer(gate, payload):
    with gate.gate.answering(json.dumps(payload).encode(), gate.env) as output:
        return json.loads(output or b"{}")


@pytest.mark.parametrize(
    ("changes", "decision"),
    [({}, "deny"), ({"tool_input": {"command": "git status"}}, "allow"), ({"tool_input": 3}, "ask")],
)
def test_a_skills_shell_is_judged_and_answered_under_its_own_name(gate, chat, changes, decision):
    chat.say("have a look")
    output = answer(gate, chat.call(FORCE["command"]) | {"hook_event_name": SKILL_SHELL} | changes)
    assert [*output["hookSpecificOutput"].values()][:2] == [SKILL_SHELL, decision]


def test_the_clients_own_failure_is_printed_under_the_events_name(hook, live, tmp_path):
    (tmp_path / "sayso").unlink()
    for event in (SKILL_SHELL, "PreToolUse"):
        payload = live.call(f'echo \'"hook_event_name":"{SKILL_SHELL}"\'') | {"hook_event_name": event}
        output = json.loads(hook.run(event, json.dumps(payload).encode(), str(live.project)))
        assert [*output["hookSpecificOutput"].values()][:2] == [event, "ask"]


@pytest.mark.parametrize(
    "payload",
    [
        {"hook_event_name": "preToolUse", "tool_name": "Shell", "tool_input": FORCE, "workspace_roots": ["/app"]},
        {"hook_event_name": "beforeShellExecution", "cwd": "", **FORCE},
        {"hook_event_name": "beforeMCPExecution", "tool_name": "send", "tool_input": "{}"},
        {"hook_event_name": "beforeReadFile", "file_path": "/app/.env"},
        {"hook_event_name": "BeforeTool", "tool_name": "run_shell_command", "tool_input": FORCE, "cwd": "/app"},
        {"hook_event_name": "NotYetInvented", "tool_name": "Bash", "tool_input": FORCE, "cwd": "/app"},
        {"toolName": "bash", "toolArgs": json.dumps(FORCE), "cwd": "/app"},
    ],
)
def test_a_call_in_an_unknown_shape_is_refused(gate, payload):
    output = answer(gate, payload)
    assert output["permission"] == output["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert output["user_message"].startswith("sayso error: the event")


@pytest.mark.parametrize(
    "payload",
    [
        {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": FORCE, "cwd": "/app"},
        {"hook_event_name": "afterShellExecution", **FORCE},
        {"hook_event_name": "beforeSubmitPrompt", "prompt": "hello"},
        {"hook_event_name": "sessionStart"},
        {"hook_event_name": "PreCompact", "cwd": "/app"},
    ],
)
def test_an_event_that_waits_for_no_verdict_gets_none(gate, payload):
    assert answer(gate, payload) == {}


@pytest.mark.parametrize("outdated", [False, True])
def test_the_plugin_answers_for_an_entry_that_the_settings_lack(env, home, tmp_path, outdated):
    hooks = {event: groups for event, groups in register_checkout(tmp_path).items() if event != SKILL_SHELL * outdated}
    (home / ".claude").mkdir(exist_ok=True)
    (home / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}, indent=2))
    printed = {
        event: subprocess.check_output(["sh", CHECKOUT / "plugin/hook.sh", event], env=env, cwd=home, text=True)
        for event in ("PreToolUse", SKILL_SHELL)
    }
    assert not printed["PreToolUse"]
    assert (f'"hookEventName":"{SKILL_SHELL}","permissionDecision":"ask"' in printed[SKILL_SHELL]) == outdated
    assert json.loads((CHECKOUT / "plugin/hooks.json").read_text())["hooks"].keys() == {*hooks, SKILL_SHELL}


@pytest.mark.parametrize("outdated", [False, True])
def test_the_user_is_told_once_of_an_entry_that_the_settings_lack(gate, chat, home, tmp_path, outdated):
    chat.say("have a look")
    hooks = {event: groups for event, groups in register_checkout(tmp_path).items() if event != SKILL_SHELL * outdated}
    (home / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}, indent=2))
    notices = [answer(gate, chat.call("ls")).get("systemMessage", "") for _ in range(2)]
    assert [SKILL_SHELL in notice for notice in notices] == [outdated, False]
