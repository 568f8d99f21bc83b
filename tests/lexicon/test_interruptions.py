"""What frees the grants that Esc holds."""

import pytest

from tests.lexicon.support import verdict

ESC = "[Request interrupted by user]"
PR = "gh pr create --fill"


@pytest.mark.parametrize(
    "then",
    [
        "use a worktree",
        "that branch is merged already, do the rest",
        "go to the api folder and then proceed",
        "the token is in config/dev.toml",
        "no need to rerun the suite, it is one line",
        "don't stash, another session shares this tree",
        "open it as a draft, with the billing label",
    ],
)
def test_mending_a_detail_asks_for_the_same_work(then):
    assert verdict(["fix the tax and open a PR", ESC, then], PR) == "allow"


@pytest.mark.parametrize(
    "then",
    [
        "add a dark mode toggle",
        "add a retry to the fetch helper",
        "go ahead and restyle the footer",
        "change the page title to Checkout",
        "this one is still failing",
        "the error is in src/cart.py",
        "why did you use a float?",
        "should we continue?",
        "never mind, use the old one",
        "wait, use a worktree",
        "no need to do that",
        "no need to open a PR",
        "don't commit that",
        "I'll take it from here",
    ],
)
def test_another_subject_or_a_complaint_does_not(then):
    assert verdict(["fix the tax and open a PR", ESC, then], PR) != "allow"


def test_only_the_first_words_after_esc_can_mend_a_detail():
    assert verdict(["fix the tax and open a PR", ESC, "what is a float?", "use a worktree"], PR) == "ask"


@pytest.mark.parametrize(
    ("order", "then", "call", "branch"),
    [
        ("deploy to production", "use staging", "fly deploy --app shop-production", "fix/cart"),
        ("merge PR 412", "use PR 413", "gh pr merge 412", "fix/cart"),
        ("commit and push", "use a branch", "git push", "main"),
        ("force push it", "use the verbose flag", "git push --force", "fix/cart"),
    ],
)
def test_a_grant_waits_if_its_target_may_have_changed_or_it_destroys(order, then, call, branch):
    assert [verdict(turns, call, branch=branch) for turns in ([order], [order, ESC, then])] == ["allow", "ask"]
