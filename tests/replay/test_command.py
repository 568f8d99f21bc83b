import hashlib

import pytest


def test_the_examples_meet_their_labels(examples, sayso):
    paths = examples / "logs", examples / "cases.jsonl"
    sayso("replay", *paths, "--labels", examples / "labels.jsonl", "--require", "exact=1", "--misses")


@pytest.fixture
def history(new_log, logs, tmp_path):
    new_log().user("Fix the cart.").run("push", "git push").run("again", "git push").run("look", "ls")
    labels = tmp_path / "labels.csv"
    labels.write_text("tool_use_id,want\npush,allow\nagain,allow\nlook,allow\ngone,ask\n")
    return logs, "--labels", labels


def test_scores_count_repeats_and_say_which_labels_found_no_call(history, replayed):
    _, result = replayed(*history)
    assert (result["interruptions"], result["scores"]["rates"]["friction"]["count"]) == (1, 2)
    assert result["scores"]["unmatched"] == 1


@pytest.mark.parametrize(("limits", "status"), [("friction=0.7", 0), ("friction=0.6", 1), ("caught=1", 1)])
def test_requirements_set_the_exit_status(history, sayso, limits, status):
    assert ("NOT MET" in sayso("replay", *history, "--require", limits, status=status).output) == bool(status)


@pytest.mark.parametrize("as_folder", [True, False])
def test_against_lists_what_a_draft_changes(history, replayed, tmp_path, as_folder):
    draft = tmp_path / "draft/policy.toml"
    draft.parent.mkdir()
    draft.write_text('allow = ["push feature branches"]')
    calls, result = replayed(*history, "--against", draft.parent if as_folder else draft)
    changes, hashes = result["against"]["changes"], result["hashes"]
    assert calls["push"]["verdict"] == "ask"
    assert [(each["tool_use_id"], each["after"]) for each in changes] == [("push", "allow"), ("again", "allow")]
    assert result["against"]["differences"]["friction"]["rate"] == pytest.approx(-2 / 3)
    assert hashes["policy"] != hashes["other_policy"]
    assert hashes["lexicon"] == hashes["other_lexicon"]
    assert hashes["labels"] == hashlib.sha256(history[2].read_bytes()).hexdigest()


def test_the_users_policy_applies(history, replayed, home):
    (home / ".config/sayso").mkdir(parents=True)
    (home / ".config/sayso/policy.toml").write_text('deny = ["push"]')
    assert replayed(*history)[0]["push"]["verdict"] == "deny"


def test_a_projects_policy_applies_where_the_project_is_on_disk(new_log, logs, replayed, tmp_path):
    (tmp_path / ".sayso.toml").write_text('ask = ["push"]')
    new_log(cwd=str(tmp_path)).user("Push it.").run("push", "git push").run("again", "git push")
    calls, result = replayed(logs)
    assert [(call["verdict"], call["repeat"]) for call in calls.values()] == [("ask", False)] * 2
    assert "project_policies" in result["hashes"]


def test_mistakes_end_in_one_line(history, sayso, tmp_path):
    broken = tmp_path / "broken.toml"
    broken.write_text("\nallow = [")
    mistakes = {
        "broken.toml:2": [history[0], "--against", broken],
        "transcript nor a case file": [broken],
        "no Claude Code logs": [],
        "there is no folder": [history[0], "--html", tmp_path / "missing/report.html"],
        "neither a date": [history[0], "--since", "01/02/2026"],
    }
    for message, arguments in mistakes.items():
        assert message in sayso("replay", *arguments, status=2).stderr
