"""The training loop. It runs on a CPU, or on a GPU where there is one."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields

import torch
from torch import Tensor
from torch.nn import functional

from training.batches import Example, batches, padded
from training.network import Network

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

_WARM_UP, _COOL_DOWN = 0.02, 0.7  # shares of the whole
_LAYER_DECAY = 0.95
_SUREST = 50.0


@dataclass(frozen=True, slots=True)
class Recipe:
    epochs: int = 18
    frozen: int = 4  # of the 12 layers
    rate: float = 1.4e-4
    head_rate: float = 7e-4


def fit(network: Network, draw: Callable[[], Sequence[Example]], recipe: Recipe, rng: random.Random) -> Iterator[str]:
    """Learn from what `draw` gives for each epoch, and yield a line of progress after it."""
    torch.set_flush_denormal(True)
    optimiser = torch.optim.AdamW(_groups(network, recipe), weight_decay=0.05, fused=True)
    rates = [group["lr"] for group in optimiser.param_groups]
    for epoch in range(recipe.epochs):
        began, total = time.monotonic(), 0.0
        begin(network, found := draw())
        network.train()
        work = batches(found, rng)
        for step, batch in enumerate(map(padded, work), 1):
            done = (epoch + step / len(work)) / recipe.epochs
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / _WARM_UP, 1, (1 - done) / _COOL_DOWN)
            loss = _loss(*predict(network, batch), batch)
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimiser.step()
            total += loss.item()
        network.eval()
        yield f"epoch {epoch + 1}: loss {total / len(work):.3f} in {time.monotonic() - began:.0f} s"


@torch.no_grad()
def begin(network: Network, found: Sequence[Example]) -> None:
    """Run the frozen layers, and keep their states in the place of each example's vectors."""
    for batch in batches(found, random.Random(0)):
        together = _on_device(padded(batch))
        with torch.autocast(DEVICE, torch.bfloat16):
            states = network.encoder.begin(together.states, together.roles >= 0).cpu().bfloat16()
        for example, own in zip(batch, states, strict=True):
            example.states = own[: len(example.roles)].clone()


def predict(network: Network, batch: Example) -> tuple[Tensor, Tensor]:
    """The logits for each activity and for each call."""
    on = _on_device(batch)
    present = on.roles >= 0
    with torch.autocast(DEVICE, torch.bfloat16):
        encoded = network.encoder.finish(on.states, on.roles.clamp(min=0), present).float()
    states, topics, shares = network.read(encoded, present, on.cues.transpose(1, 2))
    if not on.call.shape[1]:
        return topics.cpu(), torch.zeros_like(batch.labels)
    own = torch.arange(len(states))[:, None], on.activity
    effects = network.scopes(states, present, on.activity, topics[own], shares.detach()[own], on.matches, on.facts)
    return topics.cpu(), _of_calls(effects.cpu(), batch)


def _on_device(batch: Example) -> Example:
    return Example(**{field.name: getattr(batch, field.name).to(DEVICE) for field in fields(batch)})


def _of_calls(effects: Tensor, batch: Example) -> Tensor:
    """A call is granted if all its effects are, and limited if any is."""
    belongs = (batch.call[:, None] == torch.arange(1, batch.labels.shape[1] + 1)[:, None])[..., None]
    least = torch.where(belongs, effects[:, None], _SUREST).amin(2)
    most = torch.where(belongs, effects[:, None], -_SUREST).amax(2)
    return torch.cat([least[..., :2], most[..., 2:]], dim=-1)


def _loss(topics: Tensor, calls: Tensor, batch: Example) -> Tensor:
    by_topic = (_surprise(topics, batch.topics) * batch.weights[..., None]).sum()
    return (by_topic + _surprise(calls, batch.labels).sum()) / 16


def _surprise(found: Tensor, wanted: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(found, wanted.clamp(min=0), reduction="none") * (wanted >= 0)


def _groups(network: Network, recipe: Recipe) -> list[dict[str, object]]:
    """Lower layers learn more slowly, and what is new learns fastest."""
    encoder = network.encoder
    for part in (encoder.embeddings, encoder.lower):
        part.requires_grad_(False)
    layers = enumerate(reversed(encoder.upper))
    new = (network.narrow, network.topics, network.scopes)
    return [
        *({"params": layer.parameters(), "lr": recipe.rate * _LAYER_DECAY**depth} for depth, layer in layers),
        {"params": encoder.roles.parameters(), "lr": recipe.head_rate},
        {"params": [weight for part in new for weight in part.parameters()], "lr": recipe.head_rate},
    ]
