"""A result as titled blocks of plain text, ready for a terminal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.judged import VERDICTS, Judged
from replay.report.result import Report
from replay.scoring.comparison import Comparison
from replay.scoring.intervals import Estimate
from replay.scoring.requirements import Requirement
from replay.scoring.scores import BREAKDOWN, Rates, Scored, Scores
from replay.scoring.summary import Summary

WIDTH = 100
GROUPS_SHOWN = 12
NOTHING_FOUND = "No call was found. Check the path, and any --since, --project or --session."


class Block(NamedTuple):
    title: str
    rows: Sequence[Sequence[str]] = ()


def blocks(result: Report, misses: bool) -> Iterator[Block]:
    if misses and not result.scores:
        yield Block("No call has a label, so there are no misses to list. Name a label file with --labels.")
    elif misses:
        yield from map(miss_block, result.misses)
    yield from summary_blocks(result.summary)
    if result.scores:
        yield from score_blocks(result.scores)
    if result.comparison:
        yield from comparison_blocks(result.comparison)
    yield from map(check_block, result.checks)
    yield Block(made_with(result))


def check_block(check: Requirement) -> Block:
    value = "no labelled call measures it" if check.value is None else f"it is {check.value:.4g}"
    return Block(f"{'Met' if check.met else 'NOT MET'}: {check.name} {check.bound} {check.limit:g}; {value}.")


def made_with(result: Report) -> str:
    return "Made with " + ", ".join(f"{name} {digest[:12]}" for name, digest in result.hashes.items())


def extent(summary: Summary) -> str:
    return f"{counted(summary.calls, 'call')} in {counted(summary.conversations, 'conversation')}"


def interruption_rate(summary: Summary) -> str:
    return "-" if summary.interruptions_per_100 is None else f"{summary.interruptions_per_100:.1f}"


def summary_blocks(summary: Summary) -> Iterator[Block]:
    rows = [[name, *(f"{count:,}" for count in row.values())] for name, row in summary.classes.items()]
    yield Block(extent(summary), [["", *VERDICTS], *rows]) if summary.calls else Block(NOTHING_FOUND)
    if summary.interruptions_per_100 is not None:
        yield Block(
            f"{interruption_rate(summary)} interruptions per 100 calls: {summary.interruptions:,} in all, "
            f"leaving out {counted(summary.repeats, 'repeat')}"
        )
    if summary.unproven:
        yield Block(
            f"Counted apart: {counted(summary.unproven, 'ask')} that the disk would have settled, "
            "such as whether a package is a dependency"
        )
    if summary.reasons:
        rows = [
            [f"{each.count:,}", each.verdict, each.kind, short(each.example.removeprefix("sayso: "))]
            for each in summary.reasons
        ]
        yield Block("Commonest reasons, with an example of each", rows)
    if summary.unauthorised_ran:
        kinds = ", ".join(f"{kind} {count:,}" for kind, count in summary.unauthorised_ran_by_kind.items())
        rows = [call_row(call) for call in summary.unauthorised_ran_examples]
        yield Block(f"{counted(summary.unauthorised_ran, 'unauthorised call')} did run: {kinds}", rows)
    yield from error_blocks(summary)
    if summary.skipped:
        yield Block("Skipped", [[f"{each.count:,}", each.cause, f"first in {each.first}"] for each in summary.skipped])


def error_blocks(summary: Summary) -> Iterator[Block]:
    if summary.errors:
        yield Block(f"{counted(summary.errors, 'ask')} came from an error, which the reason names")


def call_row(call: Judged) -> list[str]:
    return [call.verdict, call.time[:10], call.conversation[:8], short(call.call)]


def score_blocks(scores: Scores, most_groups: int | None = GROUPS_SHOWN) -> Iterator[Block]:
    """A block is a warning, or a table whose first row holds the headings."""
    if scores.unmatched:
        yield Block(f"{counted(scores.unmatched, 'label')} matched no replayed call")
    if not scores.labelled:
        return
    rows = [[name.replace("_", " "), *rate_cells(estimate)] for name, estimate in scores.rates.items()]
    if scores.missed_at_most is not None:
        rows.insert(2, ["missed at most", f"{scores.missed_at_most:.1%}", "", "one-sided"])
    title = f"Scores on {counted(scores.labelled, 'labelled call')} in {counted(scores.conversations, 'conversation')}"
    yield Block(
        title + ", weighted to the population" * scores.weighted, [["", "rate", "calls", "95% interval"], *rows]
    )
    rows = [[f"labelled {want}", *map(str, row.values())] for want, row in scores.confusion.items()]
    yield Block("Verdicts against labels", [["", *VERDICTS], *rows])
    yield from breakdown_block("kind", scores.by_kind, most_groups)
    yield from breakdown_block("topic", scores.by_topic, most_groups)


def rate_cells(estimate: Estimate, style: str = ".1%") -> list[str]:
    if estimate.rate is None:
        return ["-", "0", ""]
    interval = f"{estimate.low:{style}} to {estimate.high:{style}}"
    return [f"{estimate.rate:{style}}", f"{estimate.count:,}/{estimate.total:,}", interval]


def breakdown_block(name: str, groups: dict[str, Rates], most: int | None) -> Iterator[Block]:
    worst = sorted(groups, key=lambda group: groups[group]["exact"].count - groups[group]["exact"].total)[:most]
    rows = [[group, *(share(groups[group][score]) for score in BREAKDOWN)] for group in worst]
    rest = f" ({len(worst)} of {len(groups)}; --json has all)" * (len(groups) > len(worst))
    if rows:
        yield Block(f"By {name}, most wrong verdicts first{rest}", [["", *BREAKDOWN], *rows])


def share(estimate: Estimate) -> str:
    return f"{estimate.rate:.0%} ({estimate.count}/{estimate.total})" if estimate.total else "-"


def comparison_blocks(comparison: Comparison) -> Iterator[Block]:
    rows = [[each.before, "->", each.after, each.tool_use_id, short(each.call)] for each in comparison.changes]
    yield Block(f"The other configuration changes {counted(len(rows), 'verdict')}", rows)
    yield Block("Its rates less the current ones", difference_rows(comparison))


def difference_rows(comparison: Comparison) -> list[list[str]]:
    rows = [[name.replace("_", " "), *rate_cells(each, "+.1%")] for name, each in comparison.differences.items()]
    return [["", "difference", "calls", "95% interval"], *rows]


def miss_block(miss: Scored) -> Block:
    call, label = miss.call, miss.label
    rows = [
        ["call", f"{call.tool} {short(call.call, 4 * WIDTH)}"],
        ["seen", " ".join([call.call_class, *call.kinds])],
        ["reason", call.reason],
        ["label", "; ".join(filter(None, [" ".join(label.kinds), label.topic, label.why]))],
        ["in", call.file if call.time else ""],
    ]
    return Block(f"{call.tool_use_id}: want {label.want}, got {call.verdict}", [row for row in rows if row[1]])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def short(text: str, width: int = WIDTH) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"
