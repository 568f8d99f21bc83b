from typing import get_args

import pytest

from lexicon.schema import Target
from tests.lexicon.support import by_lexicon, edit, verdict, verdicts


@pytest.mark.parametrize(
    ("text", "facet", "values"),
    [
        ("push it to release/4.1", "branches", {"release/4.1"}),
        ("push to upstream", "remotes", {"upstream"}),
        ("close 88 as a duplicate of 70", "numbers", {"88"}),
        ("merge https://github.com/acme/site/pull/19", "repos", {"acme/site"}),
        ("promote the build from staging to production", "environments", {"production"}),
        ("scale cart to 3 replicas in the shop namespace", "contexts", {"shop"}),
        ("restart caddy on atlas", "hosts", {"atlas"}),
        ("ssh to atlas", "hosts", {"atlas"}),
        ("release v2.3.0", "versions", {"2.3.0"}),
        ("delete old.log in /var/shop", "paths", {"/var/shop/old.log"}),
        ("kill 40112", "numbers", {"40112"}),
        ("email the totals to lee@shop.example", "names", {"lee@shop.example"}),
    ],
)
def test_words_become_a_scope(text, facet, values):
    assert values in [one.reach.facets.get(facet) for one in by_lexicon(text)]


@pytest.mark.parametrize("target", get_args(Target))
def test_a_team_may_use_every_target(target, tmp_path):
    entry = f'version = 1\n[actions.frob]\nverbs = ["frobnicate"]\nmeans = ["publish"]\ntarget = "{target}"\n'
    (tmp_path / "team.toml").write_text(entry)
    assert [one.rule for one in by_lexicon("PR 4 is on gpu1. frobnicate it", folder=tmp_path)] == ["frob"]


def test_a_ban_on_a_known_kind_of_file_spares_the_rest():
    calls = [edit("tests/test_cart.py"), edit("src/cart.py")]
    assert verdicts(["fix the cart, but don't touch the tests"], calls) == ["deny", "allow"]


def test_only_keeps_edits_to_the_named_folder():
    assert verdicts(["only edit docs/"], [edit("docs/cart.md"), edit("src/cart.py")]) == ["allow", "deny"]


def test_an_exception_to_a_ban_on_edits_frees_those_files_and_grants_nothing_else():
    calls = [edit("docs/cart.md"), edit("src/cart.py"), "git push"]
    spared, *others = verdicts(["Don't edit anything except docs/."], calls)
    assert spared == "allow" and "allow" not in others


def test_what_is_excepted_from_a_permission_is_not_allowed():
    assert verdict("you can push to any branch except release/4", "git push origin release/4") != "allow"


def test_an_exception_is_taken_out_of_a_permission(lexicon_alone):
    calls = ["git push origin fix/tax", "git push origin release/4"]
    assert verdicts(["you can push to any branch except release/4"], calls) == ["allow", "deny"]


def test_a_push_follows_an_earlier_switch():
    assert verdict("switch to main and push", "git push origin main") == "allow"


@pytest.mark.parametrize(("text", "expected"), [("push", "ask"), ("push and skip the hooks", "allow")])
def test_skipping_a_check_has_to_be_named(text, expected):
    assert verdict(text, "git push --no-verify") == expected
