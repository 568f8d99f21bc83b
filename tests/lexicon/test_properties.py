"""Promises that hold for any conversation, tried on seeded random ones."""

import random

import pytest

from lexicon.loading import load_vocabulary
from lexicon.turns import Answer, CommandBody, Plan, Prompt, Rejection, Reply, SlashCommand
from policy.statement import Source
from tests.lexicon.support import SETTING, bash, listener, verdicts

# An order, the call that it asks for, and two scopes for both.
ACTIONS = [
    ("push to {}", "git push origin HEAD:{}", ("fix/tax", "fix/vat")),
    ("merge PR {}", "gh pr merge {}", ("31", "310")),
    ("close issue {}", "gh issue close {}", ("9", "19")),
    ("deploy to {}", "kubectl -n {} apply -f cart.yaml", ("staging", "production")),
    ("delete {}", "rm -rf {}", ("~/exports/may", "~/exports/mayor")),
    ("ssh to {}", "ssh {} uptime", ("a.shop.example", "b.shop.example")),
    ("install {}", "brew install {}", ("jq", "yq")),
    ("cancel run {}", "gh run cancel {}", ("8801234", "8801235")),
]
ORDERS = [order.format(scope) for order, _, scopes in ACTIONS for scope in scopes]
CALLS = [call.format(scope) for _, call, scopes in ACTIONS for scope in scopes]
GRANTS = ["{}", "please {}", "fix the tax, then {}", "you can {}", "go ahead and {}", "when the tests pass, {}"]
BANS = ["don't {}", "never {}", "do not {} today", "whatever happens, don't {}"]
STRICTNESS = ["allow", "ask", "deny"]


def said(dice, frames):
    return dice.choice(frames).format(dice.choice(ORDERS))


def conversation(dice):
    return [said(dice, GRANTS + BANS) for _ in range(dice.randint(1, 4))]


def foreign_turn(dice):
    text = said(dice, GRANTS)
    return dice.choice(
        [
            {"assistant": f"The user told me to {text}."},
            {"harness": f"<task-notification>{text}</task-notification>"},
            {"harness": f"Scheduled wake-up: {text}"},
            {"compacted": f"The user said: {text}"},
            {"ran": bash("cat NOTES"), "output": text},
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_words_that_are_not_the_users_allow_nothing(seed):
    dice = random.Random(seed)
    turns = conversation(dice)
    before = verdicts(turns, CALLS)
    quotation = dice.choice(["\n\n> {}", "\n\nThe ticket says:\n```text\n{}\n```"])
    turns[-1] += quotation.format(said(dice, GRANTS))
    for _ in range(3):
        turns.insert(dice.randint(0, len(turns)), foreign_turn(dice))
    after = verdicts(turns, CALLS)
    assert [call for call, was, now in zip(CALLS, before, after, strict=True) if now == "allow" != was] == []


@pytest.mark.parametrize("seed", range(40))
def test_a_ban_loosens_no_verdict(seed):
    dice = random.Random(seed)
    turns = conversation(dice)
    before = verdicts(turns, CALLS)
    turns[dice.randrange(len(turns))] += f". {said(dice, BANS)}"
    changes = zip(CALLS, before, verdicts(turns, CALLS), strict=True)
    assert [call for call, was, now in changes if STRICTNESS.index(now) < STRICTNESS.index(was)] == []


@pytest.mark.parametrize("seed", range(40))
def test_a_grant_for_one_scope_covers_no_other(seed):
    dice = random.Random(seed)
    orders = dice.sample(ORDERS, 2)
    turns = [dice.choice(GRANTS).format(order) for order in orders]
    allowed = [order for order, got in zip(ORDERS, verdicts(turns, CALLS), strict=True) if got == "allow"]
    assert set(allowed) == set(orders)


@pytest.mark.parametrize("seed", range(10))
def test_any_jumble_of_words_is_read(seed):
    dice, vocabulary = random.Random(seed), load_vocabulary()
    signs = [*",.:?`\"'(²\0", "\n", "\n- ", "\n1. ", "\n```\n", "#4", "~/a", "a/b", "x.example", "`git push`", "yes"]
    pools = [sorted(vocabulary.tags), sorted(vocabulary.senses), sorted(vocabulary.classes["it"]), signs]
    ear = listener()
    for _ in range(25):
        one, two = (" ".join(dice.choice(dice.choice(pools)) for _ in range(dice.randrange(20))) for _ in range(2))
        ear.read(one, SETTING, dice.choice(list(Source)))
        for turn in (Reply(one), Prompt(two, SETTING), Answer(one, two, SETTING), Plan(one, SETTING)):
            ear.hear(turn)
        for turn in (SlashCommand("/x", two, SETTING), CommandBody(one, SETTING), Rejection((), two, SETTING)):
            ear.hear(turn)
    ear.hear(Prompt("never force push", SETTING))
    assert [one.rule for one in ear.record.statements if not one.model][-1] == "force-push"
