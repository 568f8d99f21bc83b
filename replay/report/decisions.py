"""The `--decisions` file: one line a call, as JSON or CSV."""

import csv
from collections.abc import Iterable
from typing import IO, Any

import orjson

from replay.judged import Judged
from replay.labels import Label

VERSION = 1
FORMULA_STARTS = ("=", "+", "-", "@")

Labelled = Iterable[tuple[Judged, Label | None]]


def decision_fields(call: Judged, label: Label | None = None) -> dict[str, Any]:
    return {
        "version": VERSION,
        "tool_use_id": call.tool_use_id,
        "verdict": call.verdict,
        "class": call.call_class,
        "kinds": call.kinds,
        "reason": call.reason,
        "repeat": call.repeat,
        "rule": call.rule,
        "tool": call.tool,
        "call": call.call,
        "outcome": call.outcome,
        "subagent": call.subagent,
        "conversation": call.conversation,
        "time": call.time,
        "project": call.project,
        "branch": call.branch,
        "file": call.file,
        "want": label.want if label else None,
        "unproven": call.unproven,
    }


def write_jsonl(out: IO[str], calls: Labelled) -> None:
    for call, label in calls:
        line = orjson.dumps(decision_fields(call, label)).decode()
        # Many readers split lines at these three as well.
        print(line.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085"), file=out)


def write_csv(out: IO[str], calls: Labelled) -> None:
    writer = csv.writer(out)
    for index, (call, label) in enumerate(calls):
        fields = decision_fields(call, label)
        if not index:
            writer.writerow(fields)
        writer.writerow(map(cell, fields.values()))


def cell(value: object) -> object:
    """The value for a CSV cell. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, tuple):
        return " ".join(value)
    if isinstance(value, str) and (value.lstrip().startswith(FORMULA_STARTS) or value.startswith(("\t", "\r"))):
        return f"'{value}"
    return value
