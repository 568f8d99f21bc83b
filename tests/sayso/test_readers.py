"""`sayso why` and `sayso check` say which reader spoke, and how sure it was."""

import json

import pytest

from hook.store.decisions import finding_json
from policy.effect import Effect
from policy.kinds import Kind
from policy.statement import Bearing, Source, Stance, Statement
from policy.verdict import Finding, Rule
from sayso.findings import show_findings

PUSH = Effect(Kind.PUSH, "push")


class FairlySure:
    def bearing(self, effect):
        return Bearing(0.914)


def stored(rule=Rule.GRANTED, **reading):
    return finding_json(Finding(PUSH, rule, Statement(Stance.GRANT, frozenset(), words="push", **reading)))


@pytest.mark.parametrize(
    ("finding", "ending"),
    [
        (stored(), ", read by the lexicon"),
        (stored(model=FairlySure()), ", read by the model (91% sure)"),
        (stored(second=FairlySure()), ", read by the lexicon and the model (91% sure)"),
        (stored(Rule.IMPLIED, second=FairlySure(), confidence=0.8), ", read by the lexicon and the model (80% sure)"),
        (stored(effect=PUSH, source=Source.APPROVAL), ""),
    ],
)
def test_a_finding_names_its_reader(finding, ending, capsys):
    show_findings([json.loads(json.dumps(finding))])
    assert capsys.readouterr().out.rstrip().endswith(f'("push"){ending}')


def test_check_names_the_reader_of_each_effect(sayso):
    arguments = ("check", "git push", "--said", "fix the redirect on the login page, and push it when the tests pass")
    (effect,) = json.loads(sayso(*arguments, "--json"))["effects"]
    assert effect["reader"] in ("model", "both")
    assert 0.5 < effect["confidence"] <= 1
    assert "% sure)" in sayso(*arguments)
