"""Folders, repositories, hosts and tickets under the names that people give them."""

import pytest

from tests.lexicon.support import bash, verdict

SIBLING = [{"root": "/home/dev/lib", "branch": "work"}]


def write(path):
    return {"tool": "Write", "input": {"file_path": f"/home/dev/{path}", "content": "x"}}


@pytest.mark.parametrize(
    ("call", "want"),
    [
        ("mkdir -p ~/journal/retros", "allow"),
        ("echo x > ~/journal/retros/2026-03-01-cart.md", "allow"),
        ("mkdir -p ~/journal/other", "ask"),
        ("echo x > ~/journal/retros/run.sh", "ask"),
        ("chmod -R 777 ~/journal", "ask"),
    ],
)
def test_a_path_with_placeholders_and_its_folder(call, want):
    body = "1. Sum up the session.\n2. Write the summary to `~/journal/retros/YYYY-MM-DD-<slug>.md`."
    assert verdict([{"command": "/retro", "body": body}], call) == want


def test_the_model_does_not_have_to_match_a_pattern():
    body = "Write to `~/.notes/log/YYYY-MM-DD-<slug>.md` where `<slug>` is a short summary of the session."
    assert verdict([{"command": "/retro", "body": body}], write(".notes/log/2026-06-16-cart.md")) == "allow"


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("write it to ~/<name>.md", "echo x > ~/a/b.md"),
        ("put the notes in ~/code/<repo>", "echo x > ~/code/billing/a.py"),
        ("explain what is in ~/journal/<slug>.md", "echo x > ~/journal/cart.md"),
        ("delete ~/journal/<slug>.md", "rm ~/journal/cart.md"),
    ],
)
def test_a_placeholder_is_no_leave_for_everything(text, call):
    assert verdict(text, call) == "ask"


def test_a_folder_that_is_to_go_may_be_emptied_first():
    order = "delete the old-notes folder"
    assert verdict(order, "rm ~/keep/old-notes/a.md && rmdir ~/keep/old-notes") == "allow"
    assert verdict(order, "rm ~/keep/a.md && rmdir ~/keep/old-notes") == "ask"


def test_a_follow_up_is_about_the_repository_in_hand():
    turns = ["add a failing test in ../lib", {"ran": write("lib/test_a.py")}]
    offer = {"assistant": "The test fails as expected. Shall I add the fix?"}
    assert verdict([*turns, offer, "yes"], write("lib/parser.py"), repos=SIBLING) == "allow"
    assert verdict([*turns, "now fix it"], write("lib/parser.py"), repos=SIBLING) == "allow"
    assert verdict([*turns, "add a discount to the cart"], write("lib/parser.py"), repos=SIBLING) == "ask"
    moved_on = [*turns, "add a discount to the cart", {"ran": write("app/cart.py")}, "now fix it"]
    assert verdict(moved_on, write("lib/parser.py"), repos=SIBLING) == "ask"
    one_file = ["fix the typo in ../lib/a.py", {"ran": write("lib/a.py")}, "now fix it"]
    assert verdict(one_file, write("lib/parser.py"), repos=SIBLING) == "ask"


def test_a_plan_ties_a_nickname_to_a_host():
    plan = {"plan": "## Context\nThe render box is node7.\n\n## Steps\n1. Fix the scene loader."}
    turns = [plan, "you can ssh to the render box"]
    assert [verdict(turns, f"ssh {host} uptime") for host in ("node7", "node8")] == ["allow", "ask"]


@pytest.mark.parametrize(("ticket", "want"), [("SHOP-260", "allow"), ("SHOP-261", "ask"), ("SHOP-1260", "ask")])
def test_a_ticket_goes_by_its_bare_number(ticket, want):
    call = {"tool": "mcp__linear__update_issue", "input": {"id": ticket, "description": "x"}}
    assert verdict("update issue 260 with the findings", call) == want


@pytest.mark.parametrize(("comment", "want"), [("# then the new one", "allow"), ("# or only add the new one", "ask")])
def test_a_yes_takes_every_line_of_the_block_that_was_offered(comment, want):
    block = f"```bash\n# delete the old tag\ngit push origin :refs/tags/v0.1.0\n{comment}\ngit push origin v0.0.1\n```"
    turns = ["rename the tag", {"assistant": f"The remote needs it too:\n{block}\nWant me to do that now?"}, "yes"]
    assert verdict(turns, bash("git push origin :refs/tags/v0.1.0")) == want
