"""Limits that may be misread or outdated, and what ends them."""

from dataclasses import replace

import pytest

from policy.approval import grants_of
from policy.kinds import PRIVILEGED
from policy.record import Record
from policy.statement import Doubt, Source
from policy.verdict import Rule, decide
from tests.policy.test_record import by_model
from tests.policy.test_verdict import EDIT, OPEN_PR, PUSH, effect, rule, said

OTHER_EDIT = effect("write:edit", path="/app/src/b.py")


def approved(what, turn=2):
    return replace(grants_of([what])[0], prompt=1, turn=turn)


def doubted(limit, doubt=Doubt.ON_WORK):
    return replace(limit, doubt=doubt)


@pytest.mark.parametrize(
    ("doubt", "on_edit", "on_push"),
    [(Doubt.NONE, "banned", "banned"), (Doubt.ON_WORK, "held", "banned"), (Doubt.ON_ALL, "held", "held")],
)
def test_a_doubted_ban_holds(doubt, on_edit, on_push):
    ban = doubted(said("ban", "write push"), doubt)
    assert (rule(EDIT, ban), rule(PUSH, ban)) == (on_edit, on_push)


@pytest.mark.parametrize(
    ("call", "wanted"),
    [
        (effect("unknown:program", name="frob"), Rule.BANNED),
        (effect("unknown:program", name="wibble"), Rule.HELD),
        (effect("obscured:code", name="frob"), Rule.HELD),
    ],
)
def test_the_models_ban_on_a_program_denies_only_that_program(call, wanted):
    assert rule(call, by_model("ban", "unknown obscured", "don't use frob")) is wanted


@pytest.mark.parametrize(
    ("limit", "wanted"),
    [
        (doubted(said("ban", "write")), "allow"),
        (doubted(said("hold", "write")), "allow"),
        (said("hold", "write"), "ask"),
        (doubted(said("hold", "write", turn=0, source=Source.POLICY)), "ask"),
        (doubted(said("ban", "write", paths={"/app/src/b.py"})), "ask"),
        (replace(doubted(said("ban", "write")), turn=3), "ask"),
        (said("ban", "write"), "deny"),
    ],
)
def test_a_yes_to_one_edit_frees_the_others_from_the_same_doubted_limit(limit, wanted):
    assert rule(OTHER_EDIT, limit, approved(EDIT)).decision == wanted


def test_a_yes_to_an_edit_frees_nothing_privileged():
    assert rule(PUSH, doubted(said("hold", "write push")), approved(EDIT)) is Rule.HELD


@pytest.mark.parametrize(("prompt", "wanted"), [(1, "allow"), (2, "ask")])
def test_an_instruction_file_is_waived_until_the_user_speaks(prompt, wanted):
    limit = doubted(said("hold", "write", turn=0, source=Source.INSTRUCTIONS))
    assert rule(OTHER_EDIT, limit, approved(EDIT), prompt=prompt).decision == wanted


@pytest.mark.parametrize(("call", "prompt", "wanted"), [(EDIT, 1, "allow"), (EDIT, 2, "ask"), (OTHER_EDIT, 1, "ask")])
def test_an_approval_in_plan_mode_covers_a_repeat(call, prompt, wanted):
    assert rule(call, approved(EDIT), prompt=prompt, plan_mode=True).decision == wanted


@pytest.mark.parametrize(
    ("hold", "is_over"),
    [
        (said("hold", " ".join(PRIVILEGED), turn=2), True),
        (replace(said("hold", "push", turn=2), unnamed=True), True),
        (said("hold", "push", turn=2), False),
    ],
)
def test_after_a_pause_standing_rules_apply_again_and_grants_do_not(hold, is_over):
    standing = said("grant", "push", turn=0, source=Source.MEMORY, standing=True)

    def verdict(grant, resumed):
        return decide([PUSH], Record([grant, hold], prompt=3, resumed=resumed)).decision

    assert verdict(standing, resumed=2) == "ask"
    assert verdict(standing, resumed=3) == ("allow" if is_over else "ask")
    assert verdict(said("grant", "push", standing=True), resumed=3) == "ask"


def test_a_force_push_spends_an_order_to_push():
    forced = effect("rewrite:force", branch="fix/a", remote="origin")
    assert rule(PUSH, said("grant", "push"), prompt=2, runs={1: [forced]}) is Rule.SPENT


@pytest.mark.parametrize(("unnamed", "wanted"), [(True, Rule.SPENT), (False, Rule.GRANTED)])
def test_a_step_that_nobody_named_is_spent_with_what_it_served(unnamed, wanted):
    push, ready = replace(said("grant", "push", series=1), unnamed=unnamed), said("grant", "pr:ready", series=1)
    assert rule(PUSH, push, ready, prompt=2, runs={1: [replace(OPEN_PR, action="ready")]}) is wanted


@pytest.mark.parametrize(
    ("limit", "wanted"),
    [
        (replace(said("hold", "push", turn=2, source=Source.REJECTION), effect=PUSH), "allow"),
        (doubted(said("ban", "push", turn=2), Doubt.ON_ALL), "allow"),
        (doubted(said("hold", "push", turn=2)), "ask"),
        (said("hold", "push", turn=2), "ask"),
    ],
)
def test_an_approval_ends_a_rejection_or_a_likely_misreading_and_older_grants_apply_again(limit, wanted):
    standing = said("grant", "push", turn=1, standing=True)
    assert rule(PUSH, standing, limit, approved(PUSH, turn=3), prompt=2).decision == wanted


def test_an_approval_ends_a_limit_for_its_own_scope_alone():
    other = effect("push:push", branch="fix/b", remote="origin")
    said_so_far = said("grant", "push", turn=1, standing=True, branches={"fix/*"}), said("ban", "push", turn=2)
    grant, limit = said_so_far[0], doubted(said_so_far[1], Doubt.ON_ALL)
    verdicts = [rule(one, grant, limit, approved(PUSH, turn=3), prompt=2).decision for one in (PUSH, other)]
    assert verdicts == ["allow", "ask"]


@pytest.mark.parametrize(("doubt", "wanted"), [(Doubt.ON_ALL, "allow"), (Doubt.ON_WORK, "ask")])
def test_a_likely_misreading_yields_to_a_later_grant_that_names_no_scope(doubt, wanted):
    limit = doubted(said("hold", "push", branches={"fix/a"}), doubt)
    assert rule(PUSH, limit, said("grant", "push", turn=2)).decision == wanted


def test_the_models_ban_on_a_tool_is_not_about_text_that_does_not_parse():
    assert rule(effect("obscured:syntax"), by_model("ban", "unknown obscured", "don't use frob")) is Rule.UNGRANTED


def test_a_pause_yields_to_what_a_later_grant_brings_in_the_same_call():
    call = [replace(one, via=(("merge",),)) for one in (effect("merge:pr", number="7"), effect("delete:branch"))]
    pause = doubted(said("hold", "delete"), Doubt.ON_ALL)
    verdicts = [decide(call, Record([pause, said("grant", "merge", turn=turn)], prompt=1)).decision for turn in (1, 2)]
    assert verdicts == ["ask", "allow"]
