"""What changes when the same calls are judged under another configuration."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from replay.judged import Judged
from replay.scoring.intervals import Estimate, Observation, mean
from replay.scoring.scores import METRICS, Scored


@dataclass(frozen=True, slots=True)
class Change:
    tool_use_id: str
    conversation: str
    tool: str
    call: str
    before: str
    after: str
    reason: str  # under the other configuration


@dataclass(frozen=True, slots=True)
class Comparison:
    """Each difference is the other configuration's rate less the current one's."""

    changes: list[Change]
    differences: dict[str, Estimate]


def compare(pairs: Iterable[tuple[Judged, Judged]], scored: Sequence[Scored]) -> Comparison:
    changes, others = [], {}
    shifts: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0])
    for call, other in pairs:
        shift = shifts[call.conversation]
        shift[0] += other.interrupts - call.interrupts
        shift[1] += 1
        if other.verdict != call.verdict:
            others[identity(call)] = other
            changes.append(
                Change(
                    call.tool_use_id, call.conversation, call.tool, call.call, call.verdict, other.verdict, other.reason
                )
            )
    # One observation a conversation gives the same bootstrap as one a call, and holds no call in memory.
    by_conversation = [Observation(name, net / calls, calls) for name, (net, calls) in shifts.items()]
    net, calls = (sum(shift[index] for shift in shifts.values()) for index in (0, 1))
    differences = {"interruptions": replace(mean(by_conversation), count=net, total=calls)}
    if scored:
        after = [replace(one, call=others.get(identity(one.call), one.call)) for one in scored]
        differences |= {name: paired_difference(name, scored, after) for name in METRICS}
    return Comparison(changes, differences)


def identity(call: Judged) -> tuple[str, str, str]:
    return call.file, call.conversation, call.tool_use_id


def paired_difference(name: str, before: Sequence[Scored], after: Sequence[Scored]) -> Estimate:
    metric = METRICS[name]
    return mean(
        [
            Observation(old.call.conversation, metric.counts(new) - metric.counts(old), old.weight)
            for old, new in zip(before, after, strict=True)
            if metric.over(old)
        ]
    )
