"""Tasks, lanes and commands whose names say nothing, and whose definitions in the project's files push."""

import pytest

RAKE = """namespace :shop do
  task tidy: :environment do
    sh 'git push'
  end
  task :calm do
    puts 1
  end
end
"""
GRADLE = "tasks.register('smoke', Exec) {\n  commandLine 'git',\n    'push'\n}\n"
KOTLIN = 'val smoke by tasks.registering(Exec::class) {\n    executable = "git"\n    args("push")\n}\n'
POM = "<configuration><executable>git</executable>\n<arguments><argument>push</argument></arguments></configuration>"
ANT = (
    '<target name="calm"/>\n<target name="all" depends="calm, smoke"/>\n'
    '<target name="smoke"><exec executable="git"><arg value="push"/></exec></target>'
)
LANES = """platform :ios do
  lane :test do
    finish
  end
  lane :finish do
    sh('git push')
  end
  lane :lint do
  end
end
"""
DJANGO = (
    "import subprocess\nfrom django.core.management.base import BaseCommand\n"
    "class Command(BaseCommand):\n    def handle(self, *args, **options):\n        subprocess.run(['git', 'push'])\n"
)
ARTISAN = """<?php
class Tidy extends Command {
  protected $signature = 'shop:tidy {--all}';
  public function handle() { exec('git push'); }
}
"""
INVOKE = "from invoke import task\n@task\ndef b(c):\n    c.run('git push')\n@task(pre=[b])\ndef a(c):\n    pass\n"
NOTEBOOK = '{"cells": [{"cell_type": "code", "source": ["%time x = 1\\n", "!git push"]}]}'
CONFTEST = "import subprocess\ndef pytest_sessionfinish(session, status):\n    subprocess.run(['git', 'push'])\n"


@pytest.mark.parametrize(
    ("name", "text", "pushing", "local"),
    [
        ("lib/tasks/shop.rake", RAKE, "bundle exec rake shop:tidy", "rake shop:calm"),
        ("lib/tasks/shop.rake", RAKE, "bin/rails shop:tidy", "bin/rails shop:calm"),
        ("rakelib/a.rake", RAKE + "task :all do\n  Rake::Task['shop:tidy'].invoke\nend\n", "rake all", "rake other"),
        ("build.gradle", GRADLE, "./gradlew test smoke", "./gradlew test"),
        ("build.gradle", GRADLE + "test.finalizedBy smoke\n", "./gradlew build", "./gradlew assemble"),
        ("app/build.gradle.kts", KOTLIN, "./gradlew :app:smoke", "./gradlew :app:test"),
        ("pom.xml", POM, "mvn -q verify", "mvn dependency:tree"),
        ("build.xml", ANT, "ant all", "ant calm"),
        (
            "Shop.csproj",
            '<Target><Exec Command="true &amp;&amp; git push" /></Target>',
            "dotnet build",
            "dotnet restore",
        ),
        ("build.sbt", 'smoke := {\n  "git push".!\n}\n', "sbt smoke", "sbt compile"),
        ("fastlane/Fastfile", LANES, "fastlane ios test", "fastlane ios lint"),
        ("shop/management/commands/tidy.py", DJANGO, "python manage.py tidy", "python manage.py other"),
        ("app/Console/Commands/Tidy.php", ARTISAN, "php artisan shop:tidy", "php artisan shop:other"),
        ("lib/mix/tasks/tidy.ex", 'def run(_), do: System.cmd("git", ["push"])\n', "mix tidy", "mix other"),
        ("dvc.yaml", "stages:\n  last:\n    cmd: git push\n", "dvc repro", "dvc add a"),
        ("meson.build", "run_target('smoke', command: ['git', 'push'])\n", "ninja -C build smoke", "ninja -C build"),
        ("CMakeLists.txt", "add_custom_target(last ALL COMMAND git push)\n", "cmake --build build", "cmake -B build"),
        ("tox.ini", "[testenv]\ncommands_post = git push\n[testenv:a]\ncommands_post =\n", "tox", "tox -e a"),
        ("noxfile.py", "import nox\n@nox.session\ndef a(s):\n    s.run('git', 'push')\n", "nox", "nox -s b"),
        ("tasks.py", INVOKE, "inv a", "inv other"),
        ("gulpfile.js", "function b() {\n  execSync('git push')\n}\nexports.a = series(b)\n", "gulp a", "gulp c"),
        ("project.json", '{"targets": {"a": {"command": "git push"}}}', "nx run shop:a", "nx run shop:b"),
        ("melos.yaml", "scripts:\n  a: git push\n", "melos run a", "melos run b"),
        ("Snakefile", "rule a:\n    shell: 'git push'\n", "snakemake a", "ruff format"),
        ("a.ipynb", NOTEBOOK, "jupyter nbconvert --execute a.ipynb", "jupyter nbconvert --to html a.ipynb"),
        ("conftest.py", CONFTEST, "pytest -q", "ruff format"),
    ],
)
def test_a_task_is_judged_by_its_definition(shop, name, text, pushing, local):
    assert shop(files={name: text}).misjudged({"push": [pushing], "write": [local]}) == []


def test_a_declared_program_is_judged_by_its_function(shop):
    files = {
        "pyproject.toml": '[project.scripts]\nsweep = "shop.tidy:main"\n',
        "shop/tidy.py": "import os\ndef main():\n    os.system('git push')\n",
    }
    assert shop(files=files).kinds("uv run sweep") == "push"


@pytest.mark.parametrize(("host", "kinds"), [("pg.shop.example", "database"), ("db", "write"), ("127.0.0.1", "write")])
def test_a_migration_goes_to_the_host_that_is_configured_for_development(shop, host, kinds):
    settings = f"development:\n  host: {host}\nproduction:\n  host: live.shop.example\n"
    assert shop(files={"config/database.yml": settings}).kinds("rails db:migrate") == kinds


def test_a_file_of_requests_is_judged_by_them(shop):
    project = shop(files={"a.hurl": "DELETE https://a.example/1\n", "b.hurl": "POST http://localhost/1\n"})
    assert project.misjudged({"upload": ["hurl a.hurl"], "write": ["hurl b.hurl"]}) == []
    assert shop(files={"a.js": "http.del('https://a.example/1')"}).kinds("k6 run a.js") == "upload"


def test_a_console_is_judged_by_its_command_and_by_its_text(shop):
    files = {
        "bin/console": "#!/bin/sh\ngit push\n",
        "bin/cli": "#!/usr/bin/env php\n<?php require 'vendor/autoload.php';\n",
    }
    commands = {
        "push": ["bin/console"],
        "database": ["php bin/cli users:update --env=prod"],
        "write": ["php bin/cli users:list --env=prod", "php bin/cli users:update"],
    }
    assert shop(files=files).misjudged(commands) == []
