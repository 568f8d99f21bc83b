import random
from dataclasses import replace

from policy import precedence, verdict
from policy.effect import Effect, Scope
from policy.kinds import Kind
from policy.record import Record
from policy.statement import Reach, Source, Stance, Statement

PUSH = Effect(Kind.PUSH, "push", Scope(branch="fix", remote="origin"))
GRANT = Statement(Stance.GRANT, frozenset({(Kind.PUSH, "push")}), source=Source.PROMPT)


def conversation(dice):
    said = [
        replace(
            GRANT,
            stance=dice.choices(list(Stance), [30 if stance is Stance.GRANT else 1 for stance in Stance])[0],
            reach=Reach(branches=frozenset({dice.choice(("fix", "other"))})),
            standing=dice.random() < 0.05,
            prompt=(prompt := dice.randint(1, 20)),
            turn=prompt,
        )
        for _ in range(dice.randint(0, 10))
    ]
    return Record(said, prompt=20, replies=set(dice.sample(range(1, 21), 5)))


def test_passing_over_lapsed_grants_changes_no_finding(monkeypatch):
    records = [conversation(random.Random(seed)) for seed in range(500)]
    quick = [verdict.decide([PUSH], record).findings[0] for record in records]
    monkeypatch.setattr(verdict, "weigh", lambda statements, effect, *_: precedence.weigh(statements, effect))
    assert [verdict.decide([PUSH], record).findings[0] for record in records] == quick
    assert {"granted", "lapsed", "ungranted", "banned"} <= {finding.rule for finding in quick}


def test_only_the_latest_of_many_lapsed_grants_is_weighed():
    grants = [replace(GRANT, prompt=prompt, turn=prompt) for prompt in range(1, 100)]
    assert [voice.statement for voice in precedence.weigh(grants, PUSH, 200).grants] == grants[-1:]
