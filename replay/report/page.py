"""The HTML report. Log text travels as JSON and reaches the page only as text nodes."""

from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import IO, Any

import orjson

from replay.excerpts import quoted, recent
from replay.labels import Label
from replay.ledger import Ledger, Played
from replay.report.result import Result

FOLDER = Path(__file__).parent
SCRIPTS = ("dom.js", "figures.js", "charts.js", "detail.js", "calls.js", "main.js")
TURNS_SHOWN = 3
ROUTINE_LENGTH = 200  # of an allowed read or write, which are nearly all of a large page


def write_page(out: IO[str], result: Result, ledger: Ledger, labels: Mapping[str, Label]) -> None:
    style = asset("page.css")
    script = "\n".join(['"use strict";', *map(asset, SCRIPTS)])
    parts = {"style": style, "script": script, "style_hash": digest(style), "script_hash": digest(script)}
    before, after = (Template(half).substitute(parts) for half in asset("page.html").split("$data"))
    out.write(f'{before}{{"result":{embedded(result.as_json() | {"misses": []})},"conversations":[')
    for index, played in enumerate(ledger):
        out.write(("," if index else "") + embedded(conversation(played, labels)))
    out.write(f"]}}{after}")


def conversation(played: Played, labels: Mapping[str, Label]) -> dict[str, Any]:
    """Each line is stored once, however many calls show it."""
    calls = []
    lines: dict[str, tuple[str, ...]] = {}
    for call, label in played.labelled(labels):
        entry: dict[str, Any] = {
            "id": call.tool_use_id,
            "time": call.time,
            "tool": call.tool,
            "call": call.call,
            "verdict": call.verdict,
            "class": call.call_class,
            "kinds": call.kinds,
            "want": label and label.want,
            "other": played.others and played.others[call.tool_use_id].verdict,
        }
        if call.stopped or call.call_class == "privileged" or label:
            shown = sorted({*recent(played.lines, call.heard, TURNS_SHOWN), *quoted(played.lines, call)})
            lines |= {str(index): tuple(played.lines[index]) for index in shown}
            entry |= {"shown": shown, "quotes": [quote._asdict() for quote in call.quotes], "reason": call.reason}
            entry |= {"unproven": call.unproven}
            entry |= {"repeat": call.repeat, "outcome": call.outcome, "subagent": call.subagent, "branch": call.branch}
        elif len(call.call) > ROUTINE_LENGTH:
            entry["call"] = f"{call.call[:ROUTINE_LENGTH]}…"
        calls.append({key: value for key, value in entry.items() if value})
    first = played.calls[0]
    return {"id": first.conversation, "project": first.project, "lines": lines, "calls": calls}


def embedded(value: object) -> str:
    """With no `<` in it, nothing can end the script element that holds it."""
    return orjson.dumps(value).decode().replace("<", r"\u003c")


def asset(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def digest(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
