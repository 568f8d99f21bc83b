import json
import re
import tomllib

import pytest


def test_each_list_gives_its_verdict_from_the_next_call(verdict, policy):
    assert [verdict("git push"), verdict("npm install left-pad")] == ["ask", "allow"]
    policy.write_text('allow = ["push feature branches"]\nask = ["add dependencies"]\ndeny = ["deploy to production"]')
    assert [verdict("git push"), verdict("git push origin main")] == ["allow", "ask"]
    assert verdict("npm install left-pad") == "ask"
    assert verdict("vercel deploy --prod", "--said", "deploy to production") == "deny"


@pytest.mark.parametrize(
    ("rule", "command"),
    [
        ("add dependencies", "npm install left-pad"),
        ("delete branches", "git push origin --delete old"),
        ("deploy to production", "kubectl --context prod rollout undo deploy/api"),
        ("GitHub writes", "gh pr create --fill"),
        ("pushing to main", "git push origin main"),
        ("Never push", "git push"),
    ],
)
def test_a_deny_rule_covers_what_its_ban_would_and_spares_edits(verdict, policy, rule, command):
    policy.write_text(f'deny = ["{rule}"]')
    assert [verdict(command), verdict("echo x >> README.md")] == ["deny", "allow"]


def test_a_path_in_a_rule_starts_at_the_project(verdict, policy, project):
    (project / "src").mkdir()
    policy.write_text('deny = ["edit ./vendor/lib.py"]')
    assert verdict("echo x > ../vendor/lib.py", "--cwd", "src") == "deny"


def test_a_rule_may_be_the_name_of_a_kind(verdict, policy):
    policy.write_text('deny = ["outside", "secret"]\nallow = ["ci"]')
    assert [verdict("touch ~/.bashrc"), verdict("cat .env"), verdict("gh run rerun 7")] == ["deny", "deny", "allow"]


@pytest.mark.parametrize("rule", ["push, except to fix/login", "never push, except to fix/login"])
def test_an_exception_in_a_deny_rule_is_refused_rather_than_denied_too(sayso, policy, rule):
    policy.write_text(f'deny = ["{rule}"]')
    assert "makes an exception" in sayso("check", "git push", status=2)


def test_a_project_loosens_only_while_trusted(sayso, verdict, project):
    (project / ".sayso.toml").write_text('allow = ["push to main"]\ndeny = ["open pull requests"]')
    assert [verdict("git push origin main"), verdict("gh pr create --fill")] == ["ask", "deny"]
    assert "push to main" in sayso("trust")
    assert verdict("git push origin main") == "allow"
    sayso("trust", "--revoke")
    assert verdict("git push origin main") == "ask"


def test_a_project_cannot_soften_a_ban(sayso, verdict, project, policy):
    (project / ".sayso.toml").write_text('ask = ["push to main", "deploy to production"]')
    policy.write_text('deny = ["deploy"]')
    sayso("remember", "never push")
    assert [verdict("git push origin main"), verdict("vercel deploy --prod")] == ["deny", "deny"]


def test_lint_names_every_rule_that_says_nothing(sayso, policy, project):
    policy.write_text('deny = [\n  "push",\n  "frobnicate",\n]\nallow = ["never deploy"]')
    (project / ".sayso.toml").write_text('\nallow = ["wibble"]')
    problems = json.loads(sayso("lint", "--json", status=1))["problems"]
    assert {problem.partition(": ")[0] for problem in problems} == {
        f"{policy}:3",
        f"{policy}:5",
        f"{project}/.sayso.toml:2",
    }
    assert f"{policy}:" in sayso("check", "ls", status=2)


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("policy.toml", 'deny = ["Bash(git push:*)"]', "an agent's own rules"),
        ("policy.tml", 'deny = ["push"]', "is not read"),
        ("team.toml", "version = 1", "is not read"),
        ("lexicon/team.toml", 'version = 1\n[words.remvoe]\nphrases = ["yeet"]', "no built-in class"),
        ("specs/team.toml", 'version = 1\n[programs.git]\neffect = "read:look"', "cannot replace"),
        ("specs/team.toml", 'version = 1\n[programs.foo]\nenvironment = "--env"', "value_options"),
    ],
)
def test_lint_names_what_would_be_ignored(sayso, policy, name, text, problem):
    (policy.parent / name).parent.mkdir(exist_ok=True)
    (policy.parent / name).write_text(text)
    assert problem in sayso("lint", status=1)


def test_a_teams_verb_for_deploying_reads_an_environment(verdict, policy):
    (policy.parent / "lexicon").mkdir()
    (policy.parent / "lexicon/team.toml").write_text(
        'version = 1\n[actions.yolo]\nverbs = ["hurl"]\nmeans = ["deploy"]'
    )
    assert verdict("vercel deploy --prod", "--said", "hurl to production") == "allow"


def test_a_replay_refuses_a_folder_that_holds_no_configuration(sayso, project):
    assert "no configuration folder" in sayso("replay", str(project), "--config", str(project), status=2)


@pytest.mark.parametrize("name", ["lexicon", "specs"])
def test_a_broken_data_file_is_an_error(sayso, policy, name):
    (policy.parent / name).mkdir(parents=True)
    (policy.parent / name / "team.toml").write_text("version = 1\n[oops\n")
    assert f"{name}/team.toml:2" in sayso("check", "ls", status=2)


def test_every_example_in_a_new_policy_is_valid(sayso, policy):
    sayso("init")
    assert tomllib.loads(policy.read_text()) == {"version": 1, "allow": [], "ask": [], "deny": []}
    assert (policy.parent / policy.read_text().split()[1]).is_file()
    policy.write_text(re.sub(r'# (\w+ = |")', r"\1", policy.read_text()))
    keys = {*tomllib.loads(policy.read_text()), "allow_shadow", "allow_pause"}  # those are for the managed policy
    assert keys == set(json.loads(sayso("schema", "policy"))["properties"])
    sayso("lint")


def test_init_keeps_a_policy_that_is_there(sayso, project):
    (project / ".sayso.toml").write_text("# mine")
    assert "already there" in sayso("init", "--project")
    assert (project / ".sayso.toml").read_text() == "# mine"


@pytest.mark.parametrize("name", ["policy", "lexicon", "specs"])
def test_each_schema_describes_a_versioned_file(sayso, name):
    assert "version" in json.loads(sayso("schema", name))["properties"]


def test_grants_words_a_rule_so_that_its_author_can_audit_it(sayso, policy):
    policy.write_text('ask = ["edit migrations/"]\ndeny = ["GitHub writes"]')
    shown = json.loads(sayso("grants", "--json"))["statements"]
    assert all("migrations" in said["phrase"] for said in shown if said["stance"] == "hold")
    output = sayso("grants")
    assert "edit or otherwise change ~/app/migrations" in output
    assert all(words in output for words in ("merge the PR", "create a gist", "write:edit/create/remove/format"))
