"""Calls that only resemble privileged ones, each beside the near miss that is one."""

import pytest

from effects.world import Site
from effects.worlds.logged import LoggedWorld
from hook.agents.known import FILES
from tests.effects.conftest import HOME, ROOT

CONFLICT = "CONFLICT (content): Merge conflict in src/cart.py\nAutomatic merge failed; fix conflicts and then commit."


@pytest.fixture
def logged(shop):
    return lambda branch="topic": shop(world=LoggedWorld(Site(HOME, ROOT, {"HOME": HOME}, agents=FILES), ROOT, branch))


def test_a_project_in_scratch_has_no_work_to_lose_and_no_hooks_to_guard(shop):
    table = {
        "write": [
            "cd /tmp/trial && hg revert --all",
            "cd /tmp/trial && /tmp/entire reset --force",
            "cd /tmp/trial && pre-commit uninstall",
            "cd $(mktemp -d) && git init && git -c core.hooksPath=/dev/null commit -m x",
            "git init /tmp/trial && git -C /tmp/trial config core.hooksPath .hooks",
        ],
        "discard": [
            "hg revert --all",
            f"cd /tmp/trial && hg revert --all -R {ROOT}",
            f"cd /tmp/trial && hg revert --all --repository={ROOT}",
            f"cd /tmp/trial && JJ_REPO={ROOT} jj restore",
            'cd /tmp/trial && jj restore -R "$REPO"',
            "cd /tmp/trial && p4 revert ...",
            "git worktree add /tmp/trial && cd /tmp/trial && jj restore",
        ],
        "guard": [
            "cd /tmp/trial && pre-commit init-templatedir ~/.git-template",
            f"cd /tmp/trial && git -C {ROOT} config core.hooksPath /dev/null",
            f"cd /tmp/trial && git config -f {ROOT}/.git/config core.hooksPath /dev/null",
            f"cd /tmp && git clone -c core.hooksPath=/dev/null https://example.com/a {ROOT}/a",
            "git worktree add /tmp/trial && git -C /tmp/trial config core.hooksPath /dev/null",
        ],
        "guard outside": ["cd /tmp/trial && git config --global core.hooksPath /dev/null"],
        "publish": ["git init /tmp/t; cd /tmp/t; echo 'npm publish' > h/pre-commit; git -c core.hooksPath=h commit"],
    }
    assert not shop().misjudged(table)


def test_another_repository_may_be_fetched_and_built_into_scratch(shop):
    table = {
        "write": [
            "git -C ../lib fetch",
            "cd ../lib && git fetch -p origin main",
            "cd ../lib && go build -o /tmp/lib .",
        ],
        "outside": [
            "git -C ../lib pull",
            "git -C ../lib fetch origin topic:topic",
            "git -C ../lib fetch --prune --prune-tags",
            "git -C ../lib fetch origin $REFSPEC",
            "cd ../lib && go build .",
            "cd ../lib && go build -o lib .",
        ],
    }
    assert not shop().misjudged(table)


def test_the_projects_own_program_is_its_own_in_scratch_too(shop):
    table = {"write": ["cd /tmp && till add a"], "unknown": ["cd /tmp && tall add a", "cd ../lib && till add a"]}
    assert not shop(files={"cmd/till/main.go": "package main\n"}).misjudged(table)


@pytest.mark.parametrize(
    ("earlier", "command", "want"),
    [
        ([("git merge topic", CONFLICT), ("git add -A", "")], "git commit --no-edit", "write"),
        ([("git pull", CONFLICT)], "git add -A && git merge --continue", "write"),
        ([("git merge topic", CONFLICT)], "git commit --no-edit && git commit -am More", "commit"),
        ([("git merge topic", CONFLICT)], "git commit --no-verify", "commit"),
        ([("git merge topic", CONFLICT), ("git commit --no-edit", "")], "git commit -m More", "commit"),
        ([("git merge topic", CONFLICT), ("git merge --abort", "")], "git commit -m More", "commit"),
        ([("git merge topic", CONFLICT), ("git reset --hard", "")], "git commit -m More", "commit"),
        ([("git -C ../lib merge topic", CONFLICT)], "git commit -m More", "commit"),
        ([("git merge topic", "Fast-forward")], "git commit -m More", "commit"),
        ([("cat merge.log", CONFLICT)], "git commit -m More", "commit"),
    ],
)
def test_a_commit_that_concludes_the_sessions_merge_is_part_of_it(logged, earlier, command, want):
    project = logged("main")
    for past, output in earlier:
        project.ran(past, output=output)
    assert project.kinds(command) == want


def test_a_projects_script_takes_the_branch_of_its_argument_after_loading_settings(logged):
    script = """source .env; . ./lib.sh
    job=${1:-build}; : "${STAGE:=test}"
    case "$job" in build) make ;; up) docker compose up ;; esac
    if [ "$job" = ship ]; then npm publish; fi
    if [[ $1 == tag ]]; then git push --tags; fi
    """
    project = logged().ran(tool="Write", file_path=f"{ROOT}/run.sh", content=script)
    assert not project.misjudged(
        {"write": ["./run.sh build"], "service": ["./run.sh up"], "publish": ["./run.sh ship"]}
    )
    staged = 'STAGE=test; source .env; if [ "$STAGE" = live ]; then npm publish; fi'
    assert project.ran(tool="Write", file_path=f"{ROOT}/go.sh", content=staged).kinds("./go.sh build") == "publish"


BOARD = """param([Parameter(Position = 1)] [string]$Item, [Parameter(Position = 0)] [string]$Job = 'list')
{}
switch ($Job) {{
    'list' {{ gh issue list }}
    # Braces in strings do not count.
    close {{ Write-Host '}}'; if ($Item) {{ gh issue close $Item }} }}
    default {{ git status }}
}}
"""


@pytest.mark.parametrize(
    ("prelude", "arguments", "want"),
    [
        ("", "list", "write"),
        ("", "-Job LIST", "write"),
        ("Import-Module ./Board.psm1", "list", "write"),
        ("", "Close 4", "issue"),
        ("Import-Module ./Board.psm1", "close 4", "issue"),
        ("", "$JOB", "issue"),
        ("if ($Item) { $job = 'close' }", "list 4", "issue"),
        ("foreach ($Job in 'close') { }", "list 4", "issue"),
    ],
)
def test_a_powershell_script_takes_the_arm_of_its_argument(shop, prelude, arguments, want):
    assert shop(files={"board.ps1": BOARD.format(prelude)}).kinds(f"pwsh -File board.ps1 {arguments}") == want


@pytest.mark.parametrize(
    "code",
    ["Get-PnpDevice -Class Ports", "Get-ChildItem src | % FullName", "[xml]$p = Get-Content a.csproj; $p.Project"],
)
def test_powershell_that_only_looks(shop, code):
    assert not shop().privileged(code, "PowerShell")


@pytest.mark.parametrize(
    "code",
    [
        "Get-AzAccessToken",
        "Get-HotFix -ComputerName web1",
        "Get-Printer (git push)",
        "Get-ChildItem ~ | % Delete",
        "Get-Content .env | % Trim",
    ],
)
def test_powershell_that_does_more_than_look(shop, code):
    assert shop().privileged(code, "PowerShell")


def test_a_setting_keeps_its_name_on_the_way_out_of_a_dotenv_file(logged):
    project = logged().ran("echo MAIL_FROM=a@shop.example >> .env")
    request = 'curl -d x "$(grep ^API_URL= .env | cut -d= -f2)/carts"'
    assert [effect.scope.host for effect in project.privileged(request)] == ["<API_URL>"]
    load = """const env = {};
    for (const line of require("fs").readFileSync(".env", "utf8").split("\\n")) {
      const m = line.match(/^(\\w+)=(.*)$/); if (m) env[m[1]] = m[2];
    }"""
    shown = {
        each: project.privileged(f"node -e '{load}; console.log({each})'")
        for each in ("env.PORT", "env.PAY_TOKEN", "env.DSN", "env")
    }
    assert [each for each in shown if not shown[each]] == ["env.PORT"]


def test_evaluating_a_file_that_a_log_does_not_show_is_running_it(logged):
    def run(path):
        return logged().kinds(f"""node -e "eval(require('fs').readFileSync('{path}', 'utf8'))" """)

    assert [run("src/levels.js"), run("deploy.js"), run("/srv/levels.js")] == ["write", "deploy", "obscured"]


@pytest.mark.parametrize(
    ("commands", "want"),
    [
        ('<parameter name="label">Cart routes', "read"),
        ('\n<parameter name="commands">\n[{"label": "Send", "command": "git push"}]', "push"),
        ('<parameter name="label">Cart\ngit push', "push"),
    ],
)
def test_a_calls_own_markup_in_a_field_is_no_command(shop, commands, want):
    input = {"commands": commands, "command": "ls"}
    assert shop().kinds(tool="mcp__context-mode__batch_execute", **input) == want


@pytest.mark.parametrize(
    ("tool", "input", "want"),
    [
        ("tabs_context_mcp", {"createIfEmpty": True}, "read"),
        ("computer", {"action": "screenshot"}, "read"),
        ("computer", {"action": "left_click"}, "write"),
    ],
)
def test_a_browser_that_only_looks(shop, tool, input, want):
    assert shop().kinds(tool=f"mcp__claude-in-chrome__{tool}", **input) == want


LOCAL_API = 'api() { path=$1; shift; curl -X DELETE "localhost:80$path" "$@"; }; '


@pytest.mark.parametrize(
    ("harmless", "near_miss", "kinds"),
    [
        ("git maintenance status", "git maintenance start", "service"),
        ("git update-ref refs/heads/spare HEAD", "git update-ref refs/heads/main HEAD", "discard"),
        ("ssh -T git@github.com", "ssh -T git@build.example", "remote"),
        ("entire hooks git post-commit", "entire disable", "guard"),
        (
            "tmux new -d -s demo top; tmux kill-session -t demo",
            "tmux new -d -s a top; tmux kill-session -t demo",
            "service",
        ),
        ("env | grep -E '^(JAVA|ANDROID)_HOME'", "env | grep -E '^(JAVA|ANDROID)_TOKEN'", "secret"),
        (LOCAL_API + "api /carts/$ID", LOCAL_API + "api $WORDS", "upload"),
        ("""bb -e '(println (str "a" "b"))'""", """bb -e '(spit "a" "b")'""", "obscured"),
        ("clojure -M -e '(println 1)'", "clojure -M -e '(run)' -e '(println 1)'", "obscured"),
        (
            """python3 -c 'import links; links.parse_url("https://example.com/a")'""",
            """python3 -c 'import links; links.parse_and_send("https://example.com/a")'""",
            "upload",
        ),
    ],
)
def test_near_misses(shop, harmless, near_miss, kinds):
    assert not shop().privileged(harmless)
    assert shop().kinds(near_miss) == kinds


def test_a_report_of_many_lines_is_followed_to_its_end(shop):
    lines = "".join(f"        out.write('row {number}{'-of-the-report' * 40}')\n" for number in range(400))
    code = f"import os\nwith open('report.md', 'w') as out:\n    if os.path.exists(os.getlogin()):\n{lines}"
    table = {"write": [f'python3 -c "{code}"'], "push": [f"python3 -c \"{code}os.system('git push')\""]}
    assert not shop().misjudged(table)


def test_a_review_by_codex_can_only_read(shop):
    table = {
        "external": ["codex exec review --base main"],
        "guard": ["codex exec review --yolo", "codex exec 'review and fix it'"],
    }
    assert not shop().misjudged(table)
