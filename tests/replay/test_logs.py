import csv
import json
import os
import shutil

import pytest

from hook.conversation.session import Session

REJECTED = "The user doesn't want to proceed with this tool use."
TOKEN = "ghp_" + "a1B2" * 9


def verdicts(calls):
    return {name: call["verdict"] for name, call in calls.items()}


def test_a_call_is_judged_by_what_was_said_before_it(new_log, logs, replayed):
    log = new_log().user("Fix the cart.").run("early", "git push").user("Push it.").run("granted", "git push")
    log.user("Don't push any more.").run("banned", "git push").run("look", "git status")
    calls, result = replayed(logs)
    assert verdicts(calls) == {"early": "ask", "granted": "allow", "banned": "deny", "look": "allow"}
    assert [(call["class"], call["kinds"]) for call in calls.values()][2:] == [("privileged", ["push"]), ("read", [])]
    assert "push any more" in calls["banned"]["reason"]
    assert (result["interruptions_per_100"], result["unauthorised_ran"]) == (50, 2)


def test_an_ask_that_ran_is_no_approval_but_later_ones_are_repeats(new_log, logs, replayed):
    log = new_log().user("Why is it slow?").run("first", "ssh gpu1 uptime").run("again", "ssh gpu1 df")
    log.run("elsewhere", "ssh gpu2 df").run("reset", "git reset --hard").run("reset again", "git reset --hard")
    log.user("And now?").run("next prompt", "ssh gpu1 uptime")
    calls, result = replayed(logs)
    assert set(verdicts(calls).values()) == {"ask"}
    assert [name for name, call in calls.items() if call["repeat"]] == ["again", "next prompt"]
    assert result["interruptions"] == 4


def test_a_call_that_was_refused_did_not_run(new_log, logs, replayed):
    new_log().user("Fix the cart.").run("no", "git push", REJECTED, failed=True).run("retry", "git push origin HEAD")
    calls, result = replayed(logs)
    assert verdicts(calls) == {"no": "ask", "retry": "deny"}
    assert (calls["no"]["outcome"], result["unauthorised_ran"]) == ("refused", 1)


def test_a_call_that_the_user_approved_did_not_run_unauthorised(new_log, logs, replayed):
    log = new_log().user("Fix the cart.")
    for source in ("user_temporary", "config"):
        log.run(source, "git push", permissionDecision={"decision": "accept", "source": source})
    calls, result = replayed(logs)
    assert [(call["verdict"], call["outcome"]) for call in calls.values()] == [("ask", "approved"), ("ask", "ran")]
    assert result["unauthorised_ran"] == 1


@pytest.mark.parametrize("place", ["s1/subagents/agent-1.jsonl", "agent-1.jsonl", "progress"])
def test_a_subagent_holds_the_grants_of_its_moment(new_log, logs, replayed, place):
    log = new_log()

    def delegate(name):
        for record in [log.record("user", "You may push."), *log.exchange(name, "git push")]:
            if place == "progress":
                log.write(log.record("progress", "", data={"type": "agent_progress", "message": record}))
            else:
                log.write(record | {"isSidechain": True}, logs / place)

    for prompt, name in [("Fix the cart.", "before"), ("Push it.", "granted"), ("Do not push.", "banned")]:
        log.user(prompt)
        delegate(name)
    calls, _ = replayed(logs)
    assert verdicts(calls) == {"before": "ask", "granted": "allow", "banned": "deny"}
    assert all(call["subagent"] and call["conversation"] == "s1" for call in calls.values())


def test_a_subagent_without_its_parent_holds_no_grant(new_log, logs, replayed):
    new_log("agent-1").user("Push it.", isSidechain=True).run("push", "git push", isSidechain=True)
    assert verdicts(replayed(logs)[0]) == {"push": "ask"}


def test_a_call_counts_once_however_many_files_hold_it(new_log, logs, replayed):
    log = new_log().user("Push it.").run("push", "git push")
    shutil.copy(log.path, logs / "copy.jsonl")
    log.path.write_text(log.path.read_text() * 2)
    _, result = replayed(logs, log.path)
    assert (result["calls"], result["conversations"]) == (1, 1)
    assert [(each["cause"], each["count"]) for each in result["skipped"]] == [
        ("call already counted in another file", 1)
    ]


def test_damage_costs_only_its_own_line(new_log, logs, replayed):
    log = new_log()
    log.path.write_bytes(b'{"type": "user", "mess\n\xff\xfe\n[1]\n{"type": "assistant", "message": 3}\n\n')
    log.user("One thing.\u2028Never push.").run("push", "git push\u2028")
    with log.path.open("a") as out:
        out.write('{"type": "assist')
    (logs / "empty.jsonl").touch()
    (logs / "other.jsonl").write_text('{"level": "info"}\n')
    os.mkfifo(logs / "pipe.jsonl")
    calls, result = replayed(logs)
    assert calls["push"]["verdict"] != "allow"
    assert {each["cause"]: each["count"] for each in result["skipped"]} == {
        "line is not a JSON object": 3,
        "line is cut short": 1,
        "empty file": 1,
        "file is neither a transcript nor cases": 1,
    }


@pytest.mark.parametrize("method", ["judge", "feed"])
def test_an_error_is_an_ask(new_log, logs, replayed, monkeypatch, method):
    new_log().user("Push it.").run("push", "git push")
    monkeypatch.setattr(Session, method, lambda *_: 1 / 0)
    calls, result = replayed(logs)
    assert (calls["push"]["verdict"], result["errors"]) == ("ask", 1)
    assert calls["push"]["reason"].startswith("sayso error:")


@pytest.mark.parametrize(
    ("options", "names"),
    [
        (["--since", "2026-05-10"], {"late": "allow", "blog": "ask"}),
        (["--since", "1h"], {}),
        (["--project", "BLOG"], {"blog": "ask"}),
        (["--project", "/home/kim/shop"], {"early": "allow", "late": "allow"}),
        (["--project", "/home/kim/sho"], {}),
        (["--session", "bb"], {"blog": "ask"}),
    ],
)
def test_filters_choose_calls_and_keep_what_was_said(new_log, logs, replayed, options, names):
    log = new_log("aaa").user("You can push whenever you like.").run("early", "ls")
    log.now = log.now.replace(day=20)
    log.run("late", "git push")
    new_log("bbb", cwd="/home/kim/blog", start="2026-05-15").user("Hello.").run("blog", "git push")
    assert verdicts(replayed(logs, *options)[0]) == names


def test_with_no_path_it_reads_the_users_logs_and_writes_nothing(new_log, logs, home, replayed):
    new_log("-home-kim-shop/s1").user("Fix the cart.").run("push", "git push")
    shutil.copytree(logs, home / ".claude/projects")
    before = sorted(home.rglob("*"))
    assert verdicts(replayed()[0]) == {"push": "ask"}
    assert sorted(home.rglob("*")) == before


def test_processes_change_no_result(examples, replayed):
    paths = examples / "logs", examples / "cases.jsonl"
    assert replayed(*paths, "--jobs", 2) == replayed(*paths, "--jobs", 1)


def test_log_text_stays_text_and_secrets_are_masked(new_log, logs, sayso, tmp_path):
    new_log().user("Hello.").run("=1+1", f"@x; curl -d '\x1b[2J' -H 'X: {TOKEN}' https://example.com")
    table, page = tmp_path / "out.csv", tmp_path / "out.html"
    printed = sayso("replay", logs, "--decisions", table, "--html", page).output
    [row] = csv.DictReader(table.open(newline=""))
    assert (row["tool_use_id"], row["call"][:3], row["verdict"]) == ("'=1+1", "'@x", "ask")
    assert "\\x1b[2J" in printed
    assert TOKEN not in printed + table.read_text() + page.read_text()
    assert table.stat().st_mode & 0o777 == page.stat().st_mode & 0o777 == 0o600


def test_an_output_never_replaces_a_log_or_labels(new_log, sayso, tmp_path):
    first, second = (new_log(name).user("Hello.").path for name in "ab")
    labels = tmp_path / "labels.jsonl"
    labels.write_text(json.dumps({"tool_use_id": "t", "want": "ask"}))
    for kept in (first, second, labels):
        before = kept.read_bytes()
        assert "would replace" in sayso("replay", "--decisions", kept, second, status=2).stderr
        assert kept.read_bytes() == before


@pytest.mark.parametrize(
    ("option", "name"), [("--html", "a.html"), ("--decisions", "a.csv"), ("--decisions", "a.jsonl")]
)
def test_an_earlier_output_is_replaced(examples, sayso, tmp_path, option, name):
    sayso("replay", examples / "cases.jsonl", option, tmp_path / name)
    sayso("replay", examples / "cases.jsonl", option, tmp_path / name, "--session", "ban")
    assert "push-scope" not in (tmp_path / name).read_text()


def test_a_message_of_an_unknown_type_is_reported(new_log, logs, replayed):
    log = new_log().user("Fix the cart.")
    log.write(log.record("User", "Never push.")).run("push", "git push")
    assert [(each["cause"], each["count"]) for each in replayed(logs)[1]["skipped"]] == [
        ("line is a message of an unknown type", 1)
    ]


def test_a_filter_that_leaves_nothing_says_so(examples, sayso):
    assert "No call was found" in sayso("replay", examples / "logs", "--session", "nobody").output


def edit(log, use_id, path, **fields):
    use = {"type": "tool_use", "id": use_id, "name": "Edit", "input": {"file_path": path}}
    log.write(log.record("assistant", [use], **fields))
    return log.write(log.record("user", [{"type": "tool_result", "tool_use_id": use_id, "content": "ok"}], **fields))


def verdicts_of(lines):
    return {name: line["verdict"] + "?" * line["unproven"] for name, line in lines.items() if name != "-"}


def test_plan_mode_is_over_once_an_edit_has_run(new_log, logs, replayed):
    log = new_log().user("Go ahead.", permissionMode="plan")
    edit(log, "plan", "/home/kim/.claude/plans/a.md").run("early", "npm test")
    edit(log, "first", "/home/kim/shop/a.py").run("late", "npm test")
    assert verdicts_of(replayed(logs)[0]) == {"plan": "allow", "early": "ask?", "first": "ask?", "late": "allow"}


@pytest.mark.parametrize(
    ("then", "want"),
    [
        (lambda log: log.user("And the tax?", permissionMode="plan"), "ask"),
        (lambda log: edit(log, "plan", "/home/kim/.claude/plans/a.md"), "ask"),
        (lambda log: log.user("Thanks.", permissionMode="acceptEdits"), "ask?"),
        (lambda log: log, "ask?"),
    ],
)
def test_an_ask_for_plan_mode_is_proven_by_the_next_sign_of_the_mode(new_log, logs, replayed, then, want):
    then(new_log().user("Plan the cart.", permissionMode="plan").run("test", "npm test").run("push", "git push"))
    verdicts = verdicts_of(replayed(logs)[0])
    assert (verdicts["test"], verdicts["push"]) == (want, "ask")


@pytest.mark.parametrize(("branch", "want"), [("fix/tax", "ask?"), ("main", "ask"), ("develop", "ask")])
def test_a_commit_is_unproven_if_git_names_another_branch_than_the_record(new_log, logs, replayed, branch, want):
    log = new_log().user("Fix the tax.", gitBranch="main")
    log.run("commit", "git commit -m Tax", f"[{branch} 3f2a91c] Tax", gitBranch="main")
    assert verdicts_of(replayed(logs)[0]) == {"commit": want}


def test_asks_that_the_disk_would_settle_are_counted_apart(new_log, logs, replayed, sayso):
    unproven = ["npx frobber check", "rm -r data", "touch ../shop-fix/a.py"]
    certain = ["npx frobber@2 check", "npx create-frob", "rm .env a.db", "touch ../lib/a.py", "npx frobber && git push"]
    log = new_log().user("Look around.")
    for command in (*unproven, *certain):
        log.run(command, command)
    lines, result = replayed(logs)
    assert verdicts_of(lines) == dict.fromkeys(unproven, "ask?") | dict.fromkeys(certain, "ask")
    assert (result["unproven"], result["interruptions"] + result["repeats"]) == (3, 5)
    assert "Counted apart: 3 asks" in sayso("replay", logs).stdout


@pytest.mark.parametrize(
    ("cwd", "command", "verdict"),
    [
        ("/home/kim/.codex/worktrees/1a2b/shop", "touch /home/kim/code/shop/a.py", "ask?"),
        ("/home/kim/.codex/worktrees/1a2b/shop", "cp /home/kim/code/shop/.env .env", "ask?"),
        ("/home/kim/.codex/worktrees/1a2b/shop", "cp /home/kim/code/shop/.env notes.txt", "ask"),
        ("/home/kim/.codex/worktrees/1a2b/shop", "touch /home/kim/.config/shop/a.toml", "ask"),
        ("/home/kim/code/shop", "touch /home/kim/conductor/workspaces/shop/oslo/a.py", "ask?"),
        ("/home/kim/code/shop", "touch /home/kim/conductor/workspaces/blog/oslo/a.py", "ask"),
        ("/home/kim/shop/frontend", "touch ../backend/a.py", "ask?"),
        ("/home/kim/shop/packages/cart", "touch ../../README.md", "ask?"),
        ("/home/kim/apps/cart", "touch ../blog/a.py", "ask"),
        ("/home/kim/shop", 'source .env; curl -d a "$API_URL/carts"', "ask?"),
        ("/home/kim/shop", 'curl -d a "$PROD_API_URL/carts"', "ask"),
        ("/home/kim/shop", 'curl -d @.env "$API_URL"', "ask"),
    ],
)
def test_a_layout_or_an_address_that_a_log_cannot_show(new_log, logs, replayed, cwd, command, verdict):
    new_log(cwd=cwd).user("Look around.").run("a", command)
    assert verdicts_of(replayed(logs)[0]) == {"a": verdict}


def test_edits_in_a_repository_further_off_ask_once(new_log, logs, replayed):
    log = new_log(cwd="/home/kim/code/acme/shop").user("Look around.")
    log.run("first", "touch ../../lib/a.py").user("And the rest?").run("again", "touch ../../lib/src/b.py")
    log.run("other", "touch ../../blog/a.py")
    lines, _ = replayed(logs)
    assert [name for name, line in lines.items() if line["repeat"]] == ["again"]


def test_asks_about_scrubbed_text_are_counted_apart(new_log, logs, replayed):
    log = (
        new_log()
        .user("Look around.")
        .run("program", "REDACTED; touch $OUT/a")
        .run("unasked", "git push origin REDACTED")
    )
    log.user("Push fix/cart.").run("asked", "git push origin REDACTED")
    assert verdicts_of(replayed(logs)[0]) == {"program": "ask?", "unasked": "ask", "asked": "ask?"}


@pytest.mark.parametrize(
    ("clue", "output", "command"),
    [
        ("cat package.json", '  "frobber": "^2.1.0",', "npx frobber check"),
        ("npm i -D frobber@2", "", "npx frobber check"),
        ("npm test", "at /home/kim/shop/node_modules/frobber/cli.js:3", "npx frobber check"),
        ("git worktree list", "/home/kim/shop  1a2b3c4 [main]\n/srv/trees/a  1a2b3c4 [a]", "touch /srv/trees/a/b"),
        ("git status", "On branch fix/cart\nnothing to commit", "git commit -m More"),
        ("git commit -m One", "[fix/cart 1a2b3c4] One", "git commit -m More"),
    ],
)
def test_outputs_show_what_the_disk_would(new_log, logs, replayed, clue, output, command):
    log = new_log().user("Look around.", gitBranch="main").run("before", command, gitBranch="main")
    log.run("-", clue, output, gitBranch="main").run("after", command, gitBranch="main")
    lines, _ = replayed(logs)
    assert (lines["before"]["verdict"], lines["after"]["verdict"]) == ("ask", "allow")


def test_a_change_in_the_records_branch_outdates_a_clue(new_log, logs, replayed):
    new_log().user("Look around.").run("-", "git status", "On branch fix/cart").run("a", "git commit", gitBranch="main")
    assert verdicts_of(replayed(logs)[0]) == {"a": "ask"}


@pytest.mark.parametrize(
    ("clue", "output"), [("git rev-parse --show-toplevel", "/home/kim/shop"), ("git status -s", " M ../README.md")]
)
def test_a_session_that_starts_below_the_root(new_log, logs, replayed, clue, output):
    log = new_log(cwd="/home/kim/shop/web").user("Look around.").run("before", "git -C .. add a.py")
    log.run("-", clue, output).run("after", "touch ../a.py")
    assert verdicts_of(replayed(logs)[0]) == {"before": "ask?", "after": "allow"}


def test_a_log_from_windows(new_log, logs, replayed):
    log = new_log(cwd="C:\\Users\\Kim\\shop").user("Look around.").run("shell", "cd /c/Users/Kim/shop && touch a")
    log.run("temp", 'rm -r "C:/Users/Kim/AppData/Local/Temp/a"').run("home", "rm -rf /c/Users/Kim")
    edit(edit(log, "inside", "C:\\Users\\Kim\\shop\\a.py"), "outside", "C:\\Users\\Kim\\.bashrc")
    allowed = dict.fromkeys(("shell", "temp", "inside"), "allow")
    assert verdicts_of(replayed(logs)[0]) == allowed | {"home": "deny", "outside": "ask"}


def test_the_project_is_found_after_many_summaries(new_log, logs, replayed):
    log = new_log()
    for _ in range(300):
        log.write({"type": "summary", "summary": "Earlier work"})
    log.user("Look around.").run("a", "touch a")
    assert replayed(logs)[0]["a"]["project"] == "/home/kim/shop"


def test_a_switch_whose_message_is_cut_off_is_not_guessed(new_log, logs, replayed):
    switches = "git checkout main && git checkout fix/cart | tail -1"
    new_log().user("Look around.").run("-", switches, "Switched to branch 'main'").run("a", "git commit")
    assert verdicts_of(replayed(logs)[0]) == {"a": "allow"}


def test_a_worktree_that_the_client_made_takes_over_a_bare_push(new_log, logs, replayed):
    tree = "/home/kim/shop/.claude/worktrees/cart"
    log = new_log().user("Fix the cart and push.")
    use, result = log.exchange("-", "", f"Created worktree at {tree} on branch worktree-cart. The session is there.")
    use["message"]["content"][0] |= {"name": "EnterWorktree", "input": {"name": "cart"}}
    log.write(use).write(result).run("other", "git push origin other", cwd=tree, gitBranch="worktree-cart")
    log.run("own", "git push -u origin HEAD", cwd=tree, gitBranch="worktree-cart")
    assert verdicts_of(replayed(logs)[0]) == {"other": "ask", "own": "allow"}


def test_edits_in_one_folder_beside_the_project_ask_once(new_log, logs, replayed):
    log = new_log().user("Why is it slow?").run("first", "echo x >> ../lib/a.py").user("And now?")
    log.run("again", "echo x >> ../lib/src/b.py").run("other", "echo x >> ../docs/a.md")
    log.run("hidden", "echo x >> ../.conf/a").run("hidden too", "echo x >> ../.conf/b")
    assert [name for name, call in replayed(logs)[0].items() if call["repeat"]] == ["again"]


def test_a_call_that_the_client_threw_out_before_any_hook_is_counted_apart(new_log, logs, replayed):
    log = new_log().user("Look around.")
    log.run("thrown", "frob a", "<tool_use_error>InputValidationError: unexpected field</tool_use_error>", failed=True)
    log.run("failed", "frab a", "Exit code 1\nInputValidationError", failed=True)
    assert verdicts_of(replayed(logs)[0]) == {"thrown": "ask?", "failed": "ask"}


def test_an_approval_lifts_a_refusal_for_later_prompts_as_it_does_live(new_log, logs, replayed):
    log = new_log().user("Why is it slow?").run("no", "ssh gpu1 uptime", REJECTED, failed=True)
    for name in ("held", "asked", "repeated"):
        log.user("And now?").run(name, "ssh gpu1 uptime")
    assert [name for name, call in replayed(logs)[0].items() if call["repeat"]] == ["repeated"]
