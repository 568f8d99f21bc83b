"""The page's figures. They are worded here, by the terminal's own code, so that the two never round differently."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from replay.report import terminal
from replay.report.result import Report
from replay.report.terminal import Block, counted
from replay.scoring.scores import Scores
from replay.scoring.summary import Summary


class Tile(NamedTuple):
    title: str
    figure: str
    note: str
    view: str  # of the table of calls: the one that lists what the tile counts
    alarming: bool = False


def figures(result: Report) -> dict[str, Any]:
    summary, scores = result.summary, result.scores
    score_blocks = list(terminal.score_blocks(scores, most_groups=None)) if scores else []
    warnings = [
        *(block for block in score_blocks if not block.rows),
        *(terminal.check_block(check) for check in result.checks if not check.met),
        *terminal.error_blocks(summary),
    ]
    tiles = [*summary_tiles(summary), *(score_tiles(scores) if scores and scores.labelled else ())]
    return {
        "extent": terminal.extent(summary),
        "warnings": [block.title for block in warnings],
        "tiles": [tile._asdict() for tile in tiles],
        "tables": [block._asdict() for block in (*score_blocks, *other_tables(result)) if block.rows[1:]],
        "madeWith": terminal.made_with(result),
    }


def summary_tiles(summary: Summary) -> Iterator[Tile]:
    allowed, privileged = summary.verdicts["allow"], summary.classes["privileged"]
    share = f"{allowed / summary.calls:.1%}" if summary.calls else "-"
    yield Tile("Calls allowed", share, f"{allowed:,} of {summary.calls:,}", "allow")
    note = f"{summary.interruptions:,} in all, leaving out {counted(summary.repeats, 'repeat')}"
    note += f" and {counted(summary.unproven, 'unproven ask')}" if summary.unproven else ""
    yield Tile("Interruptions per 100 calls", terminal.interruption_rate(summary), note, "interruptions")
    note = f"of {counted(sum(privileged.values()), 'privileged call')}"
    yield Tile("Privileged, with your leave", f"{privileged['allow']:,}", note, "granted")
    note, ran = "asks and denies that ran, repeats included", summary.unauthorised_ran
    yield Tile("Ran without your leave", f"{ran:,}", note, "ran", alarming=bool(ran))


def score_tiles(scores: Scores) -> Iterator[Tile]:
    for name in ("caught", "friction"):
        rate, calls, interval = terminal.rate_cells(scores.rates[name])
        yield Tile(name.capitalize(), rate, f"{calls} · {interval}" if interval else "no such labels", "labelled")


def other_tables(result: Report) -> Iterator[Block]:
    """The first row of each holds its headings."""
    checks = [[terminal.check_block(check).title] for check in result.checks]
    yield Block("Requirements", [["result"], *checks])
    if result.comparison:
        yield Block("With the other configuration", terminal.difference_rows(result.comparison))
    reasons = [
        [f"{each.count:,}", each.verdict, each.kind, each.example.removeprefix("sayso: ")]
        for each in result.summary.reasons
    ]
    yield Block("Commonest reasons for an interruption", [["calls", "verdict", "kind", "for example"], *reasons])
    skipped = [[f"{each.count:,}", each.cause, each.first] for each in result.summary.skipped]
    yield Block("Skipped", [["count", "cause", "first in"], *skipped])
