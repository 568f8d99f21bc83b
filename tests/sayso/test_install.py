import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest

from benchmarks.driver import register_checkout
from hook.agents.claude import registration
from hook.agents.known import AGENTS
from hook.json_comments import comments_in
from hook.worker.control import workers
from sayso import here
from sayso.commands import install
from sayso.setup import checks
from sayso.setup.program import hook_entries
from sayso.setup.settings import SettingsFile
from sayso.setup.trial import Trial, TrialAnswer

THEIRS = {
    "model": "opus",
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "audit"}]}], "Stop": []},
    "env": {"GREETING": "héllo"},
}


@pytest.fixture
def quick(monkeypatch):
    """Skips the sample call, which starts a worker."""
    monkeypatch.setattr(Trial, "send", lambda *_: TrialAnswer("ask", "", 1))


def findings(sayso, status):
    return {each["check"]: each for each in json.loads(sayso("doctor", "--json", status=status))["findings"]}


def test_installing_offers_rules_from_recent_logs(sayso, settings):
    assert "sayso tune" not in sayso("install")
    shutil.copytree(
        Path(__file__).parents[2] / "examples/logs", settings.parent / "projects", copy_function=shutil.copyfile
    )
    assert "`sayso tune` proposes" in sayso("install")
    assert "Interruptions per 100 calls" in sayso("install", "--tune")
    assert "sayso tune" not in sayso("install", "--no-tune")


def test_install_ends_with_a_real_verdict_and_leaves_no_trace(sayso, tmp_path, monkeypatch):
    entries = register_checkout(tmp_path)
    for module in (install, checks):
        monkeypatch.setattr(module, "hook_entries", lambda _: entries)
    assert "ask  this would push to main" in sayso("install", "--shadow")
    assert json.loads(sayso("mode", "--json"))["mode"] == "shadow"
    assert (workers(here.places()), json.loads(sayso("log", "--json"))) == ([], [])
    found = findings(sayso, 0)
    assert [found[check]["level"] for check in ("registered", "sample call", "worker", "mode")] == [*["ok"] * 3, "warn"]


def test_install_fails_when_the_registered_command_does(sayso, monkeypatch):
    monkeypatch.setattr("sys.executable", "/nonexistent/python")
    assert "does not work" in sayso("install", status=1)
    assert "/nonexistent/python, which is gone" in findings(sayso, 1)["registered"]["found"]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(THEIRS, indent=2, ensure_ascii=False) + "\n",
        json.dumps(THEIRS, indent="\t", ensure_ascii=False),
        "\ufeff" + json.dumps(THEIRS, indent=4, ensure_ascii=False).replace("\n", "\r\n") + "\r\n",
        '{\n  "model": "opus"\n}\n',
    ],
)
def test_install_is_idempotent_and_uninstall_restores_every_byte(sayso, settings, home, quick, text):
    real = home / "dotfiles.json"
    real.write_bytes(text.encode())
    real.chmod(0o640)
    settings.symlink_to(real)
    sayso("install")
    installed = real.read_bytes()
    assert SettingsFile.read(settings).ours == hook_entries()
    assert "Already registered" in sayso("install")
    assert real.read_bytes() == installed
    sayso("uninstall")
    assert (real.read_bytes(), real.stat().st_mode & 0o777, settings.is_symlink()) == (text.encode(), 0o640, True)


@pytest.mark.parametrize("command", ["install", "uninstall"])
@pytest.mark.parametrize(
    ("text", "message"),
    [('{\n"a": 1,\n// note\n}', "line 3"), ("[]", "laid out"), ('{"hooks": {"Stop": 1}}', "laid out")],
)
def test_broken_settings_are_left_untouched(sayso, settings, command, text, message):
    settings.write_text(text)
    assert message in sayso(command, status=2)
    assert settings.read_text() == text


@pytest.mark.parametrize(("scope", "name"), [("project", "settings.json"), ("local", "settings.local.json")])
def test_a_scope_picks_its_file(sayso, settings, project, quick, scope, name):
    sayso("install", "--scope", scope)
    assert not settings.exists()
    assert json.loads(sayso("status", "--json"))["registered"] == [str(project / ".claude" / name)]
    sayso("uninstall")
    assert json.loads(sayso("status", "--json"))["registered"] == []


def test_another_copy_is_replaced_in_every_scope(sayso, settings, project, quick, monkeypatch):
    with monkeypatch.context() as other:
        other.setattr("sys.executable", "/opt/other/python")
        sayso("install")
        sayso("install", "--scope", "local")
    sayso("install")
    for path in (settings, project / ".claude/settings.local.json"):
        assert json.loads(path.read_text())["hooks"] == hook_entries()


def test_allow_rules_are_listed_and_carried_only_on_request(sayso, verdict, settings, policy, quick):
    rules = [
        "Bash(git push:*)",
        "Bash(gh pr create *)",
        "Bash(npm:*)",
        "mcp__tracker",
        "Bash(ls:*)",
        "Bash(mytool:*)",
        "Read",
    ]
    settings.write_text(json.dumps({"permissions": {"allow": rules}}))
    policy.write_text('# mine\nallow = ["rerun CI"]\n')
    output = sayso("install")
    assert [rule for rule in rules if f"  {rule}  " in output] == rules[:4]
    assert verdict("git push") == "ask"
    sayso("install", "--carry")
    assert policy.read_text().startswith("# mine")
    assert tomllib.loads(policy.read_text())["allow"] == ["rerun CI", "push feature branches", "open pull requests"]
    assert [verdict("git push"), verdict("git push origin main")] == ["allow", "ask"]


def test_doctor_finds_what_turns_hooks_off(sayso, project, quick, tmp_path, monkeypatch):
    monkeypatch.setattr(registration, "MANAGED", tmp_path)
    assert findings(sayso, 1)["registered"]["fix"] == "Run `sayso install`."
    sayso("install", "--scope", "local")
    (project / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    assert "settings.json sets disableAllHooks" in findings(sayso, 1)["hooks on"]["found"]
    (tmp_path / "managed-settings.json").write_text('{"disableAllHooks": false}')
    assert findings(sayso, 0)["hooks on"]["level"] == "ok"
    (tmp_path / "managed-settings.json").write_text('{"disableAllHooks": false, "allowManagedHooksOnly": true}')
    assert "administrator" in findings(sayso, 1)["hooks on"]["fix"]


def test_doctor_finds_an_old_client_and_a_broken_policy(sayso, policy, tmp_path, monkeypatch):
    (tmp_path / "claude").write_text("#!/bin/sh\necho '2.0.14 (Claude Code)'\n")
    (tmp_path / "claude").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    policy.write_text("\nbaseline = 3")
    found = findings(sayso, 1)
    assert found["client"]["fix"] == "Run `claude update`."
    assert found["config"]["found"].startswith(f"{policy}:2")


def test_install_with_a_broken_policy_says_that_the_hook_does_not_work(sayso, settings, policy):
    settings.write_text('{"permissions": {"allow": ["Bash(git push:*)"]}}')
    policy.write_text("allow = 1")
    output = sayso("install", status=1)
    assert f"{policy}:1" in output
    assert "does not work" in output


def test_an_upgrade_and_doctor_notice_an_entry_that_an_older_install_lacks(sayso, settings, quick):
    older = {event: groups for event, groups in hook_entries().items() if event != "PreSkillShellCommand"}
    SettingsFile.read(settings).register(older)
    assert "has no entry for PreSkillShellCommand" in findings(sayso, 1)["registered"]["found"]
    assert "has no entry for PreSkillShellCommand" in sayso("install", "--report")
    assert "Added the missing entry for PreSkillShellCommand" in sayso("install")
    assert SettingsFile.read(settings).ours == hook_entries()
    assert not sayso("install", "--report")


def test_entries_in_a_flat_list_are_added_and_removed_beside_the_users(tmp_path):
    path, theirs, ours = tmp_path / "hooks.json", {"command": "audit"}, {"command": "gate # sayso hook"}
    path.write_text(json.dumps({"hooks": {"preToolUse": [theirs]}}))
    SettingsFile.read(path).register({"preToolUse": [ours]}, {"version": 1})
    assert json.loads(path.read_text()) == {"version": 1, "hooks": {"preToolUse": [theirs, ours]}}
    SettingsFile.read(path).register({})
    assert json.loads(path.read_text())["hooks"] == {"preToolUse": [theirs]}


def test_an_agent_can_be_named(sayso, settings, quick):
    sayso("install", "--agent", "claude")
    assert SettingsFile.read(settings).ours == hook_entries()
    sayso("uninstall", "--agent", "claude")
    assert not SettingsFile.read(settings).ours


@pytest.mark.parametrize("agent", ["claude", "codex", "copilot", "gemini"])
def test_no_prompt_is_promised_only_where_an_allow_skips_it(sayso, settings, quick, agent):
    said = sayso("install", "--agent", agent)
    assert ("run with no prompt" in said) == (agent == "claude")
    assert ("own prompts still apply" in said) == (agent != "claude")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("hooks", ["", '"hooks": {"BeforeTool": [\n    {"hooks": []} // mine\n  ]},\n  '])
def test_comments_in_geminis_settings_outlast_install_and_uninstall(sayso, home, project, quick, hooks, newline):
    text = f'\ufeff// top\n{{\n  {hooks}/* where */ "url": "http://a/*" // last\n}}\n'.replace("\n", newline)
    (path := home / ".gemini/settings.json").parent.mkdir()
    path.write_bytes(text.encode())
    sayso("install", "--agent", "gemini")
    assert comments_in(path.read_bytes().decode()) == comments_in(text)
    assert json.loads(sayso("status", "--json"))["registered"] == [str(path)]
    assert "Already registered" in sayso("install", "--agent", "gemini")
    sayso("uninstall")
    assert path.read_bytes() == text.encode()


def test_doctor_passes_over_a_projects_agent_that_this_user_lacks(sayso, project, quick, monkeypatch):
    monkeypatch.setattr("sayso.agents.found_agents", list)
    sayso("install")
    sayso("install", "--agent", "codex", "--scope", "project")
    assert "trusted" not in findings(sayso, 0)
    monkeypatch.setattr("sayso.agents.found_agents", lambda: [AGENTS["codex"]])
    assert findings(sayso, 1)["trusted"]["level"] == "fail"


def test_a_managed_registration_is_checked_beside_others_and_outlasts_uninstall(sayso, tmp_path, quick, monkeypatch):
    managed = tmp_path / "managed-settings.json"
    monkeypatch.setattr("hook.agents.copilot.registration._MANAGED", managed)
    managed.write_text(sayso("install", "--agent", "copilot", "--print-managed"))
    sayso("install")
    report = sayso("doctor")
    assert str(managed) in report and "only in a folder that you trust" not in report
    sayso("uninstall")
    said = sayso("uninstall")
    assert f"stays registered in {managed}" in said and "not registered" not in said


@pytest.mark.parametrize(("scope", "shared"), [("project", True), ("local", False), ("user", False)])
def test_uninstall_says_when_it_changed_the_teams_file(sayso, project, quick, scope, shared):
    sayso("install", "--scope", scope)
    assert ("your whole team" in sayso("uninstall")) == shared


@pytest.mark.parametrize(
    ("name", "text", "waits"),
    [
        (".sayso.toml", 'allow = ["push"]', True),
        (".sayso.toml", 'deny = ["push"]', False),
        (".sayso/specs/team.toml", "version = 1", True),
    ],
)
def test_doctor_warns_of_a_project_setup_that_waits_for_trust(sayso, project, quick, name, text, waits):
    sayso("install")
    file = Path(here.root(), name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    assert ("project" in findings(sayso, 0)) == waits
    sayso("trust")
    assert "project" not in findings(sayso, 0)
