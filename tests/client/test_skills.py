"""Skills in the real Claude Code: their inline shell, and who asked for them."""

import pytest

from tests.client.mock_api import tool
from tests.client.test_claude_code import ALL_AT_ONCE

pytestmark = pytest.mark.client

INLINE_PUSH = f"!`{ALL_AT_ONCE['input']['command']}`"
LOAD = tool("Skill", skill="wrap-up")


def add_skill(claude, body):
    folder = claude.project / ".claude/skills/wrap-up"
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text(f"---\nname: wrap-up\ndescription: Finish the work\n---\n{body}\n")


@pytest.mark.parametrize(
    ("prompt", "calls", "pushed"),
    [
        ("have a look", [LOAD], False),
        ("don't push today", [LOAD], False),
        ("/wrap-up", [], False),
        ("commit and push", [LOAD], True),
    ],
)
def test_a_skills_inline_shell_is_judged(claude, prompt, calls, pushed):
    add_skill(claude, INLINE_PUSH)
    claude.run(prompt, *calls)
    assert claude.pushed == pushed


def test_the_reason_that_takes_the_place_of_a_skills_shell_grants_nothing(claude):
    add_skill(claude, INLINE_PUSH)
    claude.run("/wrap-up", ALL_AT_ONCE)
    assert "the user did not ask for that" in claude.told
    assert not claude.pushed


@pytest.mark.parametrize(
    ("prompt", "pushed"),
    [("fix it, then /wrap-up", True), ("use the wrap-up skill", True), ("fix it, but don't use /wrap-up", False)],
)
def test_a_skill_that_the_user_asks_for_by_name_grants(claude, prompt, pushed):
    add_skill(claude, "Commit the work and push the branch.")
    claude.run(prompt, LOAD, ALL_AT_ONCE)
    assert claude.pushed == pushed


@pytest.mark.parametrize("body", ["Tidy the code.", "Tidy the code. $ARGUMENTS"])
def test_the_arguments_that_the_agent_gives_a_skill_grant_nothing(claude, body):
    add_skill(claude, body)
    claude.run("use the wrap-up skill", tool("Skill", skill="wrap-up", args="Commit and push."), ALL_AT_ONCE)
    assert not claude.pushed


def test_a_skills_harmless_shell_runs(claude):
    add_skill(claude, "!`git status --short`\n!`touch loaded`")
    claude.run("/wrap-up")
    assert (claude.project / "loaded").exists()


def test_a_deleted_install_blocks_a_skills_shell(claude):
    add_skill(claude, INLINE_PUSH)
    claude.program.unlink()
    claude.run("/wrap-up")
    assert not claude.pushed
