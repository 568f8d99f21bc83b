import json
import os
import pty
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest

from sayso import __version__
from sayso.main import MODULES
from sayso.times import duration

CHECKOUT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "sayso"]


def at_a_terminal(*args, **env):
    ours, theirs = pty.openpty()
    subprocess.run([*COMMAND, *args], stdin=theirs, stdout=theirs, stderr=theirs, cwd=CHECKOUT, env=os.environ | env)
    output = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    return output


@pytest.mark.parametrize("name", MODULES)
def test_every_command_has_help_and_is_documented(sayso, name):
    assert f"Usage: sayso {name}" in sayso(name, "--help")
    assert f"`sayso {name}" in (CHECKOUT / "docs/commands.md").read_text()


@pytest.mark.parametrize("args", [["--help"], ["check", "git push", "--said", "push"], ["grants"], ["why"]])
def test_quick_commands_load_no_heavy_library(policy, args):
    policy.write_text('deny = ["deploy to production"]')
    run = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *args], cwd=CHECKOUT, capture_output=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert "click" in loaded
    assert not loaded & {"pydantic", "sqlglot", "tomlkit", "tree_sitter", "yaml"}


def test_a_pause_needs_no_terminal_so_that_it_works_from_the_agents_command_line(sayso, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "paused until" in sayso("pause", "10m")
    assert json.loads(sayso("status", "--json"))["paused"]
    assert sayso("resume").startswith("enforce")


def test_colour_needs_a_terminal_and_no_no_color():
    assert "\x1b[" in at_a_terminal("why", NO_COLOR="")
    assert "\x1b[" not in at_a_terminal("why", NO_COLOR="1")


def test_completion_offers_commands():
    env = os.environ | {"_SAYSO_COMPLETE": "bash_complete", "COMP_WORDS": "sayso rem", "COMP_CWORD": "1"}
    assert subprocess.check_output(COMMAND, cwd=CHECKOUT, env=env, text=True).split() == ["plain,remember"]


def test_a_folder_that_cannot_be_written_gets_one_line(sayso, home):
    (home / ".local").write_text("a file")
    assert sayso("mode", "shadow", status=2) == f"sayso: {home}/.local/state/sayso: Not a directory\n"


@pytest.mark.parametrize(("text", "seconds"), [("15m", 900), ("1h30m", 5400), ("2 Weeks", 1209600), ("0.5d", 43200)])
def test_durations(text, seconds):
    assert duration(text) == seconds


@pytest.mark.parametrize("text", ["", "30", "0d", "-1d", "3 months", "soon"])
def test_what_is_no_duration_is_refused(text):
    with pytest.raises(click.BadParameter):
        duration(text)


def test_the_plugin_and_the_changelog_have_this_version():
    assert json.loads((CHECKOUT / ".claude-plugin/plugin.json").read_text())["version"] == __version__
    assert f"## {__version__}" in (CHECKOUT / "CHANGELOG.md").read_text()


def test_every_dependency_has_a_notice():
    dependencies = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    notices = (CHECKOUT / "NOTICE.md").read_text().lower()
    assert [line for line in dependencies if re.match(r"[\w-]+", line)[0] not in notices] == []
