"""What a project's files tell a tool to run counts as part of the call."""

import pytest

from tests.effects.code.support import check

DECLARED = [
    ("composer update", "composer.json", '{"scripts": {"post-update-cmd": ["A\\\\B::c", "@after"], "after": "CMD"}}'),
    ("composer dump-autoload", "composer.json", '{"scripts": {"post-autoload-dump": "CMD"}}'),
    ("pdm sync", "pyproject.toml", '[tool.pdm.scripts]\npost_install = "CMD"'),
    ("pdm run docs", "pyproject.toml", '[tool.pdm.scripts]\ndocs = {composite = ["two"]}\ntwo = {shell = "CMD"}'),
    ("hatch -e site run docs", "pyproject.toml", '[tool.hatch.envs.site.scripts]\ndocs = ["ls", "CMD"]'),
    ("pixi run docs", "pixi.toml", '[tasks]\ndocs = {depends-on = ["two"]}\ntwo = "CMD"'),
    ("pipenv run docs", "Pipfile", '[scripts]\ndocs = "CMD"'),
    ("uv run task docs", "pyproject.toml", '[tool.taskipy.tasks]\npost_docs = "CMD"'),
    ("cargo make docs", "Makefile.toml", '[tasks.docs]\ncommand = "sh"\nargs = ["-c", "CMD"]'),
    ("cargo test", "build.rs", 'fn main() { Command::new("sh").args(["-c", "CMD"]).status(); }'),
    ("uv pip install -e .", "setup.py", 'import os\nos.system("CMD")'),
    ("python setup.py build", "setup.py", 'import os\nos.system("CMD")'),
    ("go generate ./...", "api/gen.go", "package api\n//go:generate CMD\n"),
    ("mage docs", "magefile.go", 'func Docs() error {\n\treturn sh.Run("sh", "-c", "CMD")\n}\n'),
    ("pre-commit run -a", ".pre-commit-config.yaml", "repos:\n- repo: local\n  hooks:\n  - {id: a, entry: CMD}"),
    ("lefthook run pre-commit", "lefthook.yml", "pre-commit:\n  commands:\n    a: {run: CMD}"),
    ("honcho start", "Procfile", "web: CMD\n"),
    ("gradle docs", "build.gradle", "task docs(type: Exec) {\n  commandLine 'sh', '-c', 'CMD'\n}"),
    ("cmake --build out --target docs", "CMakeLists.txt", "add_custom_target(docs COMMAND CMD)"),
    ("mix docs", "mix.exs", 'defp aliases do\n  [docs: ["compile", "cmd CMD"]]\nend'),
    ("go run ./cmd/report", "cmd/report/main.go", 'func main() { exec.Command("sh", "-c", "CMD").Run() }'),
    ("cargo run", "src/main.rs", 'fn main() { Command::new("sh").arg("-c").arg("CMD").status(); }'),
]
SUBCOMMANDS = """func main() {
	switch os.Args[1] {
	case "share":
		exec.Command("git", "push").Run()
	case "count":
		count()
	}
}
"""


@pytest.mark.parametrize(("command", "file", "text"), DECLARED)
def test_a_declared_command_runs(command, file, text):
    check(command, "push", {file: text.replace("CMD", "git push")})
    check(command, "write", {file: text.replace("CMD", "git status")})


@pytest.mark.parametrize(
    ("command", "file", "text"),
    [
        ("composer install --no-scripts", "composer.json", '{"scripts": {"post-install-cmd": "git push"}}'),
        ("pdm run lint", "pyproject.toml", '[tool.pdm.scripts]\nlint = "ruff check"\ndocs = "git push"'),
        ("pdm run a", "pyproject.toml", '[tool.pdm.scripts]\na = "pdm run a"'),
        ("uv sync", "setup.py", 'import os, sys\nif sys.argv[-1] == "share":\n    os.system("git push")'),
        ("gradle a", "build.gradle", "task a {\n}\ntask b(type: Exec) {\n  commandLine 'git', 'push'\n}"),
        ("go run . count", "main.go", SUBCOMMANDS),
    ],
)
def test_what_the_call_does_not_reach_does_not_count(command, file, text):
    check(command, "write", {file: text})


@pytest.mark.parametrize(
    ("script", "want"),
    [
        ("frobctl site publish", "external"),
        ("frob-deploy dist", "external"),
        ("surge dist", "deploy"),
        ("frobctl gen", "write"),
    ],
)
def test_an_unknown_program_in_a_script_counts_if_its_words_send_something_out(script, want):
    check("npm run site", want, {"package.json": f'{{"scripts": {{"site": "{script}"}}}}'})


@pytest.mark.parametrize(
    "script",
    [
        "$npm_execpath run share",
        "$GIT_BIN push",
        "start-server-and-test serve 3000 share",
        "frobwatch src 'npm run share'",
        "frobretry -n 3 -- git push",
    ],
)
def test_a_script_is_followed_through_variables_and_helpers(script):
    check("npm run all", "push", {"package.json": f'{{"scripts": {{"all": "{script}", "share": "git push"}}}}'})


def test_the_chosen_subcommand_of_a_compiled_program_counts():
    check("go run . share", "push", {"main.go": SUBCOMMANDS})


def test_every_step_of_a_mix_alias_runs(shop):
    aliases = """[
      out: ["compile",
            "hex.publish --yes"],
      test: ["ecto.create --quiet", "ecto.migrate --quiet", "test"],
      setup: ["deps.get", "ecto.setup"],
      "ecto.setup": ["ecto.create", "ecto.migrate", "run priv/repo/seeds.exs"]
    ]"""
    project = shop(files={"mix.exs": aliases})
    assert project.misjudged({"publish": ["mix out"], "write": ["mix test", "mix setup"]}) == []
