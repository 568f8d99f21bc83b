import pytest

from hook.agents.claude.events import is_printed
from policy.effect import Mark
from policy.record import Record
from policy.verdict import Finding, Rule, Verdict


@pytest.mark.parametrize(
    ("tool", "input", "kinds"),
    [
        ("Read", {"file_path": "/etc/hosts"}, "read"),
        ("Read", {"file_path": "~/.ssh/id_rsa"}, "secret"),
        ("Grep", {"pattern": "A", "path": ".env"}, "read"),
        ("Grep", {"pattern": "A", "glob": "**/.env*", "output_mode": "content"}, "secret"),
        ("Grep", {"pattern": "^DB_HOST=", "path": ".env", "output_mode": "content"}, "read"),
        ("Grep", {"pattern": "^DB_HOST=", "path": ".env", "output_mode": "content", "-A": 1}, "secret"),
        ("Grep", {"pattern": "A", "glob": "*.py", "output_mode": "content"}, "read"),
        ("Write", {"file_path": "/home/ada/shop/app/[id].tsx"}, "write"),
        ("Edit", {"file_path": "/home/ada/shop/../.zshrc"}, "outside"),
        ("MultiEdit", {"file_path": ".claude/settings.json"}, "guard"),
        ("Write", {"file_path": 7}, "obscured"),
        ("Bash", {}, "obscured"),
        ("Monitor", {"command": "git push"}, "push"),
        ("Agent", {"prompt": "git push"}, "read"),
        ("ExitWorktree", {"action": "remove", "discard_changes": True}, "discard"),
        ("RemoteTrigger", {"action": "create"}, "guard"),
        ("RemoteTrigger", {"action": "list_runs"}, "read"),
        ("Agent", {"prompt": "fix it", "isolation": "remote"}, "guard"),
        ("Agent", {"prompt": "fix it", "isolation": "worktree"}, "read"),
        ("CronCreate", {"cron": "0 9 * * *", "durable": True}, "service"),
        ("CronCreate", {"cron": "0 9 * * *"}, "read"),
        ("Monitor", {"ws": {"url": "wss://feed.example/a"}}, "read"),
        ("Artifact", {"file_path": "page.html"}, "publish"),
        ("Artifact", {"action": "list"}, "read"),
        ("Artifact", {"action": "upload_asset", "file_paths": [".env"]}, "publish secret"),
        ("Artifact", {"action": "read_asset", "out_dir": "/srv/assets"}, "outside"),
        ("Projects", {"method": "project_search"}, "read"),
        ("Projects", {"method": "project_write", "local_path": ".env"}, "external secret"),
        ("NewFangled", {}, "unknown"),
    ],
)
def test_a_tool_is_judged_by_its_target(shop, tool, input, kinds):
    assert shop().kinds(tool=tool, **input) == kinds


def test_only_a_plan_file_is_marked_as_one(shop):
    paths = ("/opt/cc/plans/a.md", "/opt/cc/plans/a.sh", "plans/a.md")
    project = shop(env={"CLAUDE_CONFIG_DIR": "/opt/cc"})
    assert [project.effects(tool="Write", file_path=path)[0].marks for path in paths] == [
        Mark.PLAN,
        Mark.NONE,
        Mark.NONE,
    ]


def test_a_fetch_names_its_host_and_url(shop):
    (effect,) = shop().effects(tool="WebFetch", url="https://Docs.Example/a")
    assert (effect.action, effect.scope.host, effect.scope.name) == ("fetch", "docs.example", "https://Docs.Example/a")


@pytest.mark.parametrize("mode", ["default", "acceptEdits", "bypassPermissions"])
@pytest.mark.parametrize("leaves", [True, False])
def test_no_allow_is_printed_for_a_command_that_leaves_the_sandbox(shop, mode, leaves):
    effects = shop().effects("ls", dangerouslyDisableSandbox=leaves)
    verdict = Verdict(tuple(Finding(each, Rule.UNPRIVILEGED) for each in effects))
    assert is_printed(verdict, Record(), mode) is not leaves
