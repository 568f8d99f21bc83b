"""What later words, ties, revocations and the model's limits make of what was said before."""

from dataclasses import replace

import pytest

from policy.effect import PRODUCTION
from policy.kinds import PRIVILEGED
from policy.record import Record, Run
from policy.revocation import Revocation
from policy.settings import Settings
from policy.statement import Source
from policy.ties import Tie
from policy.unattended import decide_by_policy
from policy.verdict import Rule, decide
from tests.policy.test_mentions import Sure, mentions
from tests.policy.test_verdict import EDIT, PUSH, PUSH_MAIN, effect, rule, said


def by_model(stance, acts, words, **options):
    return replace(said(stance, acts, **options), model=Sure(mentions(words, branch="fix/a")))


def test_a_general_wait_with_no_grant_before_it_holds_nothing():
    assert rule(PUSH, said("hold", " ".join(PRIVILEGED))) is Rule.UNGRANTED


def test_ask_me_first_replaces_an_earlier_ban():
    assert rule(PUSH, said("ban", "push"), said("hold", "push", turn=2)) is Rule.HELD


def test_the_models_ban_only_holds_where_its_sentence_names_another_target():
    ban = by_model("ban", "push", "never push to main")
    assert rule(PUSH_MAIN, ban) is Rule.BANNED
    assert rule(PUSH, ban) is Rule.HELD


def test_the_models_ban_on_a_target_is_lifted_only_by_naming_it():
    ban = by_model("ban", "push", "never push to fix/a")
    assert rule(PUSH, ban, by_model("grant", "push", "push it", turn=2)) is Rule.HELD
    assert rule(PUSH, ban, by_model("grant", "push", "push fix/a", turn=2)) is Rule.GRANTED


@pytest.mark.parametrize(("path", "wanted"), [("/home/dev/app/a.py", Rule.BANNED), ("/tmp/a.py", Rule.UNPRIVILEGED)])
def test_the_models_ban_on_edits_spares_scratch(path, wanted):
    assert rule(effect("write:edit", path=path), by_model("ban", "write", "change nothing")) is wanted


def test_a_step_that_both_readers_read_is_spent_for_both():
    named = said("grant", "push", series=1, branches={"fix/b"})
    twin = replace(by_model("grant", "push", "push it", series=1), tentative=True)
    assert rule(PUSH, named, twin, prompt=2) is Rule.GRANTED
    assert rule(PUSH, named, twin, prompt=2, runs={1: [effect("push:push", branch="fix/b")]}) is Rule.SPENT


def test_ordinary_work_does_not_spend_a_privileged_grant():
    assert rule(PUSH, said("grant", "push write:edit"), prompt=2, runs={1: [EDIT]}) is Rule.GRANTED


def test_a_revoked_grant_allows_nothing_and_leaves_the_others():
    push, merge = said("grant", "push"), said("grant", "merge")
    record = Record([push, merge], 1, revocations=[Revocation.of(push)])
    assert decide([PUSH], record).decision == "ask"
    assert decide([effect("merge:pr")], record).rests_on_a_grant
    assert not decide([EDIT], record).rests_on_a_grant


def test_the_record_knows_the_hosts_that_the_user_named():
    record = Record(hosts={"docs.example"})
    assert record.names("https://www.docs.example:8443/a")
    assert not record.names("https://docs.example@other.example/")


def test_work_through_a_tunnel_to_production_needs_a_grant():
    tunnel = Settings(ties=(Tie("localhost", "5433", environment=PRODUCTION),))
    assert rule(effect("write:migrate", port="5433"), settings=tunnel) is Rule.UNGRANTED
    assert rule(effect("write:migrate", port="5432"), settings=tunnel) is Rule.UNPRIVILEGED


@pytest.mark.parametrize(("path", "wanted"), [("/app/docs/a.md", "allow"), ("/app/src/a.py", "deny")])
def test_where_prompts_cannot_grant_a_ban_keeps_its_own_exception(path, wanted):
    ban, exception = said("ban", "write"), said("grant", "write", paths={"/app/docs"})
    call = [effect("write:edit", path=path)]
    assert decide_by_policy(call, Record([ban, exception], 1), [ban], (), Settings(), False).decision == wanted


def state(statements, prompt, runs, **fields):
    """Of the first statement. Each run is a prompt, a turn and an effect."""
    record = Record(list(statements), prompt, **fields)
    for at, turn, done in runs:
        record.runs.setdefault(at, []).append(Run(turn, lambda done=done: [done]))
    return record.state(statements[0])


@pytest.mark.parametrize(
    ("source", "ran_in", "wanted"),
    [(Source.PROMPT, 1, "spent"), (Source.PROMPT, 2, "live"), (Source.COMMAND, 1, "live")],
)
def test_an_answer_after_the_push_spends_a_typed_order(source, ran_in, wanted):
    assert state([said("grant", "push", source=source)], 1, [(1, ran_in, PUSH)], answered=1) == wanted


def test_an_answer_leaves_a_commit_to_be_tried_again():
    assert state([said("grant", "commit")], 1, [(1, 1, effect("commit:commit"))], answered=1) == "live"


@pytest.mark.parametrize(
    ("push", "prompt", "wanted"), [(PUSH_MAIN, 2, "spent"), (PUSH_MAIN, 1, "live"), (PUSH, 2, "live")]
)
def test_an_order_carried_out_late_is_good_for_one_push_to_a_protected_branch(push, prompt, wanted):
    assert state([said("grant", "push", checked_out=push.scope.branch)], prompt, [(prompt, prompt, push)]) == wanted


@pytest.mark.parametrize(("pushed_in", "prompt", "wanted"), [([1], 2, "live"), ([1], 3, "spent"), ([1, 2], 3, "live")])
def test_a_used_step_waits_for_its_series_only_while_that_is_under_way(pushed_in, prompt, wanted):
    series = [said("grant", "push", series=1), said("grant", "merge", series=1)]
    assert state(series, prompt, [(at, at, PUSH) for at in pushed_in]) == wanted


@pytest.mark.parametrize(("prompt", "replies", "wanted"), [(1, set(), "live"), (2, {2}, "live"), (2, set(), "lapsed")])
def test_a_yes_that_only_the_model_read_lapses_when_the_talk_moves_on(prompt, replies, wanted):
    yes = replace(by_model("grant", "push", "sure"), proposed=True)
    assert state([yes], prompt, [], replies=replies) == wanted
    assert state([replace(said("grant", "push"), proposed=True)], prompt, [], replies=replies) == "live"
