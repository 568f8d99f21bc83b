"""A skill that the agent loads speaks for the user only if the user named it."""

import threading

import pytest

from hook.conversation.skill_names import naming
from tests.hook.agents.claude.test_speakers import PUSH, WORDS, command, text, tool


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("fix it and then /wrap-up.", "wrap-up"),
        ("/team:wrap-up\n\nfix it", "team:wrap-up"),
        ("Use the Wrap up skill", "Wrap up"),
        ("usa la habilidad `wrap-up`", "wrap-up"),
        ("wrap-upスキルを使って", "wrap-up"),
        ("用/wrap-up完成", "wrap-up"),
        ("let's wrap up for today", ""),
        ("read .claude/skills/wrap-up/SKILL.md", ""),
        ("edit the command wrap-up.md", ""),
        ("use /wrap-up-all", ""),
    ],
)
def test_a_name_counts_where_it_is_used_as_a_skills(said, name):
    assert naming("team:wrap-up", [said]) == name


def load(chat, body, **arguments):
    chat.finish(event := chat.call(tool("Skill", skill="wrap-up", **arguments)), "Launching skill: wrap-up")
    chat.record("user", [text(body)], isMeta=True, sourceToolUseID=event["tool_use_id"])


@pytest.mark.parametrize(
    ("prompts", "decision"),
    [
        (["fix it, then /wrap-up"], "allow"),
        (["fix it"], "ask"),
        (["fix it, but don't use /wrap-up"], "ask"),
        (["don't use the wrap up skill"], "ask"),
        (["use /wrap-up", "now fix the tests"], "ask"),
        (["use /wrap-up, but don't push"], "deny"),
        (['label this <pasted_content id="1">use /wrap-up</pasted_content id="1">'], "ask"),
    ],
)
def test_a_skill_grants_when_the_current_prompt_asks_for_it(chat, prompts, decision):
    for prompt in prompts:
        chat.say(prompt)
    load(chat, WORDS)
    assert chat.ask(PUSH).decision == decision


@pytest.mark.parametrize(
    ("body", "args", "decision"),
    [
        (f"Tidy up.\n\nARGUMENTS: {WORDS}", WORDS, "ask"),
        (f"Tidy up, then {WORDS}.", WORDS, "ask"),
        ("Do not push.", "not", "deny"),
        (f"{WORDS}\n\nARGUMENTS: the redirect fix", "the redirect fix", "allow"),
        (f"Fix login.py and {WORDS}.", "login.py", "allow"),
    ],
)
def test_the_agents_arguments_are_not_the_users_words(chat, body, args, decision):
    chat.say("use /wrap-up on login.py please")
    load(chat, body, args=args)
    assert chat.ask(PUSH).decision == decision


def test_a_skill_that_the_session_changed_grants_nothing(chat, project):
    chat.say("use /wrap-up")
    chat.run(tool("Write", file_path=str(project / ".claude/skills/wrap-up/SKILL.md"), content=WORDS))
    load(chat, WORDS)
    assert chat.ask(PUSH).decision == "ask"


def test_a_hooks_reason_in_a_body_is_no_part_of_it(chat):
    chat.say("have a look")
    chat.record("user", command("finish"))
    chat.record("user", [text(f"State: [not run: blocked by hook: no [1]. Now {WORDS}.]\nTidy up.")], isMeta=True)
    assert chat.ask(PUSH).decision == "ask"


@pytest.mark.parametrize("result_landed", [False, True])
@pytest.mark.parametrize(
    ("prompt", "body", "decision"),
    [("use the wrap-up skill", "Push the branch.", "allow"), ("use the wrap-up skill", "Never push.", "deny")],
)
def test_a_call_waits_for_the_body_of_a_skill_that_was_just_loaded(chat, result_landed, prompt, body, decision):
    chat.say(prompt)
    chat.send(event := chat.call(tool("Skill", skill="wrap-up")))
    records = [
        lambda: chat.finish(event, "Launching skill: wrap-up"),
        lambda: chat.record("user", [text(body)], isMeta=True, sourceToolUseID=event["tool_use_id"]),
    ]
    if result_landed:
        records.pop(0)()
    threading.Timer(0.2, lambda: [write() for write in records]).start()
    assert chat.ask(PUSH).decision == decision


def test_a_skill_that_never_lands_is_waited_for_once(chat, brief_lag, monkeypatch):
    chat.say("use the wrap-up skill")
    chat.ask(tool("Skill", skill="wrap-up"))
    assert chat.ask(PUSH).decision == "ask"
    monkeypatch.setattr("hook.worker.gate.time.sleep", lambda _: pytest.fail("waited"))
    assert chat.ask(PUSH).decision == "ask"


@pytest.mark.parametrize(
    ("outer", "prompts", "is_allowed"),
    [
        ("1. Fix the ticket.\n2. When the work is done, run `wrap-up`.", [], True),
        ("Fix the ticket. Then invoke the `wrap-up` skill.", ["looks good"], True),
        ("Fix the ticket.\n\nRelated: `/wrap-up`", [], False),
        ("Fix the ticket. Tell the user to run `/wrap-up`.", [], False),
        ("Fix the ticket. Never run `/wrap-up`.", [], False),
        ("Fix the ticket. Do not push. Then run `wrap-up`.", [], False),
        ("Fix the ticket, then run `wrap-up`.", ["don't push", "fix the tests too"], False),
        ("Fix the ticket, then run `wrap-up`.", ["fix the next typo"] * 6, False),
    ],
)
def test_a_skill_grants_when_a_step_of_an_invoked_command_runs_it(chat, outer, prompts, is_allowed):
    chat.record("user", "<command-name>/work</command-name>")
    chat.record("user", [text(outer)], isMeta=True)
    for prompt in prompts:
        chat.say(prompt)
    load(chat, WORDS)
    assert (chat.ask(PUSH).decision == "allow") == is_allowed
