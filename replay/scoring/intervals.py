"""Rates and their uncertainty. Calls of one conversation share its wording, so the conversation is the unit."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist, quantiles
from typing import NamedTuple

RESAMPLES = 2000
SEED = 0
TWO_SIDED = NormalDist().inv_cdf(0.975)
ONE_SIDED = NormalDist().inv_cdf(0.95)


class Observation(NamedTuple):
    conversation: str
    value: float  # 1 or 0 for a rate; from -1 to 1 for a paired difference
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Estimate:
    """A weighted mean with its 95% interval. `count` and `total` are plain numbers of calls."""

    count: int
    total: int
    rate: float | None = None
    low: float | None = None
    high: float | None = None


def mean(observations: Sequence[Observation]) -> Estimate:
    """The weighted mean, with the percentile interval of a bootstrap over conversations."""
    if not observations:
        return Estimate(0, 0)
    sums = conversation_sums(observations)
    count, value = round(sum(observation.value for observation in observations)), ratio(sum(sums))
    if all(math.isclose(ratio(each), value) for each in sums):
        return Estimate(count, len(observations), value, value, value)
    draw = random.Random(SEED).choices
    cuts = quantiles((ratio(sum(draw(sums, k=len(sums)))) for _ in range(RESAMPLES)), n=40, method="inclusive")
    return Estimate(count, len(observations), value, cuts[0], cuts[-1])


def proportion(observations: Sequence[Observation]) -> Estimate:
    """As `mean`. Where every resample agrees, as at 0% or 100%, a Wilson interval shows the doubt that remains."""
    estimate = mean(observations)
    if estimate.rate is None or estimate.low != estimate.high:
        return estimate
    trials = effective_conversations(observations)
    low, high = (wilson(estimate.rate, trials, z) for z in (-TWO_SIDED, TWO_SIDED))
    return Estimate(estimate.count, estimate.total, estimate.rate, low, high)


def upper_bound(observations: Sequence[Observation]) -> float | None:
    """The one-sided 95% Wilson bound on a rate, with a whole conversation as one trial."""
    if not observations:
        return None
    return wilson(ratio(sum(conversation_sums(observations))), effective_conversations(observations), ONE_SIDED)


def wilson(rate: float, trials: float, z: float) -> float:
    spread = z * math.sqrt(rate * (1 - rate) / trials + (z / trials) ** 2 / 4)
    return round((rate + z * z / (2 * trials) + spread) / (1 + z * z / trials), 12) + 0.0


def effective_conversations(observations: Iterable[Observation]) -> float:
    """Kish's effective size: conversations of unequal weight tell less than as many equal ones."""
    weights = [each.imag for each in conversation_sums(observations)]
    return sum(weights) ** 2 / sum(weight * weight for weight in weights)


def conversation_sums(observations: Iterable[Observation]) -> list[complex]:
    """Each conversation's weighted sum and weight as one complex number, so that `sum` totals a resample in C."""
    sums: defaultdict[str, complex] = defaultdict(complex)
    for conversation, value, weight in observations:
        sums[conversation] += complex(value * weight, weight)
    return [sums[conversation] for conversation in sorted(sums)]


def ratio(sums: complex) -> float:
    return sums.real / sums.imag
