import pytest

from policy.effect import Effect, Mark, Scope
from policy.kinds import Kind


@pytest.mark.parametrize(
    ("command", "branch"),
    [
        ("gh pr checkout fix/login", "fix/login"),
        ("gh co ada:fix/login", "fix/login"),
        ("glab mr checkout fix/login", "fix/login"),
        ("gh pr checkout 4 --branch review", "review"),
        ("git config branch.theirs.merge refs/pull/4/head; gh pr checkout 4", "theirs"),
        ("gh pr checkout 7", "ours"),
        ("gh pr checkout 7 -R other/shop", ""),
        ("gh pr checkout 4", ""),
        ("gh pr checkout fix/login --detach", ""),
        ("gh pr checkout https://github.com/other/shop/pull/7", ""),
    ],
)
def test_a_push_after_checking_out_a_request_goes_to_its_branch_if_that_can_be_told(shop, command, branch):
    project = shop()
    opened = Effect(Kind.PR, "create", Scope(branch="ours"))
    project.footprint.branches.note_pull_requests([opened], "https://github.com/acme/shop/pull/7")
    (push,) = project.privileged(f"{command} && git push")
    assert (push.kind, push.scope.branch, Mark.UNRESOLVED in push.marks) == (Kind.PUSH, branch, not branch)
