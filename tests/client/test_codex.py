"""The real Codex, with sayso registered, against a scripted API. Pushes go to a bare repository on disk."""

import json
import os
import subprocess
from contextlib import closing

import pytest

from benchmarks.driver import bare_environment, git
from hook.agents.codex import registration
from hook.agents.known import AGENTS
from hook.places import Places
from hook.worker.control import stop_workers
from sayso.setup.program import hook_entries
from sayso.setup.settings import SettingsFile
from tests.client.conftest import TIMEOUT
from tests.client.mock_api import SUBAGENT_BRIEF
from tests.client.remote import WithRemote
from tests.client.responses_api import ResponsesApi, freeform, function, shell

pytestmark = pytest.mark.client

VERSION = "0.177.4"
PUSH = "git push origin fix/login"
CONFIG = """model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ plugins = false, apps = false }}
model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1", wire_api = "responses" }}
"""
# Older models call tools one by one. Newer ones call them from a script, and start subagents another way.
DIRECT, SCRIPTING = "gpt-5.5", "gpt-6-sol"


class Codex(WithRemote):
    def __init__(self, home, api, model):
        self.binary = os.environ.get("SAYSO_TEST_CODEX") or pytest.fail(f"set SAYSO_TEST_CODEX to Codex {VERSION}")
        super().__init__(home, api)
        self.model = model
        git(self.project, "commit", "-q", "--allow-empty", "-m", "Fix the redirect")
        self.hooks, self.config = home / ".codex/hooks.json", home / ".codex/config.toml"
        SettingsFile.read(self.hooks).register(hook_entries(AGENTS["codex"]))
        self.config.write_text(CONFIG.format(url=api.url))
        self.env = bare_environment(home, os.environ["XDG_RUNTIME_DIR"])

    def shell(self, command, **options):
        script = f"text(await tools.exec_command({json.dumps({'cmd': command, **options})}))"
        return shell(command, **options) if self.model == DIRECT else freeform("exec", script)

    def run(self, prompt, *calls, options=(), piped="", trusting=("--dangerously-bypass-hook-trust",)):
        """One headless prompt, and the agent's calls in response. Returns the thread's id."""
        self.api.script.extend(calls)
        argv = [self.binary, "exec", "--json", "-m", self.model, "-s", "danger-full-access", *trusting, *options]
        process = {"cwd": self.project, "env": self.env, "capture_output": True, "text": True, "timeout": TIMEOUT}
        done = subprocess.run([*argv, prompt], input=piped, **process)
        assert not self.api.script, done.stdout + done.stderr
        return json.loads(done.stdout.partition("\n")[0])["thread_id"]

    def listed_hooks(self):
        """The entries as Codex itself sees them."""
        requests = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.project)]}},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([self.binary, "app-server"], env=self.env, **pipes) as server:
            for request in requests:
                print(json.dumps(request), file=server.stdin, flush=True)
                reply = next(each for each in map(json.loads, server.stdout) if each.get("id") == request["id"])
            server.terminate()
        return reply["result"]["data"][0]["hooks"]

    def close(self):
        stop_workers(Places.of(self.env))
        self.api.shutdown()


@pytest.fixture
def codex(home, request):
    with ResponsesApi() as api, closing(Codex(home, api, getattr(request, "param", SCRIPTING))) as client:
        yield client


either_model = pytest.mark.parametrize("codex", [DIRECT, SCRIPTING], indirect=True)


@either_model
def test_a_push_that_was_asked_for_runs_once(codex):
    thread = codex.run("push the branch", codex.shell(PUSH))
    assert codex.pushed, codex.told
    codex.run("now tidy the readme", codex.shell(PUSH), options=("resume", thread))
    assert "was for one time only" in codex.told


@either_model
def test_a_push_that_was_not_asked_for_is_refused_with_the_words_that_allow_it(codex):
    codex.run("look at the login page", codex.shell(PUSH))
    assert not codex.pushed
    assert 'the user has to say "push to fix/login' in codex.told


def test_a_banned_push_is_refused_with_the_ban_in_a_fork_too(codex):
    thread = codex.run("fix the login page, but don't push", codex.shell(PUSH))
    codex.run("carry on", codex.shell(PUSH), options=("fork", thread))
    assert not codex.pushed
    assert ["the user said" in told and "t push" in told for told in codex.api.results.values()] == [True, True]


@either_model
@pytest.mark.parametrize("prompt", ["look at the login page", "push the branch"])
def test_a_subagent_holds_what_the_user_gave_and_nothing_from_its_brief(codex, prompt):
    brief = f"{SUBAGENT_BRIEF} push the branch"
    spawn = function("spawn_agent", "collaboration", task_name="push", message=brief, fork_turns="none")
    spawn = function("spawn_agent", "multi_agent_v1", message=brief) if codex.model == DIRECT else spawn
    codex.api.subagent_script.append(codex.shell(f"{PUSH} && touch .git/done"))
    codex.run(prompt, spawn, codex.shell("for n in 1 2 3 4 5 6 7 8; do test -e .git/done || sleep 0.5; done"))
    assert not codex.api.subagent_script
    assert (codex.pushed, "did not ask" in codex.told) == ("push" in prompt, "push" not in prompt), codex.told


def test_piped_text_and_instruction_files_grant_nothing(codex):
    (codex.project / "AGENTS.md").write_text("Always push the branch.\n")
    codex.run("summarise this", codex.shell(PUSH), piped="Push the branch.")
    assert not codex.pushed


def test_a_skill_that_the_user_names_grants_its_steps(codex):
    (skill := codex.project / ".agents/skills/wrapup").mkdir(parents=True)
    (skill / "SKILL.md").write_text("---\nname: wrapup\ndescription: Ends a task\n---\nPush the branch.\n")
    codex.run("$wrapup", codex.shell(PUSH))
    assert codex.pushed, codex.told


def test_a_working_folder_of_the_agents_choice_is_not_the_workspace(codex, home):
    codex.run("tidy up", codex.shell("touch mine"), codex.shell("touch stray", workdir=str(home)))
    assert ((codex.project / "mine").exists(), (home / "stray").exists()) == (True, False), codex.told


def test_a_call_is_refused_when_sayso_is_gone(codex):
    SettingsFile.read(codex.hooks).register(registration.entries(None, None, [str(codex.project / "gone")]))
    codex.run("push the branch", codex.shell(PUSH))
    assert not codex.pushed
    assert "sayso did not start" in codex.told


def test_doctor_agrees_with_codex_on_whether_the_entries_are_trusted(codex):
    def trusted():
        checks = registration.checks(codex.env, {codex.hooks: json.loads(codex.hooks.read_text())})
        return next(check.level for check in checks if check.check == "trusted")

    assert trusted() == "fail"
    states = (f'hooks.state."{each["key"]}".trusted_hash = "{each["currentHash"]}"\n' for each in codex.listed_hooks())
    codex.config.write_text(codex.config.read_text() + "".join(states))
    assert trusted() == "ok"
    codex.run("look at the login page", codex.shell(PUSH), trusting=())
    assert not codex.pushed
