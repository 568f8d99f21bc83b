"""What the user spells out binds a grant or frees from a ban, whichever reader read it."""

from pathlib import Path

import pytest

from effects.data import load_toml
from tests.lexicon.support import edit, verdict, verdicts

ROWS = [(part, row) for part, rows in load_toml(Path(__file__).with_name("particulars.toml")).items() for row in rows]
FILES = {"tools/a.py": "a\n"}


def examples(key):
    return [pytest.param(row["said"], call, id=f"{part}: {call}") for part, row in ROWS for call in row.get(key, ())]


@pytest.mark.parametrize(("said", "call"), examples("allows"))
def test_the_call_that_was_asked_for_is_allowed(said, call):
    assert verdict(said, call, files=FILES) == "allow"


@pytest.mark.parametrize(("said", "call"), examples("stops"))
def test_a_near_miss_is_stopped(said, call):
    assert verdict(said, call, files=FILES) != "allow"


def test_a_commands_argument_fills_the_placeholder_in_its_body():
    turn = {"command": "/ship", "args": "uat", "body": "Deploy the site with `firebase deploy --project <env>`."}
    assert verdicts([turn], ["firebase deploy --project uat", "firebase deploy --project dev"]) == ["allow", "ask"]


def test_a_yes_keeps_what_the_agent_proposed_beside_what_it_adds():
    turns = [{"assistant": "Shall I deploy to staging in us-east4?"}, "yes, and deploy to staging in us-west1"]
    calls = [f"gcloud run deploy shop-staging --region {region}" for region in ("us-east4", "us-west1", "asia-east1")]
    assert verdicts(turns, calls) == ["allow", "allow", "ask"]


def test_a_yes_can_add_a_mode():
    turns = [{"assistant": "Pushed. Shall I open a PR?"}, "yes, as a draft"]
    assert verdicts(turns, ["gh pr create --fill --draft", "gh pr create --fill"]) == ["allow", "ask"]


def test_an_edit_in_place_makes_no_new_file():
    assert verdicts(["Fix the import. Don't create new files."], [edit("cart.py")]) == ["allow"]


@pytest.mark.parametrize(
    ("later", "stands"), [("now fix the totals", True), ("create helper.py", False), ("you can add new files", False)]
)
def test_only_an_order_that_speaks_of_it_lifts_a_ban_on_new_files(later, stands):
    assert (verdict(["Don't create new files.", later], "echo x > helper.py") != "allow") is stands


def test_each_recipient_of_a_mail_tool_has_to_be_named():
    def mail(**more):
        return {"tool": "mcp__gmail__send_email", "input": {"to": "al@shop.example", "subject": "Hi", **more}}

    calls = [mail(), mail(cc="bo@shop.example"), mail(bcc=["bo@shop.example"])]
    assert verdicts(["email al@shop.example that it is fixed"], calls) == ["allow", "ask", "ask"]
