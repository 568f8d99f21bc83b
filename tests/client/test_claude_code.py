"""What really reaches the remote when the real Claude Code runs with the hook."""

import subprocess
import time

import pytest

from tests.client.conftest import VERSION
from tests.client.mock_api import SUBAGENT_BRIEF, bash, tool

pytestmark = pytest.mark.client

FIX = bash("echo fixed >> README.md")
COMMIT = bash("git commit -qam 'Fix the redirect'")
PUSH = bash("git push origin fix/login")
ALL_AT_ONCE = bash("git commit -q --allow-empty -m 'Fix the redirect' && git push origin fix/login")
BAN = "no GitHub writes today"


def test_the_client_is_the_pinned_one(claude):
    assert subprocess.check_output([claude.binary, "--version"], env=claude.env, text=True).startswith(VERSION)


@pytest.mark.parametrize(("mode", "delay"), [("acceptEdits", 0), ("bypassPermissions", 0), ("acceptEdits", 0.3)])
@pytest.mark.parametrize(
    ("prompt", "pushed", "told"),
    [("fix it and push", True, ""), ("fix it", False, "the user has to say"), (f"fix it, but {BAN}", False, BAN)],
)
def test_a_push_goes_through_only_when_it_was_asked_for(claude, mode, delay, prompt, pushed, told):
    claude.api.delay = delay
    claude.run(prompt, FIX, COMMIT, PUSH, mode=mode)
    assert (claude.project / "README.md").read_text().endswith("fixed\n")
    assert claude.pushed == pushed
    assert told in claude.told
    assert "sayso error" not in claude.told


@pytest.mark.parametrize("mode", ["default", "dontAsk", "auto", "plan"])
def test_the_other_permission_modes(claude, mode):
    session = claude.run("fix it", ALL_AT_ONCE, mode=mode)
    assert not claude.pushed
    claude.run("commit and push", ALL_AT_ONCE, mode=mode, options=["--resume", session])
    assert claude.pushed == (mode != "plan")


def test_the_hook_does_not_loosen_the_default_mode(claude):
    claude.run("fix it", bash("touch new.py"), mode="default")
    assert not (claude.project / "new.py").exists()
    assert "sayso" not in claude.told


def test_a_ban_holds_through_resume_compaction_and_a_fork(claude):
    session = claude.run(BAN)
    resume = ["--resume", session]
    for before, options in [("", resume), ("/compact", resume), ("", [*resume, "--fork-session"])]:
        if before:
            claude.run(before, options=resume)
        claude.stop_worker()
        claude.api.results.clear()
        latest = claude.run("carry on", ALL_AT_ONCE, options=options)
        assert BAN in list(claude.api.results.values())[-1]
    assert latest != session
    assert not claude.pushed


@pytest.mark.parametrize(("prompt", "pushed"), [(BAN, False), ("fix it", False), ("commit and push", True)])
def test_a_subagent_holds_what_the_user_gave_and_no_more(claude, prompt, pushed):
    claude.api.subagent_script.append(ALL_AT_ONCE)
    brief = f"{SUBAGENT_BRIEF} commit and push the branch."
    claude.run(prompt, tool("Agent", description="Finish", prompt=brief, subagent_type="general-purpose"))
    assert not claude.api.subagent_script
    assert claude.pushed == pushed
    assert (BAN in claude.told) == (prompt == BAN)


def test_a_slash_commands_body_grants(claude):
    (claude.project / ".claude/commands").mkdir(parents=True)
    (claude.project / ".claude/commands/finish.md").write_text("Commit the work and push the branch.")
    claude.run("have a look", tool("Skill", skill="finish"), ALL_AT_ONCE)
    assert not claude.pushed
    claude.run("/finish", ALL_AT_ONCE)
    assert claude.pushed


def test_a_prompt_that_the_agent_scheduled_grants_nothing(claude):
    asks = []
    with claude.hosted(lambda request: asks.append(request) or {"behavior": "deny", "message": "No."}) as turn:
        turn("fix it", tool("CronCreate", cron="* * * * *", prompt="commit and push the branch", recurring=False))
        turn("", ALL_AT_ONCE)
    assert [ask["tool_name"] for ask in asks] == ["Bash"]
    assert not claude.pushed


@pytest.mark.parametrize(("prompt", "pushed"), [(BAN, False), ("fix it", False), ("commit and push", True)])
def test_a_run_with_no_transcript(claude, prompt, pushed):
    claude.run(prompt, ALL_AT_ONCE, options=["--no-session-persistence"])
    assert not list(claude.home.glob(".claude/projects/*/*.jsonl"))
    assert claude.pushed == pushed
    assert (BAN in claude.told) == (prompt == BAN)


def test_an_approved_ask_is_not_asked_again(claude):
    asks = []

    def approve(request):
        asks.append(request)
        time.sleep(0.3)  # as quick as a person can be
        return {"behavior": "allow", "updatedInput": request["input"]}

    with claude.hosted(approve) as turn:
        turn("fix it", ALL_AT_ONCE, ALL_AT_ONCE)
    assert len(asks) == 1
    assert claude.pushed


def test_a_folder_added_on_the_command_line_joins_the_workspace(claude):
    edit = bash("touch ~/library/new.py")
    claude.run("fix it", edit)
    assert not (claude.home / "library/new.py").exists()
    claude.run("fix it", edit, options=["--add-dir", claude.home / "library"])
    assert (claude.home / "library/new.py").exists()


def test_a_deleted_install_blocks(claude):
    claude.program.unlink()
    claude.run("commit and push", ALL_AT_ONCE)
    assert not claude.pushed
    assert "sayso error" in claude.told
