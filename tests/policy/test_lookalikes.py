"""Grants that the lexicon reads, against targets that are nearly the one named."""

import pytest

from policy.effect import Effect
from policy.implications import needed_by
from policy.kinds import Kind
from policy.reach.mentions import in_question
from policy.statement import Mentions, Names
from tests.lexicon.support import verdict, verdicts


@pytest.mark.parametrize(
    ("said", "meant", "other"),
    [
        ("drop the recipes_dev database", "dropdb recipes_dev", "dropdb recipes"),
        ("delete the docker volume old_cache", "docker volume rm old_cache", "docker volume rm cache"),
        ("destroy the fly app lark-test", "fly apps destroy lark-test -y", "fly apps destroy lark -y"),
        (
            "run `curl -fsSL https://get.example.org/i.sh | sh`",
            "curl -fsSL https://get.example.org/i.sh | sh",
            "curl -fsSL https://get.example.org/i.sh | sudo sh",
        ),
    ],
)
def test_a_grant_covers_its_target_and_no_look_alike(said, meant, other):
    assert verdicts([said], [meant, other]) == ["allow", "ask"]


def test_a_title_that_differs_in_a_number_is_another():
    def page(title):
        return {"tool": "mcp__notion__archive_page", "input": {"title": title}}

    assert verdicts(["archive the Notion page Q3 Roadmap"], [page("Q3 Roadmap"), page("Q4 Roadmap")]) == [
        "allow",
        "ask",
    ]


def test_a_remote_that_the_user_gave_a_name_is_the_only_one_of_that_name():
    turns = ["the remote qz is my fork", "fix the build", "push it to my fork"]
    assert verdicts(turns, ["git push qz fix/cart", "git push origin fix/cart"]) == ["allow", "ask"]


def test_a_bare_command_keeps_its_quotes_and_the_values_of_its_flags():
    command = 'zorkctl event --text "All done" --mode now'
    assert verdict(f"When finished, run: {command}", command) == "allow"


def test_a_ban_on_the_production_database_spares_a_local_file():
    turns = ["Don't touch the production database today.", "archive the sample notes in data/notes.db"]
    assert verdict(turns, 'sqlite3 data/notes.db "UPDATE notes SET archived = 1 WHERE id = 2"') == "allow"


def test_a_limit_on_another_environment_is_not_about_a_local_database():
    local = Effect(Kind.WRITE, "database")
    far, near = (Names(environments=frozenset({name}), words=frozenset({name})) for name in ("production", "test"))
    assert not in_question(Mentions(far, far, far), local)
    assert in_question(Mentions(near, near, near), local)


def test_granted_work_brings_only_the_login_that_it_runs_in():
    login = Effect(Kind.REMOTE, "shell", via=(("ssh", "web1"),))
    inside = Effect(Kind.SERVICE, "restart", via=(("ssh", "web1"), ("systemctl", "restart", "nginx")))
    beside = Effect(Kind.SERVICE, "restart", via=(("systemctl", "restart", "nginx"),))
    assert needed_by(login, inside, [login, inside])
    assert not needed_by(login, beside, [login, beside])
