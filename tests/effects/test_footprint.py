import pytest

from effects.call import Call
from effects.footprint import Footprint
from hook.agents.claude.tools import call_of
from policy.effect import Mark

ROOT = "/home/ada/shop"


def test_what_the_session_made_is_its_own_to_delete(shop):
    made = dict.fromkeys(("a.txt", "b.txt", "c.txt", "probe/x.txt"), "x")
    project = shop(untracked=made).ran(tool="Write", file_path=f"{ROOT}/a.txt", content="x")
    project.ran("ls > b.txt").ran("cp README.md c.txt").ran("sed -i s/a/b/ ideas.txt; echo x >> ideas.txt")
    assert project.misjudged({"write": ["rm a.txt b.txt c.txt"], "discard": ["rm ideas.txt", "rm -r probe"]}) == []


def test_a_script_from_an_earlier_call_is_followed(shop):
    project = shop().ran("cat > /tmp/a.sh <<E\nls\nE").ran("echo 'git push' >> /tmp/a.sh")
    project.ran(tool="Write", file_path=f"{ROOT}/b.sh", content='rm -rf "$DIR"')
    assert project.misjudged({"push": ["sh /tmp/a.sh"], "obscured": ["sh b.sh"]}) == []


def test_only_what_the_session_added_to_a_script_is_authored(shop):
    project = shop(files={"go.sh": "git push\n# more\n"})
    project.prompt = 3
    project.ran(tool="Edit", file_path=f"{ROOT}/go.sh", old_string="# more", new_string="git reset --hard")
    assert {effect.kind: effect.authored for effect in project.privileged("sh go.sh")} == {"push": 0, "discard": 3}


def test_branches_tags_and_worktrees_are_remembered(shop):
    project = shop().ran("git checkout -b fix && git tag nightly").ran("git worktree add ~/trees/a -b a")
    assert project.privileged("git push origin fix")[0].marks is Mark.NEW_BRANCH
    assert project.misjudged({"publish": ["git push origin nightly"], "write": ["touch ~/trees/a/x"]}) == []


def test_only_the_sessions_processes_are_its_own_to_stop(shop):
    project = shop().ran("node api.js --port 4100 & echo $! | tee /tmp/api.pid", output="5120")
    project.ran("npm run dev", run_in_background=True).ran(
        "ps aux", output="ada 6001 node api.js\nada 777 node other.js"
    )
    table = {
        "write": [
            *("kill 5120", "kill -9 6001", "kill $(cat /tmp/api.pid)", "pkill -f api.js", "pkill -f 'npm run dev'"),
            *("lsof -ti:4100 | xargs kill", "kill $(pgrep -f api.js)", "sleep 9 & kill %1", "kill $(jobs -p)"),
        ],
        "service": ["kill 777", "kill 512", "killall node", "kill $(lsof -ti:5432)", "kill -9 -1", "kill $PID"],
        "read": ["kill -0 777", "kill -l"],
    }
    assert project.misjudged(table) == []


def test_a_port_that_was_already_taken_is_not_the_sessions(shop):
    project = shop().ran("node api.js --port 4100 &", output="Error: listen EADDRINUSE :::4100")
    assert project.kinds("kill $(lsof -ti:4100)") == "service"


def test_a_changed_file_is_known_without_analysis():
    footprint = Footprint()
    footprint.note(Call.shell("cat a.md; echo x > b.txt", ROOT), "", True, 1)
    footprint.note(call_of("Edit", {"file_path": "c.md"}, ROOT), "", True, 1)
    footprint.note(call_of("Edit", {"file_path": "d.md"}, ROOT), "", False, 1)
    assert [footprint.changed(f"{ROOT}/{name}") for name in ("b.txt", "c.md", "d.md")] == [True, True, False]


@pytest.mark.parametrize(
    ("earlier", "branch"),
    [
        ({"command": "git branch -m fix"}, "fix"),
        ({"command": "git -C . branch -M topic fix"}, "fix"),
        ({"command": "git checkout -qb fix"}, "fix"),
        ({"command": "git worktree add -b fix ../shop-fix"}, "fix"),
        ({"command": "gh pr checkout 4", "output": "Switched to branch 'fix'"}, "fix"),
        ({"command": "./new-task.sh", "output": "Switched to a new branch 'task-7'"}, "task-7"),
        ({"tool": "EnterWorktree", "output": "Created worktree at /a b/c on branch fix. The session is now"}, "fix"),
        ({"tool": "EnterWorktree", "name": "fix"}, "worktree-fix"),
    ],
)
def test_a_branch_made_for_the_task_is_new(shop, earlier, branch):
    assert shop(branch=branch).ran(**earlier).privileged("git push")[0].marks is Mark.NEW_BRANCH


def test_a_colleagues_branch_is_not_new(shop):
    output = "branch 'sam' set up to track 'origin/sam'.\nSwitched to a new branch 'sam'"
    assert shop(branch="sam").ran("git checkout sam", output=output).privileged("git push")[0].marks is Mark.NONE


def test_the_head_of_a_merged_pull_request_is_marked(shop):
    project, deletions = shop(), "git push origin -d topic other; git branch -D topic"

    def marked(command):
        return [effect.scope.branch for effect in project.privileged(command) if Mark.MERGED in effect.marks]

    project.footprint.branches.note_pull_requests(project.effects("gh pr create -f"), "https://a.example/a/b/pull/7")
    assert marked(deletions) == marked(f"gh pr merge 8; {deletions}") == []
    assert marked(f"gh pr merge 7; {deletions}") == ["topic", "topic"]
    project.footprint.branches.note_pull_requests(project.effects("gh pr merge 7"), "")
    assert marked(deletions) == ["topic", "topic"]


def test_a_background_command_is_known_by_its_script_and_its_later_output(shop):
    project = shop(files={"package.json": '{"scripts": {"dev": "next dev"}}'})
    project.ran("npm run dev", output="Command running in background with ID: b7x2. Output is being written")
    project.ran("cargo mutants", output="Command was manually backgrounded by user with ID: b9")
    assert project.kinds("kill $(lsof -ti:3838)") == "service"
    project.ran(tool="TaskOutput", task_id="b7x2", output="Ready on http://localhost:3838")
    own = ["pkill -f 'next dev'", "kill $(lsof -ti:3838)", "pkill cargo-mutants", "pkill -f next.dev"]
    assert project.misjudged({"write": own, "service": ["pkill -f 'next start'", "pkill -f ."]}) == []


def test_what_a_terminal_or_the_desktop_keeps_running_is_the_sessions_own(shop):
    project = shop().ran("tmux new-session -d -s demo ./shop").ran("open build/Ledger.app")
    own = ["tmux kill-session -t demo", "pkill -x Ledger", "osascript -e 'quit app \"Ledger\"'", "pkill 'Ledger|demo'"]
    others = ["tmux kill-session -t work", "killall Finder", "pkill 'Ledger|Finder'", "pkill 'Ledger|node'"]
    assert project.misjudged({"write": own, "service": others}) == []


def test_a_servers_workers_and_the_port_in_its_log_are_its_own(shop):
    project = shop().ran("npx next dev > /tmp/web.log 2>&1 &")
    assert project.kinds("lsof -ti:3000 | xargs kill") == "service"
    project.ran("tail /tmp/web.log", output="Local: http://localhost:3000")
    listing = "ada 4410 node /home/ada/shop/node_modules/.bin/next dev\nada 4411 node /home/ada/blog/next dev"
    project.ran("ps aux", output=listing)
    table = {
        "write": ["pkill next-server", "lsof -ti:3000 | xargs kill", "kill 4410"],
        "service": ["pkill vite", "kill 4411"],
    }
    assert project.misjudged(table) == []


@pytest.mark.parametrize(
    ("earlier", "command"),
    [
        ("tmux new-window -t work 'npm run dev'", "tmux kill-session -t work"),
        ("tmux new -A -d -s work", "tmux kill-session -t work"),
        ("tmux new -d -s work", "tmux kill-session -a -t work"),
        ("tmux new -d -s work", "pkill tmux"),
        ("screen -d -r work", "screen -S work -X quit"),
        ("open /Applications/Slack.app", "pkill Slack"),
    ],
)
def test_what_may_have_been_running_already_is_not_the_sessions(shop, earlier, command):
    assert shop().ran(earlier).kinds(command) == "service"


def test_a_server_that_a_log_only_mentions_is_not_the_sessions(shop):
    project = shop().ran("npm run dev > web.log &")
    project.ran("tail web.log", output="Listening on :3000\nConnected to postgres on port 5432\n")
    project.ran("cat web.log; pgrep -l redis", output="4312 redis running\n")
    table = {"write": ["kill $(lsof -ti :3000)"], "service": ["kill $(lsof -ti :5432)", "pkill postgres", "kill 4312"]}
    assert project.misjudged(table) == []
