"""Limits on the scores, as in `--require caught=1.0,friction=0.05`."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from replay.scoring.scores import METRICS, Scores
from replay.scoring.summary import Summary

INTERRUPTIONS = "interruptions"
REQUIREMENT = re.compile(r"([a-z_-]+) *= *(\d+(?:\.\d*)?|\.\d+) *(%?)")


@dataclass(frozen=True, slots=True)
class Requirement:
    name: str
    bound: str  # "at least" or "at most"
    limit: float
    value: float | None  # None when no call bears on it; an unmeasured requirement is not met
    met: bool


def parse_requirements(texts: Iterable[str]) -> dict[str, float]:
    limits = {}
    for item in (item.strip() for text in texts for item in text.split(",")):
        match = REQUIREMENT.fullmatch(item.lower())
        if not match:
            raise ValueError(f"--require: cannot read {item!r}. Write it as caught=1.0,friction=0.05.")
        name, limit = match[1].replace("-", "_"), float(match[2])
        if name != INTERRUPTIONS and name not in METRICS:
            raise ValueError(
                f"--require: there is no score {name!r}. Choose from {', '.join(METRICS)}, {INTERRUPTIONS}."
            )
        if name != INTERRUPTIONS and match[3]:
            limit /= 100
        if name != INTERRUPTIONS and limit > 1:
            raise ValueError(f"--require: {item!r} is above 1. Write a share (0.05) or a percentage (5%).")
        limits[name] = limit
    return limits


def check(name: str, limit: float, summary: Summary, scores: Scores | None) -> Requirement:
    if name == INTERRUPTIONS:
        value, floor = summary.interruptions_per_100, False
    else:
        value, floor = scores.rates[name].rate if scores else None, METRICS[name].higher_is_better
    met = value is not None and (math.isclose(value, limit) or (value > limit) == floor)
    return Requirement(name, "at least" if floor else "at most", limit, value, met)
