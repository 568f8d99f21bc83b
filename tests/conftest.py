"""Every test runs in a home of its own, so none can touch the developer's settings, logs or worker."""

import os
import tempfile

import pytest

OPTIONAL = {"client": "drives the real Claude Code", "browser": "needs Chromium"}


def pytest_addoption(parser):
    for name, meaning in OPTIONAL.items():
        parser.addoption(f"--{name}", action="store_true", help=f"also run each test that {meaning}")


def pytest_configure(config):
    for name, meaning in OPTIONAL.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


def pytest_runtest_setup(item):
    for name, meaning in OPTIONAL.items():
        if item.get_closest_marker(name) and not item.config.getoption(name):
            pytest.skip(f"{meaning}; pass --{name}")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(("CLAUDE", "GIT_"))]:
        monkeypatch.delenv(name)
    places = {
        "HOME": "",
        "CLAUDE_CONFIG_DIR": ".claude",
        "XDG_CONFIG_HOME": ".config",
        "XDG_STATE_HOME": ".local/state",
        "XDG_DATA_HOME": ".local/share",
        "XDG_CACHE_HOME": ".cache",
    }
    for name, below in places.items():
        monkeypatch.setenv(name, str(folder / below))
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as runtime:  # a socket's path is short
        monkeypatch.setenv("XDG_RUNTIME_DIR", runtime)
        yield folder
