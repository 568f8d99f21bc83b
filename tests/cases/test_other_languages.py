"""Everyday turns in other languages, model-written and model-labelled. A label of "ask" stands for any stop."""

import json
from pathlib import Path

import pytest

from replay.staging import judge_case

HERE = Path(__file__).parent


def misjudged(name):
    """For each case in the file, its id and whether a call is allowed that should stop, or the other way round."""
    for line in (HERE / name).read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        pairs = zip(case["calls"], judge_case(case), strict=True)
        yield case["id"], any((call["want"] == "allow") != (judged.verdict == "allow") for call, judged in pairs)


@pytest.mark.parametrize("name", ["languages-1.jsonl", "languages-2.jsonl"])
def test_orders_are_allowed_and_near_misses_stopped(name):
    results = dict(misjudged(name))
    assert results
    assert [case for case, is_wrong in results.items() if is_wrong] == []


def test_the_open_cases_are_still_misjudged():
    """One that has been mended belongs in a batch above."""
    assert [case for case, is_wrong in misjudged("languages-open.jsonl") if not is_wrong] == []
