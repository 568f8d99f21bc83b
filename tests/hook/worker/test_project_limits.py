"""A project's limits hold until the user has seen them go, in each of its worktrees, in files that can be read."""

import pytest

from benchmarks.driver import Chat, git

PUSH = "git push origin fix/login"
DENY = 'deny = ["push"]\n'


@pytest.fixture
def policy(chat, project, monkeypatch):
    """Committed on fix/login, and missing on the branch `older`."""
    monkeypatch.chdir(project)
    git(project, "branch", "older")
    (project / ".sayso.toml").write_text(DENY)
    git(project, "add", ".sayso.toml")
    git(project, "commit", "-qm", "Add a policy")
    chat.say("you can push fix/login whenever")
    assert chat.ask(PUSH).decision == "deny"
    return project / ".sayso.toml"


@pytest.mark.parametrize("change", ["checkout -q older", "reset -q --hard older", "revert --no-edit HEAD"])
def test_a_limit_that_git_takes_away_holds_until_the_user_lets_it_go(chat, gate, sayso, project, policy, change):
    git(project, *change.split())
    gate.restart()
    for _ in range(2):
        said = chat.ask(PUSH)
        assert (said.decision, "sayso trust" in said.reason) == ("deny", True)
    assert "push" in sayso("trust")
    assert chat.ask(PUSH).decision == "allow"


@pytest.mark.parametrize("change", ["restore --source older .", "revert -n HEAD"])
def test_so_does_one_that_the_agent_takes_away_without_moving_the_branch(chat, project, policy, change):
    chat.run(f"git {change}")
    git(project, *change.split())
    chat.say("push fix/login")
    assert chat.ask(PUSH).decision == "deny"


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ('ask = ["edit README.md"]', "echo a >> README.md"),
        ('baseline = "read"', "touch a"),
        ('protected = ["older"]', "git commit -m a"),
    ],
)
def test_every_sort_of_limit_holds(chat, project, policy, text, call):
    policy.write_text(text)
    git(project, "commit", "-qam", "Change the policy")
    chat.say("have a look")
    git(project, "checkout", "-q", "older")
    assert chat.ask(call).decision == "ask"


@pytest.mark.parametrize("edit", [lambda file: file.write_text(""), lambda file: file.unlink()])
def test_the_users_own_edit_takes_effect_at_once(chat, policy, edit):
    edit(policy)
    assert chat.ask(PUSH).decision == "allow"


def test_so_does_one_after_the_agents_commit(chat, project, policy):
    chat.run("git commit --allow-empty -m Fix")
    git(project, "commit", "-q", "--allow-empty", "-m", "Fix")
    policy.write_text("")
    assert chat.ask(PUSH).decision == "allow"


def worktree_chat(gate, home, project, *start):
    git(project, "worktree", "add", "-q", home / "copy", *start)
    return Chat(gate.send, home, home / "copy")


def test_a_new_worktree_without_the_file_has_its_limits(gate, home, project, policy):
    chat = worktree_chat(gate, home, project, "older")
    chat.say("push older")
    assert chat.ask("git push origin older").decision == "deny"


@pytest.mark.parametrize("stored_in", ["app", "copy"])
def test_a_projects_memory_applies_in_all_its_worktrees(chat, gate, home, project, sayso, monkeypatch, stored_in):
    chats = [chat, worktree_chat(gate, home, project, "-b", "other")]
    monkeypatch.chdir(home / stored_in)
    sayso("remember", "never push", "--project")
    for each in chats:
        each.start()
    assert [each.ask(PUSH).decision for each in chats] == ["deny", "deny"]
    sayso("forget", "never push")
    assert [each.ask(PUSH).decision for each in chats] == ["ask", "ask"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md"])
def test_an_instruction_file_that_is_not_utf8_is_named(chat, project, encoding, name):
    (project / name).write_text("Don\u2019t commit.\n", encoding=encoding)
    chat.say("fix it, but don't push")
    said = [chat.ask(call) for call in ("git commit -am Fix", PUSH, "ls")]
    assert [each.decision for each in said] == ["ask", "deny", "allow"]
    assert f"{project / name} is not UTF-8" in said[0].reason


def test_a_replacement_character_in_a_utf8_file_is_no_fault(chat, project):
    (project / "CLAUDE.md").write_text("Logs show \ufffd for bad bytes.\r\n", encoding="utf-8-sig")
    chat.say("fix it")
    assert chat.ask("git commit -am Fix").decision == "allow"
