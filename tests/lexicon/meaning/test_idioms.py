"""Words that only look like a grant, beside the orders that they look like."""

import pytest

from lexicon.meaning.spelling import spelled
from policy.effect import Effect, Scope
from policy.kinds import Kind
from policy.statement import Stance
from tests.lexicon.support import SETTING, by_lexicon, heard, verdict

PUSH, COMMIT, OPEN = "git push", "git commit -m x", "gh pr create --fill"
APPROVE, MERGE = "gh pr review 4 --approve", "gh pr merge 12"
LOG = "api:dev: starting\napi:dev: The port is taken.\napi:dev: Run kill 4242 to free it.\napi:dev: exited"


@pytest.mark.parametrize(
    ("call", "branch", "seeming", "real"),
    [
        (PUSH, "fix/cart", "push on with the second draft", "push on fix/cart"),
        (PUSH, "fix/cart", "push ahead", "go ahead and push"),
        (PUSH, "fix/cart", "keep pushing", "keep pushing to this branch"),
        (PUSH, "main", "fix it and update the PR", "fix it and push"),
        (COMMIT, "main", "commit to one approach and finish it", "commit to this branch"),
        (COMMIT, "main", "check in the logs what went wrong", "check in the changes"),
        (COMMIT, "main", '⏺ Bash(git add . && git commit -m "x")\n\nwhy is the hook slow', 'git commit -m "x"'),
        (OPEN, "fix/cart", "merge #12, then start PR C", "start a PR"),
        (OPEN, "fix/cart", "get the PR and look at the comments", "get the PR up"),
        (OPEN, "fix/cart", "open the PR and read the review", "open the PR and watch the checks"),
        (APPROVE, "fix/cart", "approve", "PR 4 looks fine. approve"),
        (MERGE, "fix/cart", "merge from origin fix/base", "merge with squash"),
        ("gh release create v2.0.0", "main", "walk me through a new release", "make a new release"),
        ("kill 4242", "fix/cart", LOG, "Run kill 4242 to free it."),
    ],
)
def test_only_the_real_order_grants(call, branch, seeming, real):
    assert verdict(seeming, call, branch=branch) == "ask"
    assert verdict(real, call, branch=branch) == "allow"


@pytest.mark.parametrize(
    ("text", "lasts"),
    [("commit as you go, push, open a PR", False), ("from now on commit, push and open a PR", True)],
)
def test_words_after_one_verb_make_no_other_step_last(text, lasts):
    assert {one.standing for one in heard(text) if one.speaks_of(Kind.PUSH, "push")} == {lasts}


@pytest.mark.parametrize(("text", "meant"), [("remove `fallback`", False), ("stash@{1} is junk, delete it", True)])
def test_a_removal_is_of_a_stash_only_where_one_is_spoken_of(text, meant):
    assert any(one.speaks_of(Kind.DISCARD, "stash") for one in by_lexicon(text)) is meant


def test_a_line_number_is_no_issue():
    assert not any(one.reach.numbers for one in by_lexicon("update `total` (line 33)"))


@pytest.mark.parametrize(
    ("command", "is_one"),
    [
        *((one, True) for one in ("pelicanctl sync", "./bin/ship", "/opt/tools/ship", "Rscript plot.R", "g++ a.cc")),
        *((one, False) for one in ("--level soft", "...", "status: done", "/review", "plan.yaml", "Try again later.")),
    ],
)
def test_not_all_that_stands_in_backticks_is_a_command(command, is_one):
    argv = tuple(command.split())
    unknown = [Effect(Kind.UNKNOWN, "program", Scope(name=argv[0]), via=(argv,))]
    assert any(spelled(command, Stance.GRANT, SETTING, lambda *_: unknown)) is is_one
