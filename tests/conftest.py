"""Every test runs in a home of its own, so none can touch the developer's settings, logs or worker."""

import os
import tempfile

import pytest
from click.testing import CliRunner

from benchmarks.driver import make_project
from hook.store import managed
from sayso.main import cli

OPTIONAL = {
    "client": "drives the real Claude Code",
    "browser": "needs Chromium",
    "install": "builds and installs sayso from a package index",
}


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
    folder = tmp_path_factory.mktemp("home").resolve()
    for name in [name for name in os.environ if name.startswith(("CLAUDE", "CODEX", "COPILOT", "GIT_"))]:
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


@pytest.fixture(autouse=True)
def managed_folder(tmp_path_factory, monkeypatch):
    """Stands in for /etc/sayso in this process, with the tests' account as an administrator. It does not exist yet."""
    monkeypatch.setattr(managed, "FOLDER", tmp_path_factory.mktemp("etc").resolve() / "sayso")
    monkeypatch.setattr(managed, "ADMINISTRATORS", {0, os.getuid()})
    return managed.FOLDER


@pytest.fixture(autouse=True)
def syslogged(monkeypatch):
    """What this process would have sent to the machine's syslog, as priorities and messages."""
    sent = []
    monkeypatch.setattr("syslog.syslog", lambda *message: sent.append(message))
    return sent


@pytest.fixture
def project(home, monkeypatch):
    """The current folder: a clone of github.com/acme/app, on branch fix/login."""
    monkeypatch.chdir(make_project(home / "app"))
    return home / "app"


@pytest.fixture
def sayso(project):
    """Runs a sayso command in the project, and checks its exit status."""

    def run(*args, status=0, input=None):
        result = CliRunner().invoke(cli, list(map(str, args)), input, catch_exceptions=False, prog_name="sayso")
        assert result.exit_code == status, result.output
        return result.output

    return run
