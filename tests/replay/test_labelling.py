import subprocess
import sys
from collections import Counter
from contextlib import closing

import pytest

from replay.labels import load_labels
from replay.results import Played, Results
from replay.sampling import allocate, draw


def test_small_strata_are_taken_whole_and_the_rest_share_what_is_left():
    populations = {"read": 9000, "write": 900, "granted": 90, "ask": 8, "deny": 2}
    assert allocate(populations, 70) == {"read": 10, "write": 20, "granted": 30, "ask": 8, "deny": 2}
    assert allocate(populations, 5) == dict.fromkeys(populations, 1)
    assert allocate({"read": 3}, 70) == {"read": 3}


def test_a_sample_is_seeded_and_goes_on_where_it_stopped(judged):
    calls = [judged(f"r{n}", call_class="read") for n in range(500)] + [judged(f"a{n}", "ask") for n in range(50)]
    with closing(Results()) as results:
        results.add(Played(calls))
        sample = draw(results, 20, seed=0)
        assert Counter((each.stratum, each.population) for each in sample) == {("read", 500): 5, ("ask", 50): 15}
        assert draw(results, 20, 0, {each.call.tool_use_id for each in sample[:7]}) == sample[7:]
        assert draw(results, 20, seed=1) != sample


@pytest.fixture
def arguments(new_log, logs, tmp_path):
    log = new_log().user("Fix the cart \x1b[2J please.")
    log.run("a", "git push").run("b", "ls").run("c", "touch x").run("d", "gh pr create").user("Said afterwards.")
    return ["label", str(logs), "--labels", str(tmp_path / "labels.jsonl")]


def test_it_shows_the_users_words_and_no_verdict(arguments, sayso):
    printed = sayso(*arguments, keys="ssss").output
    shown = "\n".join(line for line in printed.splitlines() if not line.startswith("[a]"))
    assert shown.count("Fix the cart \\x1b[2J please.") == 4
    assert "git push" in shown
    assert not [word for word in ("ask", "allow", "deny", "privileged", "afterwards") if word in shown]


def test_labels_are_revised_resumed_and_scored(arguments, sayso, replayed, tmp_path):
    assert "2 left" in sayso(*arguments, keys="ab?dmkq").output
    assert "0 left" in sayso(*arguments, keys="aa").output
    assert [label.want for label in load_labels(tmp_path / "labels.jsonl").values()] == [
        "deny",
        "ask",
        "allow",
        "allow",
    ]
    assert replayed(*arguments[1:])[1]["scores"]["labelled"] == 4


def test_a_kill_loses_no_label(arguments, examples, tmp_path):
    command = [sys.executable, "-m", "sayso", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=examples.parent) as process:
        process.stdin.write(b"kd")
        process.stdin.flush()
        assert any(line.startswith(b"Call 3 of 4") for line in process.stdout)
        process.kill()
    assert [label.want for label in load_labels(tmp_path / "labels.jsonl").values()] == ["ask", "deny"]
