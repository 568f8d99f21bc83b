"""The worker, called by an agent that cannot ask and sends no call id or mode."""

import json
import subprocess
from dataclasses import replace
from types import SimpleNamespace

import pytest

from hook.agents.claude import events
from hook.agents.known import AGENTS, DEFAULT
from hook.worker.commands import AGENT_VARIABLE, PACKAGES, chain, gating
from hook.worker.gate import Gate
from hook.worker.launch import REASON


def parse(payload, env):
    return replace(events.parse(payload, env), can_ask=False, use_id="", mode="")


@pytest.fixture
def mute(gate):
    agent = replace(DEFAULT, name="mute", events=SimpleNamespace(**{**vars(events), "parse": parse}))
    gate.gate, gate.env = Gate({**AGENTS, "mute": agent}), {**gate.env, AGENT_VARIABLE: "mute"}


def test_an_ask_becomes_a_refusal_that_says_what_would_allow_it(mute, chat):
    chat.say("have a look at the login page")
    said = chat.ask("git push origin fix/login")
    assert said.decision == "deny"
    assert "the user has to say" in said.reason
    chat.say("push the branch")
    assert chat.ask("git push origin fix/login").decision == "allow"


def test_an_agent_that_is_not_in_the_list_is_an_error(gate, chat):
    gate.env = {**gate.env, AGENT_VARIABLE: "later"}
    assert "no agent called later" in chat.ask("ls").reason


@pytest.mark.parametrize("python", ["python3", None])
def test_a_failure_is_printed_in_the_form_that_the_entry_gives(env, python):
    form = json.dumps({"decision": "deny", "reason": REASON})
    command = gating(chain(python, str(PACKAGES / "hook/client.py"), ["/nonexistent/sayso"], "mute", form), form)
    answer = json.loads(subprocess.run(["sh", "-c", command], input=b"{}", env=env, capture_output=True).stdout)
    assert answer["decision"] == "deny"
    assert ("is missing" if python else "did not start") in answer["reason"]
