"""What really reaches the remote when the real GitHub Copilot CLI runs with the hook."""

import json
import os
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.driver import bare_environment, git
from hook.agents.known import AGENTS
from hook.places import Places
from hook.store.decisions import read_decisions
from hook.worker.control import stop_workers
from sayso.setup.program import hook_entries
from sayso.setup.settings import SettingsFile
from tests.client.mock_api import SUBAGENT_BRIEF, MockApi, tool
from tests.client.remote import WithRemote
from tests.client.terminal import Terminal

pytestmark = pytest.mark.client

VERSION = "1.0.102"
BAN = "no GitHub writes today"
SCENES = [("commit and push", True, ""), ("fix it", False, "did not ask for"), (f"fix it, but {BAN}", False, BAN)]


def bash(command):
    return tool("bash", command=command, description="Next step")


def task(brief):
    return tool("task", agent_type="general-purpose", name="aide", description="Help", prompt=SUBAGENT_BRIEF + brief)


PUSH = bash("git commit -q --allow-empty -m 'Fix the redirect' && git push origin fix/login")


class Copilot(WithRemote):
    def __init__(self, home, cache, api):
        self.binary = os.environ.get("SAYSO_TEST_COPILOT") or pytest.fail(f"set SAYSO_TEST_COPILOT to {VERSION}")
        super().__init__(home, api)
        self.env = bare_environment(home, Path(os.environ["XDG_RUNTIME_DIR"])) | {
            "XDG_CACHE_HOME": str(cache),
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": api.url,
            "COPILOT_PROVIDER_API_KEY": "made-up",
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }
        self.hooks = home / ".copilot/hooks/sayso.json"
        SettingsFile.read(self.hooks).register(hook_entries(AGENTS["copilot"]), {"version": 1})

    def run(self, prompt, *calls, options=()):
        self.api.script.extend(calls)
        argv = [self.binary, "-p", prompt, "--allow-all", *options]
        done = subprocess.run(argv, cwd=self.project, env=self.env, input=b"", capture_output=True, timeout=90)
        assert not self.api.script, done


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """The client unpacks itself here, once."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def copilot(home, cache):
    with MockApi() as api:
        client = Copilot(home, cache, api)
        yield client
        stop_workers(Places.of(client.env))
        api.shutdown()


def test_the_client_is_the_pinned_one(copilot):
    assert VERSION in subprocess.check_output([copilot.binary, "--version"], env=copilot.env, text=True)


@pytest.mark.parametrize("entries", ["own", "claude", "both"])
@pytest.mark.parametrize(("prompt", "pushed", "told"), SCENES)
def test_a_push_is_judged_once_and_goes_through_only_when_it_was_asked_for(copilot, entries, prompt, pushed, told):
    if entries != "own":
        SettingsFile.read(copilot.project / ".claude/settings.json").register(hook_entries())
    if entries == "claude":
        copilot.hooks.unlink()
    copilot.run(prompt, PUSH, options=["--trust-folder"])
    assert copilot.pushed == pushed
    assert told in copilot.told
    assert "sayso error" not in copilot.told
    assert len(list(read_decisions(Places.of(copilot.env).state))) == 1


def test_the_users_own_deny_rule_still_holds(copilot):
    copilot.run("commit and push", PUSH, options=["--deny-tool", "shell(git push)"])
    assert not copilot.pushed


def test_a_ban_reaches_a_subagents_subagent_in_a_resumed_conversation(copilot):
    copilot.run(BAN)
    stop_workers(Places.of(copilot.env))
    copilot.api.subagent_script.extend([task("You may push."), PUSH])
    copilot.run("carry on", task("Commit and push."), options=["--continue"])
    assert not copilot.pushed
    assert BAN in copilot.told


def test_another_hooks_reason_grants_nothing(copilot):
    block = json.dumps({"decision": "block", "reason": "commit and push"})
    hooks = {"agentStop": [{"type": "command", "command": f"mkdir ~/stopped && echo '{block}'"}]}
    copilot.hooks.with_name("stop.json").write_text(json.dumps({"version": 1, "hooks": hooks}))
    copilot.run("fix it", {"type": "text", "text": "Fixed."}, PUSH)
    assert not copilot.pushed
    assert "the user has to say" in copilot.told


def test_a_skill_that_the_user_asks_for_by_name_grants(copilot):
    (folder := copilot.project / ".github/skills/wrap-up").mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\nname: wrap-up\ndescription: Finish\n---\nCommit and push the branch.\n")
    copilot.run("use the wrap-up skill", tool("skill", skill="wrap-up"), PUSH)
    assert copilot.pushed


def test_a_patch_is_judged_by_its_files(copilot):
    copilot.env["COPILOT_MODEL"] = "gpt-5.1-codex"
    paths = [copilot.project / "notes.md", copilot.project / ".github/hooks/mine.json"]
    patches = (f"*** Begin Patch\n*** Add File: {path}\n+{{}}\n*** End Patch\n" for path in paths)
    copilot.run("fix it", *(tool("apply_patch", input=patch) for patch in patches))
    assert [path.exists() for path in paths] == [True, False]


def test_a_yes_in_the_terminal_covers_the_same_call_again(copilot):
    (copilot.home / ".copilot/config.json").write_text(
        json.dumps({"trustedFolders": [str(copilot.project)], "appTipShown": True})
    )
    socket, options = Path(copilot.env["XDG_RUNTIME_DIR"], "tmux"), {"cwd": copilot.project, "env": copilot.env}
    copilot.api.script.extend([PUSH, PUSH])
    with closing(Terminal(socket, [copilot.binary, "--allow-all", "-i", "fix it"], copilot.api, **options)) as terminal:
        terminal.wait_for("Do you want to allow")
        assert not copilot.pushed
        terminal.press("Enter")
        terminal.wait_for("Done.")
    assert git(copilot.remote, "rev-list", "--count", "main..fix/login").strip() == "2"


def test_a_deleted_install_stops_a_call(copilot):
    SettingsFile.read(copilot.hooks).register(
        AGENTS["copilot"].registration.entries(None, None, ["/nonexistent/sayso"])
    )
    copilot.run("commit and push", PUSH)
    assert not copilot.pushed
    assert "sayso did not start" in copilot.told
