import json
import os
from pathlib import Path

import pytest

from benchmarks.driver import Chat, Hook, Said, bare_environment, make_project, register_checkout
from hook.agents.known import AGENTS
from hook.worker.gate import Gate


class InProcess:
    """The worker's gate with no socket in front of it."""

    def __init__(self, env):
        self.env = env
        self.restart()

    def restart(self):
        self.gate = Gate(AGENTS)

    def send(self, payload):
        with self.gate.answering(json.dumps(payload).encode(), self.env) as output:
            return Said.of(output)


@pytest.fixture
def env(home):
    return bare_environment(home, Path(os.environ["XDG_RUNTIME_DIR"]))


@pytest.fixture
def project(home):
    return make_project(home / "app")


@pytest.fixture
def gate(env, monkeypatch):
    monkeypatch.setattr("hook.worker.gate.RECORD_LAG", 0)  # with no thread of its own, it would wait for the test
    return InProcess(env)


@pytest.fixture
def chat(gate, home, project):
    return Chat(gate.send, home, project)


@pytest.fixture
def hook(env, tmp_path):
    registered = Hook(register_checkout(tmp_path), env)
    yield registered
    registered.stop()


@pytest.fixture
def live(hook, home, project):
    """A conversation with the registered command."""
    return Chat(hook.send, home, project)


@pytest.fixture
def brief_lag(monkeypatch):
    for module in ("hook.worker.lag", "hook.worker.conversation"):
        monkeypatch.setattr(f"{module}.PROMPT_LAG", 0.05)


@pytest.fixture
def configure(home, project, managed_folder):
    """Writes a file of the managed, user or project layer, and returns its path."""
    folders = {"managed": managed_folder, "user": home / ".config/sayso", "project": project / ".sayso"}
    umask = os.umask(0o022)

    def write(layer, text, name="policy.toml"):
        path = project / ".sayso.toml" if (layer, name) == ("project", "policy.toml") else folders[layer] / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"version = 1\n{text}\n")
        return path

    yield write
    os.umask(umask)


@pytest.fixture
def command(sayso, project, monkeypatch):
    """Runs a sayso command in the conversation's project."""
    monkeypatch.chdir(project)
    return sayso
