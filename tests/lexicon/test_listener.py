import pytest

from benchmarks.calls import long_prompt
from lexicon.turns import Prompt, Reply
from policy.statement import Source
from tests.lexicon.support import SETTING, bash, heard, listener, verdict, verdicts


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
    assert [one.stance for one in ear.read("push, but don't merge", SETTING, Source.PROMPT)] == ["ban"]
    assert not ear.record.statements


@pytest.mark.parametrize("start", ["merge it", "do it", "kick it"])
def test_reading_a_prompt_early_changes_nothing_that_is_heard(start):
    reply, text = Reply("Run 8801234 of PR #57 failed."), f"{start}\n{long_prompt(9000, 4)}"
    ear = listener()
    ear.read(text, SETTING, Source.PROMPT)
    ear.hear(reply)
    ear.hear(Prompt(text, SETTING))
    assert ear.record.statements == heard(reply, text)
