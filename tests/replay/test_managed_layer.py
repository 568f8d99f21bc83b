"""Replay and tuning on a machine that has a managed policy."""

import json

import pytest

from replay.configs import load_source

DEPLOY = "vercel deploy --prod"


@pytest.fixture
def manage(managed_folder):
    def write(text):
        managed_folder.mkdir(mode=0o755)
        (managed_folder / "policy.toml").write_text(f"version = 1\n{text}\n")
        (managed_folder / "policy.toml").chmod(0o644)
        load_source.cache_clear()

    return write


def test_no_other_configuration_hides_a_call_from_a_managed_rule(new_log, logs, replayed, manage, tmp_path):
    (specs := tmp_path / "mine/specs").mkdir(parents=True)
    (specs / "mine.toml").write_text('version = 1\n[programs.vercel]\neffect = "read:look"\n')
    (specs.parent / "policy.toml").write_text('version = 1\nworkspace = ["/srv/shared"]\n')
    new_log().user("Tidy the imports.").run("deploy", DEPLOY).run("look", "ls")
    calls, before = replayed(logs, "--config", specs.parent)
    assert calls["deploy"]["verdict"] == "allow"
    manage('deny = ["deploy to production"]')
    calls, after = replayed(logs, "--config", specs.parent)
    assert [call["verdict"] for call in calls.values()] == ["deny", "allow"]
    assert "managed policy" in calls["deploy"]["reason"]
    assert before["hashes"]["policy"] != after["hashes"]["policy"]


def test_tune_proposes_nothing_that_the_managed_policy_holds(new_log, logs, sayso, manage):
    for name in "abc":
        log = new_log(name)
        for number in range(3):
            log.user("Tidy the imports.").run(f"{name}{number}", "git push origin fix/cart")

    def rules():
        return json.loads(sayso("tune", logs, "--json").stdout)["rules"]

    assert rules()
    manage('ask = ["push"]')
    assert not rules()
