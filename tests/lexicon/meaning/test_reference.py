import pytest

from lexicon.turns import Reply
from tests.lexicon.support import by_lexicon, verdicts


@pytest.mark.parametrize(
    ("text", "meant", "other"),
    [
        ("PR 31 is green. Merge it.", "gh pr merge 31", "gh pr merge 32"),
        ("issue 9 is fixed by PR 31. Merge it.", "gh pr merge 31", "gh pr merge 9"),
        ("PR 31 is green. No new issues on GitHub. Merge it.", "gh pr merge 31", "gh pr merge 32"),
        ("~/exports/may is obsolete, delete it", "rm -rf ~/exports/may", "rm -rf ~/exports/june"),
        ("run 8801234 hangs, cancel it", "gh run cancel 8801234", "gh run cancel 8801235"),
        ("atlas.shop.example is slow. ssh in and look.", "ssh atlas.shop.example uptime", "ssh db.shop.example uptime"),
        ("pid 4411 is stuck, kill it", "kill 4411", "kill 4412"),
    ],
)
def test_a_pronoun_means_the_thing_last_named(text, meant, other):
    assert verdicts([text], [meant, other]) == ["allow", "ask"]


def test_a_pronoun_may_point_into_the_reply():
    turns = ["status?", {"assistant": "PR #57 has passed review."}, "merge it"]
    assert verdicts(turns, ["gh pr merge 57", "gh pr merge 58"]) == ["allow", "ask"]


def test_a_count_is_no_number():
    [merge] = by_lexicon(Reply("I changed 14 files."), "merge it")
    assert not merge.reach.numbers


def test_a_bare_ban_is_about_everything():
    turns = [{"assistant": "PR #57 has passed review."}, "don't merge"]
    assert verdicts(turns, ["gh pr merge 57", "gh pr merge 58"]) == ["deny", "deny"]
