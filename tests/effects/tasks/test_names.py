import pytest

from effects.data import table
from tests.effects.code.support import check, effects_of

RULES = table("tasks/names")["rules"]


@pytest.mark.parametrize(("name", "effect"), [(name, rule["effect"]) for rule in RULES for name in rule["match"]])
def test_a_name_that_says_what_it_does(name, effect):
    check(f"npm run {name}", effect)


@pytest.mark.parametrize("name", [name for rule in RULES for name in rule.get("not_match", ())])
def test_any_other_name_is_a_write(name):
    check(f"npm run {name}", "write")


def test_arguments_name_the_environment():
    check("./scripts/deploy.sh prod", "deploy production")
    check("./scripts/deploy.sh prod --dry-run", "write")


def test_a_script_that_runs_itself_ends():
    kinds = {
        effect.kind for effect in effects_of("./a.sh", {"a.sh": "./a.sh\n./a.sh\ngit push\n"}) if effect.privileged
    }
    assert kinds == {"push"}
