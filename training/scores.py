"""How well the network alone reads the samples that it did not learn from."""

import random
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from lexicon.reader.activities import activities
from lexicon.reader.pieces import Pieces
from training.batches import Example, batches, example_of, padded
from training.fit import begin, predict
from training.network import Network
from training.samples import Sample

_OUTPUTS = ("grant", "standing", "limit", "ban")


def report(network: Network, samples: Sequence[Sample], splitter: Pieces) -> Iterator[str]:
    for source in ("corpus", "real"):
        held = [example_of(one, splitter) for one in samples if one.held_out and one.is_real == (source == "real")]
        if held:
            begin(network, held)
            yield from (f"{source} {asked}: {summary(*found)}" for asked, found in outcomes(network, held).items())


@torch.no_grad()
def outcomes(network: Network, found: Sequence[Example]) -> dict[str, tuple[Tensor, Tensor]]:
    """The probabilities and the labels, for activities and for calls."""
    made = [(batch, *predict(network, batch)) for batch in map(padded, batches(found, random.Random(0)))]
    privileged = slice(activities()["commit"].number, activities()["resume"].number)
    return {
        "activities": (
            torch.cat([topics[:, privileged].flatten(0, 1) for _, topics, _ in made]),
            torch.cat([batch.topics[:, privileged].flatten(0, 1) for batch, _, _ in made]),
        ),
        "calls": (
            torch.cat([calls.flatten(0, 1) for _, _, calls in made]),
            torch.cat([batch.labels.flatten(0, 1) for batch, _, _ in made]),
        ),
    }


def summary(found: Tensor, wanted: Tensor) -> str:
    """For each output, its average precision, and its precision and recall at even odds."""
    parts = []
    for column, name in enumerate(_OUTPUTS):
        known = wanted[:, column] >= 0
        odds, order = found[known, column].sigmoid().sort(descending=True)
        truth = wanted[known, column][order]
        if total := float(truth.sum()):
            precision = truth.cumsum(0) / torch.arange(1, len(truth) + 1)
            hits, said = float(truth[odds > 0.5].sum()), max(int((odds > 0.5).sum()), 1)
            average = float((precision * truth).sum()) / total
            parts.append(f"{name} {average:.3f} ({hits / said:.2f}/{hits / total:.2f} of {total:.0f})")
    return ", ".join(parts)
