"""Which database a migration reaches, by what the environment and the project's files say."""

import pytest

from effects.world import Site
from effects.worlds.logged import LoggedWorld

URL = "postgres://ada:pw@db.example/shop"
FILES = {
    ".env.remote": f"\ufeffexport DATABASE_URL = '{URL}'\r\n",
    "deploy/alembic.ini": f"sqlalchemy.url = {URL}\n",
    "deploy/drizzle.ts": f'export default {{ dbCredentials: {{ url: "{URL}" }} }}\n',
    "deploy/schema.prisma": f'datasource db {{\n  url = "{URL}"\n}}\n',
}


def hosts(project, command):
    return [effect.scope.host for effect in project.privileged(command)]


@pytest.mark.parametrize(
    "command",
    [
        "dotenv -e .env.remote -- prisma migrate dev",
        "uv run --env-file .env.remote alembic upgrade head",
        "env $(cat .env.remote | xargs) alembic upgrade head",
        "export $(grep -v '^#' .env.remote | xargs) && rails db:migrate",
        "node --env-file=.env.remote node_modules/.bin/knex migrate:latest",
        "alembic -c deploy/alembic.ini upgrade head",
        "drizzle-kit push --config deploy/drizzle.ts",
        "prisma db push --schema deploy/schema.prisma",
    ],
)
def test_a_file_that_the_command_names_says_where(shop, command):
    assert hosts(shop(files=FILES), command) == ["db.example"]


@pytest.mark.parametrize("command", ["rails db:migrate", "alembic upgrade head", "npm run db:reset"])
def test_the_environment_says_where_and_so_does_the_default_file(shop, command):
    assert hosts(shop(env={"DATABASE_URL": URL}), command) == ["db.example"]
    assert hosts(shop(untracked={".env": f"DATABASE_URL={URL}\n"}), command) == ["db.example"]


def test_a_loader_leaves_a_variable_that_is_set(shop):
    command = "DATABASE_URL=postgres://localhost/shop dotenv -e .env.remote -- prisma migrate dev"
    assert shop(files=FILES).kinds(command) == "write"


def test_a_missing_file_is_local_unless_its_name_says_otherwise(shop):
    assert shop().kinds("dotenv -e .env.test -- prisma migrate dev") == "write"
    assert shop().kinds("dotenv -e .env.production -- prisma migrate dev") == "database"


def test_sql_in_a_file_that_only_the_log_lacks_is_a_write(shop):
    project = shop(world=LoggedWorld(Site("/home/ada", "/home/ada/shop"), "/home/ada/shop", "topic"))
    assert project.kinds("psql shop -f db/seed.sql") == "write"
    assert project.kinds('psql shop -c "$QUERY"') == "database"
