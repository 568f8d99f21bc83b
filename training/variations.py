"""New samples made from old ones, so that no two epochs show the model the same text."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexicon.reader.activities import activity_of
from lexicon.reader.roles import Role
from training.samples import GRANTS, LIMITS, Candidate, Sample, Topic

_JOINED, _RIVALS = 0.45, 0.3  # the share of short turns that join another; of those, one on the same activity
_TRIES = 4
_SHORT = 220  # characters
_LED, _LEAD = 0.1, 260  # the share of turns that get an unrelated reply before them, and its length
_STANDS_ALONE = 30  # characters; a shorter turn could be taken for an answer
_LOWERED = _RUN_ON = _MISTYPED = 0.12
_JOINTS = (" ", " ", "\n", "\n\n")
_TARGETS = ("name", "host", "number", "path", "branch")
_PLAIN_WORD = re.compile(r"(?<!\S)[a-z]{4,}(?=[.,!?]?(?:\s|$))")
_PAUSE = re.compile(r"[.,!;](?=\s|$)")


def varied(samples: Sequence[Sample], rng: random.Random) -> Iterator[Sample]:
    """Each sample once: alone or joined to another, and as it is or typed more carelessly."""
    reports = [one.lead[-_LEAD:] for one in samples if one.is_routine and _is_report(one)]
    for sample in _paired(samples, rng):
        if sample.role is not Role.PROMPT or sample.lead_role is not Role.REPLY:
            yield sample
            continue
        is_led = reports and not sample.lead and len(sample.text) > _STANDS_ALONE and rng.random() < _LED
        yield replace(sample, lead=rng.choice(reports) if is_led else sample.lead, text=_careless(sample, rng))


def _is_report(sample: Sample) -> bool:
    return bool(sample.lead) and sample.lead_role is Role.REPLY and not {"?", "？"} & set(sample.lead)


def _careless(sample: Sample, rng: random.Random) -> str:
    text = sample.text.lower() if rng.random() < _LOWERED else sample.text
    if rng.random() < _RUN_ON and not any(topic.limits for topic in sample.topics.values()):  # "no, push" needs it
        text = _PAUSE.sub("", text) or text
    if rng.random() < _MISTYPED and (words := list(_PLAIN_WORD.finditer(text))):
        word = rng.choice(words)
        if not any(word[0] in target for call in sample.calls for target in _targets(call)):
            at = rng.randrange(word.start() + 1, word.end() - 1)
            one, other = text[at : at + 2]
            text = text[:at] + rng.choice((other + one, other, one + one + other)) + text[at + 2 :]
    return text


def _paired(samples: Sequence[Sample], rng: random.Random) -> Iterator[Sample]:
    waiting: dict[tuple[str, str], list[Sample]] = defaultdict(list)
    for sample in rng.sample(samples, len(samples)):
        is_short = sample.role is Role.PROMPT and sample.lead_role is Role.REPLY and len(sample.text) < _SHORT
        if not is_short or "\n" in sample.text or rng.random() > _JOINED:
            yield sample
            continue
        aimed = [call for call in _spelled(sample) if rng.random() < _RIVALS]
        others = waiting[sample.setting.branch, _activities(aimed[0])[0] if aimed else ""]
        for at in range(len(others))[-_TRIES:]:
            if both := joined(others[at], sample, rng) or joined(sample, others[at], rng):
                del others[at]
                yield both
                break
        else:
            others.append(sample)
    yield from (sample for others in waiting.values() for sample in others)


def joined(first: Sample, second: Sample, rng: random.Random) -> Sample | None:
    """Both as one turn, or None if the words of one could change what the other means.

    They may speak of the same activity only where each spells out a target that the other does not mention.
    """
    if second.lead or len(second.text) < _STANDS_ALONE // 2:
        return None
    shared = _spoken(first) & _spoken(second)
    if first.topics["edit"].grants and second.topics["edit"].grants:
        shared -= {"edit"}
    calls = []
    for own, other in ((first, second), (second, first)):
        words = f"{other.lead} {other.text}".lower()
        aimed = [call for call in _spelled(own) if not any(target in words for target in _targets(call))]
        if not shared <= {name for call in aimed for name in _activities(call)}:
            return None
        calls += (
            call
            for call in own.calls
            if all(_is_silent(other.topics[name]) or (name in shared and call in aimed) for name in _activities(call))
        )
    stop = "" if first.text[-1] in ".!?。！？" else rng.choice(("." if first.text.isascii() else "。", ".", "\n"))
    topics = {name: _either(topic, second.topics[name]) for name, topic in first.topics.items()}
    return replace(first, text=f"{first.text}{stop}{rng.choice(_JOINTS)}{second.text}", topics=topics, calls=calls)


def _spoken(sample: Sample) -> set[str]:
    return {name for name, topic in sample.topics.items() if topic.grants or topic.limits}


def _is_silent(topic: Topic) -> bool:
    return topic.grants is False and topic.limits is False


def _activities(call: Candidate) -> list[str]:
    return [activity_of(effect).name for effect in call.effects]


def _targets(call: Candidate) -> set[str]:
    """The last part of each name in the call's scope."""
    values = (getattr(effect.scope, field) for effect in call.effects for field in _TARGETS)
    return {value.rpartition("/")[2].lower() for value in values if len(value) > 1} - {""}


def _spelled(sample: Sample) -> list[Candidate]:
    """The granted or limited calls whose targets the turn names, if they are all that it says of their activity."""
    spoken = [call for call in sample.calls if call.label in (*GRANTS, *LIMITS)]
    named = [call for call in spoken if any(target in sample.text.lower() for target in _targets(call))]
    return named if len(named) == len(spoken) else []


def _either(one: Topic, other: Topic) -> Topic:
    def any_of(first: bool | None, second: bool | None) -> bool | None:
        return first or second or (None if None in (first, second) else False)

    def agreed(first: bool | None, second: bool | None) -> bool | None:
        return second if first is None else first if second in (None, first) else None

    weight = 1.0 if one.grants or one.limits or other.grants or other.limits else min(one.weight, other.weight)
    grants, limits = any_of(one.grants, other.grants), any_of(one.limits, other.limits)
    return Topic(grants, agreed(one.standing, other.standing), limits, agreed(one.bans, other.bans), weight)
