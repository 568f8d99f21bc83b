"""What 0.1.0 stored opens whole."""

import json
import shutil
from datetime import UTC, datetime

import pytest

from benchmarks.driver import Chat, make_project
from hook.agents.known import AGENTS
from hook.store.answers import read_answers
from hook.store.memory import read_memories
from hook.worker.gate import Gate
from tests.stored.samples import SAMPLES, SESSION, VERDICTS, lay_out

STORED_AT = 1798880200


@pytest.fixture
def project(home, monkeypatch):
    """The samples in their places, an hour after they were stored."""
    shop = lay_out(home)
    monkeypatch.chdir(shop)
    monkeypatch.setattr("hook.store.memory.time.time", lambda: STORED_AT + 3600)
    return shop


@pytest.fixture
def printed(sayso):
    return lambda *args: json.loads(sayso(*args, "--json"))


def test_lint_finds_no_problem(sayso):
    assert sayso("lint").startswith("No problems")


@pytest.mark.parametrize(("command", "verdict"), VERDICTS.items())
def test_the_policies_memory_specs_and_trust_give_the_same_verdicts(printed, command, verdict):
    assert printed("check", command)["verdict"] == verdict


def test_the_trust_is_in_those_bytes(printed, project):
    with (project / ".sayso.toml").open("a") as file:
        file.write("\n")
    judged = printed("check", "shipit up api -e staging")
    assert (judged["verdict"], judged["kinds"]) == ("ask", ["deploy"])


def test_a_memory_keeps_its_project_and_its_end(printed, home):
    assert printed("check", "ssh gpu1 uptime", "--cwd", make_project(home / "other"))["verdict"] == "ask"
    expires = read_memories(home / ".config/sayso")[2].expires
    assert f"{datetime.fromtimestamp(expires, UTC):%F %R}" == "2027-02-01 08:56"


def test_the_lexicon_still_grants(printed, project):
    (project / ".sayso.toml").unlink()
    assert printed("check", "npm publish")["verdict"] == "ask"
    assert printed("check", "npm publish", "--said", "cut a build")["verdict"] == "allow"


def test_both_switches_are_read(printed, home):
    state = home / ".local/state/sayso"
    assert printed("mode")["mode"] == "enforce"
    shutil.copy(state / "switch.shadow.json", state / "switch.json")
    assert printed("mode")["mode"] == "shadow"


def test_the_log_lists_every_old_record_whole_and_takes_new_ones(sayso, printed, home, project):
    log = home / ".local/state/sayso/decisions.jsonl"
    before, listed = log.read_text(), printed("log")
    assert len(listed) == 9
    for line, entry in zip(before.splitlines(), listed, strict=True):
        stored = json.loads(line)
        stored |= {"tool_use_id": stored.pop("call_id"), "class": stored.pop("call_class")}
        assert stored.pop("version") == 1 and stored.items() <= entry.items()
        assert entry["reason"].removeprefix("sayso: ") in sayso("why", entry["id"])
    with Gate(AGENTS).answering(json.dumps(Chat(None, home, project).call("ls")).encode(), {"HOME": str(home)}):
        pass
    assert log.read_text().startswith(before)
    assert [entry["agent"] for entry in printed("log")] == [""] * 9 + ["claude"]


def test_the_answers_lead_to_the_same_suggestion(sayso, home):
    assert sorted(answer.approved for answer in read_answers(home / ".local/state/sayso")) == [False, True, True, True]
    assert "ssh to build.example.com" in sayso("suggest")


def test_the_journal_and_the_transcript_give_the_same_statements(printed):
    statements = printed("grants", "--session", SESSION)["statements"]
    assert [said["state"] for said in statements if said["source"] == "approval"] == ["spent"] * 3
    assert [said["stance"] for said in statements if "nightly.yml" in said["phrase"]] == ["hold"]


def test_the_labels_score_a_replay(sayso, home):
    report = sayso("replay", home / ".claude/projects", "--labels", SAMPLES / "labels.jsonl", "--jobs", 1)
    assert any("1/4" in line.replace(" of ", "/") for line in report.splitlines() if "xact" in line), report
    assert "14.3%" in report
