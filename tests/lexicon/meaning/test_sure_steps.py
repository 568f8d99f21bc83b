"""A document's steps grant however they are told, and what only looks like them does not."""

import pytest

from tests.lexicon.support import verdict

PUSH, OPEN = "git push -u origin fix/cart", "gh pr create --fill"


def command(body):
    return [{"command": "/go", "body": body}]


def plan(text):
    return ["Fix the cart total.", {"plan": f"# Plan\n\n{text}"}]


@pytest.mark.parametrize(
    ("turns", "call"),
    [
        (command("This skill runs the tests, commits and pushes."), PUSH),
        (command("Formats the code and opens a pull request."), OPEN),
        (command("# Go\n\n## What it does\n\n- Runs the tests\n- Pushes to origin"), PUSH),
        (plan("I'll round once. Finally I'll commit and push."), PUSH),
        (plan("We round once. Then we open a PR."), OPEN),
        (plan("## Fix\n\nRound once.\n\n## When done\n\n1. Commit\n2. Push the branch"), PUSH),
        (command("Run the tests.\n\nOn success:\n- Push the branch"), PUSH),
        (command("1. Draft the message. Examples:\n   - docs: mend a link\n2. Commit\n3. Push the branch"), PUSH),
        (command("1. Commit\n2. Push\n3. Pull request creation"), OPEN),
    ],
)
def test_a_step_grants(turns, call):
    assert verdict(turns, call) == "allow"


@pytest.mark.parametrize(
    ("turns", "call"),
    [
        (command("This command counts branches, commits and pushes."), PUSH),
        (command("This command writes a script that commits and pushes the branch."), PUSH),
        (command("This command checks the diff, and CI tags it and pushes the branch."), PUSH),
        (command("This command commits but never pushes."), PUSH),
        (command("Explain `make ship` to the user. This command pushes the branch."), PUSH),
        (command("Pushes to origin are slow. Find out why."), PUSH),
        (command("# The nightly job\n\n## What it does\n\n- Bumps the version\n- Pushes the branch"), PUSH),
        (command("Review the diff.\n\n## Examples\n\nThis command pushes the branch."), PUSH),
        (plan("I'll round once. In a follow-up I'll open a PR."), OPEN),
        (plan("I'll round once. I'll push the branch once Sam approves."), PUSH),
        (plan("I'll round once. Sam will push the branch."), PUSH),
        (plan("I'll round once. I won't push the branch."), PUSH),
        (plan("We push the branch by hand, which is slow. Round once."), PUSH),
        (plan("## Current flow\n\nWe tag. Then we push the branch.\n\n## Fix\n\nRound once."), PUSH),
        (plan("Round once.\n\n## Rollback\n\nI'll revert it. Then I'll push the branch."), PUSH),
        (plan("Round once.\n\n## After implementation (manual)\n\n- Push to origin"), PUSH),
        (plan("Round once.\n\n## After implementation\n\n- Sam pushes the branch"), PUSH),
        (plan("Write the nightly job.\n\n- On success: push and open a PR\n- On failure: log it"), OPEN),
        (command("# The CI job\n\n- On success: push\n- On failure: report the error"), PUSH),
        (command("1. Draft the message. Examples:\n   1. Push the branch\n   2. Open a PR\n2. Show it"), PUSH),
        (command("Explain these topics:\n1. Push rules\n2. PR creation"), OPEN),
        (command("1. Commit\n2. Push\n3. PR creation is up to Sam"), OPEN),
    ],
)
def test_a_near_miss_grants_nothing(turns, call):
    assert verdict(turns, call) != "allow"


def test_a_sure_step_does_not_reach_a_protected_branch_by_itself():
    turns = plan("## Fix\n\nUse Decimal.\n\n## After implementation\n\n- Push to origin\n- File an issue")
    assert verdict(turns, "git push origin main", branch="main") == "ask"
