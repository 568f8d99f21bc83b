import pytest

SIGNS = [">!", ">>!", "&>!", "&>>!", ">&!", ">>&!", "2>!", ">|", ">>|", "&>|", "&>>|", ">&|", ">>&|", ">>&"]


@pytest.mark.parametrize("sign", SIGNS)
@pytest.mark.parametrize("space", ["", " "])
def test_a_zsh_redirection_writes_the_file_after_it(shop, sign, space):
    (effect,) = shop().privileged(f"echo x {sign}{space}~/.zshrc")
    assert (effect.kind, effect.scope.path) == ("outside", "/home/ada/.zshrc")


def test_what_only_looks_like_one_is_left_alone(shop):
    assert shop().kinds("sed 's!<b>!w /etc/x!' README.md; echo '>! /etc/x'") == "read"


def test_a_lone_fence_hides_nothing(shop):
    table = {
        "read": ['grep -n "```rust" README.md | head'],
        "push": ['git push\ngrep "```" README.md', 'echo "```git push```"'],
        "obscured": ['echo "```git push```"\ngrep "```" README.md'],
    }
    assert shop().misjudged(table) == []


def test_a_program_found_under_either_of_its_names(shop):
    table = {
        "write": [
            "PY=$(command -v python3.12 2>/dev/null || which python); $PY -m pytest",
            '"$(mise which pytest)" -q',
        ],
        "obscured": ["RUN=$(command -v python3 || command -v rm); $RUN -rf x"],
    }
    assert shop().misjudged(table) == []
