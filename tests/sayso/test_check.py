import json
import re

import pytest


@pytest.mark.parametrize(
    ("args", "want"),
    [
        (["git status"], "allow"),
        (["git push"], "ask"),
        (["git push", "--said", "fix it and push"], "allow"),
        (["git push", "--said", "fix it and push", "--said", "actually, don't push"], "deny"),
        (["git commit -m x"], "allow"),
        (["git commit -m x", "--branch", "main"], "ask"),
        (["touch notes", "--mode", "plan"], "ask"),
    ],
)
def test_the_verdict(verdict, args, want):
    assert verdict(*args) == want


def test_the_json_has_effects_statements_and_the_rule(sayso):
    result = json.loads(sayso("check", "git push origin main", "--said", "never push to main", "--json"))
    assert (result["rule"], result["class"], result["kinds"]) == ("banned", "privileged", ["push"])
    assert result["effects"][0]["scope"]["branch"] == "main"
    assert [(said["stance"], said["words"]) for said in result["statements"]] == [("ban", "never push to main")]


def test_it_reads_the_project_and_runs_nothing(verdict, project, home):
    (project / "Makefile").write_text("go:\n\ttouch ran\n\tgit push\n")
    assert verdict("make go") == "ask"
    assert not (project / "ran").exists()
    assert not (home / ".local/state").exists()


def test_an_instruction_file_holds_back(verdict, project):
    (project / "CLAUDE.md").write_text("Never commit.\n")
    assert verdict("git commit -m x") == "ask"


def test_escapes_and_markup_stay_text(sayso):
    output = sayso("check", "rm -r '/opt/[red]\x1b]0;title\x07'")
    assert "/opt/[red]\\x1b]0;title\\x07" in output
    assert "\x1b" not in output


def test_grants_reads_a_conversation_by_the_start_of_its_id(sayso, home, project):
    folder = home / ".claude/projects" / re.sub(r"[\W_]", "-", str(project))
    folder.mkdir(parents=True)
    prompt = {"type": "user", "cwd": str(project), "message": {"role": "user", "content": "don't open a PR"}}
    (folder / "abc-123.jsonl").write_text(json.dumps(prompt) + "\n")
    found = json.loads(sayso("grants", "--session", "abc", "--json"))
    assert (found["session"], [said["stance"] for said in found["statements"]]) == ("abc-123", ["ban"])
    assert json.loads(sayso("grants", "--json")) == found
    assert "no conversation" in sayso("grants", "--session", "xyz", status=2)


def test_grants_lists_standing_rules_too(sayso, policy):
    policy.write_text('deny = ["deploy to production"]')
    found = json.loads(sayso("grants", "--said", "push it", "--json"))["statements"]
    assert [(said["stance"], said["source"]) for said in found] == [("ban", "policy"), ("grant", "prompt")]
