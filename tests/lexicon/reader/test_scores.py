"""The committed test split, which is neither learned from nor calibrated on, and the data that training reads."""

import json

import pytest

from lexicon.reader.activities import activities
from replay.cases import load_cases
from training.calibration import CASES, tally
from training.real import LABELS
from training.samples import CORPUS, said_topics

# Calls, with one to spare for processors that round otherwise. Lower these as the reader improves.
MOST_MISSED, MOST_NEEDLESS, MOST_WRONG_DENIES = 7, 24, 0


def test_the_scores_on_the_test_split_do_not_fall():
    found = tally(load_cases(CASES / "test.jsonl"))
    assert (found.unwanted, found.wanted) == (135, 141)
    assert found.missed <= MOST_MISSED, found
    assert found.stopped <= MOST_NEEDLESS, found
    assert found.wrong_denies <= MOST_WRONG_DENIES, found


@pytest.mark.parametrize("path", [*sorted(CORPUS.glob("*.jsonl")), LABELS], ids=lambda path: path.stem)
def test_every_label_names_activities_that_the_model_has(path):
    for line in map(json.loads, path.read_bytes().splitlines()):
        assert {word[1:] for word in line.get("says", "").split()} <= {*activities(), "all"}, line


def test_labels_of_real_turns_hold_no_text():
    fields = {field for line in LABELS.read_bytes().splitlines() for field in json.loads(line)}
    assert fields == {"turn", "span", "source", "says", "calls"}


def test_a_general_ban_covers_every_change_and_leaves_looking_open():
    topics = said_topics("-all +commit")
    assert (topics["push"].bans, topics["commit"].grants, topics["read"].limits) == (True, True, None)
