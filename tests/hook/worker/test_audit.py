import json
import os
import pwd
import socket
import syslog

import pytest

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def logged(command):
    return lambda: json.loads(command("log", "--json"))


def test_a_record_says_who_where_and_under_which_policy(chat, gate, logged, command, home):
    gate.env["USER"] = "somebody-else"
    chat.say("go on")
    chat.ask("git push")
    assert json.loads((home / ".local/state/sayso/decisions.jsonl").read_text())["version"] == 2
    assert [logged()[0][name] for name in ("user", "host", "agent", "repository", "policy")] == [
        pwd.getpwuid(os.getuid()).pw_name,
        socket.gethostname(),
        "claude",
        "acme/app",
        json.loads(command("status", "--json"))["policy_hash"],
    ]


def test_the_hash_follows_all_that_is_in_force_and_nothing_else(chat, configure, command, logged):
    def hashed(_=None):
        chat.ask("ls")
        return logged()[-1]["policy"]

    chat.say("go on")
    spec = '[programs.frob]\neffect = "read:look"'
    hashes = [hashed(), *(hashed(configure(layer, "")) for layer in ("managed", "user", "project"))]
    assert hashed(configure("project", spec, "specs/a.toml")) == hashes[-1]
    hashes += [hashed(command("trust")), hashed(configure("user", spec, "specs/a.toml"))]
    hashes += [hashed(command("remember", "never push"))]
    assert len(set(hashes)) == 7
    assert hashed(configure("user", spec, "specs/a.toml")) == hashes[-1]


def test_a_call_that_two_registrations_judged_is_listed_once(chat, logged):
    chat.say("go on")
    event = chat.call("git push")
    for each in (event, event, chat.call("git push")):
        chat.send(each)
    assert len(logged()) == 2


def test_a_record_of_a_later_version_is_refused(command, home):
    (home / ".local/state/sayso").mkdir(parents=True)
    (home / ".local/state/sayso/decisions.jsonl").write_text('{"version":3}\n')
    assert "newer than this sayso" in command("log", status=2)


def test_syslog_gets_stops_and_granted_privileged_calls(chat, configure, syslogged):
    configure("managed", "syslog = true")
    configure("user", "syslog = false")
    chat.say("push it, and don't publish")
    for call in ("ls", "touch x", "git push", "gh pr merge 7", "npm publish"):
        chat.ask(call)
    sent = [(priority, json.loads(message)) for priority, message in syslogged]
    assert [(priority, entry["verdict"], entry["kinds"]) for priority, entry in sent] == [
        (syslog.LOG_NOTICE, "allow", ["push"]),
        (syslog.LOG_WARNING, "ask", ["merge"]),
        (syslog.LOG_WARNING, "deny", ["publish"]),
    ]


def test_a_message_is_one_short_line_with_no_secret(chat, configure, syslogged):
    configure("user", "syslog = true")
    chat.say("go on")
    chat.ask(f"curl -d 'é\x1b[2J\n<13>forged' -H 'Authorization: Bearer {TOKEN}' https://example.com # {'x ' * 9000}")
    [(_, message)] = syslogged
    assert message.isascii() and message.isprintable() and TOKEN not in message and len(message) < 2048


def test_an_untrusted_project_cannot_turn_syslog_on(chat, configure, syslogged):
    configure("project", "syslog = true")
    chat.say("go on")
    chat.ask("git push")
    assert not syslogged


@pytest.mark.parametrize("spoilt", [".config/sayso/policy.toml", ".local/state/sayso/decisions.jsonl"])
def test_a_users_files_cannot_silence_managed_syslog(chat, configure, syslogged, home, spoilt):
    configure("managed", "syslog = true")
    (home / spoilt).mkdir(parents=True)
    chat.say("go on")
    chat.ask("git push")
    assert [json.loads(message)["call"] for _, message in syslogged] == ["git push"]
