"""Gemini CLI's calls, and when it may be asked."""

import json
import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

from effects.call import Fetch, ReadFile, SearchFiles, UseMcp, WriteFile
from hook.agents.gemini import checks, events, process
from hook.agents.gemini.process import PID_VARIABLE, ClientProcess
from hook.agents.gemini.tools import call_of

PUSH = "git push origin fix/login"


def test_an_ask_is_shown_to_a_person_and_is_a_refusal_without_one(gemini):
    gemini.say("fix it")
    assert gemini.shell(PUSH) == "ask"
    assert "push" in gemini.answer["systemMessage"]
    gemini.process = ClientProcess(["-p", "fix it"])
    gemini.say("fix it")
    assert gemini.shell(PUSH) == "deny"
    assert "the user has to say" in gemini.answer["reason"]


@pytest.mark.parametrize(
    ("arguments", "streams", "variables", "interactive"),
    [
        (["--yolo", "fix it"], ("stdin", "stdout"), {}, True),
        (["-p", "fix it"], ("stdin", "stdout"), {}, False),
        (["--prompt=fix it"], ("stdin", "stdout"), {}, False),
        (["-yp", "fix it"], ("stdin", "stdout"), {}, False),
        ([], ("stdin", "stdout"), {"CI": "true"}, False),
        ([], ("stdin",), {}, False),
        ([], ("stdout",), {}, False),
    ],
)
def test_whether_the_client_is_interactive(arguments, streams, variables, interactive):
    ours, theirs = pty.openpty()
    ends = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE) | dict.fromkeys(streams, theirs)
    argv = ["sh", "-c", "(echo >&2); read line", *arguments]  # the subshell leaves the shell's own output in place
    with subprocess.Popen(argv, stderr=subprocess.PIPE, **ends) as client:
        try:
            client.stderr.readline()
            assert ClientProcess.of({PID_VARIABLE: str(client.pid), **variables}).interactive == interactive
            if len(streams) == 2 and shutil.which("lsof"):
                assert process._streams_by_lsof(str(client.pid)) == [os.ttyname(theirs)] * 2
        finally:
            client.kill()
            os.close(ours)
            os.close(theirs)


def test_a_client_that_cannot_be_found_is_not_interactive():
    assert not ClientProcess.of({}).interactive


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("policies/a.toml", '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "git push"\ndecision = "deny"'),
        ("settings.json", '{"tools": {"exclude": ["run_shell_command(git push)"]}}'),
    ],
)
def test_what_the_client_denies_is_not_turned_into_a_prompt(gemini, home, name, text):
    (home / ".gemini/policies").mkdir()
    (home / ".gemini" / name).write_text(text)
    gemini.say("fix it")
    assert (gemini.shell(PUSH), gemini.shell("npm publish")) == ("deny", "ask")


@pytest.mark.parametrize("payload", [b"", b"[]", b'{"hook_event_name":"BeforeTool","cwd":"/"}', b'{"tool_name":"a"}'])
def test_a_message_that_cannot_be_understood_is_refused(gate, payload):
    with gate.gate.answering(payload, gate.env | {"SAYSO_AGENT": "gemini"}) as output:
        assert json.loads(output)["decision"] == "deny"


def test_an_unknown_tool_asks(gemini):
    gemini.say("fix it")
    assert gemini.call("teleport", {}) == "ask"


@pytest.mark.parametrize(
    ("tool", "given", "steps"),
    [
        (
            "web_fetch",
            {"prompt": "see http://a.test and https://b.test"},
            (Fetch("http://a.test"), Fetch("https://b.test")),
        ),
        ("read_many_files", {"include": [".env", "src/*.py"]}, (ReadFile(".env"), SearchFiles("src/", "", "*.py"))),
        ("replace", {"file_path": "a", "old_string": "", "new_string": "b"}, (WriteFile("a", "b"),)),
        ("grep_search", {"pattern": "key", "dir_path": "src"}, (SearchFiles("src", "key", "", ("-i",)),)),
        ("mcp_github_merge_pull_request", {}, (UseMcp("github", "merge_pull_request", {}),)),
    ],
)
def test_tools_as_steps(tool, given, steps):
    assert call_of(tool, given, "/app").steps == steps


def test_the_event_tells_where_a_servers_name_ends():
    fields = {"cwd": "/app", "tool_name": "mcp_my_db_drop", "tool_input": {}}
    payload = json.dumps(fields | {"mcp_context": {"server_name": "my_db", "tool_name": "drop"}})
    assert events.parse(payload.encode(), {}).call.steps == (UseMcp("my_db", "drop", {}),)


@pytest.mark.parametrize("name", ["settings.json", "tmp/app/chats/session-1.jsonl", "policies/a.toml"])
def test_its_files_are_guarded_from_another_agent_wherever_its_home_is(gate, chat, project, name):
    gate.env = gate.env | {"GEMINI_CLI_HOME": str(project / "state")}
    chat.say("tidy up")
    assert chat.ask(f"echo x > state/.gemini/{name}").decision in ("ask", "deny")
    assert chat.ask(f"echo x > state/{name}").decision == "allow"


@pytest.mark.parametrize(
    ("config", "level"), [({}, "ok"), ({"enabled": False}, "fail"), ({"disabled": ["sayso"]}, "fail")]
)
def test_doctor_sees_hooks_turned_off(config, level):
    assert checks.hooks_on({Path("settings.json"): {"hooksConfig": config}}, "sayso").level == level


@pytest.mark.parametrize(
    ("rules", "level"),
    [
        ({}, "warn"),
        ({"/code": "TRUST_FOLDER"}, "ok"),
        ({"/code/other": "TRUST_PARENT"}, "ok"),
        ({"/code": "TRUST_FOLDER", "/code/app": "DO_NOT_TRUST"}, "warn"),
    ],
)
def test_doctor_sees_a_folder_where_no_hook_runs(env, home, rules, level):
    (home / ".gemini").mkdir(exist_ok=True)
    (home / ".gemini/trustedFolders.json").write_text(json.dumps(rules))
    assert checks.folder_trusted(env, {}, Path("/code/app")).level == level
