import pytest

from tests.effects.code.support import check

FILES = {
    "justfile": """\
set dotenv-load
import 'more.just'
mod ops
base := "/srv" / "data"
remote := env_var_or_default("REMOTE", "origin")
alias s := ship

# The first is the default.
check:
    @echo fine

[confirm]
ship branch="main": check
    -git push {{remote}} {{ branch }}

wipe +paths:
    rm -r {{paths}}

tidy: (wipe base) && check

script:
    #!/usr/bin/env python3
    import os

    os.remove("{{base}}/a")
""",
    "more.just": "more:\n  rm /srv/more\n",
    "ops.just": "halt:\n  rm /srv/halt\n",
    "mise.toml": """\
[env]
PLACE = "/srv/place"
[tasks]
fmt = "gofmt -w ."
[tasks.ship]
alias = "s"
depends = ["fmt"]
run = ["echo go", "git push origin"]
[tasks.lint]
depends = ["lint:*"]
[tasks.place]
run = "rm $PLACE {{config_root}}/../beside"
""",
    "mise-tasks/lint/go": "#!/bin/sh\nrm /srv/lint\n",
    "mise-tasks/cut": '#!/usr/bin/env bash\n#MISE depends=["ship"]\nrm "$1"\n',
    "Taskfile.yml": """\
version: '3'
includes:
  docs: {taskfile: ./docs, dir: ./docs}
vars:
  BRANCH: main
tasks:
  default: echo fine
  ship:
    deps: [default]
    cmds:
      - git push origin {{.BRANCH}}
  tidy:
    cmds:
      - task: wipe
        vars: {WHAT: /srv/a}
  wipe:
    cmds:
      - cmd: rm {{.WHAT | default "/tmp/a"}} {{.CLI_ARGS}}
""",
    "docs/Taskfile.yml": "version: 3\ntasks:\n  up:\n    cmds: [touch ../../up]\n",
    "pyproject.toml": '[tool.poe.tasks]\nship = "git push"\nall = ["ship"]\ntest = { cmd = "pytest" }\n',
    "composer.json": '{"scripts": {"ship": "git push", "all": ["@ship"]}}',
    "deno.json": '{"tasks": {"ship": "git push"}}',
    "tox.ini": "[testenv:up]\ncommands =\n  twine upload {posargs:dist/*}\n",
    "tasks.py": "from invoke import task\n@task\ndef ship(c): c.run('git push')\n@task\ndef deploy(c): print(1)\n",
    "Rakefile": "namespace :site do\n  task :up do\n    sh 'git push'\n  end\n  task all: [:up]\nend\n"
    "task :spec do\n  puts 1\nend\n",
}


@pytest.mark.parametrize(
    ("command", "want"),
    [
        ("just", "write"),
        ("just --list", "read"),
        ("just -n ship", "read"),
        ("just ship", "push main origin"),
        ("just remote=fork s dev", "push dev fork"),
        ("just check wipe /srv/a /srv/b", "delete /srv/a, delete /srv/b"),
        ("just tidy", "delete /srv/data"),
        ("just script", "delete /srv/data/a"),
        ("just more", "delete /srv/more"),
        ("just ops halt", "delete /srv/halt"),
        ("mise run fmt", "write:format"),
        ("mise s main", "push main"),
        ("mise run fmt ::: lint", "delete /srv/lint"),
        ("mise run place", "delete /srv/place, delete /home/dev/beside"),
        ("mise run cut -- /srv/a", "push, delete /srv/a"),
        ("mise run --dry-run ship", "read"),
        ("mise run place --dry-run", "delete"),
        ("mise exec go@1.23 -- git push", "push"),
        ("mise x -- git --version", "read"),
        ("mise tasks", "read"),
        ("mise use -g node@22", "install"),
        ("task", "write"),
        ("task --list", "read"),
        ("task ship BRANCH=dev", "push dev"),
        ("task tidy", "delete /srv/a"),
        ("task wipe", "write"),
        ("task wipe -- /srv/b", "delete /srv/b"),
        ("task docs:up", "outside /home/dev/up"),
        ("poe all", "push"),
        ("poe test", "write:test"),
        ("composer run-script all", "push"),
        ("deno task ship", "push"),
        ("tox", "write:test"),
        ("tox -e up", "publish"),
        ("invoke ship", "push"),
        ("invoke deploy", "write"),
        ("rake site:all", "push"),
        ("rake spec", "write:test"),
        ("rake db:drop", "database"),
    ],
)
def test_tasks(command, want):
    check(command, want, FILES)


@pytest.mark.parametrize("runner", ["just", "mise run", "task", "poe", "rake", "fab"])
def test_without_its_file_the_name_decides(runner):
    check(f"{runner} deploy", "deploy")
    check(f"{runner} test", "write:test")
