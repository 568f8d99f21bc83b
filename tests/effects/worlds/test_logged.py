import pytest

from effects.world import Site
from effects.worlds.logged import LoggedWorld, home_of
from hook.agents.known import FILES

ROOT = "/Users/ada/shop"


@pytest.fixture
def logged(shop):
    return shop(world=LoggedWorld(Site(home_of(ROOT), ROOT), ROOT, "main"))


def test_what_a_log_does_not_say_is_taken_as_usual(logged):
    table = {
        "write": ["rm src/old.go", "./scripts/check.sh", "cd .worktrees/a && git commit", "cd /tmp/a; rm -rf *"],
        "discard": ["rm .env", "rm -rf *", "rm -rf .git"],
        "commit": ["git commit", "cd src && git commit"],
        "outside": ["touch ~/.zshrc", "git -C ../lib commit"],
    }
    assert logged.misjudged(table) == []


def test_files_come_from_earlier_reads_and_edits(logged):
    logged.ran(tool="Read", file_path=f"{ROOT}/a.sh", output="     1→ls\n     2→true\n")
    assert logged.kinds("sh a.sh") == "write"
    logged.ran(tool="Edit", file_path=f"{ROOT}/a.sh", old_string="true", new_string="git push")
    assert logged.kinds("sh a.sh") == "push"


def test_agents_bring_their_own_variables_and_worktree_folders(shop):
    tree, command = f"{ROOT}/.claude/worktrees/cart", 'rm -r "$CLAUDE_JOB_DIR/out"'
    known, unknown = (LoggedWorld(Site(home_of(ROOT), ROOT, agents=agents), tree, "cart") for agents in (FILES, ()))
    assert (known.repo(tree).root, unknown.repo(tree).root) == (tree, ROOT)
    assert not shop(world=known).privileged(command)
    assert shop(world=unknown).privileged(command)
