import re
from pathlib import Path

import pytest

import lexicon
from lexicon.cues import CUES
from lexicon.lint import lint
from lexicon.loading import builtin_files, load_vocabulary
from lexicon.syntax.shapes import SHAPES
from policy.kinds import PRIVILEGED
from tests.lexicon.support import by_lexicon

TEAM = """version = 1

[actions.cut-build]
verbs = ["cut a build"]
means = ["publish"]
scope = { systems = ["testflight"] }
match = ["cut a build"]
not_match = ["who cut a build?"]
"""


def test_the_built_in_examples_hold():
    assert lint() == []


def test_every_entry_has_examples():
    vocabulary = load_vocabulary()
    for file in builtin_files():
        for name, entry in file.get("actions", {}).items():
            grants_privilege = any(kind in PRIVILEGED for kind, _ in vocabulary.acts(entry["means"]))
            assert entry.get("match"), name
            assert entry.get("not_match") or not grants_privilege, name


def test_the_cues_are_those_that_the_code_uses():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(lexicon.__file__).parent.rglob("*.py"))
    places = {name for name in CUES if f"@{name.removesuffix('_after')}" in SHAPES}
    assert set(re.findall(r'CUES\["(\w+)"\]', source)) | places == set(CUES)


@pytest.mark.parametrize(
    ("text", "stance", "standing"),
    [
        ("cut a build", "grant", False),
        ("fix the icon and then cut a build for me", "grant", False),
        ("you can cut a build whenever you like", "grant", True),
        ("cutting a build is fine", "grant", True),
        ("don't cut a build", "ban", False),
    ],
)
@pytest.mark.parametrize("saved", [TEAM, "\ufeff" + TEAM.replace("\n", "\r\n"), TEAM.replace("cut a", "Cut A", 1)])
def test_a_teams_own_word(text, stance, standing, saved, tmp_path):
    (tmp_path / "team.toml").write_bytes(saved.encode())
    [said] = [one for one in by_lexicon(text, folder=tmp_path) if one.rule != "work"]
    assert said.second is None and not said.tentative
    assert (said.stance, said.standing, said.acts) == (stance, standing, {("publish", "")})
    assert said.reach.facets == {"systems": {"testflight"}}


def test_a_user_adds_to_a_class_and_overrides_an_entry(tmp_path):
    own = 'version = 1\n[words.remove]\nphrases = ["yeet"]\n[actions.push]\nverbs = ["shove"]\n'
    (tmp_path / "mine.toml").write_text(own)
    assert {one.rule for one in by_lexicon("yeet the stash. shove it.", folder=tmp_path)} == {"drop-stash", "push"}
    assert by_lexicon("push", folder=tmp_path) == []


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("version = 1", "version = 2", 1, "version = 1"),
        ('["publish"]', '["publsh"]', 5, "'publsh' is no kind"),
        ('["publish"]', '"publish"', 5, "'means' should be a valid list"),
        ("verbs", "verb", 4, "'verb' is not a key"),
        ('means = ["publish"]', "", 3, "needs `verbs`"),
        ('["cut a build"]', '["@cutting"]', 4, "'@cutting' is no word class"),
        ('["cut a build"]', f'["{"{a|b} " * 7}"]', 4, "more than 6 choices"),
        ("systems = [", "systems = ", 6, "not valid TOML"),
        ("\n[actions", '[groups]\nout = ["pubish"]\n[actions', 3, "'pubish' is no kind"),
    ],
)
def test_a_fault_names_its_line(old, new, line, message, tmp_path):
    (tmp_path / "team.toml").write_text(TEAM.replace(old, new, 1))
    with pytest.raises(ValueError, match=f"team.toml:{line}: .*{re.escape(message)}"):
        load_vocabulary(tmp_path)


def test_lint_runs_a_users_examples(tmp_path):
    (tmp_path / "team.toml").write_text(TEAM.replace('match = ["cut a build"]', 'match = ["bake a build"]'))
    assert lint(tmp_path) == [f'{tmp_path}/team.toml:7: "bake a build" is not read by cut-build.']


def test_a_file_that_names_a_retired_class_loads_and_lint_says_what_to_do(tmp_path):
    words = '[words.wishing]\nphrases = ["stoked"]\n'
    (tmp_path / "team.toml").write_text(f'{TEAM}unless = ["@desiring"]\n{words}')
    assert "cut-build" in {one.rule for one in by_lexicon("cut a build", folder=tmp_path)}
    assert [problem.partition(".toml:")[2] for problem in lint(tmp_path)] == [
        "9: @desiring is no longer built in. List its phrases under [words.desiring].",
        "10: 'wishing' is no built-in class, and no entry uses @wishing.",
    ]
