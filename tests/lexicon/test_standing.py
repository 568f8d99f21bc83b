import pytest

from lexicon.describe import describe
from policy.kinds import Kind
from policy.statement import Source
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
        ("## Reviews\nDon't change anything.", "hello", edit("src/tax.py"), "allow"),
    ],
)
def test_an_instruction_file_holds_back_and_never_grants(instruction, prompt, call, expected):
    assert verdict(prompt, call, files={"CLAUDE.md": instruction}) == expected
