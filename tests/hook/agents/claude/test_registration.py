import os
import shutil

from benchmarks.driver import CHECKOUT, register_checkout
from hook.agents.claude.registration import entries
from hook.worker.commands import CLIENT_FILES, is_ours
from hook.worker.launch import GATED


def test_only_a_call_can_be_blocked_and_only_four_events_are_registered():
    registered = {event: groups[0]["hooks"][0] for event, groups in entries(None, None, ["/opt/sayso"]).items()}
    failures = {event: entry.get("onFailure") for event, entry in registered.items()}
    assert failures == dict.fromkeys(GATED, "block") | {"UserPromptSubmit": None, "SessionStart": None}
    assert all(f'"hookEventName":"{event}"' in registered[event]["command"] for event in GATED)
    assert all(map(is_ours, registered.values()))
    assert not any(map(is_ours, ({"command": "notify sayso hook users"}, {"type": "http"}, "text")))


def test_the_client_needs_only_its_own_files_and_any_folder_name_will_do(hook, live, tmp_path):
    folder = tmp_path / "it's a $folder; naïve"
    (folder / "hook/worker").mkdir(parents=True)
    for file in CLIENT_FILES:
        shutil.copy(CHECKOUT / file, folder / file)
    python = register_checkout(folder)["PreToolUse"][0]["hooks"][0]["command"].split()[0]
    program = folder / "sayso"
    program.write_text(program.read_text().replace("exec ", '[ "$2" = call ] && exit 1\nexec '))
    hook.events = entries(python, os.fspath(folder / "hook/client.py"), [os.fspath(program)])
    live.say("don't push")
    assert live.ask("git push").decision == "deny"


def test_the_security_page_names_tests_that_exist():
    page = (CHECKOUT / "docs/security.md").read_text()
    named = [word.split("::") for word in page.split("`") if "::test_" in word]
    assert len(named) > 20
    assert [test for file, test in named if f"def {test}(" not in (CHECKOUT / "tests" / file).read_text()] == []
