"""Only the user's own words grant in a Copilot conversation."""

import pytest

PUSH = "git push origin fix/login"
WORDS = "push the branch"


@pytest.mark.parametrize(
    ("marks", "decision"),
    [
        ({}, "silent"),
        ({"delivery": "steering"}, "silent"),
        ({"source": "user"}, "silent"),
        ({"source": "schedule-1"}, "ask"),
        ({"source": "agent-12"}, "ask"),
        ({"source": "skill-ship"}, "ask"),
        ({"source": "something-new"}, "ask"),
        ({"isAutopilotContinuation": True}, "ask"),
        ({"agent": "12"}, "ask"),
    ],
)
def test_only_an_unmarked_message_grants(chat, marks, decision):
    chat.say("fix it")
    chat.record("user.message", content=WORDS, **marks)
    assert chat.ask(PUSH).decision == decision


def test_a_message_of_unknown_source_holds(chat):
    chat.say(WORDS)
    chat.say("don't push", source="something-new")
    assert chat.ask(PUSH).decision == "deny"


def test_added_context_notices_summaries_and_hooks_grant_nothing(chat):
    chat.say("fix it", transformedContent=f"fix it\n{WORDS}")
    chat.submit(notice := f"<system_notification>\n{WORDS}\n</system_notification>")
    chat.record("system.notification", content=notice)
    chat.record("session.compaction_complete", summaryContent=WORDS)
    chat.record("hook.end", hookType="agentStop", output={"decision": "block", "reason": WORDS})
    chat.say(WORDS, delivery="queued")
    assert chat.ask(PUSH).decision == "ask"
    chat.say(WORDS)
    assert chat.ask(PUSH).decision == "silent"


@pytest.mark.parametrize(("origin", "decision"), [("user", "silent"), ("model", "ask")])
def test_a_scheduled_prompt_grants_if_the_user_scheduled_it(chat, origin, decision):
    chat.record("session.schedule_created", id=1, prompt=WORDS, origin=origin)
    chat.say(f"[Scheduled prompt #1]\n{WORDS}", source="schedule-1")
    assert chat.ask(PUSH).decision == decision


def test_a_prompt_that_has_not_landed_bans_and_does_not_grant(chat, brief_lag):
    chat.say("hello")
    chat.submit(WORDS)
    assert chat.ask(PUSH).decision == "ask"
    chat.submit("don't push")
    assert chat.ask(PUSH).decision == "deny"


def test_a_rewind_keeps_a_ban(chat, brief_lag):
    chat.say("you can push whenever you like")
    before = chat.transcript.read_text()
    chat.say("don't push any more")
    chat.ask("ls")
    chat.transcript.write_text(before)
    chat.say("carry on")
    assert chat.ask(PUSH).decision == "deny"


def test_an_interruption_ends_a_grant(chat):
    chat.say(WORDS)
    chat.record("abort", reason="user_abort")
    assert chat.ask(PUSH).decision == "ask"


@pytest.mark.parametrize(("status", "decision"), [(0, "ask"), (1, "silent")])
def test_only_a_call_that_succeeded_spends_a_grant(chat, status, decision):
    chat.say(WORDS)
    assert chat.run(PUSH, status).decision == "silent"
    chat.say("carry on")
    assert chat.ask(PUSH).decision == decision


@pytest.mark.parametrize(
    ("reply", "by", "decision"),
    [
        ({"kind": "approved"}, "human_response", "silent"),
        ({"kind": "approved"}, "assisted_approval", "ask"),
        ({"kind": "denied-interactively-by-user", "feedback": "never push"}, "human_response", "deny"),
        ({"kind": "denied-no-approval-rule-and-could-not-request-from-user"}, "unattended_fallback", "ask"),
    ],
)
def test_only_a_persons_reply_to_an_ask_counts(chat, reply, by, decision):
    chat.say("fix it")
    chat.run(PUSH, reply={"kind": "cancelled"}, by="host_policy")
    assert chat.run(PUSH, reply=reply, by=by).decision == "ask"
    chat.gate.restart()
    assert chat.ask(PUSH).decision == decision


@pytest.mark.parametrize(
    ("prompt", "trigger", "decision"),
    [("/ship now", "user", "silent"), ("use the ship skill", "agent", "silent"), ("fix it", "agent", "ask")],
)
def test_a_skill_grants_if_the_user_named_it(chat, prompt, trigger, decision):
    skill = {"name": "ship", "path": "/skills/ship/SKILL.md", "trigger": f"{trigger}-invoked"}
    steps = [lambda: chat.say(prompt), lambda: chat.record("skill.invoked", content="Push the branch.", **skill)]
    for step in reversed(steps) if trigger == "user" else steps:
        step()
    assert chat.ask(PUSH).decision == decision


FORM = {"responseKind": "ask_user", "message": "Shall I push the branch?", "requestedSchema": {"properties": {"a": {}}}}
PLAN = {"responseKind": "exit_plan_mode", "planContent": "1. Fix it\n2. Push the branch", "approved": True}


@pytest.mark.parametrize(
    ("response", "actor", "allowed"),
    [
        (FORM | {"content": {"a": True}}, "human_response", True),
        (FORM | {"content": {"a": False}}, "human_response", False),
        (FORM | {"content": {"a": True}}, "host_automation", False),
        (PLAN, "human_response", True),
        (PLAN | {"selectedAction": "exit_only"}, "human_response", False),
        (PLAN, "host_automation", False),
    ],
)
def test_a_persons_answer_or_approved_plan_grants(chat, response, actor, allowed):
    chat.say("fix it")
    chat.record("human_response.recorded", actor=actor, response=response)
    assert (chat.ask(PUSH).decision == "silent") == allowed


@pytest.mark.parametrize(
    ("name", "header", "decision"),
    [
        ("copilot-instructions.md", "", "ask"),
        ("instructions/git.instructions.md", '---\napplyTo: "**"\n---\n', "ask"),
        ("instructions/git.instructions.md", '---\napplyTo: "docs/**"\n---\n', "silent"),
    ],
)
def test_instruction_files_hold(chat, project, name, header, decision):
    (project / ".github/instructions").mkdir(parents=True)
    (project / ".github" / name).write_text(f"{header}Never commit.\n")
    chat.say("fix it")
    assert chat.ask("git commit -am 'Fix it'").decision == decision
