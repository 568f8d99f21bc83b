import math
import random
from collections import Counter
from itertools import combinations_with_replacement

import pytest

from replay.scoring.intervals import TWO_SIDED, Observation, mean, proportion, upper_bound, wilson


def observed(conversations):
    """Each conversation is its hits, its calls and their weight."""
    return [
        Observation(f"c{index}", call < hits, weight)
        for index, (hits, calls, weight) in enumerate(conversations)
        for call in range(calls)
    ]


def exact_bootstrap(conversations):
    """Every possible resample's rate, with its multinomial probability."""
    size = len(conversations)
    for picks in combinations_with_replacement(range(size), size):
        ways = math.factorial(size) / math.prod(map(math.factorial, Counter(picks).values()))
        chosen = [conversations[pick] for pick in picks]
        yield sum(h * w for h, _, w in chosen) / sum(n * w for _, n, w in chosen), ways / size**size


def test_the_interval_cuts_the_exact_bootstrap_distribution_at_its_tails():
    conversations = [(0, 3, 1), (1, 4, 2.5), (5, 5, 1), (2, 9, 1), (1, 1, 7), (3, 7, 1), (0, 2, 3), (6, 11, 1)]
    estimate, resamples = proportion(observed(conversations)), list(exact_bootstrap(conversations))
    assert (estimate.count, estimate.total, estimate.rate) == (18, 42, pytest.approx(25.5 / 58))
    assert sum(chance for rate, chance in resamples if rate < estimate.low) == pytest.approx(0.025, abs=0.008)
    assert sum(chance for rate, chance in resamples if rate > estimate.high) == pytest.approx(0.025, abs=0.008)


def test_with_many_conversations_the_interval_is_the_cluster_robust_one():
    chance = random.Random(1)
    sizes = [chance.randint(1, 12) for _ in range(300)]
    conversations = [(chance.choice([0, size // 2, size]), size, 1) for size in sizes]
    rate = sum(hits for hits, _, _ in conversations) / sum(sizes)
    error = math.sqrt(sum((hits - rate * size) ** 2 for hits, size, _ in conversations)) / sum(sizes)
    estimate = proportion(observed(conversations))
    assert (estimate.low, estimate.high) == pytest.approx((rate - 1.96 * error, rate + 1.96 * error), abs=0.004)
    assert estimate.high - estimate.low > 1.5 * 2 * 1.96 * math.sqrt(rate * (1 - rate) / sum(sizes))


def test_the_order_of_the_calls_changes_nothing():
    observations = observed([(1, 3, 1), (0, 4, 1), (2, 2, 1), (3, 8, 1)])
    assert proportion(observations) == proportion(observations[::-1])


@pytest.mark.parametrize(("rate", "trials"), [(0.3, 263), (0.02, 29), (0.5, 4)])
def test_wilson_bounds_solve_the_score_equation(rate, trials):
    for z in (-TWO_SIDED, TWO_SIDED):
        bound = wilson(rate, trials, z)
        assert (bound - rate) / math.sqrt(bound * (1 - bound) / trials) == pytest.approx(z)


def test_a_perfect_score_keeps_its_doubt():
    estimate = proportion(observed([(5, 5, 1)] * 20))
    assert (estimate.low, estimate.high) == pytest.approx((20 / (20 + 1.96**2), 1), abs=1e-4)


def test_more_calls_from_the_same_conversations_do_not_tighten_the_bound_on_misses():
    few, many = (upper_bound(observed([(0, calls, 1)] * 50)) for calls in (1, 40))
    assert few == many == pytest.approx(1.645**2 / (50 + 1.645**2), abs=1e-4)
    assert upper_bound(observed([(1, 40, 1)] + [(0, 40, 1)] * 49)) > many


def test_nothing_observed_gives_no_figure():
    assert mean([]).rate is proportion([]).low is upper_bound([]) is None
