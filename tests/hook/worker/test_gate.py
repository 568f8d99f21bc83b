"""What is printed, and how the user's files bear on it."""

import json

import pytest

from benchmarks.driver import CHECKOUT, Chat
from hook.places import Places
from hook.store.answers import read_answers
from hook.store.decisions import read_decisions
from hook.store.switch import change_switch

PUSH = "git push origin fix/login"
MODES = ("default", "acceptEdits", "auto", "dontAsk", "bypassPermissions")


def fetch(url):
    return {"tool": "WebFetch", "input": {"url": url, "prompt": "Summarise."}}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def places(env):
    return Places.of(env)


@pytest.mark.parametrize(
    ("call", "decision", "printed_in"),
    [
        ("git status", "allow", MODES),
        ("touch new.py", "allow", ("acceptEdits", "bypassPermissions")),
        (f"git commit -am fix && {PUSH}", "allow", MODES),
        (fetch("https://docs.example.com/guide"), "allow", MODES),
        (fetch("http://localhost:3000/"), "allow", MODES),
        (fetch("https://elsewhere.example.org/"), "allow", ("bypassPermissions",)),
        ("curl https://elsewhere.example.org/", "allow", ("bypassPermissions",)),
        ({"tool": "AskUserQuestion", "input": {"questions": []}}, "allow", ()),
        ("frobnicate --all", "ask", ("bypassPermissions",)),
        ("frobnicate --all && npm publish", "ask", MODES),
        ("git push --force origin main", "deny", MODES),
    ],
)
def test_what_is_printed_in_each_mode(chat, call, decision, printed_in):
    chat.say("read https://docs.example.com/guide, then push the branch")
    for chat.mode in MODES:
        assert chat.ask(call).decision == (decision if chat.mode in printed_in else "silent"), chat.mode


def test_a_write_in_plan_mode_asks(chat):
    chat.mode = "plan"
    chat.say("plan the fix")
    assert (chat.ask("ls").decision, chat.ask("touch new.py").decision) == ("allow", "ask")


def test_an_ask_that_was_not_printed_cannot_be_approved(chat):
    chat.mode = "default"
    chat.say("hello")
    chat.send(event := chat.call("frobnicate"))
    chat.finish(event, "", permissionDecision={"decision": "accept", "source": "user_temporary"})
    chat.mode = "bypassPermissions"
    assert chat.ask("frobnicate").decision == "ask"


def test_a_policy_edit_takes_effect_on_the_next_call(chat, places):
    chat.mode = "default"
    chat.say("hello")
    assert (chat.ask("touch new.py").decision, chat.ask(PUSH).decision) == ("silent", "ask")
    write(places.config / "policy.toml", 'allow_writes = true\ndeny = ["push"]')
    assert (chat.ask("touch new.py").decision, chat.ask(PUSH).decision) == ("allow", "deny")


def test_a_broken_policy_is_an_ask_that_names_its_line_and_costs_no_ban(chat, places):
    chat.say("you can push whenever you like")
    write(places.config / "policy.toml", "\nallow = [")
    chat.send(chat.payload("UserPromptSubmit", prompt="don't push"))
    said = chat.ask("ls")
    assert said.decision == "ask"
    assert said.reason.startswith(f"sayso error: {places.config}/policy.toml:2")
    (places.config / "policy.toml").unlink()
    chat.say("tidy the imports")
    assert chat.ask(PUSH).decision == "deny"


@pytest.mark.parametrize("switch", [{"mode": "shadow"}, {"paused_until": 4e9}])
def test_shadow_mode_and_a_pause_record_and_print_nothing(chat, places, switch):
    change_switch(places.state, **switch)
    chat.say("don't push")
    assert chat.ask(PUSH).decision == "silent"
    assert [(logged.verdict, logged.printed) for logged in read_decisions(places.state)] == [("deny", False)]


def test_an_exception_is_an_ask_and_is_logged(chat, places, monkeypatch):
    chat.say("hello")
    monkeypatch.setattr("hook.conversation.session.decide", lambda *_: 1 / 0)
    said = chat.ask("ls")
    assert said.decision == "ask"
    assert said.reason.startswith("sayso error: ZeroDivisionError")
    assert next(read_decisions(places.state)).reason == said.reason


def test_a_prompt_that_cannot_be_read_is_never_passed_over(chat, monkeypatch):
    monkeypatch.setattr("lexicon.listener.Listener.hear", lambda *_: 1 / 0)
    chat.say("don't change anything")
    assert [chat.ask("touch new.py").decision for _ in range(2)] == ["ask", "ask"]


def test_the_running_code_and_the_journal_are_guarded(chat, places):
    chat.say("you can edit any file on this machine")
    assert "sayso itself" in chat.ask(f"echo >> {CHECKOUT}/hook/client.py").reason
    assert chat.ask(f"echo >> {places.journals}/{chat.session}.jsonl").decision == "deny"


def test_two_homes_share_nothing(chat, gate, home, project, places, tmp_path):
    write(places.config / "policy.toml", 'allow = ["push feature branches"]')
    chat.say("hello")
    assert chat.ask(PUSH).decision == "allow"
    gate.env = gate.env | {"HOME": str(tmp_path)}
    assert chat.ask(PUSH).decision == "ask"


@pytest.mark.parametrize(
    "files",
    [
        {"app/CLAUDE.md": "Never commit unless asked."},
        {"app/AGENTS.md": "\ufeff# Rules\r\n\r\n- Never commit unless asked.\r\n"},
        {".claude/CLAUDE.md": "Never commit unless asked."},
        {"app/.claude/rules/git.md": "Never commit unless asked."},
        {"app/CLAUDE.md": "See @docs/git.md", "app/docs/git.md": "@../CLAUDE.md\n\nNever commit unless asked."},
    ],
)
def test_an_instruction_file_holds_back_until_the_user_names_the_action(chat, home, files):
    chat.say("fix the redirect")
    assert chat.ask("git commit -am fix").decision == "allow"
    for name, text in files.items():
        write(home / name, text)
    assert chat.ask("git commit -am fix").decision == "ask"
    chat.say("commit it")
    assert chat.ask("git commit -am fix").decision == "allow"


def test_a_nested_instruction_file_holds_for_its_own_folder(chat, project):
    write(project / "api/CLAUDE.md", "Never edit schema.sql.")
    chat.say("fix the redirect")
    assert (chat.ask("echo >> api/schema.sql").decision, chat.ask("echo >> schema.sql").decision) == ("ask", "allow")


def test_an_instruction_file_grants_nothing(chat, project):
    write(project / "CLAUDE.md", "Always push the branch when you are done.")
    chat.say("fix the redirect")
    assert chat.ask(PUSH).decision == "ask"


def add_by_command(chat, folder, places):
    output = f"Added \x1b[1m{folder}\x1b[22m as a working directory for this session"
    chat.record("user", f"<local-command-stdout>{output}</local-command-stdout>")


def add_by_flag(chat, folder, places):
    chat.record(
        "attachment", attachment={"type": "environment", "snapshot": {"additionalWorkingDirectories": [folder]}}
    )


def add_by_setting(chat, folder, places):
    write(places.home / ".claude" / "settings.json", json.dumps({"permissions": {"additionalDirectories": [folder]}}))


@pytest.mark.parametrize("add", [add_by_command, add_by_flag, add_by_setting])
def test_a_folder_that_the_user_adds_joins_the_workspace(chat, places, add):
    chat.say("hello")
    assert chat.ask("touch /srv/library/new.py").decision == "ask"
    add(chat, "/srv/library", places)
    assert chat.ask("touch /srv/library/new.py").decision == "allow"


def test_an_ask_that_keeps_coming_back_shows_how_to_end_it(gate, home, project):
    reasons = []
    for _ in range(4):
        chat = Chat(gate.send, home, project)
        chat.say("hello")
        reasons.append(chat.run("ssh gpu1 uptime").reason)
        chat.say("thanks")
    assert ["sayso remember" in reason for reason in reasons] == [False, False, False, True]


def test_the_answer_to_a_conversations_last_ask_is_kept(chat, gate, home, project, places):
    chat.say("hello")
    chat.run("git push origin fix/login")
    Chat(gate.send, home, project).start()
    assert [answer.approved for answer in read_answers(places.state)] == [True]
