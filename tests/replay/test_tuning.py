import json
import os
import subprocess
from itertools import count, pairwise

import pytest

from benchmarks.tuning import measure
from hook.store.memory import read_memories
from hook.store.projects import belongs_to, project_by_path
from replay.tuning import habits
from sayso import here

BLOG = "/home/kim/code/blog"
COMMIT = "git commit -am tidy"
COMPOSE = "start and stop local containers with `compose`"
FROB = "run `frob`, except to remove, send, reveal or run something"
LOOKS = ["ls"] * 20
COMMENT = "gh pr comment 4 -b ok"
SKILL = "Read the diff with care, and describe each change in plain words for somebody who is new to the code.\n" * 7


@pytest.fixture
def talk(new_log):
    """Writes a conversation.

    A step is a command, an MCP tool's name, `> words` of the user, `/ body` of a slash command, `! rejected command`
    with ` :: feedback` or none, or `? command :: error` that the client refused.
    """
    numbers = count(1)

    def write(*steps, cwd=BLOG, branch="main", folder="past"):
        number = next(numbers)
        log = new_log(f"{folder}/s{number}", cwd=cwd, start=f"2026-05-{number:02}T09:00:00")
        for before, step in pairwise(("", *steps)):
            if step.startswith("> "):
                log.user(step[2:], gitBranch=branch)
                continue
            if step.startswith("/ "):
                log.user("<command-message>go</command-message>\n<command-name>/go</command-name>", gitBranch=branch)
                log.user([{"type": "text", "text": step[2:]}], isMeta=True, gitBranch=branch)
                continue
            if not before.startswith("/ "):
                log.user("Tidy the footer.", gitBranch=branch)
            command, _, said = step.removeprefix("! ").removeprefix("? ").partition(" :: ")
            use, result = log.exchange(f"call-{number}-{log.count}", command, gitBranch=branch)
            if step.startswith("mcp__"):
                use["message"]["content"][0] |= {"name": step, "input": {}}
            if step.startswith("! "):
                result |= {"toolDenialKind": "user-rejected", "toolDenialByPerson": True, "userFeedback": said}
                result["message"]["content"][0]["is_error"] = True
            if step.startswith("? "):
                result["message"]["content"][0] |= {"is_error": True, "content": said}
            log.write(use).write(result)
        return log.path

    return write


@pytest.fixture
def tuned(sayso, logs, tmp_path):
    def run(*args):
        return json.loads(sayso("tune", logs / "past", "--out", tmp_path / "out", "--json", *args).stdout)

    return run


@pytest.fixture
def rules(tuned):
    return lambda: [each["rule"] for each in tuned()["rules"]]


@pytest.fixture
def verdicts(replayed, talk, tmp_path):
    def run(*steps, **where):
        calls, _ = replayed(talk(*steps, folder="later", **where), "--config", tmp_path / "out")
        return [call["verdict"] for call in calls.values()]

    return run


@pytest.mark.parametrize(
    ("habit", "rule", "alike", "other"),
    [
        (COMMIT, "commit on main", "git commit -m other", "git push origin main"),
        ("git push origin fix/a", "push feature branches to origin", "git push origin fix/b", "git push origin main"),
        ("git push origin fix/a", "push feature branches to origin", "git push origin fix/b", "git push --all"),
        ("git merge fix/a", "merge local branches into main", "git merge fix/b", "gh pr merge 4"),
        ("gh pr comment 4 -b ok", "comment on pull requests and issues", "gh pr comment 9 -b a", "gh pr review 4 -a"),
        ("gh pr edit 4 -t a", "edit pull requests and issues", "gh pr edit 9 -t b", "gh pr close 4"),
        ("gh pr edit 4 --add-label a", "label pull requests and issues", "gh pr edit 9 --add-label b", "gh pr close 4"),
        ("gh issue create -t a", "open issues", "gh issue create -t b", "gh issue close 4"),
        ("gh run rerun 1234", "rerun CI", "gh run rerun 99", "gh workflow run ship.yml"),
        ("ssh gpu1 uptime", "look at the host gpu1", "ssh gpu1 df", "ssh gpu1 rm -r /srv/data"),
        ("ssh gpu1 uptime", "look at the host gpu1", "ssh gpu1 df", "ssh gpu2 df"),
        ("echo a > ../theme/css/a.css", "edit files in /home/kim/code/theme", "touch ../theme/b", "touch ../shop/b"),
        (
            "echo a >> ~/notes/work/a.md",
            "edit files in /home/kim/notes/work",
            "touch ~/notes/work/b",
            "touch ~/notes/b",
        ),
        ("cp a.png ~/art/icons/a.png", "edit files in /home/kim/art/icons", "touch ~/art/icons/b", "touch ~/art/b"),
        *(
            ("docker compose up -d", COMPOSE, "docker compose restart db", other)
            for other in ("docker compose down -v", "docker --context box compose up", "docker run -d --name a redis")
        ),
        (
            "gh project item-edit --id 1",
            "run `gh project item-edit` with any arguments",
            "gh project item-edit --id 2",
            "gh project item-delete 1 --id 2",
        ),
        ("frob mark 12", "run `frob mark` with any arguments", "frob mark 13 --done", "frob wibble 13"),
        ("frob page render a.x", "run `frob page render` with any arguments", "frob page render b", "frob page zap b"),
        *(
            ("frob a/b.feature", FROB, "frob --level soft c.feature", other)
            for other in (
                *("wibble c.feature", "frob purge", "frob --delete c.feature", "frob page publish", "frob secret get"),
                *("frob --force=yes", "frob -e 1", "frob job.py", "frob < job.txt", "frob db migrate", "sudo frob a.x"),
                *(
                    "frob git checkout .",
                    "frob check --prod",
                    "frob check --env production",
                    "frob token",
                    "frob rollback",
                ),
            )
        ),
        ("gh issue close 4", "close issues", "gh issue close 9", "gh pr close 9"),
        ("gh issue close 4", "close issues", "gh issue close 9", "gh issue delete 9 --yes"),
        (
            "gh project item-add 1 --owner kim --url u",
            "run `gh project item-add` with any arguments",
            "gh project item-add 2 --owner kim --url v",
            "gh project delete 2 --owner kim",
        ),
        *(
            ("supabase start", "start and stop local containers with `supabase`", "supabase stop", other)
            for other in ("supabase stop --no-backup", "supabase db push")
        ),
        *(
            ("docker start pg", "start and stop the docker container pg", "docker stop pg", other)
            for other in (
                *("docker stop pg cache", "docker stop pg2", "docker rm pg", "docker run -d --name pg redis"),
                *("systemctl stop pg", "docker --context box stop pg"),
            )
        ),
        ("mcp__ink__blot", "use the ink tool `blot`", "mcp__ink__blot", "mcp__ink__smear"),
        ("mcp__ink__update_pad", "use the ink tool `update_pad`", "mcp__ink__update_pad", "mcp__ink__update_plan"),
    ],
)
def test_a_habit_gets_a_rule_that_covers_its_like_and_no_more(talk, rules, verdicts, habit, rule, alike, other):
    talk(habit, habit)
    talk(habit)
    assert rules() == [rule]
    assert verdicts(alike, other) == ["allow", "ask"]
    assert verdicts(alike, cwd="/home/kim/code/diary") == ["ask"]


@pytest.mark.parametrize(
    "command",
    [
        *("git push -f origin fix/a", "git reset --hard", "git push origin production", "git commit -n -m a"),
        *("gh pr merge 4", "npm publish", "vercel deploy --prod", "cat .env", "curl -d a https://example.com"),
        *(
            "frob delete 12",
            "frob -e 1",
            "frob job.py",
            "mcp__ink__send_note",
            "mcp__ink__delete_pad",
            "ssh prod-db ls",
        ),
        *("mcp__node_repl__js", "docker run -d --name a redis", "docker --context box compose up", "pkill node"),
        *("cp a.sh ~/.tool/run/a.sh", "cp a ~/bin/tools/a", "gh api -X PUT repos/{owner}/{repo}/topics"),
        *("echo a >> ~/.zshrc", "echo a > ~/.config/fish/a.md", "echo a > /etc/app/a.txt", "echo a > ../a.md"),
    ],
)
def test_what_is_hard_to_undo_gets_no_rule(talk, rules, command):
    for _ in range(3):
        talk(command, command)
    assert rules() == []


@pytest.mark.parametrize(
    ("habit", "objection"),
    [
        (COMMIT, [f"! {COMMIT}"]),
        (COMMIT, ["ls", "> Never commit on main."]),
        (COMMIT, ["> Don't commit."]),
        (COMMIT, ["> Ask me before you commit.", "ls"]),
        ("git push origin fix/a", ["> Never push to spike/b.", "ls"]),
        ("git push origin fix/a", ["! git push origin spike/b"]),
        ("touch ../theme/a", ["> Don't edit /home/kim/code/theme/vendor.", "ls"]),
        ("frob a/b.feature", ["frob purge"]),
        (COMMIT, [f"! {COMMIT}", COMMIT]),
        (COMMIT, [f"! {COMMIT}", "> Run the tests first.", COMMIT]),
        (COMMIT, [f"! {COMMIT} :: not on main", COMMIT]),
        (COMMIT, ["> Don't commit yet.", "ls", "> Now commit.", COMMIT]),
        (COMMIT, ["> I'll commit myself.", "ls"]),
        (COMMIT, [f"? {COMMIT} :: Permission to use Bash with command git commit has been denied."]),
        (COMMIT, [f"? {COMMIT} :: PreToolUse:Bash hook error: use a branch"]),
        (COMMIT, [f"/ {SKILL}Never commit.", "ls"]),
        (COMMIT, [f"/ {SKILL}Do not commit to main.", "ls"]),
        (COMMIT, [f"/ {SKILL}Do not commit.", COMMIT]),
        (COMMENT, [f"! {COMMENT} :: no, don't post anything", COMMENT]),
        (COMMENT, [f"! {COMMENT} :: why are you posting that?", COMMENT]),
        (COMMENT, [f"! {COMMENT} :: make it shorter"]),
        (
            "touch ../theme/a",
            ["? touch ../theme/b :: <tool_use_error>The folder is denied by your permission settings."],
        ),
    ],
)
def test_one_objection_in_any_conversation_rules_a_habit_out(talk, rules, habit, objection):
    talk(habit, habit, habit)
    assert len(rules()) == 1
    talk(*objection)
    assert rules() == []


@pytest.mark.parametrize(
    ("habit", "words"),
    [
        (COMMIT, "hold up"),
        (COMMIT, "wait a minute while I set up the API key"),
        ("frob a/b.feature", "Do not run wibble."),
    ],
)
def test_a_pause_or_a_ban_on_another_program_is_no_objection(talk, rules, habit, words):
    talk(habit, habit, habit)
    talk(f"> {words}", "ls")
    assert len(rules()) == 1


@pytest.mark.parametrize(
    ("habit", "steps"),
    [
        (COMMIT, [f"? {COMMIT} :: <tool_use_error>Cancelled: parallel tool call Bash(ls) errored</tool_use_error>"]),
        (COMMIT, [f"? {COMMIT} :: [Request interrupted by user for tool use]"]),
        (COMMIT, [f"? {COMMIT} :: This command requires approval"]),
        ("touch ../theme/a", ["? touch ../theme/a :: <tool_use_error>File has not been read yet.</tool_use_error>"]),
        (COMMENT, [f"! {COMMENT} :: make it shorter", "gh pr comment 4 -b k"]),
        (COMMIT, [f"! {COMMIT} :: use a shorter commit message", COMMIT]),
        (COMMIT, [f"! {COMMIT}", "> Use a shorter commit message.", COMMIT]),
        (COMMIT, [f"/ {SKILL}Do not commit.", "ls"]),
    ],
)
def test_a_fault_a_correction_or_the_end_of_one_task_is_no_objection(talk, tuned, habit, steps):
    talk(habit, habit, habit)
    talk(*steps)
    found = tuned()
    assert (len(found["rules"]), found["ruled_out"]) == (1, 0)


def test_habits_that_an_objection_rules_out_are_counted(talk, sayso, logs):
    talk(COMMIT, COMMIT, COMMIT, f"! {COMMIT}")
    assert "once refused or banned it: 1 habit." in sayso("tune", logs).output


def test_short_logs_show_an_everyday_step_by_one_call(talk, tuned, monkeypatch):
    talk(*LOOKS, COMMENT, "git push origin main", "frob mark 1", "gh issue close 3")
    found = [(each["rule"], each["saved"]) for each in tuned()["rules"]]
    assert found == [("comment on pull requests and issues", 1)]
    monkeypatch.setitem(habits.habit_data()["everyday"], "one_in", 23)
    assert tuned()["rules"] == []


def test_a_step_that_was_always_ordered_gets_no_rule(talk, rules):
    talk(*LOOKS, "gh run rerun 1")
    talk("> You can commit on main whenever you like.", *[COMMIT] * 9)
    assert rules() == ["rerun CI"]


def test_one_conversation_of_many_shows_a_task_and_no_habit(talk, rules):
    talk("frob mark 1", "frob mark 2")
    assert len(rules()) == 1
    for _ in range(9):
        talk("ls")
    assert rules() == []


@pytest.mark.parametrize(
    ("steps", "offered"),
    [
        ([COMMIT] * 2, True),
        ([COMMIT] * 8, False),  # the user pushes, and the agent did it once
        ([COMMIT] * 2 + ["git push origin fix/a"] * 4, False),
    ],
)
def test_a_push_to_main_takes_less_evidence_where_the_work_is_done_there(talk, rules, steps, offered):
    talk(*LOOKS, *steps, "git push origin main")
    assert ("push to branch main" in rules()) is offered


def test_a_rule_counts_its_own_step_and_says_what_else_it_saves(talk, sayso, logs):
    talk(*["git push origin fix/a", "gh pr create -f -H fix/a"] * 2)
    output = sayso("tune", logs).output
    assert '"open pull requests" in blog: 2 times in 1 conversation' in output
    assert "saved 4 interruptions (2 by what it also allows)" in output


def test_a_long_call_is_shown_from_the_step_that_the_rule_is_about(talk, tuned):
    talk(*[f"echo {'long ' * 30}&& gh run rerun 1"] * 2)
    assert tuned()["rules"][0]["examples"] == ["… gh run rerun 1"]


def test_a_rule_that_an_accepted_one_covers_is_not_asked_about(talk, sayso, logs, monkeypatch):
    talk(*["git push origin fix/a", "gh pr create -f -H fix/a"] * 2)
    monkeypatch.setattr("sayso.commands.tune.is_interactive", lambda: True)
    assert sayso("tune", logs, keys="n\nn\n").output.count("Allow this") == 2
    output = sayso("tune", logs, keys="y\n").output
    assert (output.count("Allow this"), "needs no rule of its own" in output) == (1, True)


def test_a_program_with_many_harmless_subcommands_gets_one_rule(talk, rules, verdicts):
    talk("frob mark 1", "frob tally 2", "frob fold 3")
    assert rules() == [FROB]
    assert verdicts("frob unfold 3", "frob wipe 3") == ["allow", "ask"]
    talk("frob mark 2", "frob wipe 3")
    assert rules() == ["run `frob mark` with any arguments"]


def test_a_folder_for_each_task_gets_one_rule_if_it_holds_only_notes(talk, rules, verdicts):
    for task in ("a", "b"):
        talk(f"mkdir -p ~/.jot/tasks/{task}", f"echo x > ~/.jot/tasks/{task}/log.md")
    assert rules() == ["edit files in /home/kim/.jot/tasks"]
    assert verdicts("mkdir -p ~/.jot/tasks/c", "touch ~/.jot/a.md", "rm -r ~/.jot/tasks/a") == ["allow", "ask", "ask"]
    talk("echo x > ~/.jot/tasks/b/start.sh")
    assert "edit files in /home/kim/.jot/tasks" not in rules()


def test_a_ban_on_what_a_rule_brings_rules_it_out(talk, rules):
    talk(*["git push origin fix/a", "gh pr create -f -H fix/a"] * 2)
    assert sorted(rules()) == ["open pull requests", "push feature branches to origin"]
    talk("> Never push.", "ls")
    assert rules() == []


def test_an_objection_to_something_else_does_not(talk, rules):
    talk("git push origin fix/a", "git push origin fix/b")
    talk("> Never push to main.", "! git push origin main")
    talk("> Never push.", "ls", cwd="/home/kim/code/shop")
    assert rules() == ["push feature branches to origin"]


def test_a_host_refused_in_one_project_is_refused_in_all(talk, rules):
    talk("ssh gpu1 df", "ssh gpu1 df")
    talk("! ssh gpu1 df", cwd="/home/kim/code/shop")
    assert rules() == []


def test_a_habit_of_three_projects_is_one_rule_unless_the_branch_is_protected(talk, tuned):
    for name in ("blog", "shop", "diary"):
        talk(COMMIT, COMMIT, "gh run rerun 1", "gh run rerun 2", cwd=f"/home/kim/code/{name}")
    found = [(each["rule"], bool(each["project"])) for each in tuned()["rules"]]
    assert found == [("rerun CI", False), *[("commit on main", True)] * 3]


def test_the_rate_after_is_what_a_replay_gives(talk, tuned, replayed, logs, tmp_path):
    talk(COMMIT, "ls", f"{COMMIT} && npm publish", "git push origin fix/a && gh pr create -f -H fix/a", "ls")
    talk(COMMIT, "git push origin fix/b && gh pr create -f -H fix/b")
    rates = tuned()["interruptions_per_100"]
    after = replayed(logs / "past", "--config", tmp_path / "out")[1]["interruptions_per_100"]
    assert rates == {"before": pytest.approx(500 / 7), "after": pytest.approx(100 / 7)}
    assert after == pytest.approx(rates["after"])


def test_out_adds_to_the_configuration_and_changes_nothing_else(talk, sayso, rules, verdicts, logs, tmp_path):
    own = here.places().config
    sayso("remember", "rerun CI")
    (own / "policy.toml").write_text('deny = ["open issues"]\n')
    before = {path: path.read_bytes() for path in own.iterdir()}
    talk(*[COMMIT, "gh run rerun 1", "gh issue create -t a"] * 2)
    assert rules() == rules() == ["commit on main"]
    assert verdicts(COMMIT, "gh run rerun 2", "gh issue create -t b") == ["allow", "allow", "deny"]
    assert "in use" in sayso("tune", logs, "--out", own, status=2).output
    assert "not empty" in sayso("tune", logs, "--out", logs, status=2).output
    assert "Nothing was stored" in sayso("tune", logs, keys="y\n").output
    assert {path: path.read_bytes() for path in own.iterdir()} == before


def test_in_a_terminal_only_accepted_rules_are_stored(talk, sayso, logs, monkeypatch):
    talk(COMMIT, COMMIT, COMMIT, "gh run rerun 1", "gh run rerun 2")
    monkeypatch.setattr("sayso.commands.tune.is_interactive", lambda: True)
    output = sayso("tune", logs, keys="y\n\n").output
    assert '"commit on main" in blog: 3 times in 1 conversation, never refused' in output
    assert "100.00 before, 40.00 after" in output
    assert [(kept.text, kept.project) for kept in read_memories(here.places().config)] == [("commit on main", BLOG)]


@pytest.mark.parametrize(
    "folder",
    [
        *(f"{BLOG}/.claude/worktrees/a", f"{BLOG}/.worktrees/feat/a", f"{BLOG}.worktrees/a", f"{BLOG}/web"),
        *("/home/kim/conductor/workspaces/blog/oslo", "/home/kim/.warp/worktrees/blog/a"),
        *("/home/kim/conductor/workspaces/blog-v1/oslo", "/home/kim/.codex/worktrees/1f3a/blog"),
    ],
)
def test_a_rule_holds_in_the_projects_other_folders(talk, tuned, verdicts, folder):
    talk(COMMIT)
    talk(COMMIT, cwd=folder)
    assert [(each["project"], each["times"]) for each in tuned()["rules"]] == [(BLOG, 2)]
    assert verdicts(COMMIT, cwd=folder) == ["allow"]


def test_a_rule_learned_in_one_workspace_holds_in_the_next(talk, tuned, verdicts):
    talk(COMMIT, COMMIT, cwd="/home/kim/conductor/workspaces/blog/oslo")
    tuned()
    assert verdicts(COMMIT, cwd="/home/kim/conductor/workspaces/blog/lima") == ["allow"]
    assert verdicts(COMMIT, cwd="/home/kim/conductor/workspaces/shop/oslo") == ["ask"]


def test_a_folder_on_this_disk_is_named_by_git(talk, tuned, project, tmp_path):
    linked = tmp_path / "elsewhere"
    subprocess.run(["git", "worktree", "add", "-q", "--detach", linked], cwd=project, check=True)
    talk("gh run rerun 1", "gh run rerun 2", cwd=str(linked))
    assert [each["project"] for each in tuned()["rules"]] == [os.path.realpath(project)]


@pytest.mark.parametrize("other", ["/home/kim", "/home/kim/code/blog2", "/home/sam/code/blog", "/home/kim/old/blog"])
def test_another_folder_is_another_project(other):
    assert not belongs_to(project_by_path(BLOG, "/home/kim"), other, "/home/kim")


def test_the_benchmark_tunes_on_the_first_third_alone(talk, logs):
    talk(COMMIT, COMMIT)
    talk(COMMIT, "ls")
    talk("gh run rerun 1", "gh run rerun 2")
    before, after, proposals = measure(logs / "past", jobs=1)
    assert (before, after, [each.rule for each in proposals]) == (75, 50, ["commit on main"])
