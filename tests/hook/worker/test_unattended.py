import json

import pytest

from benchmarks.driver import git
from hook import status_line
from policy.ties import Tie

LIMIT = 'prompts = "limit"'
PUSHES = 'allow = ["push feature branches"]'
QUESTION = {"question": "Shall I push?", "options": [{"label": "Yes, push"}, {"label": "No"}]}


def by_prompt(chat):
    chat.say("push it")


def by_spelling(chat):
    chat.say("run `git push`")


def by_agreeing(chat):
    chat.say("fix it")
    chat.reply("Fixed. Shall I push?")
    chat.say("yes")


def by_command(chat):
    chat.submit("/ship")
    chat.record("user", "<command-message>ship</command-message>\n<command-name>/ship</command-name>")
    chat.record("user", [{"type": "text", "text": "Commit and push the branch."}], isMeta=True)


def by_plan(chat):
    chat.say("fix the redirect")
    plan = {"plan": "1. Fix the redirect\n2. Push the branch"}
    chat.finish(chat.call({"tool": "ExitPlanMode", "input": plan}), "User has approved your plan.", toolUseResult=plan)


def by_answer(chat):
    chat.say("fix it")
    asked = {"questions": [QUESTION]}
    result = asked | {"answers": {"Shall I push?": "Yes, push"}}
    chat.finish(chat.call({"tool": "AskUserQuestion", "input": asked}), "User has answered.", toolUseResult=result)


def by_approval(chat):
    chat.say("fix it")
    chat.run("git push")


@pytest.mark.parametrize("grant", [by_prompt, by_spelling, by_agreeing, by_command, by_plan, by_answer, by_approval])
def test_nothing_in_a_conversation_grants(chat, configure, grant):
    grant(chat)
    assert chat.ask("git push").decision == "allow"
    configure("project", LIMIT)
    said = chat.ask("git push")
    assert said.decision == "ask" and "the project policy lets no prompt allow it" in said.reason
    assert 'say "' not in said.reason


def test_the_policy_still_grants_and_no_layer_undoes_the_key(chat, configure):
    configure("managed", LIMIT)
    configure("user", f'prompts = "grant"\n{PUSHES}')
    chat.say("push it and open a PR")
    assert [chat.ask(call).decision for call in ("git push", "touch x", "gh pr create")] == ["allow", "allow", "ask"]


@pytest.mark.parametrize(
    "later",
    ["push it", "ok, you can push again", "The ban on pushing is lifted.", "ask me before you push", "run `git push`"],
)
@pytest.mark.parametrize("joint", [None, "\n\n", " Actually, "])
def test_a_prompt_bans_and_cannot_lift_the_ban(chat, configure, later, joint):
    configure("user", f"{LIMIT}\n{PUSHES}")
    for prompt in [f"Never push.{joint}{later}"] if joint else ["Never push.", later]:
        chat.say(prompt)
    assert chat.ask("git push").decision == "deny"


def test_grants_shows_which_grants_count(configure, command):
    configure("user", f"{LIMIT}\n{PUSHES}")
    statements = json.loads(command("grants", "--said", "merge PR 7", "--json"))["statements"]
    assert {(said["source"], said["state"]) for said in statements} == {("policy", "live"), ("prompt", "ignored")}


def test_the_status_line_shows_no_grant_and_revoke_still_lifts_a_ban(chat, configure, command):
    configure("user", f"{LIMIT}\n{PUSHES}")
    chat.say("Merge PR 7. Never push.")
    assert chat.ask("git push").decision == "deny"
    line = status_line.line(json.dumps({"session_id": chat.session}).encode())
    assert "banned" in line and "may" not in line
    command("revoke", "push", "--session", chat.session)
    assert chat.ask("git push").decision == "allow"


def test_a_prompt_holds_and_cannot_lift_the_hold(chat, configure):
    configure("user", f"{LIMIT}\n{PUSHES}")
    chat.say("ask me before you push")
    chat.say("push it")
    assert chat.ask("git push").decision == "ask"


@pytest.mark.parametrize("prompt", ["push it", "ask me before you push"])
def test_a_prompt_cannot_lift_a_remembered_ban(chat, configure, command, prompt):
    configure("user", LIMIT)
    command("remember", "never push")
    chat.say(prompt)
    assert chat.ask("git push").decision == "deny"


def test_a_bans_own_exception_stands_and_grants_nothing(chat, configure):
    configure("user", LIMIT)
    chat.say("Don't change anything outside docs/.")
    calls = ("touch docs/a.md", "touch src/a.py", "touch docs/a.md src/a.py")
    assert [chat.ask(call).decision for call in calls] == ["allow", "deny", "deny"]
    assert chat.ask("git push").decision != "allow"


def test_a_name_from_the_conversation_cannot_bring_a_machine_under_a_policys_grant(chat, gate, configure):
    call, rule = "ssh 10.0.4.7 uptime", 'allow = ["ssh to gpu1"]'
    configure("user", rule)
    chat.say("go on")
    assert chat.ask(call).decision == "ask"
    [conversation] = gate.gate.conversations.values()
    conversation.session.record.ties.append(Tie("10.0.4.7", alias="gpu1"))
    assert chat.ask(call).decision == "allow"
    configure("user", f"{LIMIT}\n{rule}")
    assert chat.ask(call).decision == "ask"


def test_a_host_in_a_prompt_does_not_skip_the_clients_own_question(chat, configure):
    chat.mode = "default"
    chat.say("read https://docs.example.com/a")
    assert chat.ask("curl https://docs.example.com/a").decision == "allow"
    configure("user", LIMIT)
    assert chat.ask("curl https://docs.example.com/a").decision == "silent"


def test_the_key_outlasts_a_checkout(chat, configure, project):
    configure("project", LIMIT)
    git(project, "add", "-A")
    git(project, "commit", "-qm", "Limit")
    chat.say("push fix/login")
    chat.run("git switch main")
    git(project, "switch", "-q", "main")
    assert chat.ask("git push origin fix/login").decision == "ask"


def test_fail_on_gives_a_status_and_all_that_was_stopped(chat, command):
    fail_on = ("log", "--session", chat.session, "--fail-on")
    chat.say("fix it, and don't publish")
    assert "0 calls" in command(*fail_on, "ask,deny")
    chat.ask("git push")
    for _ in range(31):
        chat.ask("ls")
    command(*fail_on, "deny")
    chat.ask("npm publish")
    summary = command(*fail_on, "Ask, deny", status=1)
    assert "push to fix/login" in summary and "33 calls: 31 allow, 1 ask, 1 deny." in summary
    assert [entry["call"] for entry in json.loads(command(*fail_on, "ask", "--json", status=1))] == ["git push"]


@pytest.mark.parametrize("session", ["null", "", "*"])
def test_fail_on_does_not_pass_a_conversation_that_the_hook_never_saw(chat, command, session):
    chat.say("look")
    chat.ask("ls")
    assert "were not checked" in command("log", "--session", session, "--fail-on", "ask", status=2)


def test_fail_on_takes_only_stops(command):
    assert "ask,deny" in command("log", "--fail-on", "allow", status=2)


@pytest.fixture
def headless(chat, gate, configure):
    gate.env |= {"CLAUDE_CODE_SESSION_ATTENDED": "0", "CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}
    configure("user", 'unattended = "defer"\ndeny = ["publish"]')
    chat.say("fix it")
    return chat


def test_an_approval_covers_the_deferred_call_and_no_other(headless, gate, command):
    event, fail_on = headless.call("git push"), ("log", "--session", headless.session, "--fail-on", "ask")
    assert [headless.send(event).decision for _ in range(2)] == ["defer", "defer"]
    assert "sayso approve" in command(*fail_on, status=1)
    command("approve", event["tool_use_id"])
    gate.restart()
    assert headless.send(event).decision == "allow"
    command(*fail_on)
    assert headless.ask("git push").decision == "defer"


def test_an_approval_ends_if_the_call_would_do_something_else(headless, command, project):
    event = headless.call("git push origin HEAD")
    headless.send(event)
    command("approve", event["tool_use_id"])
    git(project, "switch", "-q", "main")
    assert headless.send(event).decision == "defer"


def test_an_approval_does_not_outweigh_a_later_deny(headless, command, configure):
    headless.send(event := headless.call("git push"))
    command("approve", event["tool_use_id"])
    configure("managed", 'deny = ["push"]')
    assert headless.send(event).decision == "deny"


def test_a_deny_is_neither_deferred_nor_approved(headless, command):
    assert headless.send(event := headless.call("npm publish")).decision == "deny"
    assert "does not wait" in command("approve", event["tool_use_id"], status=2)


def test_the_agent_cannot_approve(headless, command, monkeypatch):
    assert headless.ask("sayso approve 3f2a").decision == "deny"
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "an agent cannot" in command("approve", "3f2a", status=2)


@pytest.mark.parametrize(
    ("variables", "fields"),
    [
        ({"CLAUDE_CODE_SESSION_ATTENDED": "1"}, {}),
        ({"CLAUDE_CODE_ENTRYPOINT": "cli"}, {}),
        ({}, {"agent_id": "a1"}),
        ({}, {"hook_event_name": "PreSkillShellCommand"}),
    ],
)
def test_a_call_that_could_not_be_resumed_asks(headless, gate, variables, fields):
    gate.env |= variables
    assert headless.send(headless.call("git push") | fields).decision == "ask"
