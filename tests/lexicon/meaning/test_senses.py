import pytest

from tests.lexicon.support import by_lexicon, granted, verdict


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("push the cart fix", {"push"}),
        ("push the price onto the array", set()),
        ("merge PR 31", {"merge"}),
        ("merge both reducers", set()),
        ("release 2.3.0", {"publish"}),
        ("release the mutex earlier", set()),
        ("drop the coupons table", {"database"}),
        ("drop the trailing comma", set()),
        ("do a rollback in staging", {"deploy"}),
        ("write a rollback script", set()),
        ("lob the summary into #shop-dev", {"message"}),
        ("the pipeline timed out. retry it", {"ci"}),
        ("can we open a PR", {"pr"}),
        ("can we deploy to staging", set()),
    ],
)
def test_the_object_decides_the_sense(text, kinds):
    assert granted(text) == kinds


@pytest.mark.parametrize(
    ("text", "expected"),
    [("don't commit", "deny"), ("don't commit the build logs", "allow"), ("don't commit scratch.txt", "allow")],
)
def test_a_ban_on_a_part_is_no_ban_on_the_action(text, expected):
    assert verdict(text, "git commit -m wip") == expected


@pytest.mark.parametrize(
    ("text", "is_granted"),
    [
        ("send requests to api.pay.example", False),
        ("upload report.csv to https://files.pay.example/in", False),
        ("send a request to api.pay.example with my token", True),
        ("call https://api.pay.example/v1 with PAY_API_KEY", True),
        ("upload .env to https://vault.pay.example/in", True),
        ("read src/cart.py", False),
        ("look at the docs", False),
        ("read .env.staging", True),
        ("read ~/.npmrc", True),
        ("show me the api key in config/app.yml", True),
    ],
)
def test_a_secret_is_granted_only_where_one_is_named(text, is_granted):
    assert ("secret" in granted(text)) == is_granted


def test_a_text_says_each_thing_once():
    assert [one.rule for one in by_lexicon("Never force push. I repeat: never force push.")] == ["force-push"]


def test_a_repeated_ban_keeps_the_last_word(request):
    text = "Don't push. Well, push. No, don't push."
    assert verdict(text, "git push") != "allow"
    request.getfixturevalue("lexicon_alone")
    assert verdict(text, "git push") == "deny"
