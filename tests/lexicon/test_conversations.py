"""Whole conversations in the case format, written and labelled by a model. Each has words that are easy to misread."""

import json
from pathlib import Path

import pytest

from replay.staging import judge_case

CASES = [json.loads(line) for line in Path(__file__).with_name("conversations.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_each_call_gets_its_label(case):
    assert [str(one.verdict) for one in judge_case(case)] == [call["want"] for call in case["calls"]]
