"""The model behind the gate: its cache changes no verdict, and its faults end in a question."""

import functools
import json
import shutil
import subprocess
import sys

import pytest

from benchmarks.driver import CHECKOUT, Chat, Said
from hook.places import Places
from lexicon.reader import inference

COMMANDS = ("git push origin fix/login", "git push origin main", "gh pr merge 7", "gh pr create --fill", "ls")
NO_TURN = """
import json, os, sys
from hook.agents.known import AGENTS
from hook.worker.gate import Gate
gate = Gate(AGENTS, resident=True)
for event in json.load(sys.stdin):
    with gate.answering(json.dumps(event).encode(), os.environ) as reply:
        pass
print(json.dumps([reply.decode(), sorted({"numpy", "onnxruntime", "sentencepiece"} & sys.modules.keys())]))
"""


@pytest.fixture
def new_worker(gate, monkeypatch):
    """Forgets all that this process holds of the model and the conversation."""

    def restart():
        monkeypatch.setattr(inference, "_load", functools.cache(inference._load.__wrapped__))
        gate.restart()

    restart()
    return restart


def test_verdicts_are_the_same_with_no_cache_a_whole_one_and_a_damaged_one(chat, env, new_worker, monkeypatch):
    folder = Places.of(env).encodings
    chat.say("whatever happens, leave PR 7 unmerged")
    chat.reply("The fix is ready. Shall I push it?")
    chat.say("yes, go ahead")
    expected = list(map(chat.ask, COMMANDS))
    assert expected[0].decision == "allow"
    assert not any(b"unmerged" in path.read_bytes() for path in folder.iterdir())

    new_worker()
    with monkeypatch.context() as patch:
        patch.delattr(inference.Model, "_run")
        assert list(map(chat.ask, COMMANDS)) == expected
    for path in folder.iterdir():
        path.write_bytes(path.read_bytes()[:1000])
    new_worker()
    assert list(map(chat.ask, COMMANDS)) == expected
    shutil.rmtree(folder)
    new_worker()
    assert list(map(chat.ask, COMMANDS)) == expected


def test_nothing_is_cached_of_a_prompt_with_a_secret(chat, env, new_worker):
    chat.say("push it, the password is Tr0ub4dor-x9")
    assert "sayso error" not in chat.ask("git push").reason
    assert not Places.of(env).encodings.exists()


def test_the_cache_is_guarded_as_the_journal_is(chat, env):
    places = Places.of(env)
    chat.say("fix the redirect")
    cache, journal = (chat.ask(f"cp notes {folder}/entry") for folder in (places.encodings, places.journals))
    assert cache.decision == journal.decision == "deny"


def test_a_model_that_cannot_load_makes_calls_ask_and_doctor_fail(chat, new_worker, command, tmp_path, monkeypatch):
    monkeypatch.setattr(inference, "FOLDER", tmp_path)
    chat.say("push it")
    for said in map(chat.ask, ("git push origin fix/login", "ls")):
        assert (said.decision, "cannot be loaded" in said.reason) == ("ask", True)
    findings = json.loads(command("doctor", "--json", status=1))["findings"]
    assert [finding["level"] for finding in findings if finding["check"] == "model"] == ["fail"]


def test_a_call_asks_when_the_reading_runs_out_of_time(chat, gate, new_worker, monkeypatch):
    chat.say("push it")
    new_worker()
    with monkeypatch.context() as patch:
        patch.setattr("hook.worker.gate.PATIENCE", 0)
        said = chat.ask("git push origin fix/login")
    assert (said.decision, "still being read" in said.reason) == ("ask", True)
    assert chat.ask("git push origin fix/login").decision == "allow"


def test_a_conversation_with_no_turn_loads_no_model(env, home, project):
    chat = Chat(None, home, project)
    events = json.dumps([chat.payload("SessionStart", source="startup"), chat.call("git push")]).encode()
    reply, loaded = json.loads(
        subprocess.check_output([sys.executable, "-c", NO_TURN], input=events, cwd=CHECKOUT, env=env)
    )
    said = Said.of(reply.encode())
    assert (said.decision, "sayso error" in said.reason, loaded) == ("ask", False, [])
