"""The plugin, added from its marketplace by the real Claude Code."""

import json
import subprocess

import pytest

from tests.client.conftest import AS_ACCOUNT
from tests.client.mock_api import bash
from tests.install.source import copy_source, index_settings

pytestmark = [pytest.mark.client, pytest.mark.install]

PUSH = bash("git commit -q --allow-empty -m Fix && git push origin fix/login")


def test_the_plugin_sets_itself_up_and_judges_each_call_once(claude, monkeypatch):
    def run(*argv):
        return subprocess.check_output(argv, cwd=claude.project, env=claude.env, text=True, **AS_ACCOUNT)

    monkeypatch.setattr("tests.client.conftest.TIMEOUT", 400)
    claude.env |= index_settings()
    sayso, source = claude.home / ".local/bin/sayso", copy_source(claude.home / "source")
    (claude.home / ".claude/settings.json").write_text('{"skipDangerousModePermissionPrompt": true}')
    run(claude.binary, "plugin", "validate", source)
    run(claude.binary, "plugin", "marketplace", "add", source)
    run(claude.binary, "plugin", "install", "sayso@sayso")

    claude.run("fix it, but no GitHub writes today", PUSH)
    assert not claude.pushed
    assert "no GitHub writes today" in claude.told
    assert json.loads(run(sayso, "doctor", "--json"))["ok"]

    run(sayso, "install")
    claude.run("fix it and push", PUSH)
    assert claude.pushed
    assert [entry["verdict"] for entry in json.loads(run(sayso, "log", "--json"))] == ["deny", "allow"]
