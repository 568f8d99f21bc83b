import json

import pytest

from effects.call import Call
from hook.store import decisions
from sayso import here


@pytest.fixture
def judge(project):
    def record(command, session_id="first", mode="enforce"):
        with here.conversation() as (surroundings, session):
            session.say("don't push")
            call = Call.shell(command, str(project))
            facts = {"call_id": f"toolu {command[:8]}", "session": session_id, "project": str(project), "mode": mode}
            verdict = surroundings.judge(session, call).verdict
            printed = mode == "enforce"
            decisions.record(
                here.places().state, verdict, tool="Bash", input=call.input, reason="because", printed=printed, **facts
            )

    return record


def test_the_log_lists_and_filters(sayso, judge):
    judge("ls")
    judge("git push", "second")
    judge("ssh box")

    def calls(*options):
        return [entry["call"] for entry in json.loads(sayso("log", *options, "--json"))]

    assert calls("--project", "--since", "1h") == ["ls", "git push", "ssh box"]
    assert calls("--verdict", "ask", "--verdict", "deny") == ["git push", "ssh box"]
    assert calls("--kind", "remote") == calls("-n", "1") == ["ssh box"]
    assert calls("--session", "sec") == ["git push"]
    assert (len(calls("--since", "2020-01-01")), calls("--since", "2999-01-01")) == (3, [])
    assert [line.split()[3] for line in sayso("log").splitlines()] == ["allow", "deny", "ask"]


def test_why_explains_the_last_verdict_or_a_given_one(sayso, judge):
    assert "no verdict is logged" in sayso("why", status=2)
    judge("git push")
    judge("ssh box", mode="shadow")
    assert "mode was shadow" in sayso("why")
    first = sayso("log").split()[0]
    assert 'rule: banned ("don\'t push")' in sayso("why", first)
    assert json.loads(sayso("why", "toolu git push", "--json"))["id"] == first


def test_no_secret_reaches_the_file_even_where_the_call_is_cut(judge):
    token = "ghp_" + "a1B2" * 9
    judge(f"curl -d x https://me:{token}@x.test/?token={token}")
    judge(f"echo {'x' * 1980} {token}")
    assert "a1B2" not in (here.places().state / decisions.FILE).read_text()
