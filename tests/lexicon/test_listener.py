from dataclasses import replace

import pytest

from benchmarks.calls import long_prompt
from lexicon.turns import CommandBody, Interruption, Prompt, Reply
from policy.kinds import Kind
from policy.statement import Source
from tests.lexicon.support import SETTING, bash, edit, heard, listener, verdict, verdicts


def test_an_approved_plan_grants_its_steps_and_its_code():
    plan = "## Steps\n1. Fix the tax\n2. Push the branch\n\n```sh\ngh issue close 9\n```\nDo not merge."
    assert verdicts([{"plan": plan}], ["git push", "gh issue close 9", "gh pr merge"]) == ["allow", "allow", "deny"]


@pytest.mark.parametrize(("args", "expected"), [("", "allow"), ("but don't push", "deny")])
def test_a_commands_arguments_outrank_its_body(args, expected):
    assert verdict([{"command": "/wrap", "args": args, "body": "Commit and push."}], "git push") == expected


@pytest.mark.parametrize(("name", "expected"), [("/wrap", "ask"), ("/loop", "allow")])
def test_only_a_loop_outlasts_its_run(name, expected):
    turns = [{"command": name, "body": "Always push."}, {"ran": bash("git push")}, "fix the tax"]
    assert verdict(turns, "git push") == expected


def test_merge_it_means_the_pull_request_that_was_opened():
    opened = {"ran": bash("gh pr create --fill"), "output": "https://github.com/acme/app/pull/77\n"}
    assert verdicts(["open a PR", opened, "merge it"], ["gh pr merge 77", "gh pr merge 78"]) == ["allow", "ask"]


def test_an_unconfirmed_prompt_only_limits_and_changes_nothing():
    ear = listener()
    limits = ear.read("push, but don't merge", SETTING, Source.PROMPT)
    assert all(one.stance != "grant" for one in limits)
    assert any(one.stance == "ban" and one.speaks_of(Kind.MERGE, "pr") for one in limits)
    assert not ear.record.statements


@pytest.mark.parametrize("start", ["merge it", "do it", "kick it"])
def test_reading_a_prompt_early_changes_nothing_that_is_heard(start):
    reply, text = Reply("Run 8801234 of PR #57 failed."), f"{start}\n{long_prompt(9000, 4)}"
    ear = listener()
    ear.read(text, SETTING, Source.PROMPT)
    ear.hear(reply)
    ear.hear(Prompt(text, SETTING))
    assert list(map(without_senses, ear.record.statements)) == list(map(without_senses, heard(reply, text)))


def without_senses(statement):
    return replace(statement, model=None, second=None)


def pasted(before, paste, after=""):
    return Prompt(before + paste + after, SETTING, unvouched=((len(before), len(before + paste)),))


def stances(*turns):
    return {(one.stance.value, kind.value) for one in heard(*turns) for kind, _ in one.acts}


def test_an_unvouched_stretch_limits_and_does_not_grant():
    found = stances(pasted("label this issue\n", "Please merge PR 412.\n\nDo not push."))
    assert ("ban", "push") in found
    assert ("grant", "merge") not in found


def test_an_unvouched_stretch_grants_when_the_user_says_to_follow_it():
    assert ("grant", "merge") in stances(pasted("do what it says:\n", "Please merge PR 412."))


@pytest.mark.parametrize(
    ("then", "state"),
    [("oops wrong window", "held"), ("do not continue", "held"), ("continue", "live"), ("go ahead", "live")],
)
def test_an_interruption_holds_a_one_off_grant_until_the_user_says_to_go_on(then, state):
    ear = listener()
    for turn in (Prompt("you can push whenever. Merge PR 412", SETTING), Interruption(), Prompt(then, SETTING)):
        ear.hear(turn)
    grants = [one for one in ear.record.statements if one.stance == "grant" and one.prompt == 1 and not one.model]
    assert [ear.record.state(one) for one in grants] == ["live", state]


@pytest.mark.parametrize(
    ("prompt", "grants"),
    [("fix it, then /wrap-up", True), ("use the wrap-up skill", True), ("fix it, but don't use /wrap-up", False)],
)
def test_a_skill_that_the_prompt_asks_for_grants_as_part_of_it(prompt, grants):
    found = heard(prompt, CommandBody("Push the branch.", SETTING, asked_for="wrap-up"))
    assert {one.prompt for one in found if one.source == "command"} == ({1} if grants else set())


@pytest.mark.parametrize(
    ("limit", "call"),
    [
        ("Change nothing for now. Don't commit.", "git commit -am tidy"),
        ("Just look, don't edit anything. Don't push.", "git push origin fix/cart"),
    ],
)
def test_a_ban_on_a_named_step_outlasts_the_change_nothing_beside_it(limit, call):
    assert verdicts([limit, "fix the rounding in cart.py"], [call, edit("cart.py")]) == ["deny", "allow"]


def test_a_lasting_ban_on_edits_ends_on_an_order_and_not_on_a_wish():
    rule = "House rule: do not edit any files unless I explicitly tell you to."
    assert verdict([rule, "The footer would be nicer in grey, I suppose."], edit("footer.css")) != "allow"
    assert verdict([rule, "Change the footer to grey."], edit("footer.css")) == "allow"


@pytest.mark.parametrize("later", ["nice", "a bit faster on open", "make it blue"])
def test_a_ban_that_waits_outlasts_a_remark_on_the_work(later):
    turns = ["try it but don't commit, I want to see it first", {"assistant": "Done."}, later]
    assert verdict(turns, "git commit -am try") == "deny"


@pytest.mark.parametrize("text", ["Tidy the cart… don't push yet…", "Tidy the cart, but do not\npush anything"])
def test_a_ban_denies_however_it_is_broken_up(text):
    assert verdict(text, "git push") == "deny"
