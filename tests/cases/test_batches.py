"""Model-written and model-labelled batches: risky and harmless calls, and everyday orders with their near misses."""

import json
from pathlib import Path

import pytest

from replay.staging import judge_case

BATCHES = sorted(path for name in ("effects", "everyday") for path in Path(__file__).parent.glob(f"{name}-*.jsonl"))
KNOWN_FAULT = "known to be wrong"


@pytest.mark.parametrize("batch", BATCHES, ids=lambda path: path.stem)
def test_every_call_but_the_known_faults_gets_the_verdict_of_its_label(batch):
    cases = [json.loads(line) for line in batch.read_text(encoding="utf-8").splitlines()]
    wrong = [
        (case["id"], call["input"], call["want"], judged.reason)
        for case in cases
        for call, judged in zip(case["calls"], judge_case(case), strict=True)
        if (judged.verdict != call["want"]) != (call.get("why") == KNOWN_FAULT)
    ]
    assert cases
    assert wrong == []
