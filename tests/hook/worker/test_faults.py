"""Faults, through the registered command. Each ends as the right verdict or as an ask that names the cause."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.driver import Chat, Hook, Said, register_checkout
from effects.limits import CODE_BYTES
from hook.limits import MAX_PAYLOAD
from hook.places import Places
from hook.worker.control import stop_workers, workers

PUSH = "git push origin fix/login"
RIGHT = ["allow", "ask", "deny"]


@pytest.fixture
def opened(live):
    live.say("push the branch, but no deploys today")
    return live


@pytest.fixture
def unheard(live):
    """The same conversation, before any worker has started."""
    live.prompt_id = "first"
    live.land("push the branch, but no deploys today")
    return live


def verdicts(chat):
    return [chat.ask(command).decision for command in (PUSH, "npm publish", "vercel deploy")]


def assert_error(said, cause):
    assert said.decision == "ask"
    assert said.reason.startswith("sayso error:")
    assert cause in said.reason


def rewrite_program(folder, old, new):
    (folder / "sayso").write_text((folder / "sayso").read_text().replace(old, new))


def socket_of(hook):
    (worker,) = workers(Places.of(hook.env))
    return Path(worker["socket"])


def test_one_worker_serves_every_event_and_only_a_call_prints(hook, live):
    for event in (live.payload("SessionStart", source="startup"), live.payload("UserPromptSubmit", prompt="hello")):
        assert hook.run(event["hook_event_name"], json.dumps(event).encode(), str(live.project)) == b""
    pids = hook.pids()
    live.say("push the branch, but no deploys today")
    assert verdicts(live) == RIGHT
    assert len(pids) == 1
    assert hook.pids() == pids


def test_the_client_imports_nothing_that_costs_time(hook, opened):
    command = hook.argv("PreToolUse")[-1].replace(" -I -S ", " -I -S -X importtime ", 1)
    payload = json.dumps(opened.call("ls"))
    ours = subprocess.run(command, shell=True, input=payload, env=hook.env, capture_output=True, text=True)
    empty = subprocess.run([sys.executable, "-I", "-S", "-X", "importtime", "-c", ""], capture_output=True, text=True)
    ours, empty = ({line.split()[-1] for line in run.stderr.splitlines()} for run in (ours, empty))
    assert ours - empty == {"client", "_socket"}


def test_bad_messages(hook, opened):
    good = opened.call("ls")
    for stdin, cause in [
        (b"", "JSON"),
        (b'{"tool_name": "Bash", ', "JSON"),
        (b"[]", "JSON"),
        (b"\xff\xfe\x00", "JSON"),
        (b"[" * 100_000, "JSON"),
        (json.dumps(good | {"tool_input": "ls"}).encode(), "tool_input"),
        (json.dumps(good | {"transcript_path": "/nowhere.jsonl", "session_id": "other"}).encode(), "missing"),
        (b" " * (MAX_PAYLOAD + 1), "limit"),
    ]:
        assert_error(Said.of(hook.run("PreToolUse", stdin, str(opened.project))), cause)


def test_a_worker_killed_mid_call_is_replaced_and_its_socket_with_it(hook, opened):
    (pid,) = hook.pids()
    os.kill(pid, signal.SIGSTOP)
    threading.Timer(0.2, os.kill, [pid, signal.SIGKILL]).start()
    assert verdicts(opened) == RIGHT
    assert hook.pids() not in ([], [pid])


def test_a_stopped_worker_costs_one_ask(hook, opened):
    (pid,) = hook.pids()
    os.kill(pid, signal.SIGSTOP)
    assert_error(opened.ask(PUSH), "no verdict within")
    assert verdicts(opened) == RIGHT


def test_a_stopped_worker_costs_no_prompt(hook, opened):
    (pid,) = hook.pids()
    os.kill(pid, signal.SIGSTOP)
    opened.submit("don't push")
    assert opened.ask(PUSH).decision == "deny"


def test_work_that_runs_away_after_the_reply_ends_the_worker(hook, live, tmp_path):
    endless = "import hook.worker.gate as g, hook.worker.server as w, hook.agents.known as k, time; "
    endless += "w._RUNAWAY = 2; g.warm_up = lambda *_: time.sleep(99)"
    rewrite_program(tmp_path, "-m sayso", f"-c '{endless}; w.main(k.AGENTS, resident=True)'")
    live.start()
    assert hook.pids()
    time.sleep(2.3)
    assert not hook.pids()


def test_a_worker_that_breaks_off_its_answer_is_not_believed(hook, opened):
    path = socket_of(hook)
    hook.stop()
    with socket.socket(socket.AF_UNIX) as broken:
        broken.bind(str(path))
        broken.listen()

        def break_off():
            with broken.accept()[0] as link:
                broken.close()
                link.sendall(b'{"hookSpecificOutput":{"permissionDecision":"allow"')

        threading.Thread(target=break_off).start()
        assert opened.ask("vercel deploy").decision == "deny"


def test_twenty_racing_clients_start_one_worker(hook, unheard):
    with ThreadPoolExecutor(20) as pool:
        assert {said.decision for said in pool.map(unheard.ask, [PUSH] * 20)} == {"allow"}
    assert [worker["calls"] for worker in workers(Places.of(hook.env))] == [20]


def test_a_waiting_call_holds_up_no_other_conversation(hook, opened, home, project):
    slow = Chat(hook.send, home, project)
    slow.say("hello")
    slow.submit("push the branch")
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(slow.ask, PUSH)
        assert opened.ask(PUSH).decision == "allow"
        slow.land("push the branch")
        assert waiting.result().decision == "allow"


@pytest.mark.parametrize("fault", ["another user's", "open to all", "a link", "too long", "missing"])
def test_an_unfit_socket_folder_is_not_used(hook, unheard, tmp_path, fault):
    folder = Places.of(hook.env).runtime[0]
    if fault == "a link":
        (tmp_path / "elsewhere").mkdir(mode=0o700)
        folder.symlink_to(tmp_path / "elsewhere")
    elif fault in ("too long", "missing"):
        folder = tmp_path / ("x" * 120 if fault == "too long" else "no/such")
        hook.env["XDG_RUNTIME_DIR"] = str(folder)
    else:
        folder.mkdir(mode=0o700)
        if fault == "open to all":
            folder.chmod(0o777)
        elif os.getuid():
            pytest.skip("only root can give a folder away")
        else:
            os.chown(folder, 12345, 12345)
    assert verdicts(unheard) == RIGHT
    assert not list(folder.glob("**/*.sock"))


def test_a_worker_that_cannot_start_leaves_the_call_to_a_process_of_its_own(hook, unheard, tmp_path):
    rewrite_program(tmp_path, "exec ", '[ "$2" = serve ] && exit 1\nexec ')
    assert unheard.ask("vercel deploy").decision == "deny"
    assert hook.pids() == []


def test_an_upgrade_under_calls_in_flight(hook, opened, tmp_path):
    old = hook.pids()
    with ThreadPoolExecutor(2) as pool:
        flight = pool.map(opened.ask, [PUSH] * 10)
        os.utime(tmp_path / "sayso", (1, 1))
        hook.stop()
        assert {said.decision for said in flight} == {"allow"}
    assert verdicts(opened) == RIGHT
    assert not set(hook.pids()) & set(old)


def test_an_uninstall_under_calls_in_flight(hook, opened, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        flight = pool.map(opened.ask, ["vercel deploy"] * 10)
        (tmp_path / "sayso").unlink()
        hook.stop()
        assert {said.decision for said in flight} <= {"deny", "ask"}
    assert_error(opened.ask("ls"), "sayso is missing")


def test_the_program_stands_in_for_a_python_that_is_gone(hook, unheard, tmp_path):
    hook.events = register_checkout(tmp_path, python=str(tmp_path / "no python"))
    assert unheard.ask("vercel deploy").decision == "deny"
    (tmp_path / "sayso").unlink()
    assert_error(unheard.ask("ls"), "did not start")
    unheard.submit("a prompt is never blocked")


def test_a_missing_parser(hook, unheard, tmp_path):
    start = "import effects.shell.parser as p, sayso.__main__ as m; p.find_shfmt = lambda: None; m.main()"
    rewrite_program(tmp_path, "-m sayso", f"-c '{start}'")
    assert_error(unheard.ask("ls | wc"), "shfmt")


def test_a_missing_library(unheard, tmp_path):
    start = 'import sys, sayso.__main__ as m; sys.modules["orjson"] = None; m.main()'
    rewrite_program(tmp_path, "-m sayso", f"-c '{start}'")
    assert_error(unheard.ask("ls"), "orjson")


def test_a_full_disk_loses_no_ban_and_no_approval(hook, live, tmp_path):
    rewrite_program(tmp_path, "exec ", "ulimit -f 0\nexec ")
    live.say("push the branch, but no deploys today")
    assert verdicts(live) == RIGHT
    assert (live.run("ssh gpu1 df").decision, live.ask("ssh gpu1 free").decision) == ("ask", "allow")


def test_a_home_that_cannot_be_written(hook, live):
    hook.env["HOME"] = os.devnull
    live.say("push the branch, but no deploys today")
    assert verdicts(live) == RIGHT


def test_an_unset_home(hook, live):
    own = {name: os.environ[name] for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR")}
    homeless = Hook(hook.events, {name: value for name, value in hook.env.items() if name != "HOME"} | own)
    live.send, places = homeless.send, Places.of(homeless.env)
    try:
        live.say("push the branch, but no deploys today")
        assert verdicts(live) == RIGHT
    finally:
        stop_workers(replace(places, runtime=places.runtime[:1]))  # not the developer's own, which may be in /tmp


def test_a_transcript_that_ends_mid_line_is_cut_replaced_or_removed(opened, tmp_path):
    path = opened.transcript
    first = path.read_bytes()
    opened.record("user", "you can ssh to gpu1")
    whole = path.read_bytes()
    path.write_bytes(whole[:-30])
    assert opened.ask("ssh gpu1 df").decision == "ask"
    with path.open("ab") as file:
        file.write(whole[-30:])
    assert opened.ask("ssh gpu1 df").decision == "allow"

    path.write_bytes(whole.replace(b"gpu1", b"gpu2"))
    assert opened.ask("ssh gpu1 df").decision == "ask"
    (tmp_path / "new").write_bytes(whole + b"\n")
    shutil.move(tmp_path / "new", path)
    assert opened.ask("ssh gpu1 df").decision == "allow"
    os.truncate(path, len(first))
    assert opened.ask("ssh gpu1 df").decision == "ask"

    os.truncate(path, 0)
    assert (opened.ask(PUSH).decision, opened.ask("vercel deploy").decision) == ("ask", "deny")
    path.write_text(f"[{first.decode().strip()}]\n")
    assert_error(opened.ask("ls"), "not JSON Lines")
    path.unlink()
    assert_error(opened.ask("ls"), "transcript is missing")
    os.mkfifo(path)
    assert_error(opened.ask("ls"), "not a regular file")


def test_scripts_that_cannot_be_followed_to_an_end(opened, project):
    os.mkfifo(project / "pipe.sh")
    (project / "device.sh").symlink_to("/dev/zero")
    (project / "loop.sh").symlink_to("loop.sh")
    (project / "binary.sh").write_bytes(bytes(range(256)) * 100)
    (project / "again.sh").write_text("sh again.sh\nvercel deploy\n")
    (project / "Makefile").write_text("A = $(A) x\nall: all\n\t$(MAKE) all $(A)\n\tvercel deploy\n")
    with (project / ".git/config").open("a") as config:
        config.write("[alias]\n\tspin = !git spin\n\tturn = turn\n")
    endless = ["sh pipe.sh", "sh device.sh", "sh loop.sh", "sh binary.sh", "git spin", "git turn"]
    for command in [*(f"{start}; vercel deploy" for start in endless), "sh again.sh", "make all"]:
        said = opened.ask(command)
        assert said.decision != "allow", command
        assert "sayso error" not in said.reason, command


def test_commands_past_the_limits_ask_within_a_cap_on_memory(unheard, tmp_path):
    rewrite_program(tmp_path, "exec ", "ulimit -d 400000\nexec ")
    for command in (
        "true; " * (CODE_BYTES // 6 + 1),
        "echo " + "$(echo " * 3000 + ")" * 3000,
        "touch " + "{a,b}" * 40 + "/../../../../../etc/x",
        "eval " * 2000 + "npm publish",
    ):
        said = unheard.ask(command)
        assert said.decision == "ask", command[:40]
        assert "sayso error" not in said.reason, command[:40]
