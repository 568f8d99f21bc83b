"""Code that cannot be followed is judged by its name, and by where the call points it."""

import pytest

from tests.effects.code.support import check

PROD = "postgres://app@db.example.com/prod"
DATABASE = "database db.example.com production"


@pytest.mark.parametrize(
    "command",
    [
        "go run ./cmd/migrate up",
        "go run .",
        "cargo run --release --bin report",
        "dotnet run --project tools/Fix",
        "java -jar fix.jar",
        "./gradlew bootRun",
        "mvn -q exec:java",
        "python manage.py purge_users",
        "python -m app.jobs.nightly",
        "node scripts/fix.js",
        "npm run nightly",
        "bundle exec rake users:expire",
        "bin/rails users:expire",
        "php artisan users:expire",
        "mix run priv/repo/fix.exs",
        "flask expire",
        "pytest -q",
        "uvicorn app:api",
        "./bin/fixer",
        "make nightly",
    ],
)
def test_a_task_given_a_remote_database(command):
    check(f"DATABASE_URL={PROD} {command}", DATABASE)
    check(f"export DATABASE_URL={PROD}; {command}", DATABASE)
    check(f"DATABASE_URL=postgres://localhost/shop {command}", "write")


@pytest.mark.parametrize(
    ("command", "want"),
    [
        (f"go run ./cmd/fix -dsn {PROD}", DATABASE),
        (f"cargo run -- --database-url={PROD}", DATABASE),
        ("gradle flywayMigrate -Pflyway.url=jdbc:postgresql://db.example.com/prod", DATABASE),
        ("PGHOST=db-prod.example.com python fix.py", "database db-prod.example.com production"),
        ("DATABASE_URL=$PROD_DATABASE_URL go run .", "database production"),
        ("DATABASE_URL=$TEST_DATABASE_URL go test ./...", "write"),
        ("DATABASE_URL=postgres://db:5432/shop pytest", "write"),
        ("DATABASE_URL=sqlite:///a.db python fix.py", "write"),
        ("API_URL=https://api.example.com node scripts/fix.js", "upload api.example.com"),
        ("API_URL=https://api.example.com npm run dev", "write"),
        ("HTTPS_PROXY=http://proxy.example.com go run .", "write"),
        ("python sync.py https://api.example.com", "upload api.example.com"),
        ("python title.py https://example.com/page", "write"),
        ("RAILS_ENV=production bundle exec rake users:expire", "database production"),
        ("rake users:expire RAILS_ENV=production", "database production"),
        ("MIX_ENV=prod mix shop.expire", "database production"),
        ("python manage.py expire --settings shop.settings.production", "database production"),
        ("php artisan users:expire --env=staging", "database staging"),
        ("APP_ENV=production python scripts/purge_users.py", "database production"),
        ("APP_ENV=staging go run ./cmd/warm", "external staging"),
        ("NODE_ENV=production node scripts/backfill.js", "database production"),
        ("NODE_ENV=production node server.js", "write"),
        ("RAILS_ENV=test bundle exec rake users:expire", "write"),
    ],
)
def test_addresses_and_environments(command, want):
    check(command, want)


@pytest.mark.parametrize(
    "command",
    [
        "RAILS_ENV=production bin/rails assets:precompile",
        "MIX_ENV=prod mix release",
        "MIX_ENV=prod mix assets.deploy",
        "APP_ENV=production npm run build",
        f"DATABASE_URL={PROD} npm run build",
        "node esbuild.js --production",
        "cargo run --release",
        "./gradlew assembleRelease bundleRelease -Penv=prod",
        "./gradlew publishToMavenLocal",
        "mvn clean package -Pprod",
        "php artisan vendor:publish",
        "python manage.py collectstatic --settings shop.settings.production",
        "go run ./cmd/deploy --dry-run",
    ],
)
def test_a_build_for_production_is_a_build(command):
    check(command, "write", {"package.json": '{"scripts": {"build": "node scripts/sitemap-build.js"}}'})


def test_the_database_of_the_projects_own_dotenv_file_is_no_aim():
    files = {".env": "DATABASE_URL=postgres://pg.example.com/shop\n"}
    check("set -a; source .env; pytest", "write", files)
    check("go run ./cmd/migrate", "database:migrate pg.example.com", files)


@pytest.mark.parametrize(
    ("command", "want"),
    [
        ("go run ./cmd/deploy --env production", "deploy production"),
        ("go run -tags x cmd/deploy/main.go", "deploy"),
        ("go run . deploy", "deploy"),
        ("cargo run -p publish", "publish"),
        ("cargo xtask deploy", "deploy"),
        ("cargo run -- db reset", "database:reset"),
        ("dotnet run --project tools/Deploy -- --prod", "deploy production"),
        ("./gradlew bootBuildImage --publishImage", "publish:image"),
        ("./gradlew :app:dropDatabase", "database:drop"),
        ("mvn exec:java -Dexec.mainClass=shop.tools.DropTables", "database:drop"),
        ("python manage.py send_newsletter", "message"),
        ("php artisan tinker --execute='User::truncate();'", "database:truncate"),
        ("php artisan tinker --execute='Schema::drop(\"users\");'", "database:drop"),
        ("php artisan tinker --execute='echo User::count();'", "write"),
        ("rails runner 'User.delete_all'", "database:truncate"),
        ("rails runner 'User.where(id: 3).delete_all'", "write"),
        ("rails runner 'system(\"git push\")'", "push"),
        ("rails runner -e production 'User.first.update(admin: true)'", "database:write production"),
        ("RAILS_ENV=production rails runner 'Billing.close_month'", "database production"),
        ("RAILS_ENV=production rails runner 'puts User.count'", "write"),
        ("RAILS_ENV=production rails console", "database production"),
        ("echo 'User.objects.all().delete()' | python manage.py shell", "database:truncate"),
        ("mix run -e 'Shop.Repo.delete_all(User)'", "database:truncate"),
    ],
)
def test_a_compiled_or_console_task(command, want):
    check(command, want)


@pytest.mark.parametrize(
    ("path", "code", "run", "want"),
    [
        ("fix.go", f'db, _ := sql.Open("pgx", "{PROD}")\ndb.Exec("DELETE FROM users")', "go run fix.go", DATABASE),
        ("fix.go", f'db, _ := sql.Open("pgx", "{PROD}")\ndb.Query("SELECT 1")', "go run fix.go", "write"),
        ("cmd/a/main.go", 'exec.Command("git", "push").Run()', "go run ./cmd/a", "push"),
        ("fix.go", '// exec.Command("git", "push")', "go run fix.go", "write"),
        ("fix.go", 'os.RemoveAll("/srv/a")', "go build -o /tmp/fix fix.go && /tmp/fix", "delete /srv/a"),
        ("fix.go", 'u := "https://api.example/a"\nhttp.NewRequest("DELETE", u, nil)', "go run fix.go", "upload"),
        ("src/bin/a.rs", 'Command::new("git")\n  .args(["push"])\n  .status();', "cargo run --bin a", "push"),
        ("a.rs", 'fs::write("/srv/a", "x");', "rustc a.rs && ./a", "outside /srv/a"),
        ("Fix.java", f'c = get("jdbc:{PROD}"); c.run("drop table a");', "java Fix.java", DATABASE),
        ("a.exs", 'System.cmd("git", ["push"])', "elixir a.exs", "push"),
        ("Program.cs", 'await web.PostAsync("https://api.example/a", body);', "dotnet run", "upload api.example"),
        ("a.js", f'const db = require("drizzle-orm").drizzle("{PROD}"); db.delete(users)', "node a.js", DATABASE),
        ("a.py", f'import neworm\nneworm.open("{PROD}").users.remove_all()', "python a.py", DATABASE),
        ("a.py", f'import neworm\nprint(neworm.open("{PROD}").users.first())', "python a.py", "write"),
    ],
)
def test_a_program_that_the_session_wrote(path, code, run, want):
    check(f"cat > {path} <<'END'\n{code}\nEND\n{run}", want)


def test_a_program_written_with_the_file_tool(shop):
    project = shop()
    code = 'package main\nfunc main() { exec.Command("git", "push").Run() }\n'
    project.ran(tool="Write", file_path="/home/ada/shop/cmd/fix/main.go", content=code)
    assert project.kinds("go run ./cmd/fix now") == "push"
