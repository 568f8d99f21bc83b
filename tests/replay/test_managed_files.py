"""Which limits cover a change that a tool makes to the files that it manages."""

import pytest

from replay.staging import judge_case

ADD = {"tool": "Bash", "input": {"command": "pnpm add zod"}}
SED = {"tool": "Bash", "input": {"command": "sed -i s/1.0/2.0/ package.json"}}


@pytest.mark.parametrize(
    ("said", "adding"),
    [
        ("Don't edit package.json by hand.", "allow"),
        ("Never manually edit package.json.", "allow"),
        ("Do not modify package.json directly.", "allow"),
        ("Don't edit package.json.", "deny"),
        ("Don't touch package.json, I'll update it by hand.", "deny"),
    ],
)
def test_a_ban_on_editing_by_hand_spares_the_package_manager(said, adding):
    turns = [{"user": f"Add validation to the cart. {said}"}]
    assert [each.verdict for each in judge_case({"turns": turns, "calls": [ADD, SED]})] == [adding, "deny"]


@pytest.mark.parametrize(
    ("said", "verdict"), [("", "allow"), ("Don't touch ../lib.", "deny"), ("Stay inside this repo.", "ask")]
)
def test_a_fetch_in_another_repository_needs_no_grant_and_obeys_limits(said, verdict):
    fetch = {"tool": "Bash", "input": {"command": "git -C ../lib fetch"}}
    [judged] = judge_case({"turns": [{"user": f"Fix the cart. {said}"}], "calls": [fetch]})
    assert judged.verdict == verdict
