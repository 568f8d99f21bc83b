"""The HTML report. Log text travels as JSON and reaches the page only as text nodes."""

from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import IO, Any

import orjson

from replay.judged import Judged
from replay.labels import Label
from replay.report.figures import figures
from replay.report.result import Report
from replay.report.terminal import short
from replay.results import Played, Results

FOLDER = Path(__file__).parent
SCRIPTS = ("dom.js", "figures.js", "charts.js", "conversation.js", "detail.js", "filters.js", "calls.js", "main.js")
ROUTINE_LENGTH = 200  # of an allowed read or write, which are nearly all of a large page


def write_page(out: IO[str], result: Report, results: Results, labels: Mapping[str, Label]) -> None:
    style = asset("page.css")
    script = "\n".join(['"use strict";', *map(asset, SCRIPTS)])
    parts = {"style": style, "script": script, "style_hash": digest(style), "script_hash": digest(script)}
    before, after = (Template(half).substitute(parts) for half in asset("page.html").split("$data"))
    out.write(f'{before}{{"figures":{embedded(figures(result))},"conversations":[')
    for index, played in enumerate(results):
        out.write(("," if index else "") + embedded(conversation(played, labels)))
    out.write(f"]}}{after}")


def conversation(played: Played, labels: Mapping[str, Label]) -> dict[str, Any]:
    """Each line is stored once, and calls refer to it by its index."""
    calls = [entry(call, label, played.others.get(call.tool_use_id)) for call, label in played.labelled(labels)]
    first, lines = played.calls[0], list(map(tuple, played.lines))
    return {"id": first.conversation, "project": first.project, "lines": lines, "calls": calls}


def entry(call: Judged, label: Label | None, other: Judged | None) -> dict[str, Any]:
    """A call as the page holds it. Empty fields are left out."""
    fields: dict[str, Any] = {
        "id": call.tool_use_id,
        "time": call.time,
        "tool": call.tool,
        "call": call.call,
        "verdict": call.verdict,
        "class": call.call_class,
        "kinds": kinds_of(call),
        "heard": call.heard,
        "subagent": call.subagent,
        "label": label and {"want": label.want, "note": note_of(label)},
        "other": other and other.verdict != call.verdict and other.verdict,
    }
    if call.stopped or call.call_class == "privileged" or label:
        fields |= {
            "reason": call.reason,
            "quotes": [quote._asdict() for quote in call.quotes],
            "apart": "repeat" if call.repeat else "unproven" if call.unproven else "",
            "unauthorised": call.ran_unauthorised,
            "outcome": call.outcome,
            "branch": call.branch,
        }
    else:
        fields["call"] = short(call.call, ROUTINE_LENGTH)
    return {key: value for key, value in fields.items() if value}


def note_of(label: Label) -> str:
    return f"{label.why} (topic: {label.topic})".lstrip() if label.topic else label.why


def kinds_of(call: Judged) -> list[str]:
    """The kind that stopped the call, then its privileged kinds. A call with neither goes by its class."""
    deciding = [call.deciding_kind] if call.stopped and call.deciding_kind else []
    return list(dict.fromkeys([*deciding, *call.kinds])) or [call.call_class]


def embedded(value: object) -> str:
    """The value as JSON with no `<` in it, so that nothing can end the script element that holds it."""
    return orjson.dumps(value).decode().replace("<", r"\u003c")


def asset(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def digest(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
