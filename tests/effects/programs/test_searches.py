"""A search through folders shows a secret only if it prints a line of one."""

import pytest


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn PAY_TOKEN .",
        "grep -ri pay_token",
        r"grep -R 'nothing\|PAY_' . | head",
        "grep -rE '^[[:upper:]_]+=' --exclude-dir=node_modules .",
        "grep -r -e nothing -e TOKEN --include='*.{py,env}' .",
        "grep -ro 'PAY_TOKEN=.*' .",
        "grep -rv nothing .",
        "grep -r $PATTERN .",
        "grep -rE '(P+)+AY_TOKEN' .",
        "grep -r MAIL_KEY services",
        "rg -uu PAY_TOKEN",
        "rg --hidden --no-ignore -S pay_token",
        "rg -g 'services/**/*' MAIL_KEY",
        "git grep --no-index PAY_TOKEN",
        "git grep --untracked --no-exclude-standard -e PAY_TOKEN",
        "ag -u PAY_TOKEN",
    ],
)
def test_a_search_that_prints_a_line_of_a_secret_file_shows_it(shop, command):
    assert shop(untracked={"services/mail/.env.local": "MAIL_KEY=x\n"}).kinds(command) == "secret"


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn ITEMS .",
        "grep -rn pay_token .",
        "grep -rn 'nothing|PAY_' .",
        "grep -rw PAY .",
        "grep -rF 'PAY.TOKEN' .",
        "grep -rE '(get|set)+Cart' .",
        "grep -rn PAY_TOKEN src",
        "grep -rl PAY_TOKEN .",
        "grep -rc PAY_TOKEN .",
        "grep -roh 'PAY_[A-Z]*' .",
        "grep -r PAY_TOKEN --include='*.py' .",
        "grep -r PAY_TOKEN --exclude='.env*' .",
        "grep -r PAY_TOKEN . | wc -l",
        "rg PAY_TOKEN",
        "rg --hidden PAY_TOKEN",
        "rg -u PAY_TOKEN",
        "git grep PAY_TOKEN",
        "git grep --untracked PAY_TOKEN",
        "rg -g 'src/**' PAY_TOKEN",
        "rg -uu -t py PAY_TOKEN",
        "rg -g '*.py' PAY_TOKEN",
        "rg -uu -g '!.env' PAY_TOKEN",
    ],
)
def test_any_other_search_is_a_read(shop, command):
    assert shop().kinds(command) == "read"


@pytest.mark.parametrize(("ignored", "kinds"), [(".env\n", "read"), ("", "secret")])
def test_the_clients_own_search_opens_hidden_files_that_git_does_not_ignore(shop, ignored, kinds):
    project = shop(files={".gitignore": ignored})
    assert project.kinds(tool="Grep", pattern="PAY_TOKEN", output_mode="content") == kinds
    assert project.kinds(tool="Grep", pattern="ITEMS", output_mode="content") == "read"
