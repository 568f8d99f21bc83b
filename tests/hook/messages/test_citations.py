"""What only one reader found is never put in the user's mouth, wherever it is shown."""

from dataclasses import replace

import pytest

from hook.messages.overview import in_one_line, items
from hook.messages.phrases import phrase
from hook.messages.reasons import reason
from hook.store.decisions import finding_json
from policy.effect import Effect, Scope
from policy.kinds import Kind
from policy.record import Record
from policy.statement import Reach, Source, Span, Stance, Statement
from policy.verdict import Finding, Rule, Verdict
from replay.dialogue import Dialogue

PUSH = Effect(Kind.PUSH, "push", Scope(branch="main"))
PUSHING, DEPLOYING = frozenset({(Kind.PUSH, "push")}), frozenset({(Kind.DEPLOY, "apply")})
WORDS = "keep the list short"


def read(stance, acts=PUSHING, attested=frozenset(), **fields):
    reach = Reach(branches=frozenset({"dev"}))
    return Statement(stance, acts, reach, WORDS, prompt=1, turn=1, span=Span(attested=attested), **fields)


def told(rule, statement):
    return reason(Verdict((Finding(PUSH, rule, statement),)), Record(prompt=2))


@pytest.mark.parametrize("rule", [Rule.SPENT, Rule.LAPSED, Rule.HELD])
@pytest.mark.parametrize(("attested", "is_cited"), [(frozenset(), False), (PUSHING, True)])
def test_a_grant_that_is_over_is_cited_only_if_both_readers_found_it(rule, attested, is_cited):
    finding = Finding(PUSH, rule, read(Stance.GRANT, attested=attested))
    assert (WORDS in told(rule, finding.statement)) == is_cited
    assert bool(finding_json(finding)["words"]) == is_cited
    assert bool(Dialogue(str).quotes(Verdict((finding,)))) == is_cited


def test_an_unsure_grant_for_another_target_is_not_paraphrased():
    record = Record([read(Stance.GRANT)], prompt=1)
    text = reason(Verdict((Finding(PUSH, Rule.UNGRANTED),)), record)
    assert "push to main, and sayso cannot tell that you asked for that." in text


def test_an_unsure_statement_that_decides_is_quoted_as_saysos_reading():
    assert told(Rule.GRANTED, read(Stance.GRANT)).endswith(f'allowed by "{WORDS}", if sayso read that right.')
    assert f'sayso cannot tell whether "{WORDS}" rules that out' in told(Rule.HELD, read(Stance.HOLD))


def test_a_plan_is_not_quoted_as_the_users_own_words():
    ban = read(Stance.BAN, attested=PUSHING, source=Source.PLAN)
    assert f'the plan that the user approved says "{WORDS}"' in told(Rule.BANNED, ban)


def test_a_grant_is_paraphrased_only_as_far_as_both_readers_agree():
    assert phrase(read(Stance.GRANT, PUSHING | DEPLOYING, PUSHING)) == "push to dev"
    assert phrase(read(Stance.GRANT, PUSHING | DEPLOYING)) == "unsure: push, deploy"


def test_the_unsure_limits_of_a_sentence_are_one_item_and_are_lifted_together():
    limits = [read(Stance.HOLD), read(Stance.HOLD, DEPLOYING)]
    (item,) = items(Record(limits, prompt=1))
    assert all(map(item.revocation.covers, limits))


def test_the_status_line_counts_what_is_unsure():
    sure = replace(read(Stance.GRANT, attested=PUSHING), words="push to dev")
    record = Record([sure, read(Stance.GRANT, DEPLOYING), read(Stance.HOLD)], prompt=1)
    assert in_one_line(record, "", str) == "may: push to dev; 1 unsure · asks: 1 unsure"
