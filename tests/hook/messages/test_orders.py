"""Every "or say …" suggestion works when typed, and is an ordinary one-off grant."""

import json
import re
from pathlib import Path

import pytest

from hook.messages.orders import grants_in, order_for
from lexicon.hearing import Hearing
from policy.effect import Effect, Scope
from policy.kinds import ACTIONS, PRIVILEGED, Kind
from policy.record import LAPSE
from replay.staging import judge_case
from tests.lexicon.support import bash, verdict

BATCHES = sorted((Path(__file__).parents[2] / "cases").glob("*.jsonl"))
SUGGESTION = re.compile(r'(?:or|has to) say "(.*)"\.$')
PUSH, ORDER = "git push origin HEAD:main", "push to main (origin)"


@pytest.fixture
def deaf_readers(monkeypatch):
    """Neither the lexicon nor the model makes anything of any text."""
    monkeypatch.setattr(Hearing, "statements", lambda self, grants=True: [])


@pytest.mark.parametrize("batch", BATCHES, ids=lambda path: path.stem)
def test_every_suggestion_in_the_cases_works_when_typed(batch):
    outcomes = []
    for case in map(json.loads, batch.read_text(encoding="utf-8").splitlines()):
        turns = [turn for turn in case["turns"] if "delegated" not in turn]
        for call, judged in zip(case["calls"], judge_case(case), strict=True):
            if found := SUGGESTION.search(judged.reason):
                (again,) = judge_case(case | {"turns": [*turns, {"user": found[1]}], "calls": [call]})
                outcomes.append((again.verdict, case["id"], found[1], again.reason))
    assert outcomes
    assert [outcome for outcome in outcomes if outcome[0] != "allow"] == []


@pytest.mark.parametrize(
    "scope", [Scope(), Scope("acme/app", "main", "up", "12", "gpu1", "/srv/a", "production", "api")]
)
def test_every_action_that_words_can_grant_has_a_suggestion(scope):
    kinds = PRIVILEGED - {Kind.GUARD, Kind.OBSCURED}
    effects = [Effect(kind, action, scope) for kind in kinds for action in ACTIONS[kind]]
    assert [effect for effect in effects if not order_for([effect], "/home/dev")] == []


@pytest.mark.usefixtures("deaf_readers")
class TestWithNoReader:
    @pytest.mark.parametrize("typed", [ORDER, "Push to main (origin).", f'"{ORDER}"\n', f"merge PR 4 and {ORDER}"])
    def test_the_words_grant(self, typed):
        assert verdict(typed, PUSH) == "allow"

    @pytest.mark.parametrize(
        ("typed", "call"),
        [
            (ORDER, "git push upstream HEAD:main"),
            (ORDER, "git push --no-verify origin HEAD:main"),
            ("merge PR 4", "gh pr merge 41"),
            ("merge PR 4", "gh pr merge 4 -R acme/site"),
            ("restart nginx", "ssh web1 systemctl restart nginx"),
            ("run `frobnicate list`", "frobnicate purge"),
            ("drop the stash", "git stash clear"),
            ("migrate the database", "RAILS_ENV=production rails db:migrate"),
        ],
    )
    def test_they_grant_nothing_else(self, typed, call):
        assert verdict(typed, call) == "ask"

    def test_the_grant_is_spent_once_used_and_the_user_has_spoken(self):
        assert verdict([ORDER, {"ran": bash(PUSH)}], PUSH) == "allow"
        assert verdict([ORDER, {"ran": bash(PUSH)}, "thanks"], PUSH) == "ask"

    def test_unused_it_lapses(self):
        assert verdict([ORDER, *["thanks"] * (LAPSE - 1)], PUSH) == "allow"
        assert verdict([ORDER, *["thanks"] * LAPSE], PUSH) == "ask"


@pytest.mark.parametrize(
    "text", [f"don't {ORDER}", f"explain how to rebase and {ORDER}", f"{ORDER}, or not", f"> {ORDER}", ""]
)
def test_the_words_among_others_are_left_to_the_readers(text):
    assert grants_in(text, "/home/dev") == ()


def test_the_words_lift_an_earlier_hold_and_yield_to_a_later_ban():
    assert verdict(["ask me before you push", ORDER], PUSH) == "allow"
    assert verdict([ORDER, "never push to main"], PUSH) == "deny"


@pytest.mark.parametrize("path", ["/srv/my notes", "/srv/[masked]", f"/srv/{'a' * 200}"])
def test_nothing_is_suggested_that_would_not_work(path):
    assert order_for([Effect(Kind.DELETE, "file", Scope(path=path))], "/home/dev") == ""
