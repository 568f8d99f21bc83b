"""Samples as tensors, with near misses made from the calls that they speak of."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from lexicon.reader.activities import activities, activity_of
from lexicon.reader.features import CUE_MATCH, FACT_WIDTH, MATCH_WIDTH, Passage
from lexicon.reader.pieces import Pieces
from lexicon.reader.words import stems
from policy.effect import Effect, Mark
from training.samples import GRANTS, LIMITS, Candidate, Sample, usual_effects
from training.variations import varied

_PIECES_IN_BATCH = 1100
_SWAPPED = ("name", "host", "number", "path", "branch")
_NEAR_MISSES = 2  # for each sample
_ROUTINE = 0.4  # the share of the routine samples that an epoch takes
_UNCUED = 0.12  # the share that is shown without cues, so that other words are learned too
_UNASKED = 0.3  # the share of the usual calls that are added to a sample that does not speak of them
_SCOPE = re.compile(r"main|master|develop|upstream|fork|\w/\w+-|feat/|fix/|\d\d|\w\.[a-z]{1,3}\b|repo")
_UNKNOWN = -1.0


@dataclass(slots=True)
class Example:
    """One sample, or several padded to one size. A target of -1 is unknown."""

    states: Tensor  # [piece, width]
    roles: Tensor  # [piece]
    cues: Tensor  # [piece, activity]
    topics: Tensor  # [activity, output]
    weights: Tensor  # [activity]
    activity: Tensor  # [effect]
    facts: Tensor  # [effect, fact]
    matches: Tensor  # [effect, piece, match]
    call: Tensor  # [effect]: the call that it belongs to, from 1
    labels: Tensor  # [call, output]


def epoch_of(samples: Sequence[Sample], splitter: Pieces, rng: random.Random) -> list[Example]:
    """A fresh draw from the samples that are learned from, with fresh variations and near misses."""
    taken = [one for one in samples if not one.held_out and (not one.is_routine or rng.random() < _ROUTINE)]
    pool, found = _names(taken), []
    for sample in varied(taken, rng):
        misses = list(_near_misses(sample, pool, rng))
        made = [*rng.sample(misses, min(len(misses), _NEAR_MISSES)), *_usual(sample, rng)]
        found.append(example := example_of(replace(sample, calls=[*sample.calls, *made]), splitter))
        if rng.random() < _UNCUED:
            example.cues.zero_()
            example.matches[..., CUE_MATCH] = 0
    return found


def batches(found: Sequence[Example], rng: random.Random) -> list[list[Example]]:
    """Examples of about one length go together, so that little is padding."""
    made: list[list[Example]] = [[]]
    for example in sorted(found, key=lambda one: len(one.roles) * rng.uniform(0.93, 1.07)):
        if (len(made[-1]) + 1) * max(len(example.roles), 40) > _PIECES_IN_BATCH:
            made.append([])
        made[-1].append(example)
    rng.shuffle(made)
    return made


def padded(batch: Sequence[Example]) -> Example:
    def stacked(name: str, padding: float = 0) -> Tensor:
        return pad_sequence([getattr(one, name) for one in batch], batch_first=True, padding_value=padding)

    matches = torch.zeros(*stacked("call").shape, stacked("roles").shape[1], MATCH_WIDTH)
    for row, one in zip(matches, batch, strict=True):
        row[: len(one.call), : len(one.roles)] = one.matches
    plain = {name: stacked(name) for name in ("topics", "weights", "activity", "call")}
    plain |= {name: stacked(name).float() for name in ("states", "cues", "facts")}
    return Example(**plain, roles=stacked("roles", -1), matches=matches, labels=stacked("labels", _UNKNOWN))


def example_of(sample: Sample, splitter: Pieces) -> Example:
    calls, passage = sample.calls, Passage(splitter, sample.lead, sample.text, sample.role, sample.lead_role)
    questions = [passage.question(effect, sample.setting) for call in calls for effect in call.effects]
    topics = [sample.topics[name] for name in activities()]
    facts = np.array([np.concatenate([one.facts, one.gist]) for one in questions], dtype=np.float16)
    matches = np.array([one.matches for one in questions], dtype=np.float16)
    return Example(
        states=torch.from_numpy(splitter.vectors(passage.pieces)).bfloat16(),
        roles=torch.from_numpy(passage.roles),
        cues=torch.from_numpy(passage.cues().T).half(),
        topics=_targets([(one.grants, one.standing, one.limits, one.bans) for one in topics]),
        weights=torch.tensor([one.weight for one in topics]),
        activity=torch.tensor([one.activity for one in questions], dtype=torch.long),
        facts=torch.from_numpy(facts).reshape(-1, FACT_WIDTH + splitter.width),
        matches=torch.from_numpy(matches).reshape(-1, len(passage.pieces), MATCH_WIDTH),
        call=torch.tensor([at for at, call in enumerate(calls, 1) for _ in call.effects], dtype=torch.long),
        labels=_targets([_outputs(call.label) for call in calls]),
    )


def _outputs(label: str) -> tuple[bool | None, ...]:
    grants, limits = label in GRANTS, label in LIMITS
    standing, bans = label == "standing" if grants else None, label == "ban" if limits else None
    return grants, standing, None if label == "ungranted" else limits, bans


def _targets(rows: Sequence[tuple[bool | None, ...]]) -> Tensor:
    return torch.tensor([[_UNKNOWN if one is None else float(one) for one in row] for row in rows]).reshape(-1, 4)


def _names(samples: Sequence[Sample]) -> dict[tuple[str, str], list[str]]:
    """The values that each field takes, by activity."""
    pool = defaultdict(list)
    for effect in (effect for sample in samples for call in sample.calls for effect in call.effects):
        for field in _SWAPPED:
            if value := getattr(effect.scope, field):
                pool[activity_of(effect).name, field].append(value)
    return pool


def _near_misses(sample: Sample, pool: dict[tuple[str, str], list[str]], rng: random.Random) -> Iterator[Candidate]:
    """Granted calls, aimed at something else than the target that the user spelled out."""
    spoken = f"{sample.lead}\n{sample.text}".lower()
    for call in sample.calls:
        if call.label != "grant" or len(call.effects) > 1 or not (effect := call.effects[0]).privileged:
            continue
        for field in _SWAPPED:
            old = getattr(effect.scope, field)
            if len(old) > 1 and old.lower().removeprefix(f"{sample.setting.home}/") in spoken:
                new = rng.choice(pool[activity_of(effect).name, field])
                if not any(part in spoken for part in stems(new)[-1:]):
                    yield Candidate((_aimed(effect, field, old, new),), "ungranted")


def _aimed(effect: Effect, field: str, old: str, new: str) -> Effect:
    via = tuple(tuple(word.replace(old, new) for word in command) for command in effect.via)
    context = tuple(word.replace(old, new) for word in effect.scope.context)
    return replace(effect, scope=replace(effect.scope, context=context, **{field: new}), via=via)


def _usual(sample: Sample, rng: random.Random) -> Iterator[Candidate]:
    """The calls that agents most often make unasked, labelled by what the sample says of their activities."""
    text = f"{sample.lead[-200:]} {sample.text}".lower()
    names_scope = _SCOPE.search(text) is not None
    spoken = {activity_of(effect).name for call in sample.calls for effect in call.effects}
    for name, effect in usual_effects(sample.setting.branch).items():
        topic = sample.topics[name]
        if name in spoken or (topic.grants and topic.limits) or topic.weight < 1:
            continue
        if (topic.grants or topic.limits) and not names_scope and (name != "edit" or topic.grants):
            grant, limit = "standing" if topic.standing else "grant", "ban" if topic.bans else "hold"
            is_on_trunk = Mark.PROTECTED in effect.marks and sample.topics["pr"].grants
            yield from [] if is_on_trunk else [Candidate((effect,), grant if topic.grants else limit)]
        elif topic.grants is False and topic.limits is False and rng.random() < _UNASKED:
            yield Candidate((effect,), "none")
