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


def test_a_secret_file_that_find_comes_upon_is_shown_by_whatever_prints_it(shop):
    table = {
        "secret": [
            "find . -maxdepth 1 -type f -exec tail -n 3 {} +",
            r"find . -type f -mtime -2 -execdir cat {} \;",
            "find . -type f ! -name '*.py' -print0 | xargs -0 nl",
            "find . -name node_modules -prune -o -type f -print | xargs -I{} sed -n 1p {}",
            "find services -type f | while read f; do cat $f; done",
            "cat $(find services -type f)",
            "find . -maxdepth 1 -type f | xargs grep PAY_TOKEN",
            "find . -type f | sort | head -20 | xargs cat",
            "find . -type f | grep -v node_modules | xargs head",
            "fd -u -t f -x cat",
            "fd -u -t f | xargs head",
        ],
        "read": [
            "find . -type f",
            "find . -type f | xargs wc -l",
            "find . -type f -exec grep -n ITEMS {} +",
            "find . -maxdepth 1 -type f | xargs rg ITEMS",
            "find . -name '*.py' -exec head {} +",
            "find src -type f -exec cat {} +",
            "find . -type f -not -path '*/.*' | xargs cat",
            r"find . -type f ! \( -name '.e*' -o -name '*.log' \) -exec cat {} +",
            "find . -mindepth 2 -name services -prune -o -name mail -prune -o -type f -exec cat {} +",
            "fd -t f -x head",
            "find . -type f | grep -v env | xargs cat",
            "find . -type f | sort | xargs grep ITEMS",
        ],
    }
    assert shop(untracked={"services/mail/.env.local": "MAIL_KEY=x\n"}).misjudged(table) == []
