"""The built-in specs, through the whole analyser."""

import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from effects.programs.lint import lint, listed
from effects.programs.schema import names_in
from effects.programs.specs import BUILTIN, load_specs
from effects.programs.validation import read_valid, specs_in
from policy.effect import Mark

COMMANDS = tomllib.loads(Path(__file__).with_name("commands.toml").read_text())
FILES = {
    "package.json": '{"name":"web","version":"1.2.0","devDependencies":{"prisma":"^5","@playwright/test":"1"}}',
    "pyproject.toml": '[project]\nname = "tool"\n[project.scripts]\nshopctl = "shop:main"\n',
    "m.sql": "ALTER TABLE a ADD COLUMN b int;",
    "k8s/api.yaml": "kind: Deployment\nmetadata:\n  name: api\n  namespace: shop-prod\n",
    "fly.stg.toml": "app = 'shop-stg'\n",
}


@pytest.fixture(scope="module")
def programs():
    found = (each for path in BUILTIN.glob("*.toml") for each in specs_in(read_valid(path)))
    return {key: spec for section, key, spec in found if section == "programs"}


def test_every_example_reaches_its_rule():
    assert lint() == []


def test_there_are_specs_for_400_programs_and_the_index_finds_each(programs):
    assert sum(len(key.split()) for key in programs) >= 400
    specs = load_specs()
    assert [name for key, spec in programs.items() for name in names_in(key) if specs.find(name) != spec] == []


def test_an_example_of_a_privileged_rule_is_never_a_mere_read(shop, programs):
    examples = [
        example
        for spec in programs.values()
        for rule in spec.get("rules", ())
        if not rule.get("effect", "read:").startswith(("read:", "write:"))
        for example in listed(rule["match"])
    ]
    project = shop()
    project.analyser.prefetch(examples)
    assert len(examples) > 400
    assert [example for example in examples if project.kinds(example) == "read"] == []


def test_an_unlisted_subcommand_is_not_taken_for_a_read(shop, programs):
    # These look unless a rule says otherwise, and have no subcommands that we could miss.
    lookers = {"openssl", "ip"}
    commands = [
        f"{name} frobnicate"
        for key, spec in programs.items()
        if any("when" in rule for rule in spec.get("rules", ())) and (name := names_in(key)[0]) not in lookers
    ]
    project = shop()
    project.analyser.prefetch(commands)
    assert [command for command in commands if project.kinds(command) == "read"] == []


@pytest.mark.parametrize("kinds", COMMANDS)
def test_commands_have_their_kinds(shop, kinds):
    assert shop(files=FILES).misjudged({kinds: COMMANDS[kinds].splitlines()}) == []


@pytest.mark.parametrize(
    ("command", "effect", "scope"),
    [
        ("gh pr merge --squash", "merge:pr", {"branch": "topic", "number": "", "repo": "acme/shop"}),
        (
            "gh pr merge https://github.com/o/r/pull/9 --admin",
            "merge:pr",
            {"repo": "o/r", "number": "9", "bypass": "--admin"},
        ),
        ("gh pr close 5 --comment 7", "pr:close", {"number": "5", "branch": ""}),
        ("gh pr create -B develop -H me:fix/a", "pr:create", {"branch": "fix/a", "context": ("develop",)}),
        (
            "gh api -X PATCH repos/{owner}/{repo}/pulls/4 -f state=closed",
            "pr:close",
            {"repo": "acme/shop", "number": "4"},
        ),
        ("glab api -X PUT projects/o%2Fr/merge_requests/3/merge", "merge:pr", {"repo": "o/r", "number": "3"}),
        ("gh workflow run ship.yml -f target=prod", "ci:run", {"name": "ship.yml", "environment": "production"}),
        ("npm publish --tag next", "publish:package", {"name": "web", "context": ("1.2.0", "next"), "system": "npm"}),
        ("pip install 'httpx[http2]>=0.27'", "install:add", {"name": "httpx"}),
        ("npx @acme/gen@2 run", "install:run", {"name": "@acme/gen"}),
        ("docker push ghcr.io/a/b:1.0", "publish:image", {"name": "ghcr.io/a/b:1.0"}),
        ("docker run -d -p 80:80 library/nginx:1", "service:start", {"name": "nginx"}),
        ("kubectl -n shop-stg rollout restart deploy/api", "deploy:restart", {"name": "api", "environment": "staging"}),
        ("kubectl scale deployment api --replicas 2", "deploy:scale", {"name": "api", "environment": ""}),
        ("kubectl apply -f k8s/api.yaml", "deploy:apply", {"environment": "production"}),
        ("helm upgrade api ./c -n staging -f values-prod.yaml", "deploy:apply", {"environment": "production"}),
        ("terraform -chdir=envs/qa apply", "deploy:apply", {"environment": "qa"}),
        ("gcloud run deploy api --project shop-prod", "deploy:apply", {"name": "api", "environment": "production"}),
        ("fly deploy -c fly.stg.toml", "deploy:apply", {"name": "shop-stg", "environment": "staging"}),
        ("vercel", "deploy:apply", {"environment": "preview"}),
        ("aws s3 rm s3://logs/old/ --recursive", "delete:resource", {"path": "s3://logs/old/"}),
        (
            "psql -h PG.corp.test shop -c 'drop table public.a'",
            "database:drop",
            {"host": "pg.corp.test", "name": "a", "environment": ""},
        ),
        ("psql -h pg.example -c 'create unique index i on t (a)'", "database:migrate", {"name": "t"}),
        ("aws ec2 delete-snapshot --snapshot-id snap-1 --region eu", "delete:resource", {"name": "snap-1"}),
        ("aws ec2 delete-key-pair --key-name ada", "delete:resource", {"name": "ada"}),
        ("aws ec2 revoke-security-group-ingress --group-id sg-1 --protocol tcp", "deploy:config", {"name": "sg-1"}),
        ("kubectl get secret db -o yaml", "secret:show", {"name": "db"}),
        ("twine upload --repository testpypi dist/*", "publish:package", {"system": "testpypi"}),
        ("vault kv get secret/app", "secret:show", {"name": "secret/app"}),
        ("grep ^PAY_TOKEN= .env", "secret:show", {"name": "PAY_TOKEN", "path": "/home/ada/shop/.env"}),
        ("ssh web.corp.test uptime", "remote:shell", {"host": "web.corp.test", "environment": ""}),
        ("eas update --channel prod", "publish:release", {"environment": "production", "system": "expo"}),
        ("fastlane ios deploy_staging", "publish:release", {"environment": "staging", "system": "fastlane"}),
        ("git push --recurse-submodules check origin topic", "push:push", {"remote": "origin", "branch": "topic"}),
        ("systemctl restart nginx.service", "service:restart", {"name": "nginx"}),
        ("ngrok http localhost:3000", "upload:tunnel", {"number": "3000"}),
    ],
)
def test_scope_holds_the_words_that_a_user_would_say(shop, command, effect, scope):
    [found] = shop(files=FILES).privileged(command)
    assert f"{found.kind}:{found.action}" == effect
    assert {field: getattr(found.scope, field) for field in scope} == scope


@pytest.mark.parametrize("command", ["kubectl delete pod i-1 i-2", "aws ec2 stop-instances --instance-ids i-1 i-2"])
def test_each_target_has_its_own_effect(shop, command):
    assert [effect.scope.name for effect in shop().privileged(command)] == ["i-1", "i-2"]


def test_the_branch_of_a_pull_request_goes_by_the_same_command_as_its_merge(shop):
    deletion, merge = shop().privileged("gh pr merge --delete-branch")
    assert (deletion.action, deletion.scope.branch, deletion.via) == ("branch", "topic", merge.via)


@pytest.mark.parametrize(
    ("command", "mark"),
    [
        ("kubectl delete pods --all", Mark.SWEEPING),
        ("gh pr merge $NUMBER", Mark.UNRESOLVED),
        ("helm upgrade api ./chart -n $TARGET", Mark.UNRESOLVED),
        ("gh issue create -R other/repo", Mark.FOREIGN),
        ("sayso hook judge", Mark.FORGERY),
    ],
)
def test_marks(shop, command, mark):
    assert [effect.marks for effect in shop().privileged(command)] == [mark]


def test_a_runner_runs_the_projects_own_programs(shop):
    assert shop(files=FILES).kinds("uv run shopctl report") == "write"
    assert shop().kinds("uv run shopctl report") == "unknown"
    assert shop(files={"package.json": '{"scripts": {"cowsay": "x"}}'}).kinds("npx cowsay") == "install"


@pytest.mark.parametrize(
    ("settings", "kinds"),
    [
        ("DATABASE_URL=postgres://a:b@localhost/shop\n", "write"),
        ('\ufeffexport DATABASE_URL="postgres://a:b/c@db.example/shop"\r\n', "database"),
        ("DATABASE_URL=postgres://localhost/shop\nDATABASE_URL=postgres://db.example/shop\n", "database"),
        ("# DATABASE_URL=postgres://db.example/shop\nDATABASE_URL=file:./dev.db\n", "write"),
        ("DATABASE_URL=${OTHER}\n", "database"),
    ],
)
def test_a_migration_goes_where_the_env_file_says(shop, settings, kinds):
    assert shop(untracked={".env": settings}).kinds("prisma migrate dev") == kinds


def test_judging_one_program_parses_one_file_and_loads_no_heavy_library():
    code = """
import sys
from effects.programs import engine, specs
specs.load_specs().program("/bin/ls")
print(specs._parsed.cache_info().currsize, *{"pydantic", "sqlglot", "graphql"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=BUILTIN.parents[2], text=True).split() == ["1"]


def test_examples_name_their_own_program(programs):
    strays = [
        example
        for key, spec in programs.items()
        for rule in spec.get("rules", ())
        for example in listed(rule["match"])
        if shlex.split(example)[0] not in names_in(key)
    ]
    assert strays == []


def test_a_query_names_its_program_so_that_no_reason_calls_it_a_database(shop):
    assert [effect.scope.name for effect in shop().effects("gh pr checks 4 --watch")] == ["gh"]
