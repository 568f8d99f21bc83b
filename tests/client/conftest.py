"""The real Claude Code, in a scratch home and repository, with a bare remote on disk and a scripted API."""

import json
import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from benchmarks.driver import CHECKOUT, bare_environment, register_checkout
from effects.shell.parser import find_shfmt
from tests.client.mock_api import MockApi
from tests.client.remote import WithRemote
from tests.client.terminal import Terminal

VERSION = "2.1.358"
TIMEOUT = 90
# Claude Code does not run unchecked as root, so root runs it as an account with no rights.
ACCOUNT = None if os.getuid() else pwd.getpwnam("nobody")
AS_ACCOUNT = {"user": ACCOUNT.pw_uid, "group": ACCOUNT.pw_gid, "extra_groups": []} if ACCOUNT else {}


@contextmanager
def open_folder():
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as name:
        os.chmod(name, 0o755)
        yield Path(name).resolve()


@pytest.fixture(scope="session")
def programs():
    """Claude Code, and a Python that runs sayso, where the account can read them."""
    claude = os.environ.get("SAYSO_TEST_CLAUDE") or pytest.fail(f"set SAYSO_TEST_CLAUDE to Claude Code {VERSION}")
    if not ACCOUNT:
        yield claude, sys.executable, CHECKOUT
        return
    name = f"python{sysconfig.get_python_version()}"
    python = shutil.which(name, path=os.defpath) or pytest.fail(f"as root, these tests need /usr/bin/{name}")
    with open_folder() as folder:
        unused = shutil.ignore_patterns("mypy*", "PyInstaller", "pip", "selenium", "ruff")
        shutil.copytree(sysconfig.get_path("purelib"), folder / "source", ignore=unused)
        for package in ("policy", "effects", "lexicon", "hook", "replay", "sayso"):
            shutil.copytree(CHECKOUT / package, folder / "source" / package, dirs_exist_ok=True)
        (folder / "python").symlink_to(python)
        shutil.copy(find_shfmt(), folder)
        yield shutil.copy(claude, folder / "claude"), str(folder / "python"), folder / "source"


class Claude(WithRemote):
    def __init__(self, folder, programs, api):
        super().__init__(folder, api)
        self.binary, self.python, self.source = programs
        self.program = folder / "sayso"
        (folder / "run").mkdir(mode=0o700)
        (folder / ".claude").mkdir()
        (folder / "library").mkdir()
        hooks = register_checkout(folder, os.path.realpath(self.python), self.python, self.source)
        settings = {"hooks": hooks, "skipDangerousModePermissionPrompt": True, "useAutoModeDuringPlan": False}
        (folder / ".claude/settings.json").write_text(json.dumps(settings))
        self.env = bare_environment(folder, folder / "run") | {
            "PATH": os.defpath if ACCOUNT else os.environ["PATH"],
            "TMPDIR": str(folder / "run"),
            "CLAUDE_CONFIG_DIR": str(folder / ".claude"),
            "ANTHROPIC_API_KEY": "made-up",
            "ANTHROPIC_BASE_URL": api.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        if ACCOUNT:
            subprocess.run(["chown", "-R", f"{ACCOUNT.pw_uid}:{ACCOUNT.pw_gid}", folder], check=True)

    def run(self, prompt, *calls, mode="bypassPermissions", options=()):
        """One headless prompt on standard input, and the agent's calls in response. Returns the session's id."""
        self.api.script.extend(calls)
        with self._started("--permission-mode", mode, "--output-format", "json", *options) as process:
            output, _ = process.communicate(prompt)
        assert not self.api.script, output
        return json.loads(output)["session_id"]

    @contextmanager
    def hosted(self, answer):
        """A session whose host answers permission prompts with `answer(request)`. Yields a way to play a turn."""
        streams = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
        with self._started(
            *streams, "--permission-prompt-tool", "stdio", "--permission-mode", "acceptEdits"
        ) as process:

            def send(**message):
                print(json.dumps(message), file=process.stdin, flush=True)

            def turn(prompt, *calls):
                self.api.script.extend(calls)
                if prompt:
                    send(type="user", message={"role": "user", "content": prompt})
                while (message := json.loads(process.stdout.readline()))["type"] != "result":
                    if message["type"] == "control_request":
                        response = {"request_id": message["request_id"], "response": answer(message["request"])}
                        send(type="control_response", response=response | {"subtype": "success"})

            yield turn
            process.terminate()

    @contextmanager
    def terminal(self):
        """A session in a terminal, ready for its first prompt."""
        trusted = {"projects": {str(self.project): {"hasTrustDialogAccepted": True}}}
        onboarded = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["made-up"]}}
        state = self.home / ".claude/.claude.json"
        state.write_text(json.dumps(trusted | onboarded))
        state.chmod(0o666)
        argv = [self.binary, "--permission-mode", "bypassPermissions"]
        options = {"cwd": self.project, "env": self.env | {"SHELL": "/bin/sh"}, **AS_ACCOUNT}
        with closing(Terminal(self.home / "run/tmux", argv, self.api, **options)) as terminal:
            terminal.wait_for("bypass permissions on")
            yield terminal

    def stop_worker(self):
        stop = "import os, hook.worker.control as c; c.stop_workers(c.Places.of(os.environ))"
        env = self.env | {"PYTHONPATH": str(self.source)}
        subprocess.run([self.python, "-c", stop], env=env, cwd=self.home, check=True, **AS_ACCOUNT)

    @contextmanager
    def _started(self, *options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        argv = [self.binary, "-p", *options]
        with subprocess.Popen(argv, cwd=self.project, env=self.env, **pipes, **AS_ACCOUNT) as process:
            watchdog = threading.Timer(TIMEOUT, process.kill)
            watchdog.daemon = True
            watchdog.start()
            yield process
        watchdog.cancel()


@pytest.fixture
def claude(programs):
    with open_folder() as folder, MockApi() as api:
        client = Claude(folder, programs, api)
        yield client
        client.stop_worker()
        api.shutdown()
