import pytest

from lexicon.syntax.phrases import Form, expand, inflect
from lexicon.syntax.shapes import host_in
from lexicon.syntax.tokens import tokenise


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t push", ["do not", "push"]),
        ("feel free to force-push", ["feel free to", "force push"]),
        ("commit && push", ["commit", "and", "push"]),
        ("commit/push", ["commit", "and/or", "push"]),
        ("fix/deploy", ["fix/deploy"]),
        ("pr12", ["pr", "12"]),
        ("PR sixty four", ["pr", "64"]),
        ("issue two fourteen", ["issue", "214"]),
        ("Ana's fork", ["ana", "'s", "fork"]),
        ("note: *never*", ["note", ":", "never"]),
        ("test ./...", ["test", "./..."]),
    ],
)
def test_words_and_phrases(text, expected, vocabulary):
    assert [token.text for token in tokenise(text, vocabulary)] == expected


@pytest.mark.parametrize(
    ("word", "tag"),
    [
        ("418", "@number"),
        ("#7", "@cued"),
        ("v2.1.0", "@version"),
        ("OPS-31", "@ticket"),
        ("--no-verify", "@flag"),
        ("s3://logs/a", "@bucket"),
        ("db.example.com", "@host"),
        ("~/notes", "@path"),
        ("@src/app.ts", "@path"),
        ("fix/header", "@branchlike"),
        ("cache7", "@numbered"),
        ("9fceb02", "@sha"),
        ("https://github.com/a/b/pull/3", "@pr"),
        ("`make up`", "@code"),
        ("`DROP TABLE a`", "@sql_drop_code"),
    ],
)
def test_shapes(word, tag, vocabulary):
    (token,) = tokenise(word, vocabulary)
    assert tag in token.tags


def test_a_quoted_word_is_a_name(vocabulary):
    (token,) = tokenise("`never`", vocabulary)
    assert token.tags == {"@literal", "@ident"}


@pytest.mark.parametrize("address", ["https://me@Box.dev:22/a", "me@box.dev:/srv"])
def test_hosts(address):
    assert host_in(address) == "box.dev"


def test_a_line_stands_for_each_choice():
    assert list(expand(["A|{b|c} {d|}"])) == ["a", "b d", "b", "c d", "c"]


def test_verbs_bend():
    assert {("tagged", Form.PAST), ("tagging", Form.GERUND), ("tags", Form.THIRD)} <= set(inflect("tag"))
    assert ("rolling back", Form.GERUND) in inflect("roll back")
