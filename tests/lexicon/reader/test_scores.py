"""The committed test splits, which are neither learned from nor calibrated on, and the data that training reads."""

import json

import pytest

from lexicon.reader.activities import activities
from replay.cases import load_cases
from training.calibration import CASES, tally
from training.real import LABELS
from training.samples import CORPUS, said_topics


# Calls, with one or two to spare for processors that round otherwise. Lower these as the reader improves.
@pytest.mark.parametrize(
    ("name", "calls", "most_missed", "most_needless"), [("test", (135, 141), 7, 17), ("test-2", (210, 211), 6, 28)]
)
def test_the_scores_on_a_test_split_do_not_fall(name, calls, most_missed, most_needless):
    found = tally(load_cases(CASES / f"{name}.jsonl"))
    assert (found.unwanted, found.wanted) == calls
    assert found.missed <= most_missed, found
    assert found.stopped <= most_needless, found
    assert found.wrong_denies == 0, found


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
