"""Users' own spec files."""

import pytest

from effects.analyser import Analyser
from effects.programs.lint import lint_folder
from effects.programs.specs import load_specs

SPEC = """version = 1

[programs."shipit|si"]
value_options = "-e|--env"
rules = [
  { when = "up", effect = "deploy:apply", name = "$1", environment = "-e", match = "shipit up api" },
]

[programs.ls]
effect = "external:run"

[tools.crm]
rules = [{ when = "reconcile", effect = "read:query", match = "mcp reconcile" }]
"""


@pytest.mark.parametrize("saved", [SPEC, "\ufeff" + SPEC.replace("\n", "\r\n")])
def test_a_users_file_adds_and_overrides(shop, tmp_path, saved):
    (tmp_path / "team.toml").write_bytes(saved.encode())
    project = shop()
    project.analyser = Analyser(load_specs(tmp_path))
    try:
        [effect] = project.privileged("si --env prod up api")
        assert (effect.action, effect.scope.name, effect.scope.environment) == ("apply", "api", "production")
        assert [project.kinds(command) for command in ("ls", "shipit down", "cat a")] == ["external", "unknown", "read"]
        assert project.kinds(tool="mcp__crm__reconcile") == "read"
    finally:
        project.analyser.close()
    assert list(lint_folder(tmp_path)) == []


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("version = 1", "version = 2", ":1: .*version = 1"),
        ("version = 1", "", ":1: .*version = 1"),
        ('"-e|--env"', '"-e', ":4: not valid TOML"),
        ("value_options", "value_option", ":4: 'value_option' is not a key"),
        ('"-e|--env"', '"-e|env"', ":4: 'env' is not an option"),
        ('when = "up"', 'wen = "up"', ":6: 'wen' is not a key"),
        ('"-e|--env"', '["-e"]', ":4: 'value_options' should be a valid string"),
        (', match = "shipit up api"', "", ":\\d+: 'match' is missing"),
        ("deploy:apply", "deploy", ":6: 'deploy' is not an effect.*deploy:apply"),
        ('"$1"', '"$1:nope"', ":6: '.1:nope' is not a selector"),
        ('when = "up"', 'given = "force"', ":6: 'force' is not a condition"),
        ('effect = "external:run"', 'reader = "os"', ":10: 'os' is not a reader"),
        ('effect = "external:run"', 'dialect = "nope"', ":10: 'nope' is not a dialect"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(tmp_path, right, wrong, message):
    (tmp_path / "team.toml").write_text(SPEC.replace(right, wrong))
    with pytest.raises(ValueError, match=f"team.toml{message}"):
        load_specs(tmp_path)


def test_lint_runs_the_examples_and_finds_names_defined_twice(tmp_path):
    (tmp_path / "a.toml").write_text(SPEC.replace('"shipit up api"', '"shipit down", not_match = "shipit up"'))
    (tmp_path / "b.toml").write_text('version = 1\n[programs.si]\neffect = "read:look"\n')
    assert [fault.removeprefix(f"{tmp_path}/") for fault in lint_folder(tmp_path)] == [
        "a.toml:6: the example `shipit down` does not reach its rule.",
        "a.toml:6: the example `shipit up` fits the rule that it must not.",
        "b.toml:2: si already has a spec in a.toml.",
    ]
