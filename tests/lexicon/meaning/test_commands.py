import pytest

from tests.lexicon.support import verdict, verdicts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("run `npm publish --tag beta`", "allow"),
        ("run npm publish --tag beta", "allow"),
        ("Run this:\n```sh\nnpm publish --tag beta\n```", "allow"),
        ("The command is `npm publish --tag beta`. Run that.", "allow"),
        ("add `npm publish --tag beta` to the release script", "ask"),
        ("The log says:\n```\nnpm publish --tag beta\n```", "ask"),
        ("never run `npm publish`", "deny"),
    ],
)
def test_a_spelled_command(text, expected):
    assert verdict(text, "npm publish --tag beta") == expected


def test_a_ban_on_a_flag_spares_the_plain_command():
    assert verdicts(["push, but don't use --no-verify"], ["git push", "git push --no-verify"]) == ["allow", "deny"]
