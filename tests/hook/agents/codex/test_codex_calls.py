"""Codex's tools, their results, and its failures."""

import json

import pytest

from hook.agents.codex.scripts import spelled_calls
from hook.agents.codex.tools import call_of, recorded_call
from hook.worker.commands import AGENT_VARIABLE

PUSH = "git push origin fix/login"


def exited(code, output=""):
    return f"Wall time: 1 seconds\nProcess exited with code {code}\nOutput:\n{output}"


def patch(line):
    return f"*** Begin Patch\n*** {line}\n+text\n*** End Patch"


@pytest.mark.parametrize(
    ("output", "spent"),
    [
        (exited(0), True),
        (exited(0, "Process exited with code 1\nexec command rejected by user"), True),
        ('{"output":"","metadata":{"exit_code":0}}', True),
        (exited(1), False),
        ('{"output":"","metadata":{"exit_code":1}}', False),
        ("Command blocked by PreToolUse hook: busy", False),
        ("aborted by user after 1.0s", False),
    ],
)
def test_only_a_call_that_succeeded_spends_a_grant(rollout, output, spent):
    rollout.say("push the branch")
    rollout.call("exec_command", output, cmd=PUSH)
    rollout.say("how did it go?")
    assert rollout.ask().decision == ("deny" if spent else "silent")


@pytest.mark.parametrize(("polled", "decision"), [([exited(1)], "silent"), ([exited(0)], "deny"), ([], "deny")])
def test_a_slow_command_ends_as_its_last_poll_says(rollout, polled, decision):
    rollout.say("push the branch")
    rollout.call("exec_command", "Process running with session ID 7\nOutput:\n", cmd=PUSH)
    for output in polled:
        rollout.call("write_stdin", output, session_id=7)
    rollout.say("how did it go?")
    assert rollout.ask().decision == decision


def test_a_no_at_codexs_own_prompt_is_a_ban(rollout):
    rollout.say("push the branch")
    rollout.call("exec_command", "exec command rejected by user", cmd=PUSH)
    assert "refused that earlier" in rollout.ask().reason


def test_a_nested_subagents_scripted_push_spends_the_users_grant(rollout, gate):
    rollout.say("push the branch")
    grandchild = rollout.spawn("child").spawn("grandchild")
    assert grandchild.ask().decision == "silent"
    grandchild.item("CommandExecution", id="exec-1", command=["/bin/zsh", "-lc", PUSH], status="completed")
    rollout.say("thanks")
    assert "one time only" in rollout.ask().reason
    gate.restart()
    assert "one time only" in rollout.ask().reason


@pytest.mark.parametrize(
    ("tool", "command", "decision"),
    [
        ("apply_patch", patch("Add File: notes.md"), "silent"),
        ("apply_patch", patch("Add File: .codex/hooks.json"), "deny"),
        ("apply_patch", patch("Add File: .claude/settings.json"), "deny"),
        ("Bash", f"apply_patch <<'END'\n{patch('Add File: notes.md')}\nEND", "silent"),
        ("Bash", f"apply_patch '{patch('Add File: ../.profile')}'", "deny"),
        ("Bash", f"apply_patch <<END\n{patch('Add File: notes.md')}\n$(date)\nEND", "deny"),
        ("Bash", "echo >> ~/.codex/sessions/2027/01/01/rollout-root.jsonl", "deny"),
        ("Bash", "bash", "deny"),
        ("Bash", "cd . && env TERM=dumb python3 -i", "deny"),
        ("Bash", "echo ls | bash", "silent"),
        ("Bash", "python3 - <<'END'\nprint(1)\nEND", "silent"),
        ("Bash", "node --version", "silent"),
        ("Bash", None, "deny"),
        ("collaborationspawn_agent", "", "silent"),
        ("clocksleep", "", "silent"),
        ("teleport", "", "deny"),
        ("mcp__codex_apps__github__merge_pull_request", "", "deny"),
    ],
)
def test_tools(rollout, tool, command, decision):
    rollout.say("fix the redirect")
    assert rollout.ask(command, tool).decision == decision


def test_a_connectors_tool_is_the_same_call_live_and_in_a_log():
    recorded = recorded_call("_fetch_issue", "mcp__codex_apps__github", {}, "/")
    assert recorded.steps == call_of("mcp__codex_apps__github_fetch_issue", {}, "/").steps
    assert (recorded.steps[0].server, recorded.steps[0].tool) == ("github", "fetch_issue")


def test_the_calls_that_a_script_spells_out():
    script = r"""const cmd = "a\n\u00e9\"", text = `b ${cmd}`; // tools.no({})
        await Promise.all([tools.exec_command({cmd, "workdir": '/w'}), tools.apply_patch(text), tools.x({cmd: f()})])"""
    assert list(spelled_calls(script)) == [
        ("exec_command", {"cmd": 'a\né"', "workdir": "/w"}),
        ("apply_patch", {"input": 'b a\né"'}),
        ("x", {}),
    ]


@pytest.mark.parametrize("text", [None, "not json\n", json.dumps({"type": "other"}) + "\n"])
def test_a_transcript_that_cannot_be_read_refuses(rollout, text):
    rollout.path.unlink() if text is None else rollout.path.write_text(text)
    said = rollout.ask("touch notes")
    assert (said.decision, said.reason[:12]) == ("deny", "sayso error:")


def test_a_malformed_message_refuses(rollout):
    assert (rollout.gate.send([]).decision, rollout.ask(cwd="").decision) == ("deny", "deny")


def test_a_call_through_claude_codes_entries_is_still_answered_as_codexs(rollout, gate):
    del gate.env[AGENT_VARIABLE]
    rollout.say("look around")
    assert (rollout.ask().decision, rollout.ask("ls").decision) == ("deny", "silent")


@pytest.mark.parametrize(
    ("output", "decision"), [("Process running with session ID 7\nOutput:\n", "silent"), (exited(0), "deny")]
)
def test_a_command_that_is_left_running_is_the_sessions_own_to_stop(rollout, output, decision):
    rollout.say("look for weak tests")
    rollout.call("exec_command", output, cmd="cargo mutants")
    rollout.call("exec_command", exited(0), cmd="ls")
    assert rollout.ask("pkill -f 'cargo mutants'").decision == decision
