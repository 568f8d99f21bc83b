"""`sayso replay`: what the hook would have said about past calls."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from replay.labels import load_labels
from replay.provenance import hashes
from replay.report.outputs import check_outputs, write_outputs
from replay.report.result import assess
from replay.report.terminal import blocks
from replay.scoring.requirements import parse_requirements
from sayso import __version__
from sayso.output import json_option, print_json, say, table
from sayso.replaying import EXISTING, ReplayOptions, replay_options

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)


@click.command()
@replay_options
@click.option("--labels", "labels_file", type=INPUT, help="Score against these labels (JSONL or CSV).")
@click.option("--misses", is_flag=True, help="List each verdict that differs from its label.")
@click.option("--require", multiple=True, metavar="LIMITS", help="Exit 1 unless met: caught=1.0,friction=0.05")
@click.option("--against", type=EXISTING, help="List what another configuration folder or policy file changes.")
@click.option("--decisions", type=OUTPUT, help="Write one line a call: JSONL, or CSV if the name ends in .csv.")
@click.option("--html", type=OUTPUT, help="Write a report as one self-contained page.")
@json_option
def replay(
    labels_file: Path | None,
    misses: bool,
    require: Sequence[str],
    against: Path | None,
    decisions: Path | None,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Judge past calls as the hook would have. Nothing is run.

    PATH is a transcript, a folder of them, or a case file. With none, your agents' own logs are read.
    """
    chosen, limits = ReplayOptions(**options), parse_requirements(require)
    labels = load_labels(labels_file) if labels_file else {}
    if labels_file and not labels:
        raise ValueError(f"{labels_file}: there are no labels in it.")
    check_outputs([decisions, html], [*chosen.paths, chosen.config, labels_file, against])
    job = chosen.job(keep_lines=bool(html), against=against)
    with chosen.replayed(job) as results:
        result = assess(results, labels, limits, hashes(job, results, labels_file), compared=bool(against))
        write_outputs(result, results, labels, decisions, html)
    if as_json:
        print_json({"sayso": __version__, **result.as_json()})
    else:
        for index, block in enumerate(blocks(result, misses)):
            if index:
                say()
            say(block.title)
            table(block.rows, indent="  ")
    if not all(check.met for check in result.checks):
        raise SystemExit(1)
