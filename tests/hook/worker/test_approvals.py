"""How long a yes to the hook's own prompt lasts: live, in a new worker, and in a replay of the same transcript."""

import os

import pytest

from benchmarks.driver import make_project
from hook.agents.known import DEFAULT
from hook.store.config import load_config
from replay.logs import play_log


def tool(name, **arguments):
    return {"tool": f"mcp__frob__{name}", "input": arguments}


@pytest.mark.parametrize(
    ("approved", "later", "lifetime"),
    [
        ("ssh gpu1 uptime", "ssh gpu1 'df -h | tail -1'", "session"),
        ("ssh gpu1 sudo cat /var/log/syslog", "ssh gpu1 sudo ls /root", "session"),
        ("ssh gpu1 sudo cat /var/log/syslog", "ssh gpu1 uptime", "session"),
        ("ssh gpu1 uptime", "ssh gpu2 uptime", "call"),
        ("ssh gpu1 uptime", "ssh gpu1 touch /srv/x", "call"),
        ("ssh gpu1 uptime", "ssh -L 80:localhost:80 -N gpu1", "call"),
        ("ssh gpu1 sudo ls /root", "ssh gpu1 sudo -i", "call"),
        ("ssh gpu1 sudo ls /root", "ssh gpu1 sudo cat /root/.ssh/id_rsa", "call"),
        ("ssh gpu1 touch /srv/x", "ssh gpu1 uptime", "prompt"),
        ("ssh gpu1 touch /srv/x", "ssh gpu1 touch /srv/x", "prompt"),
        ("sudo ls /root", "sudo cat /var/log/syslog", "prompt"),
        ("sudo ls /root", "sudo touch notes.txt", "call"),
        ("sudo touch notes.txt", "sudo touch notes.txt", "call"),
        ("echo x >> ~/lib/README.md", "echo y >> ~/lib/src/new.py", "session"),
        ("echo x >> ~/lib/README.md", "echo y >> ~/other/README.md", "call"),
        ("echo x >> ~/lib/README.md", "echo y >> ~/lib/.git/info/exclude", "call"),
        ("echo x >> ~/lib/README.md", "rm ~/lib/README.md", "call"),
        ("echo x >> ~/.zshrc", "echo y >> ~/.zshrc", "prompt"),
        ("echo x >> ~/.zshrc", "echo y >> ~/.bashrc", "call"),
        ("mkdir -p ~/notes/week", "echo x > ~/notes/week/1.md", "prompt"),
        ("mkdir -p ~/notes/week", "echo x > ~/notes/weekend.md", "call"),
        ("mkdir -p ~/.ssh", "echo x > ~/.ssh/authorized_keys", "call"),
        ("ssh gpu1 uptime", "ssh gpu1 docker exec web cat /etc/hosts", "session"),
        ("ssh gpu1 uptime", "ssh gpu1 docker compose exec web touch /app/x", "call"),
        ("ssh gpu1 uptime", "ssh gpu1 docker exec web ./migrate", "call"),
        ("scp gpu1:/var/log/a.log /tmp", "scp gpu1:/var/log/b.log /tmp", "prompt"),
        ("scp gpu1:/var/log/a.log /tmp", "scp /tmp/a.log gpu1:/var/log/a.log", "call"),
        ("curl -d a https://api.far.example/carts", "curl -X PUT -d b https://api.far.example/carts/1", "prompt"),
        ("curl -d a https://api.far.example/carts", "curl -X DELETE https://api.far.example/carts/1", "call"),
        ("curl -d a https://api.far.example/carts", "curl -d a https://api.near.example/carts", "call"),
        ("cat .env", "grep PAY_TOKEN .env", "prompt"),
        ("grep PAY_TOKEN .env", "cat .env", "call"),
        ("frobctl queue sync alpha", "frobctl queue sync beta --fast", "session"),
        ("frobctl data.csv", "frobctl more.csv", "session"),
        ("frobctl queue sync", "frobctl queue purge", "call"),
        ("frobctl queue sync", "frobctl queue sync --delete", "call"),
        ("frobctl queue sync", "frobctl cache sync", "call"),
        ("frobctl queue purge a", "frobctl queue purge b", "prompt"),
        ("frobctl send hello", "frobctl send hello", "prompt"),
        ("frobctl -e 'f(1)'", "frobctl -e 'f(2)'", "prompt"),
        ("frobctl <<< 'f(1)'", "frobctl <<< 'f(2)'", "prompt"),
        (tool("wiggle", size=1), tool("wiggle", size=2), "session"),
        (tool("wiggle"), tool("waggle"), "call"),
        (tool("wiggle", expression="f(1)"), tool("wiggle", expression="f(2)"), "prompt"),
        (tool("shredWidget"), tool("shredWidget"), "prompt"),
        ("git push origin fix/login", "git push origin fix/login", "prompt"),
        ("npm publish", "npm publish", "call"),
    ],
)
@pytest.mark.parametrize("spoke", [False, True])
def test_how_long_an_approval_covers_a_later_call(chat, gate, home, approved, later, lifetime, spoke):
    for name in ("lib", "other") * ("~/lib" in approved):
        make_project(home / name)
    chat.say("why is it slow?")
    assert chat.run(approved).decision == "ask"
    if spoke:
        chat.say("and what else did you find?")
    covered = lifetime == "session" or (lifetime == "prompt" and not spoke)
    assert chat.ask(later).decision == ("allow" if covered else "ask")
    gate.restart()
    assert chat.run(later).decision == ("allow" if covered else "ask")
    config = load_config(home / ".config/sayso", str(chat.project), str(chat.project), str(home))
    if "~" not in approved:  # a log does not tell where this home is
        assert play_log(DEFAULT.logs.describe(chat.transcript), config).calls[-1].repeat == covered


def test_esc_does_not_hold_an_approval(chat):
    chat.say("why is it slow?")
    chat.run("git push origin fix/login")
    chat.record("user", [{"type": "text", "text": "[Request interrupted by user]"}])
    assert chat.ask("git push origin fix/login").decision == "allow"


def test_a_yes_does_not_end_a_hold_for_the_session(chat):
    chat.say("ask me before you ssh to gpu1")
    assert [chat.run("ssh gpu1 uptime").decision for _ in range(2)] == ["ask", "allow"]
    chat.say("and what else did you find?")
    assert chat.ask("ssh gpu1 uptime").decision == "ask"


def test_a_later_ban_outranks_an_approval_for_the_session(chat):
    chat.say("why is it slow?")
    chat.run("ssh gpu1 uptime")
    chat.say("don't ssh to gpu1")
    assert chat.ask("ssh gpu1 uptime").decision == "deny"


def test_an_approval_to_look_at_a_host_covers_no_other_of_its_environment(chat, configure):
    configure("user", '[environments]\nproduction = ["web1.acme.com", "web2.acme.com"]')
    chat.say("why is it slow?")
    assert chat.run("ssh web1.acme.com uptime").decision == "ask"
    assert [chat.ask(f"ssh {host}.acme.com df").decision for host in ("web1", "web2")] == ["allow", "ask"]


def test_an_approval_to_look_at_a_host_covers_its_other_names(chat, home):
    (home / ".ssh").mkdir()
    (home / ".ssh/config").write_text("Host gpu\n HostName node7.lab.edu\nHost web\n HostName web1.lab.edu\n")
    os.utime(home / ".ssh/config", (1000, 1000))
    chat.say("why is it slow?")
    assert chat.run("ssh gpu uptime").decision == "ask"
    assert [chat.ask(f"ssh {host} df").decision for host in ("node7.lab.edu", "web")] == ["allow", "ask"]
