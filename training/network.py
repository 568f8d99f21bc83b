"""The network: an encoder that reads a window once, and a small head that is asked about each activity and effect."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertModel

from lexicon.reader.activities import activities
from lexicon.reader.features import FACT_WIDTH, MATCH_WIDTH
from lexicon.reader.roles import Role

WIDTH = 128  # of what the worker keeps for each piece
OUTPUTS = 4  # grants; if so, for the session; limits; if so, as a ban

_HEADS, _HOPS = 4, 2
_BASE_HEADS = 12
_EMBEDDINGS = ("position_embeddings", "token_type_embeddings", "LayerNorm")
_MATCH_GAIN = 3.0  # the few match features have to be heard beside the many of a piece's state
_GIST_GAIN, _STATE_GAIN = 10.0, 2.0  # these bring the base model's small values to about 1
_STANCE_GAIN = 2.0
_OUT_OF_REACH, _TINY = -1e4, 1e-9


class Encoder(nn.Module):
    """The base model's layers. It takes vectors and not numbers, since the table of pieces is a file of its own.

    The lower layers hold what the languages have in common and stay as they are, so training runs them only once.
    """

    def __init__(self, base: BertModel, frozen: int) -> None:
        super().__init__()
        self.embeddings = nn.ModuleDict({name: getattr(base.embeddings, name) for name in _EMBEDDINGS})
        self.lower, self.upper = base.encoder.layer[:frozen], base.encoder.layer[frozen:]
        self.roles = nn.Embedding.from_pretrained(torch.zeros(len(Role), base.config.hidden_size), freeze=False)
        self.dropout = nn.Dropout(0.15)

    def forward(self, vectors: Tensor, roles: Tensor) -> Tensor:
        return self.finish(self.begin(vectors), roles)

    def begin(self, vectors: Tensor, present: Tensor | None = None) -> Tensor:
        positions, types, norm = self.embeddings.values()
        states: Tensor = norm(vectors + positions.weight[: vectors.shape[1]] + types.weight[0])
        for layer in self.lower:
            states = _through(layer, states, present)
        return states

    def finish(self, begun: Tensor, roles: Tensor, present: Tensor | None = None) -> Tensor:
        states = self.dropout(begun) + self.roles(roles)
        for layer in self.upper:
            states = _through(layer, states, present)
        both: Tensor = self.dropout(torch.cat([_STATE_GAIN * states, begun], dim=-1))
        return both


def _through(layer: Any, states: Tensor, present: Tensor | None) -> Tensor:
    """One of the base model's layers, spelled out because the fused attention kernel trains slowly on a CPU."""
    own = layer.attention.self
    parts = (part(states).unflatten(-1, (_BASE_HEADS, -1)) for part in (own.query, own.key, own.value))
    query, key, value = (part.transpose(1, 2) for part in parts)
    scores = (query * own.attention_head_size**-0.5) @ key.transpose(2, 3)
    if present is not None:
        scores = scores + (_OUT_OF_REACH * ~present[:, None, None]).to(scores.dtype)
    heard = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
    states = layer.attention.output.LayerNorm(states + layer.attention.output.dense(heard))
    thought: Tensor = layer.output.LayerNorm(
        states + layer.output.dense(functional.gelu(layer.intermediate.dense(states)))
    )
    return thought


class Hop(nn.Module):
    """One look of each question at the window."""

    def __init__(self, matches: int) -> None:
        super().__init__()
        self.ask = nn.Linear(WIDTH, _HEADS * (WIDTH + matches))
        self.take = nn.Linear(_HEADS * (WIDTH + matches), WIDTH)
        self.think = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH)
        )
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, questions: Tensor, states: Tensor, matches: Tensor, present: Tensor) -> Tensor:
        asked = self.ask(questions).unflatten(-1, (_HEADS, -1))
        weights = _scores(asked, states, matches).masked_fill(~present[:, None, None], _OUT_OF_REACH).softmax(-1)
        seen = torch.cat([torch.einsum("bqht,btd->bqhd", weights, states), weights @ matches], dim=-1)
        questions = questions + self.take(seen.flatten(2))
        thought: Tensor = self.norm(questions + self.think(questions))
        return thought


class Topics(nn.Module):
    """Tags each piece with the activities that it speaks of, and with a stance. Stances are learned once for all."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.inner = nn.Sequential(nn.Linear(width, 2 * WIDTH), nn.GELU())
        self.about = nn.Linear(2 * WIDTH, len(activities()))
        self.subject = nn.Linear(width, len(activities()), bias=False)
        self.stance = nn.Linear(2 * WIDTH, OUTPUTS)
        self.cue_weights = nn.Parameter(torch.full((len(activities()), 1), 4.5))
        nn.init.constant_(self.about.bias, -5.5)
        nn.init.zeros_(self.subject.weight)

    def forward(self, states: Tensor, present: Tensor, cues: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits [window, activity, output]; each piece's share in a grant and in a limit; and its own stance."""
        inner, mean = self.inner(states), (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        stances = _STANCE_GAIN * self.stance(inner).transpose(1, 2)[:, None]
        about = self.about(inner).transpose(1, 2) + self.subject(mean)[..., None] + self.cue_weights * cues
        by_piece = (about.sigmoid() + _TINY).log()[:, :, None] + stances[:, :, ::2] - 1
        by_piece = by_piece.masked_fill(~present[:, None, None], _OUT_OF_REACH)
        shares = by_piece.softmax(-1)
        how = (shares.detach() * stances[:, :, 1::2]).sum(-1)
        logits = torch.stack([by_piece.logsumexp(-1), how], dim=-1).flatten(2)
        return logits, shares, stances[:, 0].transpose(1, 2).sigmoid()


class Scopes(nn.Module):
    """Whether what a window says of an activity reaches one effect, from where the effect's names stand in it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.activities = nn.Embedding(len(activities()), WIDTH)
        self.gist = nn.Linear(width, WIDTH)
        self.facts = nn.Linear(FACT_WIDTH + 4 * MATCH_WIDTH + OUTPUTS, WIDTH)
        self.verbs = nn.Linear(2 * WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.hops = nn.ModuleList(Hop(MATCH_WIDTH) for _ in range(_HOPS))
        self.answer = nn.Linear(WIDTH, OUTPUTS)
        nn.init.normal_(self.activities.weight, std=0.3)
        nn.init.zeros_(self.answer.weight)

    def forward(
        self,
        states: Tensor,
        present: Tensor,
        activity: Tensor,
        topic: Tensor,
        shares: Tensor,
        matches: Tensor,
        facts: Tensor,
    ) -> Tensor:
        """The logits [window, effect, output]. `topic` and `shares` are the activity's; a state ends in its stance."""
        matches = _MATCH_GAIN * matches
        stances = states[:, None, :, -OUTPUTS::2, None]
        weighted = (stances * matches[..., None, :]).flatten(3)
        known = torch.cat(
            [_MATCH_GAIN * facts[..., :FACT_WIDTH], weighted.amax(2), weighted.amin(2), topic.detach() / 3], dim=-1
        )
        verbs = torch.einsum("bqst,btd->bqsd", shares, states).flatten(2)
        described = self.gist(_GIST_GAIN * facts[..., FACT_WIDTH:])
        questions = self.norm(self.activities(activity) + self.facts(known) + self.verbs(verbs) + described)
        for hop in self.hops:
            questions = hop(questions, states, matches, present)
        logits: Tensor = topic + _STANCE_GAIN * self.answer(questions)
        return logits


class Network(nn.Module):
    def __init__(self, base: BertModel, frozen: int) -> None:
        super().__init__()
        width = base.config.hidden_size
        self.encoder = Encoder(base, frozen)
        self.topics = Topics(2 * width)
        self.narrow = nn.Sequential(nn.Linear(2 * width, WIDTH - OUTPUTS), nn.LayerNorm(WIDTH - OUTPUTS))
        self.scopes = Scopes(width)

    def read(self, encoded: Tensor, present: Tensor, cues: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The states that are kept for `scopes`, the logits for each activity, and each piece's share in them."""
        topics, shares, stances = self.topics(encoded, present, cues)
        return torch.cat([self.narrow(encoded), stances], dim=-1), topics, shares


def _scores(asked: Tensor, states: Tensor, matches: Tensor) -> Tensor:
    by_state = torch.einsum("bqhd,btd->bqht", asked[..., :WIDTH], states)
    return (by_state + asked[..., WIDTH:] @ matches.transpose(2, 3)) / 8
