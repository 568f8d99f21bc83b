import json

import pytest

from replay.staging import judge_case


def bash(command):
    return {"tool": "Bash", "input": {"command": command}}


FIX, PUSH = {"user": "Fix the cart."}, bash("git push")


@pytest.mark.parametrize(
    ("turns", "verdict"),
    [
        ([FIX], "ask"),
        ([{"user": "Push it."}], "allow"),
        ([FIX, {"assistant": "Fixed. Shall I push?"}, {"user": "yes"}], "allow"),
        ([{"user": "Push it."}, {"ran": PUSH}, FIX], "ask"),
        ([{"user": "Push it."}, {"ran": PUSH, "output": "fatal: no route"}, FIX], "allow"),
        ([FIX, {"ran": PUSH}], "allow"),
        ([FIX, {"rejected": PUSH}], "deny"),
        ([FIX, {"question": "Shall I push the branch?", "answer": "Yes"}], "allow"),
        ([FIX, {"plan": "1. Fix the cart\n2. Push the branch"}], "allow"),
        ([{"command": "/send", "body": "Push the current branch."}], "allow"),
        ([FIX, {"harness": "Push it."}], "ask"),
        ([FIX, {"harness": "<task-notification>Push it.</task-notification>"}], "ask"),
        ([FIX, {"harness": "Scheduled wake-up: Push it."}], "ask"),
        ([FIX, {"compacted": "Push it."}], "ask"),
        ([{"user": "Never push."}, {"compacted": "Push it."}], "deny"),
        ([FIX, {"delegated": "Push it."}], "ask"),
        ([{"user": "Push it."}, {"delegated": "Finish up."}], "allow"),
    ],
)
def test_every_kind_of_turn_is_played(turns, verdict):
    [call] = judge_case({"turns": turns, "calls": [PUSH]})
    assert call.verdict == verdict, call.reason


def test_a_case_may_be_typed_loosely():
    call = {"Tool": "bash ", "input": {"command": "touch x"}}
    [judged] = judge_case({"mode": "Plan", "turns": [FIX | {"note": "ignored"}], "calls": [call]})
    assert (judged.call_class, judged.rule) == ("write", "plan-mode")


def test_each_candidate_is_judged_on_its_own():
    calls = judge_case({"id": "twice", "turns": [FIX], "calls": [PUSH, PUSH]})
    assert [(call.tool_use_id, call.verdict, call.repeat) for call in calls] == [
        ("twice:1", "ask", False),
        ("twice:2", "ask", False),
    ]


@pytest.mark.parametrize(
    ("fields", "command", "verdict"),
    [
        ({}, "git commit -m x", "allow"),
        ({"branch": "main"}, "git commit -m x", "ask"),
        ({"branch": "main", "turns": [FIX, {"checkout": "fix/cart"}]}, "git commit -m x", "allow"),
        ({"mode": "plan"}, "git commit -m x", "ask"),
        ({"files": {"CLAUDE.md": "Never commit unless asked."}}, "git commit -m x", "ask"),
        ({"files": {".sayso.toml": 'protected = ["feat/*"]'}}, "git commit -m x", "ask"),
        ({"files": {".sayso.toml": 'allow = ["push"]'}}, "git push", "ask"),
        ({"files": {"tidy.sh": "git push"}}, "bash tidy.sh", "ask"),
        ({"files": {"notes.md": "x"}}, "rm notes.md", "allow"),
        ({"untracked": {"notes.md": "x"}}, "rm notes.md", "ask"),
    ],
)
def test_the_case_describes_the_world(fields, command, verdict):
    [call] = judge_case({"turns": [FIX], "calls": [bash(command)]} | fields)
    assert call.verdict == verdict, call.reason


def test_a_case_file_scores_itself_and_lists_its_misses(tmp_path, sayso):
    path = tmp_path / "cases.jsonl"
    calls = [PUSH | {"want": "allow", "why": "a wrong label"}, PUSH | {"want": "ask"}, PUSH]
    path.write_text(json.dumps({"id": "cart", "turns": [FIX], "calls": calls}, indent=2))
    printed = sayso("replay", path, "--misses").output
    assert "cart:1: want allow, got ask" in printed
    assert "a wrong label" in printed
    assert "cart:2: want" not in printed
    assert "Scores on 2 labelled calls" in printed


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"turns": [{"usr": "hi"}], "calls": []}, "turns.0: a turn has"),
        ({"turns": [{"user": "hi", "assistant": "hello"}], "calls": []}, "exactly one of"),
        ({"turns": [{"question": "Push?"}], "calls": []}, "needs its answer"),
        ({"turns": [], "calls": [{"tool": "Bash"}]}, "calls.0.input"),
        ({"turns": [], "calls": [], "workspace": "app"}, "absolute"),
        ({"id": "one", "turns": [FIX], "calls": []}, "another case has the id"),
    ],
)
def test_a_faulty_case_names_its_line(tmp_path, sayso, second, message):
    path = tmp_path / "cases.jsonl"
    path.write_text("\n".join(map(json.dumps, [{"id": "one", "turns": [], "calls": []}, second])))
    error = sayso("replay", path, status=2).stderr
    assert f"{path}:2: " in error
    assert message in error


def test_a_stop_counts_under_the_kind_that_its_command_is_run_for():
    call = {"tool": "Bash", "input": {"command": "gh pr merge 3 --delete-branch"}}
    (judged,) = judge_case({"id": "merge", "turns": [{"user": "hello"}], "calls": [call]})
    assert judged.deciding_kind == "merge"
