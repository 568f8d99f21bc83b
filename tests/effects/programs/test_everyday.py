"""Everyday commands of many stacks stay quiet, and the same programs' outward verbs do not."""

import tomllib
from pathlib import Path

import pytest

COMMANDS = tomllib.loads(Path(__file__).with_name("everyday.toml").read_text())


def test_everyday_work_is_not_privileged(shop):
    project, commands = shop(), COMMANDS["quiet"].splitlines()
    project.analyser.prefetch(commands)
    assert [command for command in commands if project.privileged(command)] == []


@pytest.mark.parametrize("kinds", COMMANDS["privileged"])
def test_the_same_programs_have_privileged_uses(shop, kinds):
    assert shop().misjudged({kinds: COMMANDS["privileged"][kinds].splitlines()}) == []
