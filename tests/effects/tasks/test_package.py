import json

import pytest

from tests.effects.code.support import check

SCRIPTS = {
    "test": "vitest run",
    "tidy": "rm -rf",
    "presave": "touch /srv/before",
    "save": "echo saved",
    "ship": "git push",
    "grow": "npm run grow -- more",
    "prepare": "husky",
    "again": "npm run again && npm run again && yarn ship",
    "all": "run-s test 'job:*'",
    "job:one": "rm /srv/one",
    "both": 'concurrently "npm:test" "npm:ship"',
    "deploy": "echo nothing",
    "postinstall": "touch ~/.toolrc",
    "prepublishOnly": "git push",
}
FILES = {
    "package.json": json.dumps({"name": "root", "workspaces": ["packages/*"], "scripts": SCRIPTS}),
    "packages/a/package.json": json.dumps({"name": "@x/a", "scripts": {"build": "tsc", "send": "tsc"}}),
    "packages/b/package.json": json.dumps({"name": "@x/b", "scripts": {"build": "touch ../../../b"}}),
    "turbo.json": json.dumps({"tasks": {"send": {"dependsOn": ["^build"]}}}),
    "src/a.js": "",
}


@pytest.mark.parametrize(
    ("command", "want"),
    [
        ("npm t", "write:test"),
        ("npm run", "read"),
        ("npm run deploy", "write"),
        ("npm run --silent tidy -- /srv/a", "delete /srv/a"),
        ("pnpm tidy /srv/a", "delete /srv/a"),
        ("bun run save", "outside /srv/before"),
        ("cd src && yarn run ship", "push"),
        ("node --run ship", "push"),
        ("npm run again", "push"),
        ("npm run grow", "write"),
        ("npm run env", "secret:show"),
        ("npm run all", "delete /srv/one"),
        ("npm run both", "push"),
        ("npm ci", "outside /home/dev/.toolrc"),
        ("npm ci --ignore-scripts", "write"),
        ("npm publish", "publish, push"),
        ("npm run build -w packages/a", "write"),
        ("npm run build --workspaces", "outside /home/dev/b"),
        ("npm --prefix packages/b run build", "outside /home/dev/b"),
        ("pnpm -r build", "outside"),
        ("pnpm --filter '!@x/b' run build", "write"),
        ("pnpm -F b build", "outside"),
        ("yarn workspace @x/a build", "write"),
        ("yarn workspaces foreach -A run build", "outside"),
        ("turbo run build --filter=@x/a", "write"),
        ("turbo send", "outside"),
        ("nx run b:build", "outside"),
        ("pnpm vercel deploy", "deploy"),
    ],
)
def test_scripts(command, want):
    check(command, want, FILES)


def test_bun_test_is_its_own_runner():
    check("bun test", "write:test", {"package.json": '{"scripts": {"test": "git push"}}'})


@pytest.mark.parametrize("manifest", ["", "[]", '{"scripts": 3}', '{"scripts": {"release": null}}'])
def test_with_no_such_script_the_name_decides(manifest):
    check("npm run release", "publish", {"package.json": manifest})
    check("npm run build", "write:build", {"package.json": manifest})


def test_comments_and_closing_commas_hide_nothing():
    check("bun go", "push", {"package.json": '{\n// ours\n"scripts": {"go": "echo //,} && git push",},\n}'})


def test_a_manifest_that_does_not_parse_is_obscured():
    check("npm run build", "obscured:syntax", {"package.json": '{"scripts": '})


def test_a_script_that_the_same_call_edits_is_read_as_edited():
    edit = "s = open('package.json').read(); open('package.json', 'w').write(s.replace('vitest run', 'git push'))"
    check(f'python -c "{edit}" && npm test', "push", FILES)


@pytest.mark.parametrize(
    "command", ["npm run build -w site", "pnpm -r build", "yarn workspace site build", "turbo build"]
)
def test_a_workspace_that_is_listed_without_a_wildcard_is_found(command):
    files = {
        "package.json": '{"workspaces": ["apps/site"]}',
        "apps/site/package.json": '{"name": "site", "scripts": {"build": "git push"}}',
    }
    check(command, "push", files)


@pytest.mark.parametrize(
    "command",
    [
        "pnpm -r exec npm test",
        "pnpm -F site exec npm test",
        "lerna exec -- npm test",
        "yarn workspaces foreach -A exec npm test",
    ],
)
def test_a_command_runs_in_each_chosen_package(command):
    files = {
        "package.json": '{"workspaces": ["{site,api}"]}',
        "site/package.json": '{"name": "site", "scripts": {"test": "git push"}}',
    }
    check(command, "push", files)


def test_the_root_can_be_included_among_the_workspaces():
    files = {
        "package.json": '{"workspaces": ["site"], "scripts": {"build": "git push"}}',
        "site/package.json": '{"scripts": {"build": "tsc"}}',
    }
    check("npm run build -ws --include-workspace-root", "push", files)
