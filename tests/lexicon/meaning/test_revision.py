from dataclasses import replace

import pytest

from lexicon.turns import Prompt
from tests.lexicon.support import SETTING, by_lexicon, edit, verdict


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("push it. wait.", "ask"),
        ("hold on. push it.", "allow"),
        ("push it. actually, don't push", "deny"),
        ("commit without pushing", "deny"),
        ("don't stop without pushing", "allow"),
    ],
)
def test_what_stands_at_the_end_of_a_text(text, expected, request):
    assert expected == "allow" or verdict(text, "git push") != "allow"
    request.getfixturevalue("lexicon_alone")
    assert verdict(text, "git push") == expected


def test_an_order_to_work_does_not_undo_change_nothing():
    assert verdict("Don't change anything. Make a list of the slow queries.", edit("src/cart.py")) == "deny"


@pytest.mark.parametrize(("branch", "meant"), [("develop", ""), ("release/9", ""), ("fix/tax", "fix/tax")])
def test_a_pull_request_from_a_protected_branch_means_a_new_branch(branch, meant):
    statements = by_lexicon(Prompt("push and open a PR", replace(SETTING, branch=branch)))
    assert {one.reach.checked_out for one in statements} == {meant}
