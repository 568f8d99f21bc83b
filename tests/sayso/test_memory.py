import json
import os
import shlex

import pytest

from effects.call import Call
from hook.store.answers import record_answer
from hook.store.memory import add, editing
from hook.store.suggestions import remember_line
from sayso import here


def test_remember_then_forget(sayso, verdict):
    assert "grant" in sayso("remember", "push feature branches")
    assert verdict("git push") == "allow"
    sayso("forget", "1")
    assert verdict("git push") == "ask"
    assert "nothing is stored" in sayso("forget", "1", status=2)


def test_a_memory_has_its_origin_project_and_expiry(sayso, verdict, project, tmp_path):
    sayso("remember", "never install anything", "--project", "--for", "30d")
    [memory] = json.loads(sayso("remember", "--json"))
    assert (memory["project"], memory["expires"] - memory["created"]) == (str(project), pytest.approx(30 * 86400))
    assert memory["origin"].startswith("sayso remember")
    assert [verdict("brew install jq"), verdict("brew install jq", "--cwd", tmp_path)] == ["deny", "ask"]


def test_a_memory_for_a_tools_folder_of_workspaces_holds_in_each(verdict, home):
    with editing(here.places().config) as memories:
        add(memories, "rerun CI", "sayso tune", 0, f"{home}/conductor/workspaces/blog")
    folders = [home / f"conductor/workspaces/{name}/oslo" for name in ("blog", "shop")]
    for folder in folders:
        folder.mkdir(parents=True)
    assert [verdict("gh run rerun 1", "--cwd", folder) for folder in folders] == ["allow", "ask"]


def test_the_later_memory_wins(sayso, verdict):
    sayso("remember", "never push to main")
    sayso("remember", "push to main")
    assert verdict("git push origin main") == "allow"
    sayso("remember", "never push to main")
    assert verdict("git push origin main") == "deny"
    assert len(json.loads(sayso("remember", "--json"))) == 2


def test_words_that_say_nothing_are_not_stored(sayso):
    assert "nothing was stored" in sayso("remember", "the sky is blue", status=2)
    assert json.loads(sayso("remember", "--json")) == []


@pytest.fixture
def answer(project):
    def record(command, times=3, approved=True):
        with here.conversation() as (surroundings, session):
            effects = surroundings.judge(session, Call.shell(command, str(project))).effects
            for _ in range(times):
                record_answer(here.places().state, os.urandom(4).hex(), str(project), effects, approved)
            asked = [effect for effect in effects if effect.privileged]
            return remember_line(here.places().state, asked, session, session.setting())

    return record


@pytest.mark.parametrize(
    ("command", "other"),
    [
        ("git push origin fix/login", "git push origin fix/other"),
        ("git push origin main", "git push origin develop"),
        ("git push origin HEAD:staging", "kubectl --context staging apply -f app.yaml"),
        ("helm upgrade api . -n staging", "git push origin HEAD:staging"),
        ("gh pr create --fill", "gh pr merge 4"),
        ("gh pr edit 4 --title x", "gh pr edit 5 --title x"),
        ("gh issue create --title x", "gh issue close 4"),
        ("gh issue edit 4 --title x", "gh issue edit 5 --title x"),
        ("gh pr comment 4 --body x", "gh pr comment 5 --body x"),
        ("gh workflow run nightly.yml", "gh workflow run release.yml"),
        ("gh run rerun 7", "gh secret set KEY"),
        ("kubectl --context staging apply -f app.yaml", "kubectl --context prod apply -f app.yaml"),
        ("ssh gpu1 uptime", "ssh gpu2 uptime"),
        ("scp README.md gpu1:", "scp README.md gpu2:"),
        ("scp gpu1:out.log .", "scp gpu2:out.log ."),
        ("echo x >> /opt/notes/log.txt", "echo x >> /opt/notes/other.txt"),
        ("brew install jq", "brew install wget"),
        ("npx cowsay hi", "npx figlet hi"),
        ("systemctl --user restart api", "systemctl --user restart db"),
        ("systemctl --user start api", "systemctl --user stop api"),
        ("systemctl --user stop api", "systemctl --user stop db"),
        ("frobnicate --all", "wibble"),
    ],
)
def test_a_suggested_rule_allows_what_was_approved_and_no_more(sayso, verdict, answer, command, other):
    hint = answer(command)
    [suggestion] = json.loads(sayso("suggest", "--json"))
    assert (suggestion["command"], len(suggestion["saved"])) == (hint, 3)
    assert verdict(command) == "ask"
    sayso(*shlex.split(hint)[1:])
    assert [verdict(command), verdict(other)] == ["allow", "ask"]
    assert "Nothing to suggest" in sayso("suggest")


def test_two_approvals_or_one_refusal_suggest_nothing(sayso, answer):
    assert answer("ssh gpu1 uptime", times=2) == ""
    assert answer("ssh gpu1 df", times=1) != ""
    assert answer("ssh gpu1 ls", times=1, approved=False) == ""
    assert json.loads(sayso("suggest", "--json")) == []


@pytest.mark.parametrize("command", ["git reset --hard", "vercel deploy --prod", "git push origin 'a$(id)'"])
def test_what_is_hard_to_undo_or_oddly_named_is_never_suggested(answer, command):
    assert answer(command, times=5) == ""
