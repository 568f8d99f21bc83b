"""Each way of installing does the main job once the source is gone."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
import yaml

from benchmarks.driver import CHECKOUT, Chat, Hook, bare_environment, git, make_project
from hook.places import Places
from hook.worker.control import workers
from sayso import __version__
from sayso.setup.program import hook_entries
from tests.install.source import copy_source, path_with
from tests.stored.samples import SESSION, VERDICTS, lay_out

pytestmark = pytest.mark.install

TOOLS = Path(sys.executable).parent
FIRST_RELEASE = "7f505b7"


def run(*argv, **env):
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, env=os.environ | env)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stdout + done.stderr
    return done.stdout


def registered(home):
    return json.loads((home / ".claude/settings.json").read_text())["hooks"]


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
        hook.events, hook.env["PATH"] = registered(home), os.environ["PATH"]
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
        ("ruby -e 'system(\"git push\")'", "push"),
        ("php -r 'system(\"git push\");'", "push"),
        ("gh api graphql -f query='mutation { mergePullRequest(input: {}) { clientMutationId } }'", "merge"),
    ):
        assert kind in json.loads(run(sayso, "check", command, "--said", "comit it", "--json"))["kinds"]
    assert "No problems" in run(sayso, "lint")
    run(sayso, "init")
    run(sayso, "replay", CHECKOUT / "examples/logs", "--jobs", "2", "--html", "report.html")
    assert "<script" in Path("report.html").read_text()


def test_an_upgrade_from_0_1_0_under_load_then_uninstall(source, home, chat, tmp_path, monkeypatch):
    sayso, app, old = home / ".local/bin/sayso", home / ".local/share/sayso/app", tmp_path / "old"
    old.mkdir()
    git(CHECKOUT, "archive", "--output", str(tmp_path / "old.tar"), FIRST_RELEASE)
    run("tar", "-xf", tmp_path / "old.tar", "-C", old)
    run(old / "install.sh")
    monkeypatch.chdir(shop := lay_out(home))
    folders = (home / ".config/sayso", home / ".local/state/sayso", shop / ".sayso.toml")
    kept = {path: path.read_bytes() for top in folders for path in (top, *top.rglob("*")) if path.is_file()}
    events, first = registered(home).keys(), (app / "current").resolve()

    conversation, verdicts = chat(), set()
    conversation.say("never push")
    with subprocess.Popen([source / "install.sh"], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as upgrade:
        while upgrade.poll() is None:
            verdicts.add(conversation.ask("git push").decision)
            time.sleep(0.2)
        output = upgrade.stdout.read().decode()
    assert (upgrade.returncode, verdicts, conversation.ask("git push").decision) == (0, {"deny"}, "deny"), output
    assert (app / "current").resolve() != first
    assert (app / "current/_internal").is_dir(), output
    assert events < registered(home).keys() == hook_entries().keys()
    assert all(len(groups) == 1 for groups in registered(home).values())

    shutil.rmtree(source)
    assert {path: path.read_bytes() for path in kept} == kept
    assert {command: json.loads(run(sayso, "check", command, "--json"))["verdict"] for command in VERDICTS} == VERDICTS
    assert len(json.loads(run(sayso, "log", "--json"))) == 9
    assert "nightly.yml" in run(sayso, "grants", "--session", SESSION)
    assert "No problems" in run(sayso, "lint")
    assert json.loads(run(sayso, "doctor", "--json"))["ok"]
    does_the_main_job(chat())

    (app / "current/python").unlink()
    does_the_main_job(chat())
    run(sayso, "uninstall")
    assert json.loads((home / ".claude/settings.json").read_text()) == {}


def test_the_release_workflow_builds_an_archive_that_needs_no_python(source, home, chat, tmp_path, monkeypatch):
    steps = yaml.safe_load((source / ".github/workflows/release.yml").read_text())["jobs"]["binary"]["steps"]
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_REF_NAME": f"v{__version__}"}
    runner["PATH"] = f"{TOOLS}:{os.environ['PATH']}"
    with contextlib.chdir(source):
        for script in (step["run"] for step in steps if "run" in step):
            run("bash", "-ec", script.replace("${{ matrix.platform }}", "here"), **runner)
    run("tar", "-xzf", source / "sayso-here.tar.gz", "-C", home)
    for folder in (source, tmp_path / "build"):
        shutil.rmtree(folder)

    monkeypatch.setenv("PATH", path_with(tmp_path, "git", "sh"))
    assert "ask  this would push to main" in run(home / "sayso/sayso", "install")
    assert workers(Places.of(os.environ)) == []
    does_the_main_job(chat())
    every_library_loads(home / "sayso/sayso")
    assert {"Apache-2.0.txt", "ThirdPartyNotices.txt"} <= {path.name for path in home.glob("sayso/**/*.txt")}


def test_a_python_that_cannot_be_frozen_gets_an_environment(source, home, chat):
    (source / "bundle/sayso.spec").write_text("raise SystemExit('no shared library')")
    assert "private environment" in run(source / "install.sh")
    shutil.rmtree(source)
    does_the_main_job(chat())
    assert json.loads(run(home / ".local/bin/sayso", "doctor", "--json"))["ok"]


def test_pip_from_a_wheel(source, tmp_path, chat):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    shutil.rmtree(source)
    with zipfile.ZipFile(*tmp_path.glob("sayso-*.whl")) as wheel:
        assert "lexicon/reader/model/window.onnx" in wheel.namelist()
        assert not [name for name in wheel.namelist() if name.startswith(("training/", "tests/"))]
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
