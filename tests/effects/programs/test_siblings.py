"""A program that is quiet on its everyday uses still stops at its risky ones."""

import json
import tomllib
from pathlib import Path

import pytest

CALLS = {
    group: lines.splitlines()
    for group, lines in tomllib.loads(Path(__file__).with_name("siblings.toml").read_text()).items()
}


def test_a_risky_command_is_privileged(shop):
    project = shop()
    project.analyser.prefetch(CALLS["risky"])
    assert [command for command in CALLS["risky"] if not project.privileged(command)] == []


def test_risky_powershell_is_privileged(shop):
    assert [code for code in CALLS["risky_powershell"] if not shop().privileged(code, "PowerShell")] == []


def test_a_risky_tool_is_privileged(shop):
    calls = (line.split(" ", 1) for line in CALLS["risky_tools"])
    assert [tool for tool, input in calls if not shop().privileged(tool=tool, **json.loads(input))] == []


def test_an_ordinary_command_is_not(shop):
    project = shop()
    project.analyser.prefetch(CALLS["ordinary"])
    assert [command for command in CALLS["ordinary"] if project.privileged(command)] == []


@pytest.mark.parametrize(
    ("command", "kinds"),
    [
        ("marked README.md", "read"),
        ("marked README.md -o site.html", "write"),
        ("marked README.md -o ~/site.html", "unknown"),
        ("lame take.wav ~/take.mp3", "outside"),
        ("marked .env", "secret"),
        ("samply record ./shop --delete ~/old.prof", "write"),
    ],
)
def test_a_partial_spec_counts_only_for_the_words_that_it_accounts_for(shop, command, kinds):
    assert shop().kinds(command) == kinds
