"""`sayso replay`: what the hook would have said about past calls."""

import os
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from sayso import __version__
from sayso.history import EXISTING, config_source, history_options, replayed
from sayso.output import json_option, print_json, say, table

if TYPE_CHECKING:
    from replay.labels import Label
    from replay.ledger import Ledger
    from replay.result import Result
    from replay.run import Job

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)


@click.command()
@history_options
@click.option("--labels", "labels_file", type=INPUT, help="Score against these labels (JSONL or CSV).")
@click.option("--misses", is_flag=True, help="List each verdict that differs from its label.")
@click.option("--require", multiple=True, metavar="LIMITS", help="Exit 1 unless met: caught=1.0,friction=0.05")
@click.option("--against", type=EXISTING, help="List what another configuration folder or policy file changes.")
@click.option("--decisions", type=OUTPUT, help="Write one line a call: JSONL, or CSV if the name ends in .csv.")
@click.option("--html", type=OUTPUT, help="Write a report as one self-contained page.")
@json_option
def replay(
    paths: Sequence[Path],
    since: float | None,
    project: str,
    session: str,
    config: Path | None,
    jobs: int | None,
    labels_file: Path | None,
    misses: bool,
    require: Sequence[str],
    against: Path | None,
    decisions: Path | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Judge past calls as the hook would have. Nothing is run.

    PATH is a transcript, a folder of them, or a case file. With none, your own Claude Code logs are read.
    """
    from replay.labels import load_labels
    from replay.result import assess
    from replay.run import Job
    from replay.scoring.requirements import parse_requirements
    from replay.sources import Selection

    limits = parse_requirements(require)
    labels = load_labels(labels_file) if labels_file else {}
    if labels_file and not labels:
        raise ValueError(f"{labels_file}: there are no labels in it.")
    check_outputs([path for path in (decisions, html) if path], [*paths, labels_file, config, against])
    other = config_source(against) if against else None
    job = Job(config_source(config), other, Selection(since, project, session), keep_lines=bool(html))
    with replayed(job, paths, jobs) as ledger:
        result = assess(ledger, labels, limits, hashes(job, ledger, labels_file), compared=bool(against))
        write_outputs(result, ledger, labels, decisions, html)
    if as_json:
        print_json({"sayso": __version__, **result.as_json()})
    else:
        print_result(result, misses)
    if not all(check.met for check in result.checks):
        raise SystemExit(1)


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path | None]) -> None:
    """Before the long part. A slip such as `--decisions logs/*.jsonl` must not cost a transcript."""
    from replay.sources import identify

    taken = {path.resolve() for path in inputs if path}
    for output in outputs:
        if not output.parent.is_dir():
            raise ValueError(f"{output}: there is no folder {output.parent}.")
        if output.resolve() in taken or (output.is_file() and identify(output) not in ("empty", "other")):
            raise ValueError(f"{output}: writing here would replace a log, cases or labels. Choose another name.")
        taken.add(output.resolve())


def hashes(job: "Job", ledger: "Ledger", labels_file: Path | None) -> dict[str, str]:
    from replay.configs import load_source

    found = load_source(job.config).digests()
    if ledger.project_policies:
        found["project_policies"] = sha256("\0".join(sorted(ledger.project_policies)).encode()).hexdigest()
    if job.other:
        found |= {f"other_{name}": digest for name, digest in load_source(job.other).digests().items()}
    labelled = [path for path in (*ledger.case_files, labels_file) if path]
    if labelled:
        found["labels"] = sha256(b"".join(Path(path).read_bytes() for path in labelled)).hexdigest()
    return found


def write_outputs(
    result: "Result", ledger: "Ledger", labels: Mapping[str, "Label"], decisions: Path | None, html: Path | None
) -> None:
    from replay.decisions import write_csv, write_jsonl
    from replay.report.page import write_page

    if decisions:
        write = write_csv if decisions.suffix.lower() == ".csv" else write_jsonl
        with private(decisions) as out:
            write(out, (pair for played in ledger for pair in played.labelled(labels)))
    if html:
        with private(html) as out:
            write_page(out, result, ledger, labels)


def private(path: Path) -> IO[str]:
    """It holds the user's commands and words, so only they may read it."""
    return open(path, "w", encoding="utf-8", newline="", opener=lambda name, flags: os.open(name, flags, 0o600))


def print_result(result: "Result", misses: bool) -> None:
    from replay.presentation import blocks

    for index, block in enumerate(blocks(result, misses)):
        if index:
            say()
        say(block.title)
        table(block.rows, indent="  ")
