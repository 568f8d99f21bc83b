"""The files that a replay writes."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO

from hook.store.files import private
from replay.labels import Label
from replay.report.decisions import write_csv, write_jsonl
from replay.report.page import write_page
from replay.report.result import Report
from replay.results import Results
from replay.sources import identify


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Raises ValueError for an output that has no folder, or would replace an input, a log, cases or labels."""
    taken = {path.resolve() for path in inputs if path}
    for output in filter(None, outputs):
        if not output.parent.is_dir():
            raise ValueError(f"{output}: there is no folder {output.parent}.")
        if output.resolve() in taken or (output.is_file() and identify(output) not in ("empty", "other")):
            raise ValueError(f"{output}: writing here would replace a log, cases or labels. Choose another name.")
        taken.add(output.resolve())


def write_outputs(
    result: Report, results: Results, labels: Mapping[str, Label], decisions: Path | None, html: Path | None
) -> None:
    if decisions:
        write = write_csv if decisions.suffix.lower() == ".csv" else write_jsonl
        with created(decisions) as out:
            write(out, (pair for played in results for pair in played.labelled(labels)))
    if html:
        with created(html) as out:
            write_page(out, result, results, labels)


def created(path: Path) -> IO[str]:
    """The file, open for writing. Only its owner may read a new one, since it holds their commands and words."""
    return open(path, "w", encoding="utf-8", newline="", opener=private)
