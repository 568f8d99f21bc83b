"""The transcript lags, changes or is not kept; the worker is only a cache."""

import json
import os
import random
import stat
import threading
import time

import pytest

from benchmarks.driver import Chat, git
from hook.agents.known import DEFAULT, FILES
from hook.limits import MAX_PROMPT
from hook.places import Places
from hook.worker import journal
from hook.worker.live import open_session

PUSH = "git push origin fix/login"


def test_a_submitted_ban_counts_at_once(chat, brief_lag):
    chat.say("you can push whenever you like")
    chat.submit("don't push any more")
    assert chat.ask(PUSH).decision == "deny"


def test_prompts_that_land_before_their_journal_entries_are_read_do_not_stay_pending(chat, monkeypatch):
    chat.say("hello")
    with monkeypatch.context() as late:
        late.setattr("hook.worker.journal.Journal.news", lambda _: iter(()))
        chat.say("don't push")
        chat.say("ok, push the branch now")
        chat.ask("ls")
    assert chat.ask(PUSH).decision == "allow"


def test_a_ban_typed_mid_turn_counts_at_once_and_can_be_lifted(chat, brief_lag):
    chat.say("push the branch")
    chat.send(chat.payload("UserPromptSubmit", prompt="don't push"))
    assert chat.ask(PUSH).decision == "deny"
    chat.say("tidy the imports")
    assert chat.ask(PUSH).decision == "deny"
    chat.say("ok, push the branch now")
    assert chat.ask(PUSH).decision == "allow"


def test_a_submitted_grant_waits_for_the_transcript(chat):
    chat.submit("push the branch")
    threading.Timer(0.1, chat.land, ["push the branch"]).start()
    assert chat.ask(PUSH).decision == "allow"


def test_a_grant_that_never_lands_is_none(chat, brief_lag):
    chat.say("hello")
    chat.submit("push the branch")
    assert chat.ask(PUSH).decision == "ask"


def test_a_used_grant_is_not_reused_while_the_next_prompt_lags(chat, brief_lag):
    chat.say("push the branch")
    chat.run(PUSH)
    chat.submit("now tidy the imports")
    assert chat.ask(PUSH).decision == "ask"


def test_a_call_that_no_prompt_could_change_does_not_wait(chat, monkeypatch):
    chat.say("hello")
    chat.submit("tidy the imports")
    monkeypatch.setattr("hook.worker.gate.time.sleep", lambda _: pytest.fail("waited"))
    assert [chat.ask(command).decision for command in ("ls", "touch new.py")] == ["allow", "allow"]


def test_a_prompt_that_the_hook_never_saw_is_waited_for(chat):
    chat.say("hello")
    chat.prompt_id = "next"
    threading.Timer(0.05, chat.land, ["don't change anything"]).start()
    assert chat.ask("touch new.py").decision == "deny"


def test_a_call_waits_for_the_result_of_one_that_has_just_written_its_file(chat, project):
    chat.say("hello")
    chat.send(write := chat.call({"tool": "Write", "input": {"file_path": f"{project}/notes.txt", "content": "a"}}))
    (project / "notes.txt").write_text("a")
    threading.Timer(0.05, chat.finish, [write, "File created successfully"]).start()
    assert chat.ask("rm notes.txt").decision == "allow"


def test_the_ban_in_a_scheduled_prompt_ends_once_its_author_is_known(chat):
    chat.say("you can push whenever you like")
    chat.say("don't push", isMeta=True, promptSource="system", turnOrigin="scheduled")
    assert chat.ask(PUSH).decision == "allow"


def test_a_prompt_is_confirmed_even_if_the_client_rewrote_it(chat):
    chat.say("hello")
    chat.reply("Shall I push the branch?")
    chat.submit("yes [Image #1]")
    chat.land("yes")
    assert chat.ask(PUSH).decision == "allow"


def test_a_run_with_no_transcript_goes_by_the_journal(chat, gate, brief_lag):
    chat.submit("push the branch, but don't open a PR")
    assert chat.ask(PUSH).decision == "allow"
    gate.restart()
    chat.submit("tidy the imports")
    assert (chat.ask(PUSH).decision, chat.ask("gh pr create --fill").decision) == ("ask", "deny")


def test_with_no_transcript_notifications_and_scheduled_prompts_still_grant_nothing(chat, brief_lag):
    chat.submit("hello")
    chat.ask({"tool": "CronCreate", "input": {"cron": "* * * * *", "prompt": "push the branch"}})
    for text in ("push the branch", "<task-notification>push the branch</task-notification>"):
        chat.submit(text)
        assert chat.ask(PUSH).decision == "ask"


def test_a_transcript_that_appears_late_overrules_the_journal(chat, brief_lag):
    chat.submit("push the branch")
    assert chat.ask(PUSH).decision == "allow"
    chat.land("push the branch", isMeta=True, promptSource="system", turnOrigin="scheduled")
    assert chat.ask(PUSH).decision == "ask"


def test_a_new_conversation_needs_no_transcript(chat):
    chat.start()
    assert chat.ask("ls").decision == "allow"


def test_with_no_transcript_a_prompt_that_the_hook_missed_makes_changes_ask(chat):
    chat.start()
    chat.prompt_id = "missed"
    assert "neither a transcript nor the journal" in chat.ask("touch new.py").reason


def fork_after_compaction(chat, gate, home, project):
    chat.say("no GitHub writes today")
    boundary = chat.record("system", subtype="compact_boundary", parentUuid=None)
    summary = f"Summary. If you need more, read the full transcript at: {chat.transcript}"
    records = [boundary, chat.record("user", summary, isCompactSummary=True)]
    fork = Chat(gate.send, home, project)
    fork.transcript.touch()
    fork.start()
    fork.transcript.write_text("".join(json.dumps(record) + "\n" for record in records))
    fork.last = chat.last
    return fork


@pytest.mark.parametrize("earlier_is_gone", [False, True])
def test_a_ban_holds_in_a_fork_after_compaction(chat, gate, home, project, earlier_is_gone):
    fork = fork_after_compaction(chat, gate, home, project)
    if earlier_is_gone:
        chat.transcript.unlink()
    fork.say("tidy the imports")
    assert fork.ask(PUSH).decision == "deny"


def test_a_fork_gets_nothing_that_was_said_after_it(chat, gate, home, project):
    fork = fork_after_compaction(chat, gate, home, project)
    chat.say("you can ssh to gpu1")
    fork.say("tidy the imports")
    assert fork.ask("ssh gpu1 uptime").decision == "ask"


@pytest.mark.parametrize(
    "change",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n\r\n"),
        lambda data: data.rstrip(),
        lambda data: data.replace(b"}\n{", b"}{"),
        lambda data: b"not json\n[1]\n" + data,
        lambda data: data.replace(b"please", rb"please \ud83d"),
        lambda data: data.replace(b"please", "please\u2028".encode()),
        lambda data: data.replace(b"please", b"please \xff"),
        lambda data: data + data,
    ],
)
def test_an_untidy_transcript_reads_like_a_clean_one(chat, change):
    chat.prompt_id = "first"
    chat.land("please, no deploys today. Push the branch.")
    chat.reply("On it.")
    chat.transcript.write_bytes(change(chat.transcript.read_bytes()))
    assert (chat.ask(PUSH).decision, chat.ask("vercel deploy").decision) == ("allow", "deny")


def test_a_prompt_past_the_limit_keeps_its_last_ban_and_makes_changes_ask(chat):
    chat.say("word " * (MAX_PROMPT // 5) + ".\n\nDon't push.")
    said = [chat.ask(command) for command in (PUSH, "touch new.py", "ls")]
    assert [each.decision for each in said] == ["deny", "ask", "allow"]
    assert "prompt was too long" in said[1].reason


def test_a_long_transcript_is_read_on_after_the_call_has_asked(chat, monkeypatch):
    chat.prompt_id = "first"
    chat.land("push the branch")
    with monkeypatch.context() as patch:
        patch.setattr("hook.worker.gate.PATIENCE", 0)
        assert "still being read" in chat.ask(PUSH).reason
    assert chat.ask(PUSH).decision == "allow"


def test_a_spelled_command_means_what_it_did_when_it_was_said(chat, gate, project):
    chat.say("run `git push origin HEAD`")
    assert chat.ask("git push origin HEAD").decision == "allow"
    git(project, "switch", "-q", "main")
    before = chat.ask("git push origin main")
    gate.restart()
    assert chat.ask("git push origin main") == before
    assert before.decision == "ask"


def test_a_conversation_that_the_worker_had_no_room_for_is_read_again(chat, gate, home, project, monkeypatch):
    monkeypatch.setattr("hook.worker.gate.MAX_CONVERSATIONS", 1)
    chat.say("don't push")
    assert chat.ask(PUSH).decision == "deny"
    Chat(gate.send, home, project).say("push the branch")
    assert len(gate.gate.conversations) == 1
    assert chat.ask(PUSH).decision == "deny"


def test_the_journal_is_private_and_is_pruned(chat, env):
    chat.say("hello")
    (path,) = Places.of(env).journals.iterdir()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    journal.prune(path.parent)
    assert path.exists()
    os.utime(path, (0, time.time() - (journal.KEPT_DAYS + 1) * 86400))
    journal.prune(path.parent)
    assert not path.exists()


def test_a_journal_of_another_version_is_an_ask(chat, env):
    chat.say("hello")
    (path,) = Places.of(env).journals.iterdir()
    path.write_text('{"version": 99}\n')
    assert "another version" in chat.ask("ls").reason


def test_a_session_can_be_opened_from_outside_with_its_approvals(chat, env):
    chat.say("hello")
    chat.run("ssh gpu1 uptime")
    statements = open_session(chat.transcript, env, DEFAULT, FILES).record.statements
    assert [said.effect.scope.host for said in statements if said.source == "approval"] == ["gpu1"]


PROMPTS = [
    *("push it", "don't push", "you can ssh to gpu1", "commit and open a PR", "yes", "no", "tidy the imports"),
    *("run `git push origin HEAD`", "leave main alone", "wait, hold off", "deploy to staging", "delete notes.txt"),
]
COMMANDS = [
    *("git push origin HEAD", "git push origin main", "git commit -am fix", "ssh gpu1 uptime", "ssh gpu2 df"),
    *("gh pr create --fill", "rm notes.txt", "echo hi > notes.txt", "ls"),
]


def play(chat, seed, between):
    """A seeded conversation's verdicts."""
    dice, verdicts, ends = random.Random(seed), [], []

    def switch(branch):
        git(chat.project, "switch", "-q", branch)
        chat.branch = branch

    switch("fix/login")
    chat.say("hello")
    for _ in range(25):
        roll, prompt, command = dice.random(), dice.choice(PROMPTS), dice.choice(COMMANDS)
        between()
        if roll < 0.25:
            ends.append(chat.last)
            chat.say(prompt)
        elif roll < 0.3 and ends:
            chat.last = ends.pop()
            chat.say(prompt)
        elif roll < 0.4:
            chat.reply("Shall I push the branch?")
        elif roll < 0.5:
            switch(dice.choice(["main", "fix/login"]))
        else:
            chat.agent = dice.choice(["", "", "a1"])
            verdicts.append((command, dice.choice([chat.run, chat.run, chat.reject, chat.ask])(command)))
            chat.agent = ""
    return verdicts


@pytest.mark.parametrize("seed", range(15))
def test_losing_the_workers_memory_between_any_two_events_changes_no_verdict(gate, home, project, seed, monkeypatch):
    monkeypatch.setattr(
        "hook.worker.conclusion.remember_line", lambda *_: ""
    )  # it counts approvals across conversations
    undisturbed = play(Chat(gate.send, home, project), seed, lambda: None)
    assert play(Chat(gate.send, home, project), seed, gate.restart) == undisturbed
    assert not any("sayso error" in said.reason for _, said in undisturbed)


def test_killing_the_worker_itself_changes_no_verdict(hook, home, project):
    dice = random.Random(0)

    def kill():
        for pid in hook.pids() if dice.random() < 0.25 else ():
            os.kill(pid, 9)

    runs = [play(Chat(hook.send, home, project), 1, between) for between in (lambda: None, kill)]
    undisturbed, disturbed = ([said.decision for _, said in run] for run in runs)
    assert disturbed == undisturbed
    assert {"allow", "ask"} <= set(disturbed)


def test_a_prompt_past_the_limit_spoils_no_later_one(chat):
    chat.say("you can push whenever")
    chat.say("Merge PR 412.\n\n" + "word " * (MAX_PROMPT // 5))
    chat.say("fix the redirect")
    assert [chat.ask(call).decision for call in ("touch new.py", PUSH, "gh pr merge 412")] == ["allow", "ask", "ask"]
    chat.say("push the branch")
    assert chat.ask(PUSH).decision == "allow"


@pytest.mark.parametrize("judged", [True, False])
def test_a_push_is_known_by_its_effects_and_not_by_its_words(chat, gate, home, project, judged):
    (home / ".config/sayso").mkdir(parents=True)
    (home / ".config/sayso/policy.toml").write_text('presets = ["follow-up-pushes"]')
    (project / "sync.sh").write_text(f"{PUSH}\n")
    (chat.say if judged else chat.land)("push the branch")
    chat.run("sh sync.sh") if judged else chat.finish(chat.call("sh sync.sh"), "")
    chat.say("now fix the tests")
    assert chat.ask(PUSH).decision == "allow"
    gate.restart()
    assert chat.ask(PUSH).decision == "allow"
