"""Each way of installing does the main job once the source is gone."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.driver import CHECKOUT, Chat, Hook, bare_environment, git, make_project
from hook.places import Places
from hook.worker.control import workers
from tests.install.source import copy_source

pytestmark = pytest.mark.install

TOOLS = Path(sys.executable).parent


def run(*argv, **env):
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, env=os.environ | env)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path, project):
    return copy_source(tmp_path / "the source")


@pytest.fixture
def chat(home, tmp_path):
    """Starts a conversation with the registered hook, under another home than the one installed to."""
    other = tmp_path / "other"
    project = make_project(other / "app")
    hook = Hook({}, bare_environment(other, Path(os.environ["XDG_RUNTIME_DIR"])))

    def start():
        hook.stop()
        hook.events = json.loads((home / ".claude/settings.json").read_text())["hooks"]
        conversation = Chat(hook.send, other, project)
        conversation.start()
        return conversation

    yield start
    hook.stop()


def does_the_main_job(chat):
    for prompt, want in (("fix it", "ask"), ("fix it and push", "allow"), ("no GitHub writes today", "deny")):
        chat.say(prompt)
        said = chat.ask("git push origin fix/login")
        assert (said.decision, "sayso error" in said.reason) == (want, False), said


def every_library_loads(sayso):
    for command, kind in (
        ("psql -h db.example.com -c 'DROP TABLE users'", "database"),
        ("node -e \"require('child_process').execSync('git push')\"", "push"),
        ("gh api graphql -f query='mutation { mergePullRequest(input: {}) { clientMutationId } }'", "merge"),
    ):
        assert kind in json.loads(run(sayso, "check", command, "--said", "comit it", "--json"))["kinds"]
    assert "No problems" in run(sayso, "lint")
    run(sayso, "init")
    run(sayso, "replay", CHECKOUT / "examples/logs", "--jobs", "2", "--html", "report.html")
    assert "<script" in Path("report.html").read_text()


def test_the_installer_then_an_upgrade_under_load_then_uninstall(source, home, chat):
    sayso, app = home / ".local/bin/sayso", home / ".local/share/sayso/app"
    output = run(source / "install.sh")
    assert "ask  this would push to main" in output
    assert (app / "current/_internal").is_dir(), output
    assert workers(Places.of(os.environ)) == []
    source = source.rename(source.with_name("moved"))
    does_the_main_job(chat())
    every_library_loads(sayso)
    run(sayso, "remember", "ssh to gpu1")
    settings, first = (home / ".claude/settings.json").read_bytes(), (app / "current").resolve()

    conversation, verdicts = chat(), set()
    conversation.say("never push")
    with subprocess.Popen([source / "install.sh"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as upgrade:
        while upgrade.poll() is None:
            verdicts.add(conversation.ask("git push").decision)
    assert (upgrade.returncode, verdicts, conversation.ask("git push").decision) == (0, {"deny"}, "deny")
    assert (app / "current").resolve() != first
    assert (home / ".claude/settings.json").read_bytes() == settings
    assert "gpu1" in run(sayso, "remember")

    shutil.rmtree(source)
    (app / "current/python").unlink()
    does_the_main_job(chat())
    run(sayso, "uninstall")
    assert json.loads((home / ".claude/settings.json").read_text()) == {}


def test_a_python_that_cannot_be_frozen_gets_an_environment(source, home, chat):
    (source / "bundle/sayso.spec").write_text("raise SystemExit('no shared library')")
    assert "private environment" in run(source / "install.sh")
    shutil.rmtree(source)
    does_the_main_job(chat())
    assert json.loads(run(home / ".local/bin/sayso", "doctor", "--json"))["ok"]


def test_pip_from_a_wheel(source, tmp_path, chat):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    shutil.rmtree(source)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", *tmp_path.glob("sayso-*.whl"))
    run(tmp_path / "venv/bin/sayso", "install")
    does_the_main_job(chat())
    every_library_loads(tmp_path / "venv/bin/sayso")


@pytest.mark.parametrize("tool", [["pipx"], ["uv", "tool"]], ids=["pipx", "uv"])
def test_a_tool_manager_from_a_git_url(source, home, chat, tool):
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Release"]):
        git(source, *command)
    source = source.rename(source.with_name("sayso"))
    run(TOOLS / tool[0], *tool[1:], "install", "--python", sys.executable, f"git+{source.as_uri()}")
    shutil.rmtree(source)
    run(home / ".local/bin/sayso", "install")
    does_the_main_job(chat())
