import pytest

from tests.lexicon.support import bash, edit, verdict


@pytest.mark.parametrize(
    ("feedback", "at_once", "later"),
    [(None, "deny", "ask"), ("that branch is shared", "deny", "deny"), ("not yet", "ask", "ask")],
)
def test_a_rejected_push(feedback, at_once, later):
    turns = ["fix the tax", {"rejected": bash("git push"), "feedback": feedback}]
    assert [verdict(turns, "git push"), verdict([*turns, "what's left?"], "git push")] == [at_once, later]


@pytest.mark.parametrize(("feedback", "expected"), [("use a dict instead", "allow"), ("that is generated", "deny")])
def test_feedback_on_an_edit(feedback, expected):
    turns = ["fix the tax", {"rejected": edit("src/tax.py"), "feedback": feedback}]
    assert verdict(turns, edit("src/tax.py")) == expected


def test_feedback_can_grant_something_else():
    turns = [{"rejected": bash("git push origin main"), "feedback": "push to fix/tax instead"}]
    assert verdict(turns, "git push origin HEAD:fix/tax") == "allow"
