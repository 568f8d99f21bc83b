import json

import pytest


@pytest.fixture
def verdict(sayso):
    return lambda *args: json.loads(sayso("check", *args, "--json"))["verdict"]


@pytest.fixture
def policy(home):
    (home / ".config/sayso").mkdir(parents=True)
    return home / ".config/sayso/policy.toml"


@pytest.fixture
def settings(home):
    (home / ".claude").mkdir()
    return home / ".claude/settings.json"
