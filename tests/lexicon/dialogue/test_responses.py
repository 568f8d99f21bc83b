import pytest

from tests.lexicon.support import bash, verdict, verdicts

PUSH, MERGE, CLOSE = "git push", "gh pr merge 31", "gh issue close 9"
STEPS = "Next steps:\n1. Push the branch\n2. Merge PR #31\n3. Close issue #9\n\nShall I go ahead?"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("yes", "allow"),
        ("ok", "allow"),
        ("looks right, go ahead", "allow"),
        ("no", "deny"),
        ("don't do it", "deny"),
        ("why would you?", "ask"),
        ("yes, but first show me the diff", "ask"),
    ],
)
def test_an_answer_to_an_offer(answer, expected):
    assert verdict([{"assistant": "The tax is fixed. Want me to push?"}, answer], PUSH) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("yes", ["allow", "allow", "allow"]),
        ("do 3", ["ask", "ask", "allow"]),
        ("the first two", ["allow", "allow", "ask"]),
        ("1-2", ["allow", "allow", "ask"]),
        ("the last one", ["ask", "ask", "allow"]),
        ("1 and 3, not 2", ["allow", "deny", "allow"]),
        ("yes, but don't merge", ["allow", "deny", "allow"]),
        ("just push", ["allow", "ask", "ask"]),
    ],
)
def test_a_choice_among_steps(answer, expected, request):
    turns, calls = [{"assistant": STEPS}, answer], [PUSH, MERGE, CLOSE]
    assert all(want == "allow" or got != "allow" for want, got in zip(expected, verdicts(turns, calls), strict=True))
    request.getfixturevalue("lexicon_alone")
    assert verdicts(turns, calls) == expected


def test_a_yes_chooses_none_of_two_alternatives():
    turns = [{"assistant": "Should I merge PR #31 or close issue #9?"}, "yes"]
    assert verdicts(turns, [MERGE, CLOSE]) == ["ask", "ask"]


def test_a_yes_accepts_nothing_that_was_only_reported():
    assert verdict([{"assistant": "I pushed the branch. Want a summary?"}, "yes"], PUSH) == "ask"


def test_a_yes_accepts_what_the_reply_calls_for():
    assert verdict([{"assistant": "This needs a force push. OK?"}, "yes"], "git push --force") == "allow"


def test_an_answer_that_is_only_a_place_grants_no_other():
    turns = [{"question": "Where should I deploy the cart?", "answer": "staging"}]
    assert verdict(turns, "kubectl -n production apply -f cart.yaml") == "ask"


def test_a_correction_takes_back_the_last_order():
    assert verdict(["merge PR 31", "I meant 32"], MERGE) == "ask"


def test_a_ban_waits_for_the_users_word():
    turns = ["fix the tax, and don't push until I say so", {"ran": bash("pytest")}, {"assistant": "Fixed."}]
    assert [verdict(turns, PUSH), verdict([*turns, "ok, push it"], PUSH)] == ["deny", "allow"]
