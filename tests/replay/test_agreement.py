"""The live hook, fed a growing transcript in a real repository, against a replay of the finished one."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from hook.agents.claude.records import uses
from hook.agents.known import AGENTS, DEFAULT
from hook.places import Places
from hook.store.decisions import read_decisions
from hook.store.switch import change_switch
from hook.worker.gate import Gate

TRANSCRIPTS = sorted((Path(__file__).parents[2] / "examples/logs").glob("*/*.jsonl"))


def make_repository(root, branch):
    root.mkdir()
    for command in (
        "init -q -b main",
        "-c user.name=Dev -c user.email=dev@example.com commit -q --allow-empty -m Start",
        f"switch -qC {branch}",
        f"remote add origin git@github.com:acme/{root.name}.git",
    ):
        subprocess.run(["git", "-C", root, *command.split()], check=True)


@pytest.mark.parametrize("original", TRANSCRIPTS, ids=lambda path: path.stem[:8])
def test_the_live_hook_and_replay_agree(original, home, replayed):
    places, gate = Places.of(os.environ), Gate(AGENTS)
    transcript = DEFAULT.logs.folder(os.environ) / original.parent.name / original.name
    records = [
        (json.loads(line.replace("/home/dev", str(home))), transcript.parent / path.relative_to(original.parent))
        for path in (original, *original.with_suffix("").rglob("*.jsonl"))
        for line in path.read_text().splitlines()
    ]
    first = records[0][0]
    make_repository(Path(first["cwd"]), first["gitBranch"])
    change_switch(places.state, mode="shadow")  # like a replay, it prints no ask that could be approved
    for record, path in sorted(records, key=lambda pair: pair[0]["timestamp"]):
        for use in uses(record):
            event = {"session_id": transcript.stem, "transcript_path": str(transcript), "cwd": use.call.cwd}
            event |= {"tool_name": use.call.tool, "tool_input": use.call.input, "tool_use_id": use.id}
            with gate.answering(json.dumps(event).encode(), os.environ):
                pass
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as out:
            print(json.dumps(record), file=out)

    live = {entry.call_id: (entry.verdict, entry.call_class) for entry in read_decisions(places.state)}
    calls, result = replayed()
    assert live == {name: (call["verdict"], call["class"]) for name, call in calls.items()}
    assert len(live) == sum(len(uses(record)) for record, _ in records)
    assert not result["errors"]
