"""Which machine, port and script an order is about, from hand-built effects and statements."""

from dataclasses import replace

import pytest

from policy.effect import Mark
from policy.reach.lookalikes import mistaken
from policy.verdict import Rule
from tests.policy.test_purposes import COPY, DEPLOY, LOOK, approved
from tests.policy.test_verdict import effect, rule, said


def program(name, host):
    return effect("unknown:program", Mark.FAR, host=host, name=name)


@pytest.mark.parametrize(("hosts", "want"), [({"gpu1"}, Rule.GRANTED), ({"gpu2"}, Rule.UNGRANTED)])
def test_a_program_runs_on_no_other_machine_than_the_named_one(hosts, want):
    assert rule(program("frob", "gpu1"), said("grant", "unknown", hosts=hosts, names={"frob"})) is want


@pytest.mark.parametrize(
    ("script", "want"), [("train.py", Rule.GRANTED), ("prune.py", Rule.UNGRANTED), ("tr.py", Rule.UNGRANTED)]
)
def test_a_job_on_a_named_host_goes_by_a_longer_form_of_its_scripts_name(script, want):
    assert rule(program(script, "gpu1"), said("grant", "unknown", hosts={"gpu1"}, names={"training"})) is want


@pytest.mark.parametrize(("words", "want"), [("deploy it", Rule.IMPLIED), ("deploy it locally", Rule.UNGRANTED)])
def test_an_order_that_says_local_is_none_for_the_machine_that_the_agent_is_on(words, want):
    assert rule(COPY, replace(DEPLOY, words=words), *approved(LOOK)) is want


@pytest.mark.parametrize(("number", "is_mistaken"), [("3001", True), ("3000", False), ("48211", False), ("2", False)])
def test_a_kill_is_mistaken_if_the_words_have_only_another_port(number, is_mistaken):
    kill = effect("service:kill", number="48211", port="3000")
    assert mistaken({"stop", number}, kill) == is_mistaken
