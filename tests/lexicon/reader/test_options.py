"""Which options the readers are shown after a short answer."""

import pytest

from lexicon.reader.options import chosen
from tests.lexicon.support import verdicts

OPTIONS = ("apples", "beans", "corn")
REPLIES = [
    "Done. I can do:\n1. apples\n2. beans\n   - soaked\n3. corn\n\nWhich?",
    "Done. I can do:\r\n1) apples\r\n2) beans\r\n3) corn\r\nWhich?",
    "**Option A:** apples\nThey keep.\n\n**Option B:** beans\n\n**Option C:** corn\n\nWhich?",
    "I can do (a) apples, (b) beans or (c) corn. Which?",
    "Earlier:\n1. soup\n2. rice\n\nNow:\n1. apples\n2. beans\n3. corn\nWhich?",
    "I can do:\n- apples\n- beans\n- corn\nWhich?",
]


@pytest.mark.parametrize("reply", REPLIES)
@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        *((answer, "beans") for answer in ("2", "b", "B.", "option 2 pls", "the middle one", "2で", "давай второй")),
        *((answer, "apples corn") for answer in ("1 and 3", "delete 1, 3", "1 和 3", "a and c")),
        ("1-2", "apples beans"),
        ("the last one", "corn"),
    ],
)
def test_only_the_picked_options_are_left(reply, answer, kept):
    left = chosen(reply, answer)
    assert [option for option in OPTIONS if option in left] == kept.split()
    assert left.endswith("Which?")


@pytest.mark.parametrize(
    "answer",
    ["yes", "all but 2", "not 1", "4", "add 2 tests", "add a test", "v1.2 is out", "first, fix the lint", "what is 2?"],
)
def test_any_other_answer_is_read_against_the_whole_reply(answer):
    assert chosen(REPLIES[0], answer) == REPLIES[0]


def test_an_option_that_was_passed_over_is_not_granted():
    offer = "I could delete these from origin:\n1. exp/canvas\n2. exp/webgl (3 unmerged commits)\n3. chore/lint"
    assert verdicts([{"assistant": offer}, "delete 1 and 3"], ["git push origin --delete exp/webgl"]) == ["ask"]


@pytest.mark.parametrize(
    ("reply", "answer", "kept", "dropped"),
    [
        ("#41 (retries) is approved. #42 has changes requested.", "merge the approved one", "#41", "#42"),
        ("Two are idle: i-0a11 (notebook) and i-0b22 (load generator).", "stop the generator", "i-0b22", "i-0a11"),
        ("The big ones are es-scratch (41 GB) and pg-main (18 GB).", "es-scratch can go", "es-scratch", "pg-main"),
        ("PR #35 von Jorinde und PR #38 von Malte.", "Den von Jorinde bitte", "#35", "#38"),
    ],
)
def test_a_description_passes_over_the_other_things_of_its_sort(reply, answer, kept, dropped):
    assert kept in chosen(reply, answer)
    assert dropped not in chosen(reply, answer)


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Don't merge #11 yet. #12 is green.", "merge it"),
        ("#11 is green. #12 is green too.", "merge the green one"),
        ("I pushed fix/cart. #12 is green.", "green is good, go on"),
        ("#11 is green. Shall I open #12 again?", "green at last, yes"),
    ],
)
def test_words_that_single_out_no_rival_leave_the_reply_whole(reply, answer):
    assert chosen(reply, answer) == reply
