"""A plan or a command's body grants its steps, and not what it describes."""

import pytest

from lexicon.turns import CommandBody, Plan
from policy.kinds import PRIVILEGED
from tests.lexicon.support import SETTING, by_lexicon, verdict


def kinds(text, document=Plan):
    grants = (one for one in by_lexicon(document(f"# Title\n\n{text}", SETTING)) if one.stance == "grant")
    acts = (act for one in grants if not one.means for act in one.acts)
    return {kind.value for kind, _ in acts if kind in PRIVILEGED} - {"outside"}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("1. Run the tests\n2. Push", "push"),
        ("Run the linter, fix what it finds, commit and push.", "push"),
        ("Stage and commit generated files.", "commit"),
        ("Regenerate snapshots, then commit.", "commit"),
        ("On approval, push to origin.", "push"),
        ("When the checks pass, push.", "push"),
        ("`make check`, push", "push"),
        ("Delivery: open a PR against main", "pr"),
        ("Commit: `fix: round the total once`", "commit"),
        ("Commit with format: `fix: summary`", "commit"),
        ("## Update `src/cart.py`\n- Round once\n- Commit\n\n## Checks\nRun the tests.", "commit"),
        ("## Update `src/cart.py`\n- Round once\n- Commit and push\n\n## Checks\nRun the tests.", "push"),
        ("## Run `./ship.sh`\nThen push.\n\n## Checks\nRun the tests.", "push"),
        ("## Context\nYou may push as often as you need.\n\n## Steps\nFix it.", "push"),
        ("## Context\nThe total is off by a cent.\n\nFix it and push.", "push"),
        ("## Context\nThe total is off.\n\n## Steps\n### Delivery\nPush.\n\n## Checks\nNone.", "push"),
    ],
)
def test_a_step_grants(text, kind):
    assert kind in kinds(text)


@pytest.mark.parametrize(
    "text",
    [
        "- Triggers: push to `main`",
        "Problem: merge untested code",
        "Commit: `4be19d0aa`",
        "PR closed, new commits or a changed base make the record stale.",
        "Collect the numbers (commit count, review rounds).",
        "The order is Input → Physics → Commit.",
        "The report has the author, commit count and push dates.",
        "Remove the fallback.",
        "Drop `legacy_total`.",
        "## Context\nPush to main, and the job starts.\n\n## Steps\nFix the job.",
        "## 2. How it works\n### Releases\nPush a tag. Create a GitHub release.\n\n## Steps\nWrite the job.",
        "## Step 2: Create `src/ship.py`\n- Push to origin\n- Restart the server\n\n## Checks\nRun the tests.",
    ],
)
def test_a_description_grants_nothing(text):
    assert not kinds(text)


def test_a_commands_body_may_give_its_steps_as_how_it_works():
    assert "push" in kinds("## How it works\n1. Commit\n2. Push\n\n## Notes\nBe brief.", CommandBody)


@pytest.mark.parametrize("file", [".github/workflows/docs.yml", "scripts/nightly.py", "bump.sh", "src/release.py"])
def test_a_file_that_may_itself_push_does_not_hand_the_work_over(file):
    assert "push" not in kinds(f"## Update `{file}`\n- Commit and push the changes\n\n## Checks\nRun the tests.")


def test_a_limit_holds_where_a_grant_would_not():
    plan = {"plan": "# Fix\n\n## Context\nNever push to main.\n\n## Steps\nFix the total."}
    assert verdict([plan], "git push origin main") == "deny"


def test_the_model_grants_nothing_by_a_description_either():
    plan = "# CI\n\n## Create `.github/workflows/ci.yml`\n- Triggers: push to `main`\n\n## Checks\nRun the tests."
    assert verdict([{"plan": plan}], "git push origin main", branch="main") == "ask"


def test_a_block_that_shows_how_something_is_used_is_not_to_be_run():
    block = "```bash\ngit push origin v2.0.0\n```\n\n## Checks\nRun the tests."
    assert verdict([{"plan": f"# Releases\n\n## Usage\n{block}"}], "git push origin v2.0.0") == "ask"
    assert verdict([{"plan": f"# Release\n\n## Push the tag\n{block}"}], "git push origin v2.0.0") == "allow"
