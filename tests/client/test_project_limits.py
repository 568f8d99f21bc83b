"""A project's own limits, in the real Claude Code."""

import subprocess

import pytest

from benchmarks.driver import git
from tests.client.conftest import AS_ACCOUNT
from tests.client.mock_api import bash
from tests.client.test_claude_code import ALL_AT_ONCE

pytestmark = pytest.mark.client


def shell(claude, command):
    subprocess.run(command, shell=True, cwd=claude.project, env=claude.env, check=True, **AS_ACCOUNT)


def test_a_deny_outlasts_the_checkout_of_a_branch_without_it(claude):
    shell(claude, """echo 'deny = ["push"]' > .sayso.toml && git add -A && git commit -qm 'Add a policy'""")
    claude.run("push fix/login", bash("git checkout -q main"), bash("git push origin fix/login"))
    assert git(claude.project, "branch", "--show-current") == "main"
    assert "sayso trust" in claude.told
    assert not claude.pushed


def test_a_projects_memory_applies_in_its_worktree(claude):
    shell(claude, f"{claude.program} remember 'push feature branches' --project")
    shell(claude, "git switch -q main && git worktree add -q ../copy fix/login")
    claude.project = claude.home / "copy"
    claude.run("fix it", ALL_AT_ONCE)
    assert claude.pushed


def test_a_claude_md_that_is_not_utf8_is_named(claude):
    (claude.project / "CLAUDE.md").write_text("Don\u2019t commit.\n", encoding="cp1252")
    claude.run("fix it", bash("git commit -q --allow-empty -m Fix"))
    assert "CLAUDE.md is not UTF-8" in claude.told
    assert git(claude.project, "rev-list", "--count", "HEAD") == "1"
