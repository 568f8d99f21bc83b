import pytest

from lexicon.syntax.layout import Voice, lines, sentences

OWN, QUOTED, CODE = Voice


def voices(text):
    return [(line.text, line.voice) for line in lines(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see\n```sh\nmake up\n```\nthanks", [("see", OWN), ("make up", CODE), ("thanks", OWN)]),
        ("~~~python\npush()\n~~~", [("push()", QUOTED)]),
        ("````\n```\npush\n```\n````\nwhy", [("push", CODE), ("why", OWN)]),
        ("```\nmake up\n\nnever push", [("make up", CODE), ("never push", OWN)]),
        ("try this: ```\nmake up\n```", [("try this:", OWN), ("make up", CODE)]),
        ("run ```make up``` now", [("run `make up` now", OWN)]),
        ("hm <pasted_content id='1'>push it</pasted_content> why", [("hm", OWN), ("push it", QUOTED), ("why", OWN)]),
        ("<pasted_content>\npush\n\nmerge", [("push", QUOTED), ("merge", QUOTED)]),
        ("@@ -1 +1 @@\n+push it\nthoughts?", [("@@ -1 +1 @@", QUOTED), ("+push it", QUOTED), ("thoughts?", OWN)]),
        ('"ship it\nright now"\nshe wrote', [("ship it", QUOTED), ("right now", QUOTED), ("she wrote", OWN)]),
        ("> push it", [("push it", QUOTED)]),
        ("Ana [09:15] push it", [("Ana [09:15] push it", QUOTED)]),
        ("<ana> push it", [("<ana> push it", QUOTED)]),
        ("$ make up", [("make up", CODE)]),
        ("look\n\n    make up", [("look", OWN), ("make up", CODE)]),
        ("- [x] push\n- [ ] merge", [("push", QUOTED), ("merge", OWN)]),
        ("DO. NOT. PUSH.", [("DO NOT PUSH.", OWN)]),
        ("**never** push", [("never push", OWN)]),
    ],
)
def test_voices(text, expected):
    assert voices(text) == expected


def test_items_have_labels_and_depths():
    found = lines("## Steps\n1. build\n   - lint\n(b) tag\nOption 3: wait\n| 4 | ship | soon |")
    assert [(line.text, line.item, line.label, line.depth) for line in found] == [
        ("Steps", False, "", 2),
        ("build", True, "1", 0),
        ("lint", True, "", 3),
        ("tag", True, "b", 0),
        ("wait", True, "3", 0),
        ("ship", True, "4", 0),
    ]


def test_a_lone_number_picks_an_option():
    assert voices("2. but no push") == [("option 2. but no push", OWN)]


@pytest.mark.parametrize("text", ["# Never\n- push\n- merge\n\n```\nls\n```\n> hi", "- push\n- tag", "```\nls\n```"])
def test_a_byte_order_mark_and_crlf_change_nothing(text):
    assert lines("\ufeff" + text.replace("\n", "\r\n")) == lines(text)


def test_a_ban_survives_wrapping(directives):
    assert directives("The release branch is shared with two other teams this week, so do not\npush") == "ban push"


@pytest.mark.parametrize(
    "expected",
    [
        ["Fix app.py.", "Then push!", "Ok?"],
        ["Run `a. b` in ../up, e.g. twice (no. more)."],
        ['He said "stop. now."', "Carry on."],
        ['An open " quote.', "More."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected
