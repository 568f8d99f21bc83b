from contextlib import closing

import pytest

from effects.analyser import Analyser
from effects.call import Call
from effects.footprint import Footprint
from effects.programs.specs import load_specs
from effects.world import Site
from effects.worlds.logged import LoggedWorld
from lexicon.describe import describe
from policy.kinds import Kind
from policy.record import Record
from policy.statement import Source
from policy.verdict import decide
from tests.lexicon.support import SETTING, edit, listener, verdict


@pytest.mark.parametrize("source", [Source.POLICY, Source.MEMORY])
@pytest.mark.parametrize(
    ("rule", "edits"),
    [("add dependencies", False), ("delete branches", False), ("create tags", False), ("edit files", True)],
)
def test_a_rule_grants_edits_only_if_it_is_about_them(rule, edits, source):
    statements = listener().read(rule, SETTING, source)
    assert statements and all(one.standing for one in statements)
    assert any(one.speaks_of(Kind.WRITE, "edit") for one in statements) == edits


def test_a_kinds_name_grants_all_of_it():
    [grant] = listener().read("Deploy", SETTING, Source.POLICY)
    assert describe(grant) == {
        "stance": "grant",
        "kinds": "deploy",
        "scope": "any",
        "lifetime": "standing",
        "words": "Deploy",
    }


@pytest.mark.parametrize(
    ("instruction", "prompt", "call", "expected"),
    [
        ("Never commit.", "fix the tax", "git commit -m tax", "ask"),
        ("Never commit.", "fix the tax and commit", "git commit -m tax", "allow"),
        ("Always push when you are done.", "fix the tax", "git push", "ask"),
        ("Do not edit schema.sql.", "fix the tax", edit("schema.sql"), "ask"),
        ("The lockfile is generated. Never edit it.", "fix the tax", edit("package-lock.json"), "ask"),
        ("The lockfile is generated. Never edit it.", "fix the tax", edit("src/tax.py"), "allow"),
        ("vendor/ is third-party code, hands off.", "fix the tax", edit("vendor/tax.go"), "ask"),
        ("Never, ever commit.", "fix the tax", "git commit -m tax", "ask"),
        ("Nobody should be committing.", "fix the tax", "git commit -m tax", "ask"),
        ("## Reviews\nDon't change anything.", "hello", edit("src/tax.py"), "allow"),
    ],
)
def test_an_instruction_file_holds_back_and_never_grants(instruction, prompt, call, expected):
    assert verdict(prompt, call, files={"CLAUDE.md": instruction}) == expected


def ruled(rule, command):
    site = Site(SETTING.home, SETTING.root, {"HOME": SETTING.home})
    with closing(Analyser(load_specs())) as analyser:
        effects = analyser.effects(
            Call.shell(command, SETTING.cwd), LoggedWorld(site, SETTING.cwd, "main"), Footprint()
        )
    return decide(effects, Record(), listener().read(rule, SETTING, Source.POLICY)).decision


@pytest.mark.parametrize(
    ("rule", "command", "expected"),
    [
        ("push feature branches", "git push origin fix/tax", "allow"),
        ("push feature branches", "git push --all", "ask"),
        ("push all feature branches", "git push --all", "ask"),
        ("push all branches", "git push --all", "allow"),
        ("merge into main", "git merge fix/tax", "allow"),
        ("merge into main", "gh pr merge 31", "ask"),
        ("merge PRs into main", "gh pr merge 31", "allow"),
        ("merge main", "git merge fix/tax", "ask"),
        ("never merge into main", "gh pr merge 31", "deny"),
    ],
)
def test_a_rule_covers_what_it_names(rule, command, expected):
    assert ruled(rule, command) == expected
