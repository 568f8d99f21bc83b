import pytest

from lexicon.turns import Prompt, Ran
from policy.record import LAPSE
from tests.lexicon.support import SETTING, bash, edit, listener, verdict

PUSHED = {"ran": bash("git push")}


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["push it", PUSHED], "allow"),
        (["push it", PUSHED, "now fix the tax"], "ask"),
        (["you can always push", PUSHED, "now fix the tax"], "allow"),
        (["push it", *["explain the tax"] * (LAPSE - 1)], "allow"),
        (["push it", *["explain the tax"] * LAPSE], "ask"),
        (["don't push", *["explain the tax"] * 120], "deny"),
        (["you can always push", *["explain the tax"] * 120], "allow"),
        (["don't push", "ok, push it", PUSHED, *["explain the tax"] * 120], "ask"),
    ],
)
def test_how_long_a_statement_lasts(turns, expected):
    assert verdict(turns, "git push") == expected


@pytest.mark.parametrize(("then", "expected"), [("why is it slow?", "deny"), ("ok, fix it", "allow")])
def test_change_nothing_lasts_until_work_is_ordered(then, expected):
    assert verdict(["don't change anything yet", then], edit("src/cart.py")) == expected


@pytest.mark.parametrize("ban", ["hello", "never deploy to production, and don't touch the lockfile"])
def test_a_long_conversation_keeps_no_more_than_a_short_one(ban):
    ear, sizes = listener(), []
    ear.hear(Prompt(ban, SETTING))
    for number in range(400):
        ear.hear(Prompt(f"fix src/step{number}.py and merge PR {number}. don't force push", SETTING))
        ear.hear(Ran(tuple))
        sizes.append(len(ear.record.statements) + len(ear.record.runs))
    assert max(sizes[300:]) <= 1.1 * max(sizes[:200])  # the rarer sorts of grant are still filling their share


def test_forgetting_works_out_no_effects():
    ear, asked = listener(), []
    for number in range(120):
        ear.hear(Prompt(f"fix step {number} and push", SETTING))
        ear.hear(Ran(lambda: asked.append(1) or ()))
    assert not asked
