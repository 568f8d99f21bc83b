"""`sayso revoke` and `sayso statusline`, beside a running gate."""

import json
import subprocess
import sys

import pytest

from benchmarks.driver import CHECKOUT, Chat

PUSH = "git push origin fix/login"


def status(session):
    command = [sys.executable, "-X", "importtime", "-m", "sayso", "statusline"]
    payload = session if isinstance(session, bytes) else json.dumps({"session_id": session}, indent=1).encode()
    run = subprocess.run(command, input=payload, cwd=CHECKOUT, capture_output=True, check=True)
    assert not {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()} & {"click", "json"}
    return run.stdout.decode().removesuffix("\n")


@pytest.fixture
def sayso(sayso, project, monkeypatch):
    monkeypatch.chdir(project)
    return sayso


def listed(sayso):
    return {each["phrase"]: each["number"] for each in json.loads(sayso("revoke", "--json"))["statements"]}


def test_a_withdrawn_grant_is_gone_for_this_worker_and_the_next(chat, gate, sayso):
    chat.say("push the branch and comment on PR 12")
    assert chat.ask(PUSH).decision == "allow"
    assert "revoked" in sayso("revoke", listed(sayso)["push to fix/login"])
    for _ in range(2):
        assert chat.ask(PUSH).decision == "ask"
        assert chat.ask("gh pr comment 12 --body done").decision == "allow"
        gate.restart()
    assert "push to fix/login" not in listed(sayso)
    chat.say("push the branch and comment on PR 12")
    assert chat.ask(PUSH).decision == "allow"


@pytest.mark.parametrize(
    ("said", "text", "call", "before", "after"),
    [
        ("don't edit the tests", "tests", "echo x > tests/test_a.py", "deny", "allow"),
        ("don't push", "push", PUSH, "deny", "ask"),
        (f"run `{PUSH}`", "push", PUSH, "allow", "ask"),
    ],
)
def test_every_reading_of_the_words_goes_at_once(chat, sayso, said, text, call, before, after):
    chat.say(said)
    assert chat.ask(call).decision == before
    sayso("revoke", text)
    assert chat.ask(call).decision == after


def test_an_approval_and_a_refusal_can_be_revoked(chat, sayso):
    chat.say("why is it slow?")
    chat.run("ssh gpu1 uptime")
    chat.reject("echo x > notes.txt")
    sayso("revoke", *listed(sayso).values())
    chat.say("and what else did you find?")
    assert [chat.ask(call).decision for call in ("ssh gpu1 df", "echo x > notes.txt")] == ["ask", "allow"]


def test_an_unclear_choice_revokes_nothing(chat, sayso):
    assert "no conversation" in sayso("revoke", status=2)
    chat.say("you can ssh to gpu1")
    chat.say("you can ssh to gpu2")
    before = listed(sayso)
    assert "all match" in sayso("revoke", "ssh", status=2)
    assert "nothing in force" in sayso("revoke", "1", "99", status=2)
    assert "nothing in force" in sayso("revoke", "", status=2)
    assert listed(sayso) == before


def test_it_works_on_the_conversation_that_it_is_run_from(chat, gate, home, project, sayso, monkeypatch):
    other = Chat(gate.send, home, project)
    for each in (chat, other):
        each.say("push the branch")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", chat.session)
    sayso("revoke", "push")
    assert [each.ask(PUSH).decision for each in (chat, other)] == ["ask", "allow"]


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("sayso revoke 1", "ask"),
        ("sayso revoke --session a1 push", "ask"),
        ("sayso pause", "ask"),
        ("sayso revoke", "allow"),
    ],
)
def test_the_agent_is_asked_about_even_when_it_was_told_to(chat, command, decision):
    chat.say(f"run `{command}`")
    assert chat.ask(command).decision == decision


def test_the_status_line_follows_the_conversation_and_the_mode(chat, sayso):
    assert status(chat.session) == "sayso enforce"
    chat.say("push the branch")
    chat.say("never deploy to production")
    chat.run(PUSH)
    assert status(chat.session) == "sayso enforce · may: push to fix/login · banned: deploy to production"
    chat.say("thanks")
    chat.ask("ls")
    sayso("mode", "shadow")
    assert status(chat.session) == "sayso shadow · banned: deploy to production"
    sayso("revoke", "deploy")
    sayso("pause", "10m")
    assert status(chat.session) == status(b"") == "sayso paused 10m"


@pytest.mark.parametrize("payload", [b"{", b"[]", b"no", b"\xff", b'{"a": "b'])
def test_the_status_line_names_input_that_it_cannot_read(payload):
    assert "cannot be read" in status(payload)


def test_the_status_line_holds_no_secret(chat):
    chat.say("run `psql postgres://app:hunter2hunter2@db.example.com/shop -f fix.sql`")
    chat.ask("ls")
    assert "may: run `psql" in (line := status(chat.session))
    assert "hunter" not in line
