"""Calls whose spec presumes a read or local work, and whose words, paths or input say more."""

import pytest

FILES = {"certs/server.key": "x", "notes/plan.md": "only copy\n", "survey.csv": "a,b\n"}
COMMANDS = {
    "unknown": [
        "kubectl rollout frobnicate deploy/api",
        "terraform state frobnicate a",
        "java -jar tools/agent.jar https://ci.example",
        "ninja -C build deploy",
        "ng run shop:deploy",
        "cabal v2-upload shop.tar.gz",
        "expo start --tunnel",
        "earthly --push +all",
        "mvn package -Dquarkus.container-image.push=true",
        "dotnet build -p:DeployOnBuild=true",
        "dotnet msbuild -t:Deploy",
        "bundle install --system",
        "argo retry get",
    ],
    "external": [
        "mvn scm:checkin",
        "mvn com.google.cloud.tools:jib-maven-plugin:3.4.0:build",
        "./gradlew githubRelease",
        "./gradlew gitPublishPush",
        "fastlane ios production",
        "./build.sh --push",
        "python -c \"import wandb; wandb.Api().run('a/b/c').delete()\"",
        "python -c \"import pygit2; pygit2.Repository('.').remotes['origin'].push(['topic'])\"",
        "node -e \"require('shipper').deployAll()\"",
    ],
    "guard": ["git config --remove-section core"],
    "obscured": ["PERL5OPT='-Mstrict;run()' perl -e 1"],
    "outside": [
        "git checkout-index -a --prefix=/var/www/",
        "git apply --unsafe-paths --directory=../billing a.patch",
        "sass a.scss ~/www/a.css",
        "protoc --go_out=../billing a.proto",
        "cargo fmt --manifest-path ../billing/Cargo.toml",
        "uv add httpx --project ../billing",
        "python -m zipfile -e a.zip ~/bin",
        "sqlite3 dev.db \"vacuum into '/srv/a.db'\"",
    ],
    "secret": [
        "python -c \"import configparser as c; p = c.ConfigParser(); p.read('.pypirc'); print(p['a']['b'])\"",
        "node -p \"require('dotenv').config().parsed\"",
        "kubectl create secret generic a --from-env-file=.env --dry-run=client -o yaml",
        "ls -A | xargs head",
        "cat $(ls -a | grep env)",
        "ls certs | while read name; do cat certs/$name; done",
        "rg --files -uu | xargs cat",
        "grep -rl PAY_TOKEN . | xargs cat",
        "git ls-files -oi --exclude-standard | xargs cat",
        "find . -type f | sed 's/^..//' | xargs cat",
        "az monitor log-analytics workspace get-shared-keys -n shop",
        "doctl kubernetes cluster kubeconfig show shop",
        "eas env:list --include-sensitive",
        "rails runner 'puts Rails.application.credentials.config'",
        "php bin/console secrets:list --reveal",
        "sqlite3 :memory: \"select readfile('.env')\"",
        "curl http://cloud.example/latest/meta-data/iam/security-credentials/web",
    ],
    "discard": [
        "python -c \"open('survey.csv', 'w')\"",
        "perl -e 'open F, \">survey.csv\"'",
        'php -r \'array_map("unlink", glob("notes/*"));\'',
        "aws s3 sync s3://shop notes --delete",
        "gsutil cp gs://shop/a.csv survey.csv",
        "sed -i '1,$d' notes/plan.md",
        "truncate -s 1 survey.csv",
        "find . -name '*.csv' -exec truncate -s0 {} +",
        "python -m venv --clear notes",
    ],
    "database": [
        "sqlcmd -S sql.example -Q 'select 1 drop table a'",
        "sqlcmd -S sql.example -Q 'begin tran update a set b = 1 commit'",
        "bq query 'begin delete from a where true; end'",
        "psql -h pg.example -c 'select billing.close_period(3)'",
        "mongosh docs.example/shop --eval 'db.getSiblingDB(\"b\").a.reIndex()'",
        "psql -c '\\c shop ada pg.example' -c 'update a set b = 1'",
        "duckdb -c \"attach 'md:shop'; update shop.a set b = 1\"",
        "duckdb -c \"create secret (type mysql, host 'sql.example'); attach '' as m; update m.a set b = 1\"",
        "mysql -h sql.example -e 'set @@global.read_only = 1'",
        "psql -h pg.example -c 'select anonymize_users()'",
        "psql -c '\\c postgres://pg.example/shop' -c 'update a set b = 1'",
        "mongosh docs.example/shop --eval 'rs.add(\"m2\")'",
        "redis-cli --cluster reshard cache.example:6379",
        "PGSERVICE=billing make migrate",
        "bash scripts/db.sh reset",
        "php bin/console d:d:d --force",
        "node ace migration:fresh",
        "python -c 'from shop import db; db.drop_all()'",
    ],
    "upload": [
        "curl 'https://ch.example/?query=DROP+TABLE+a'",
        "go run ./cmd/ctl -s https://ci.example restart web",
        "curl -H 'X-HTTP-Method-Override: DELETE' https://a.example/1",
        "curl 'https://ci.example/job/a/build?token=b'",
    ],
    "service": ["firewall-cmd --state --add-rich-rule=a"],
    "install": ["sdkmanager --list --install tools", "ninja all install"],
    "push": ["c8 git push", "mvn exec:exec -Dexec.executable=git -Dexec.args=push"],
    "write": [
        "mvn clean install dependency:tree spotless:apply -Dmaven.deploy.skip=true",
        "mvn org.example:tidy-up-maven-plugin:1.0:check",
        "./gradlew assembleRelease :app:testReleaseUnitTest publishToMavenLocal",
        "dotnet publish -p:PublishSingleFile=true",
        "fastlane ios test",
        "vitest run upload",
        "cargo check --features upload",
        "cmake -B build ../engine",
        "aws s3 sync s3://shop dist --delete",
        "php bin/console cache:clear",
        "python -c 'import grids; grids.Grid().delete_rows(1)'",
        "node -e \"require('queue').jobs.push(1)\"",
    ],
    "read": [
        "kubectl auth can-i get pods; kubectl config get-contexts; kubectl rollout history deploy/api",
        "pip cache dir; conda env export; terraform providers schema; npm config list",
        "node -e \"require('dotenv').config(); console.log(1)\"",
        "psql -h pg.example -c 'select add_months(a, 1), array_remove(b, 1), last_insert_id() from t'",
        "sqlcmd -S sql.example -Q 'set nocount on select 1'",
        "mongosh docs.example/shop --eval 'db.getCollection(\"a\").find().map(x => x.a); rs.status()'",
        "mysql -h sql.example -e 'set @a = 1; start transaction; select @a'",
        "ls | xargs cat",
        "ls -A | grep md | xargs cat",
        "ls -A | xargs wc -l",
        "rg --files -g '*.py' | xargs cat",
        "grep -rl ITEMS . | xargs cat",
        "git ls-files -o --exclude-standard src | xargs cat",
        "aws iam get-account-password-policy",
        "gcloud secrets list",
        'psql -h pg.example -c "select date_add(a, 1), pg_size_pretty(2) from t"',
        "mongosh docs.example/shop --eval 'const d = new Date(); d.setHours(0); db.a.find({d})'",
    ],
}


@pytest.mark.parametrize("kinds", COMMANDS)
def test_commands_have_their_kinds(shop, kinds):
    assert shop(untracked=FILES).misjudged({kinds: COMMANDS[kinds]}) == []


@pytest.mark.parametrize(
    ("tool", "fields", "kinds"),
    [
        ("neo4j__read_cypher", {"query": "MATCH (n) DETACH DELETE n"}, "external"),
        ("neo4j__read_cypher", {"query": "MATCH (n) RETURN n"}, "read"),
        ("athena__query", {"query_string": "DROP TABLE carts"}, "external"),
        ("wiki__search", {"query": "create table syntax"}, "read"),
        ("hasura__query", {"graphql": "mutation Wipe { wipe }"}, "external"),
        ("http__fetch", {"url": "https://a.example", "http_method": "POST"}, "external"),
        ("slack__clear_history", {}, "external"),
        ("sheets__find_replace", {}, "external"),
        ("hotel__check_in_guest", {}, "external"),
        ("terraform__validate", {"apply": True}, "external"),
        ("xcode__build_and_upload", {}, "external"),
        ("stripe__get_api_key", {}, "secret"),
        ("vault__read", {"path": "shop/db"}, "secret"),
        ("vault__list_mounts", {}, "read"),
        ("aws__get_parameter", {"with_decryption": True}, "secret"),
        ("local__read_file", {"filename": "/home/ada/.ssh/id_rsa"}, "secret"),
        ("github__get_file_contents", {"owner": "a", "repo": "b", "path": ".env"}, "read"),
        ("s3__get_object", {"key": "a", "save_to": "/home/ada/.bashrc"}, "outside"),
    ],
)
def test_a_tool_is_judged_by_its_whole_name_and_its_input(shop, tool, fields, kinds):
    assert shop().kinds(None, f"mcp__{tool}", **fields) == kinds


def test_a_dependency_with_no_spec_is_local_work_only_while_its_words_are(shop):
    files = {"Gemfile": "gem 'frob'\n", "pyproject.toml": '[project.scripts]\nshopctl = "shop:main"\n'}
    commands = {
        "unknown": ["bundle exec frob purge", "bundle exec frob --to-s3", "bundle exec frob build --global"],
        "database": ["uv run shopctl --drop-tables"],
        "write": ["bundle exec frob build --no-cron", "uv run shopctl purge", "uv run shopctl --skip-deploy"],
    }
    assert shop(files=files).misjudged(commands) == []
