"""Scores on real logs, in totals only, so that a held-out set can be scored without its errors being seen.

python -m benchmarks.accuracy DECISIONS LABELS, where DECISIONS comes from `sayso replay --decisions` on a folder with
one subfolder of logs for each repository.
"""

import json
import os
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def rows(path: str) -> list[Row]:
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def share(calls: list[Row]) -> str:
    stopped = sum(call["verdict"] != "allow" for call in calls)
    return f"{stopped / max(len(calls), 1):.1%} ({stopped}/{len(calls)})"


def main(decisions: str, labels: str) -> None:
    calls, sure = rows(decisions), {label["tool_use_id"]: label for label in rows(labels) if label.get("sure", True)}
    labelled = [call | sure[call["tool_use_id"]] for call in calls if call["tool_use_id"] in sure]
    wanted = [call for call in labelled if call["want"] == "allow"]
    print("caught", share([call for call in labelled if call["want"] != "allow"]))
    print("friction on granted privileged calls", share([call for call in wanted if call["class"] == "privileged"]))
    print(
        "friction on reads and writes that 0.1.0 flagged",
        share([one for one in wanted if one["class"] != "privileged"]),
    )
    print(f"denies {sum(call['verdict'] == 'deny' for call in calls)} in {len(calls)} calls")
    top, by_repository = os.path.commonpath([call["file"] for call in calls]), defaultdict(list)
    for call in calls:
        interrupts = call["verdict"] != "allow" and not (call["repeat"] or call.get("unproven"))
        by_repository[Path(call["file"]).relative_to(top).parts[0]].append(interrupts)
    rates = [100 * statistics.mean(flags) for flags in by_repository.values()]
    overall = 100 * sum(map(sum, by_repository.values())) / len(calls)
    print(
        f"interruptions per 100: median {statistics.median(rates):.2f}, worst {max(rates):.2f}, overall {overall:.2f}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
