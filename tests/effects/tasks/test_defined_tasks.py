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
        ("conftest.py", CONFTEST, "pytest -q", "ruff format"),
    ],
)
def test_a_task_is_judged_by_its_definition(shop, name, text, pushing, local):
    assert shop(files={name: text}).misjudged({"push": [pushing], "write": [local]}) == []
