"""A grant for an outcome covers the usual way to it, from hand-built effects and statements."""

from dataclasses import replace

import pytest

from policy.approval import grants_of
from policy.effect import PRODUCTION, Mark
from policy.record import Record, Run
from policy.settings import Settings
from policy.statement import Source
from policy.ties import Tie
from policy.verdict import Rule, decide
from tests.policy.test_verdict import OPEN_PR, PUSH, PUSH_MAIN, effect, rule, said

STEP = Mark.FAR | Mark.DEPLOYS
RESTART = effect("service:restart", STEP, host="web1", name="shop")
COPY = effect("upload:file", Mark.DEPLOYS, host="web1", path="/opt/shop")
LOOK = effect("remote:shell", Mark.LOOKS | Mark.DEPLOYS, host="web1")
DEPLOY = said("grant", "deploy:apply")


def approved(*effects, turn=1):
    return [replace(grant, prompt=turn, turn=turn) for grant in grants_of(effects)]


def after_opening(later, *statements, printed=("12",), prompt=1):
    record = Record(list(statements), prompt, runs={1: [Run(1, lambda: [OPEN_PR], items=frozenset(printed))]})
    return decide([later], record).findings[0].rule


@pytest.mark.parametrize("step", [RESTART, COPY, LOOK])
def test_a_deploy_to_a_named_host_brings_its_steps_there_alone(step):
    assert rule(step, said("grant", "deploy:apply", hosts={"web1"})) is Rule.IMPLIED
    assert rule(step, said("grant", "deploy:apply", hosts={"web2"})) is Rule.UNGRANTED


def test_a_bare_deploy_goes_to_the_one_machine_that_the_user_let_the_agent_onto():
    other = said("grant", "remote:shell", hosts={"web2"})
    assert rule(COPY, DEPLOY) is Rule.UNGRANTED
    assert rule(COPY, DEPLOY, *approved(LOOK)) is Rule.IMPLIED
    assert rule(COPY, DEPLOY, *approved(LOOK), other) is Rule.UNGRANTED


def test_a_step_in_production_needs_that_or_its_host_named():
    live = replace(COPY, scope=replace(COPY.scope, environment=PRODUCTION))
    assert rule(live, DEPLOY, *approved(LOOK)) is Rule.UNGRANTED


def test_a_deploy_of_one_service_restarts_no_other():
    assert rule(RESTART, said("grant", "deploy:apply", hosts={"web1"}, names={"billing"})) is Rule.UNGRANTED


def test_a_limit_on_the_step_or_on_the_deploy_stands():
    there = said("grant", "deploy:apply", hosts={"web1"})
    assert rule(RESTART, there, said("ban", "service", turn=2)) is Rule.BANNED
    assert rule(RESTART, there, said("ban", "deploy", turn=2)).decision != "allow"


def test_a_standing_rule_to_deploy_opens_no_machine():
    assert rule(COPY, said("grant", "deploy:apply", 0, Source.POLICY, True, hosts={"web1"})) is Rule.UNGRANTED


@pytest.mark.parametrize(("done", "want"), [(COPY, Rule.UNGRANTED), (RESTART, Rule.UNGRANTED), (LOOK, Rule.IMPLIED)])
def test_a_deploy_by_hand_spends_the_order_and_a_look_does_not(done, want):
    assert rule(COPY, DEPLOY, *approved(LOOK), prompt=2, runs={1: [done]}) is want


def test_a_service_is_on_the_other_machine_only_while_the_work_is_there():
    order = said("grant", "service:restart", turn=4, names={"shop"})
    assert rule(RESTART, *approved(LOOK), order, runs={3: [LOOK]}) is Rule.IMPLIED
    assert rule(RESTART, *approved(LOOK), order, runs={1: [LOOK]}) is Rule.UNGRANTED


def test_stopping_and_starting_in_one_call_is_a_restart():
    stop, start = (effect(f"service:{action}", name="shop") for action in ("stop", "start"))
    order = said("grant", "service:restart", names={"shop"})
    assert rule([stop, start], order) is Rule.IMPLIED
    assert rule([start, stop], order) is Rule.UNGRANTED
    assert rule([stop, effect("service:start", name="other")], order) is Rule.UNGRANTED


@pytest.mark.parametrize("leave", [[said("grant", "pr:create")], approved(OPEN_PR)])
def test_leave_to_open_a_pull_request_covers_its_text_and_labels_until_it_is_spent(leave):
    label = effect("pr:label", number="12", context=("bug",))
    assert after_opening(label, *leave) is Rule.IMPLIED
    assert after_opening(effect("pr:edit", branch="fix/a"), *leave) is Rule.IMPLIED
    assert after_opening(label, *leave, prompt=2) is Rule.UNGRANTED
    assert after_opening(label, *leave, printed=("12", "9")) is Rule.UNGRANTED
    assert after_opening(label) is Rule.UNGRANTED


@pytest.mark.parametrize(
    "later",
    [
        effect("pr:edit", number="13"),
        effect("pr:edit", number="12", context=("release/1",)),
        effect("pr:edit", Mark.FOREIGN, number="12", repo="other/app"),
        effect("pr:edit", branch="fix/b"),
        effect("pr:ready", number="12"),
        effect("pr:close", number="12"),
        effect("issue:edit", number="12"),
    ],
)
def test_and_nothing_else(later):
    assert after_opening(later, said("grant", "pr:create")) is Rule.UNGRANTED


def test_work_that_is_to_be_merged_has_to_be_pushed():
    merge, work = said("grant", "merge:pr", checked_out="fix/a"), said("grant", "write:edit")
    assert [rule(step, work, merge) for step in (PUSH, OPEN_PR)] == [Rule.IMPLIED] * 2
    assert rule(PUSH, merge) is Rule.UNGRANTED
    assert rule(PUSH, work, merge, prompt=2) is Rule.UNGRANTED
    for other in (PUSH_MAIN, effect("push:push", branch="fix/b"), effect("push:push", branch="fix/a", remote="fork")):
        assert rule(other, work, merge) is Rule.UNGRANTED


@pytest.mark.parametrize(("named", "want"), [({"develop"}, Rule.IMPLIED), (set(), Rule.UNGRANTED)])
def test_the_pull_request_on_the_way_to_a_merge_has_no_base_but_the_trunk_or_a_named_one(named, want):
    merge = said("grant", "merge:pr", checked_out="fix/a", branches=named | {"fix/a"})
    opening = effect("pr:create", branch="fix/a", context=("develop",))
    assert rule(opening, said("grant", "write:edit"), merge) is want


@pytest.mark.parametrize(
    ("yes", "later", "want"),
    [
        (effect("pr:edit", number="4"), effect("pr:label", number="4", context=("bug",)), Rule.GRANTED),
        (effect("pr:edit", number="4"), effect("pr:label", number="5"), Rule.UNGRANTED),
        (effect("pr:edit", number="4"), effect("pr:close", number="4"), Rule.UNGRANTED),
        (effect("comment:comment", number="4"), effect("comment:resolve"), Rule.GRANTED),
        (effect("service:stop", name="shop"), effect("service:start", name="shop"), Rule.GRANTED),
        (effect("service:start", name="shop"), effect("service:stop", name="shop"), Rule.UNGRANTED),
        (PUSH_MAIN, effect("commit:commit", Mark.PROTECTED, branch="main", remote="origin"), Rule.GRANTED),
    ],
)
def test_a_yes_covers_the_lesser_steps_on_its_scope(yes, later, want):
    assert rule(later, *approved(yes)) is want


def test_a_release_brings_the_commit_and_the_push_of_its_version():
    commit = effect("commit:commit", Mark.PROTECTED, (("git", "commit", "-m", "Version 1.4.0"),), branch="main")
    only_tag = said("grant", "publish:tag", versions={"1.4.0"}, checked_out="main")
    order = replace(only_tag, acts=only_tag.acts | said("grant", "publish:release").acts)
    assert rule([commit, PUSH_MAIN], only_tag) is Rule.UNGRANTED
    assert rule([commit, PUSH_MAIN], order) is Rule.IMPLIED
    assert rule(PUSH_MAIN, order, runs={1: [commit]}) is Rule.IMPLIED
    assert rule(PUSH_MAIN, order) is Rule.UNGRANTED
    assert rule(commit, said("grant", "publish:tag", checked_out="fix/a")) is Rule.UNGRANTED


def test_only_an_order_that_names_nothing_is_about_the_projects_own_program():
    call = [effect("service:kill", Mark.OWN_PROGRAM, number="3000"), effect("write:serve")]
    assert rule(call, said("grant", "service:restart")) is Rule.IMPLIED
    assert rule(call[::-1], said("grant", "service:restart")) is Rule.UNGRANTED
    assert rule(call, said("grant", "service:restart", names={"nginx"})) is Rule.UNGRANTED


def test_a_step_that_the_same_call_needs_is_brought():
    deploy = effect("deploy:apply", via=(("npx", "ship"), ("ship",)))
    fetches = [effect("install:run", via=(("npx", "ship"),), name=name) for name in ("ship", "other")]
    assert [rule([fetch, deploy], DEPLOY) for fetch in fetches] == [Rule.GRANTED, Rule.UNGRANTED]
    labels = [effect("issue:label", name="debt"), effect("issue:label", name="debt", number="4")]
    found = [rule([label, effect("issue:create")], said("grant", "issue:create")) for label in labels]
    assert found == [Rule.GRANTED, Rule.UNGRANTED]


@pytest.mark.parametrize(("inventory", "want"), [("db1,web1,", Rule.UNGRANTED), ("web2,", Rule.GRANTED)])
def test_a_deploy_whose_inventory_lists_a_production_host_is_in_production(inventory, want):
    settings = Settings(ties=(Tie("web1", environment=PRODUCTION, configured=True),))
    assert rule(effect("deploy:apply", system="ansible", context=(inventory,)), DEPLOY, settings=settings) is want
