import re

import pytest

from hook.store.masking import MASK, hide, mask, rules

BODY = "a1B2c3D4e5" * 4  # put together at run time, so that no scanner takes this file for a leak


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("echo {} | gh auth login --with-token", f"ghp_{BODY}"),
        ("client('{}')", f"sk-ant-api03-{BODY}"),
        ("key id {} here", "AKIA" + "ABCD1234" * 2),
        ("x {} y", f"eyJ{BODY}.eyJ{BODY}.{BODY}"),
        ("curl -H 'Authorization: Bearer {}' https://x.test", BODY),
        ('curl -H "Authorization: Basic {}" https://x.test', "dXNlcjpwYXNz"),
        ("curl -H 'X-API-Key: {}' https://x.test", BODY),
        ("curl -H 'Cookie: {}' https://x.test", "sid=abc; other=def"),
        ("curl -s -u admin:{} https://x.test", "hunter2"),
        ("curl 'https://x.test/a?key={}&q=1'", BODY),
        ("curl https://hooks.slack.com/services/{} -d hi", f"T0/B0/{BODY}"),
        ("psql postgres://app:{}@db.test/shop", "p@ss:word"),
        ("redis-cli -u redis://:{}@cache", "hunter2"),
        ("PGPASSWORD={} psql", "hunter2"),
        ("export DB_PASS={}; run", "hunter2"),
        ("export AWS_SECRET_ACCESS_KEY={}", f"{BODY}/+="),
        ("aws configure set aws_secret_access_key {}", BODY),
        ("export SECRET_KEY_BASE={}", "'two words'"),
        ('{{"password": {}, "user": "me"}}', '"hunter 2"'),
        ('curl -d "{{\\"token\\":\\"{}\\"}}"', "hunter2"),
        ("tool --api-key {} run", "hunter2"),
        ("tool --password={} run", "hunter2"),
        ("mysql -u root -p{} shop", "hunter2"),
        ("sshpass -p {} ssh box", "hunter2"),
        ("docker login -u me -p {} registry.test", "hunter2"),
        ("gh secret set DEPLOY --body {}", "hunter2"),
        ("ALTER USER app WITH PASSWORD '{}'", "hunter2"),
        ("cat <<E\n{}\nE", f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----"),
    ],
)
def test_a_secret_is_hidden_and_the_rest_stays(text, secret):
    assert mask(text.format(secret)) == text.format(MASK)
    assert mask(text.format(MASK)) == text.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "git push origin fix/token-refresh",
        "git show 0123456789abcdef0123456789abcdef01234567",
        'curl -H "Authorization: Bearer $TOKEN" https://api.github.com:443/user',
        'TOKEN="$(gh auth token)" API_KEY=$KEY run',
        "docker login --password-stdin registry.test",
        "git switch sk-learn-upgrade-for-the-new-models",
        "llm --max-tokens=500 && mkdir -p build",
        "TOKEN_FILE=/run/token run",
        "ssh://git@example.com:22/app.git",
        "grant upload:file, secret:send api.example.com",
        "the bearer of bad news",
        "Rotate the token: don't push it. The password is not in the repo, and the key is to keep main green.",
        "The password is wrong, so never commit. Cookie: banner only, do not deploy",
        "without GITLAB_TOKEN don't push, and use token::authority",
        "git add login.py && git commit -m \"$(cat <<'E'\nFix the password reset.\nE\n)\"",
        "docker run --name mongo -p 27017:27017 mongo",
        "echo $TOKEN | docker login --password-stdin",
        "git push origin claude/fix-login-011CUpR8aBcD3fGhJkLmNoPq",
        "pytest -k testHandlesHttp404ErrorsGracefullyWhenOffline",
    ],
)
def test_other_text_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize("example", [example for rule in rules()["secrets"] for example in rule["examples"]])
def test_each_rule_hides_its_examples(example):
    assert mask(re.sub("[\u2039\u203a]", "", example)) == re.sub("\u2039[^\u203a]*\u203a", MASK, example)


def test_a_secret_is_hidden_wherever_it_recurs():
    assert mask("API_KEY=s3cret-1; run --with=s3cret-1") == f"API_KEY={MASK}; run --with={MASK}"
    assert hide("psql -U kim /home/kim/a kimchi", ["kim"]) == f"psql -U {MASK} /home/kim/a kimchi"
