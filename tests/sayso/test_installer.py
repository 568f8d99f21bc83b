"""What install.sh and the plugin's script do before there is anything to build."""

import os
import subprocess

import pytest

from benchmarks.driver import CHECKOUT, Said
from sayso.setup.program import hook_entries
from sayso.setup.settings import SettingsFile


@pytest.mark.parametrize(
    ("system", "env", "args", "message"),
    [
        ("MINGW64_NT-10.0", {}, [], "inside WSL"),
        ("Linux", {"PYTHON": "false"}, [], "not Python 3.11 or newer"),
        ("Linux", {}, ["--bogus"], "unknown option --bogus"),
        ("Linux", {}, ["--agent"], "--agent needs a name"),
        ("Linux", {"PYTHON": "false"}, ["--agent", "codex"], "not Python 3.11 or newer"),
    ],
)
def test_the_installer_refuses_clearly_and_changes_nothing(home, tmp_path, system, env, args, message):
    (tmp_path / "uname").write_text(f"#!/bin/sh\necho {system}\n")
    (tmp_path / "uname").chmod(0o755)
    env = os.environ | env | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run([CHECKOUT / "install.sh", *args], env=env, capture_output=True, text=True)
    assert (done.returncode, message in done.stderr, list(home.iterdir())) == (1, True, [])


def test_a_plugin_that_is_not_set_up_asks_unless_the_settings_register_sayso(settings, project):
    def plugin(event):
        return Said.of(subprocess.check_output(["sh", CHECKOUT / "plugin/hook.sh", event])).decision

    assert [plugin("PreToolUse"), plugin("UserPromptSubmit")] == ["ask", "silent"]
    SettingsFile.read(settings).register({"SessionStart": hook_entries()["SessionStart"]})
    assert plugin("PreToolUse") == "ask"
    SettingsFile.read(settings).register(hook_entries())
    assert plugin("PreToolUse") == "silent"
