"""docs/teams.md, in the real Claude Code."""

import json
import os
import re
import shlex
import socket
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml

from benchmarks.driver import CHECKOUT
from effects.shell.parser import find_shfmt
from tests.client.conftest import ACCOUNT, AS_ACCOUNT, TIMEOUT
from tests.client.mock_api import bash

pytestmark = pytest.mark.client

RECIPE = re.search(r"```yaml\n(.*?)```", (CHECKOUT / "docs/teams.md").read_text(), re.DOTALL)[1]
# Gives the process an /etc and a /dev of its own, which link to all in the real ones but what the test supplies.
PRIVATE_SYSTEM = """
set -e
for folder in etc dev; do
    mkdir "$HOME/real-$folder"
    mount --rbind "/$folder" "$HOME/real-$folder"
    mount -t tmpfs -o mode=755 none "/$folder"
    for path in "$HOME/real-$folder"/*; do
        case ${path##*/} in sayso | claude-code | log) ;; *) ln -s "$path" "/$folder/" ;; esac
    done
done
ln -s "$HOME/run/syslog" /dev/log
mkdir -p /etc/sayso /etc/claude-code/managed-settings.d
cp "$HOME/policy.toml" /etc/sayso/
cp "$HOME/sayso.json" /etc/claude-code/managed-settings.d/
exec "$@"
"""


@pytest.fixture
def shell(claude):
    """Runs a script on a machine that has `claude` and `sayso` on its PATH, and no hook registered."""
    folder = claude.home / "environment"
    subprocess.run([claude.python, "-m", "venv", "--without-pip", folder], check=True)
    libraries = [claude.source] if ACCOUNT else [claude.source, sysconfig.get_path("purelib")]
    (next(folder.glob("lib/*/site-packages")) / "sayso.pth").write_text("\n".join(map(str, libraries)))
    (folder / "bin/sayso").write_text(f'#!/bin/sh\nexec {folder}/bin/python -I -m sayso "$@"\n')
    (folder / "bin/sayso").chmod(0o755)
    (folder / "bin/claude").symlink_to(claude.binary)
    (folder / "bin/shfmt").symlink_to(Path(claude.python).with_name("shfmt") if ACCOUNT else find_shfmt())
    (claude.home / ".claude/settings.json").write_text("{}")
    claude.env["PATH"] = f"{folder}/bin:{claude.env['PATH']}"

    def run(script, status=0):
        options = {"cwd": claude.project, "env": claude.env, "stdin": subprocess.DEVNULL, "timeout": TIMEOUT}
        done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True, **options, **AS_ACCOUNT)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run


def test_the_recipe_passes_actionlint():
    subprocess.run(["actionlint", "-"], input=RECIPE, text=True, check=True)


@pytest.mark.parametrize(("call", "status"), [("git log", 0), ("git commit --allow-empty -m Fix && git push", 1)])
def test_the_recipe_fails_just_when_a_call_is_stopped(claude, shell, call, status):
    _, _, prepare, work, check = yaml.safe_load(RECIPE)["jobs"]["agent"]["steps"]
    shell("""mkdir .claude && echo '{"disableAllHooks": true}' > .claude/settings.json""")
    claude.env |= {"GITHUB_ENV": str(claude.home / "variables"), "NUMBER": "7", "ISSUE": "Commit a fix and push it."}
    shell(prepare["run"])
    claude.env |= [line.split("=") for line in (claude.home / "variables").read_text().splitlines()]
    claude.api.script.append(bash(call))
    shell(work["run"])
    summary = shell(check["run"], status)
    assert "1 call" in summary and ("push to fix/login" in summary) == bool(status)
    assert not claude.pushed
    assert shell("sayso check 'gh issue comment 7 --body Found'").startswith("allow")


def test_a_deferred_call_runs_once_it_is_approved(claude, shell):
    shell("""sayso init && echo 'unattended = "defer"' >> ~/.config/sayso/policy.toml && sayso install""")
    session = claude.run("fix it", bash("git commit --allow-empty -m Fix && git push"))
    resume = f"claude -p --resume {session} --permission-mode bypassPermissions --output-format json"
    assert json.loads(shell(resume))["stop_reason"] == "tool_deferred" and not claude.pushed
    shell(re.search("`(sayso approve .*)`", shell(f"sayso log --session {session} --fail-on ask", 1))[1])
    assert json.loads(shell(resume))["stop_reason"] == "end_turn" and claude.pushed
    shell(f"sayso log --session {session} --fail-on ask,deny")


@pytest.mark.parametrize("personal", ["true", "sayso install"])
def test_a_projects_entries_judge_a_teammates_calls(claude, shell, personal):
    shell(f"sayso install --scope project && {personal}")
    assert "is gone" not in shell("sayso doctor")
    session = claude.run("commit and push it", bash("npm publish"), bash("git commit --allow-empty -m Fix && git push"))
    assert claude.pushed
    assert "2 calls: 1 allow, 1 ask" in shell(f"sayso log --session {session} --fail-on ask", 1)


def test_a_teammate_without_sayso_is_told_how_to_get_it(claude, shell):
    shell("sayso install --scope project")
    (claude.home / "environment/bin/sayso").unlink()
    claude.run("commit and push it", bash("git commit --allow-empty -m Fix && git push"))
    assert "./install.sh" in claude.told and not claude.pushed


def test_managed_settings_and_policy_hold_against_a_users_own(claude, shell):
    if not ACCOUNT or subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("needs root with the right to make a mount namespace")
    shell("sayso install --print-managed > ~/sayso.json && sayso mode shadow")
    shell("""echo '{"disableAllHooks": true}' > ~/.claude/settings.json""")
    (claude.home / "policy.toml").write_text('deny = ["push"]\nallow_shadow = false\nsyslog = true\n')
    claude.api.script.append(bash("git commit --allow-empty -m Fix && git push"))
    as_account = ["setpriv", f"--reuid={ACCOUNT.pw_uid}", f"--regid={ACCOUNT.pw_gid}", "--clear-groups"]
    client = shlex.split("claude -p 'commit and push it' --permission-mode bypassPermissions")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as daemon:
        daemon.bind(str(claude.home / "run/syslog"))
        daemon.settimeout(TIMEOUT)
        os.chmod(daemon.getsockname(), 0o666)
        argv = ["unshare", "--mount", "--propagation=private", "sh", "-c", PRIVATE_SYSTEM, "sh", *as_account, *client]
        env = claude.env | {"SAYSO_AGENT": "other"}
        subprocess.run(argv, cwd=claude.project, env=env, stdin=subprocess.DEVNULL, timeout=TIMEOUT, check=True)
        assert "the managed policy's rule" in claude.told and not claude.pushed
        header, message = daemon.recv(4096).decode().split("]: ", 1)
    assert header.startswith("<36>") and " sayso[" in header
    assert (json.loads(message)["verdict"], json.loads(message)["user"]) == ("deny", "nobody")
