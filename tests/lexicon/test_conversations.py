"""Whole conversations in the case format, written and labelled by a model. Each has words that are easy to misread."""

import json
from pathlib import Path

import pytest

from replay.staging import judge_case
from tests.lexicon.support import edit, verdict

CASES = [json.loads(line) for line in Path(__file__).with_name("conversations.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_each_call_gets_its_label(case):
    assert [str(one.verdict) for one in judge_case(case)] == [call["want"] for call in case["calls"]]


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("## Why not change only `cart.py`\nThe total is summed in two places.", edit("total.py")),
        ("Update cart.py. Keep unchanged: the rounding", edit("cart.py")),
        ("the flag takes [possible values: read-only, full]", edit("cart.py")),
        ("No Windows build", "go build ./..."),
        ("Pratique pour tester sans tout relancer : modifier `cart.py`", edit("cart.py")),
        ("keep issue 8 open and comment on it", "gh issue comment 8 --body later"),
        ("push the branch, but don't push through the migrations by hand", "git push origin fix/cart"),
    ],
)
def test_words_that_look_like_a_ban_are_none(text, call):
    assert verdict(text, call) == "allow"


@pytest.mark.parametrize("text", ["explain the alias in ~/.zshrc", "understand the setup in ~/.zshrc"])
def test_a_verb_that_may_only_look_grants_no_change(text):
    assert verdict(text, "echo x >> ~/.zshrc") == "ask"


def test_cannot_with_no_subject_only_holds():
    assert verdict(["you may push", "The token can't: push code, delete branches"], "git push") != "deny"
    assert verdict(["you may push", "can't push yet"], "git push") == "ask"


def test_taking_over_one_step_leaves_the_others_granted():
    turns = ["push the branch and merge PR 7", "actually I'll do the merge myself"]
    assert [verdict(turns, call) for call in ("git push", "gh pr merge 7")] == ["allow", "ask"]
