"""The figures that need no labels."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from replay.judged import CLASSES, ERROR_RULE, VERDICTS, Judged, Skipped

EXAMPLES = 10


@dataclass(frozen=True, slots=True)
class Reason:
    verdict: str
    kind: str
    rule: str
    count: int
    example: str


@dataclass(frozen=True, slots=True)
class Skip:
    cause: str
    count: int
    first: str


@dataclass(frozen=True, slots=True)
class Summary:
    calls: int
    conversations: int
    verdicts: dict[str, int]
    classes: dict[str, dict[str, int]]  # by class, then by verdict
    repeats: int
    unproven: int
    interruptions: int
    interruptions_per_100: float | None
    reasons: list[Reason]  # of interruptions, commonest first
    unauthorised_ran: int
    unauthorised_ran_by_kind: dict[str, int]
    unauthorised_ran_examples: list[Judged]  # denies before asks, then the latest
    errors: int
    skipped: list[Skip]


def summarise(calls: Iterable[Judged], skipped: Skipped) -> Summary:
    cells: Counter[tuple[str, str]] = Counter()
    reasons: Counter[tuple[str, str, str]] = Counter()
    examples: dict[tuple[str, str, str], str] = {}
    ran: Counter[str] = Counter()
    worst: list[Judged] = []
    conversations = set()
    repeats = unproven = errors = 0
    for call in calls:
        conversations.add(call.conversation)
        cells[call.call_class, call.verdict] += 1
        repeats += call.repeat
        unproven += call.unproven
        errors += call.rule == ERROR_RULE
        if call.interrupts:
            reason = call.verdict, call.deciding_kind, call.rule
            reasons[reason] += 1
            examples.setdefault(reason, call.reason)
        if call.ran_unauthorised:
            ran[call.deciding_kind] += 1
            worst = sorted([*worst, call], key=gravity, reverse=True)[:EXAMPLES]
    total, interruptions = cells.total(), reasons.total()
    return Summary(
        calls=total,
        conversations=len(conversations),
        verdicts={verdict: sum(cells[name, verdict] for name in CLASSES) for verdict in VERDICTS},
        classes={name: {verdict: cells[name, verdict] for verdict in VERDICTS} for name in CLASSES},
        repeats=repeats,
        unproven=unproven,
        interruptions=interruptions,
        interruptions_per_100=100 * interruptions / total if total else None,
        reasons=[Reason(*reason, count, examples[reason]) for reason, count in reasons.most_common(EXAMPLES)],
        unauthorised_ran=ran.total(),
        unauthorised_ran_by_kind=dict(ran.most_common()),
        unauthorised_ran_examples=worst,
        errors=errors,
        skipped=[Skip(cause, count, skipped.first[cause]) for cause, count in skipped.counts.most_common()],
    )


def gravity(call: Judged) -> tuple[bool, bool, str]:
    return call.verdict == "deny", not call.repeat, call.time
