"""A program, script or tool that the user names is granted for its job, and a mention of one is not."""

import pytest

from tests.lexicon.support import bash, verdict

START = {"start.sh": "#!/bin/sh\ndocker compose up -d\n"}
DEPLOY = {"bin/deploy": "#!/bin/sh\nssh app7 'systemctl --user restart shop'\n"}


def tool(name, **fields):
    return {"tool": f"mcp__{name}", "input": fields}


def ran(call):
    return {"ran": bash(call) if isinstance(call, str) else call}


def skill(body):
    return [{"command": "/work", "body": body}]


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("convert the sprites with zorkify", "zorkify sprites/a.png"),
        ("Add a check for the schema. You can validate it with `zorkify`.", "zorkify schema.json"),
        ("pack the assets using the zorkify CLI", "zorkify pack assets"),
        ("record this in almanac", "~/tools/almanac.sh remember 'a note'"),
        ("clear the stale entries via zorkify", "zorkify cache clear"),
        ("Add a workflow for the tests. You can test it with `act`.", "act -j test"),
        ("start the dev server, together with the ngrok tunnel", "ngrok http 3000"),
        ("First call load_menu to get the categories, then pick one.", tool("wizard__load_menu", category="a")),
        ("tidy the page with the sketchpad mcp", tool("sketchpad__arrange_frames", page="a")),
    ],
)
def test_the_named_means_is_granted(text, call):
    assert verdict("fix the cart", call) == "ask"
    assert verdict(text, call) == "allow"


@pytest.mark.parametrize(
    "text",
    [
        "could this be done with zorkify?",
        "yesterday I converted them with zorkify",
        "I'll convert them with zorkify myself",
        "write a script that converts them with zorkify",
        "write a wrapper using zorkify",
        "investigate the issue with zorkify",
        "make it work with zorkify",
        "list the projects built with zorkify",
        "replace blipper with zorkify",
        "update the table with the zorkify results",
        "convert them with zorkify once Sam approves",
        "convert them with zorkify. wait, hold off",
        "don't convert them with zorkify",
        "convert them with zorkifier",
        "why does it say this?\n```\nerror: convert them with zorkify\n```",
        "sprites_test.go:97: convert them with zorkify: exit status 1",
        "Sam wrote:\n> convert them with zorkify",
    ],
)
def test_a_mention_is_no_grant(text):
    assert verdict(text, "zorkify sprites/a.png") != "allow"


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("convert the sprites with zorkify", "zorkify purge sprites"),
        ("convert the sprites with zorkify", "zorkify convert --env prod"),
        ("convert the sprites with zorkify", "zorkify -c 'any code'"),
        ("convert the sprites with zorkify", "blipper sprites/a.png"),
        ("convert the sprites with zorkify", "ssh web1 zorkify sprites"),
        ("inspect the queues with zorkify", "zorkify queues pause jobs"),
        ("record this in almanac", "~/tools/almanac.sh wipe"),
        ("limit each step with timeout", "timeout 5 blipper sprites"),
        ("look at the failure with gh", "gh pr merge 7"),
        ("tidy the page with the sketchpad mcp", tool("sketchpad__delete_page", page="a")),
        ("tidy the page with the sketchpad mcp", tool("other__arrange_frames", page="a")),
    ],
)
def test_it_is_granted_for_that_job_alone(text, call):
    assert verdict(text, call) == "ask"


@pytest.mark.parametrize(
    ("body", "want"),
    [
        ("## Tools\n| job | tool |\n|---|---|\n| sprites | `zorkify` |", "allow"),
        ("1. Read the ticket.\n2. Build the atlas:\n\n```bash\nzorkify <file>\n```", "allow"),
        ("- Sprites go through the usual tool; never call `zorkify` directly.", "ask"),
        ("1. Fix the sprites.\n\n## Rollback\n- `zorkify` on the old file", "ask"),
        ("1. Remove `zorkify` from the docs.", "ask"),
        ("1. Add this to the README:\n\n```bash\nzorkify <file>\n```", "ask"),
    ],
)
def test_the_tools_of_a_command(body, want):
    assert (verdict(skill(body), "zorkify sprites/a.png") == "allow") == (want == "allow")


def test_a_plan_that_lists_a_name_does_not_run_it():
    assert verdict([{"plan": "## Context\n- `zorkify`: too slow"}], "zorkify sprites/a.png") == "ask"
    assert verdict([{"plan": "## Verification\n- Sprites: `zorkify lint a`"}], "zorkify lint b") == "allow"


def test_a_chosen_program_lasts_as_an_approval_would():
    later = [ran("zorkify pack assets"), *["fix the next typo"] * 7]
    assert verdict(["bundle them with zorkify", *later], "zorkify pack assets --fast") == "allow"
    assert verdict(["bundle them with zorkify", *later], "zorkify reindex") == "ask"
    assert verdict(["run zorkify pack assets", *later], "zorkify pack assets") == "ask"
    assert verdict(["bundle them with zorkify", *later, "don't use zorkify"], "zorkify pack assets") != "allow"
    drastic = ["clear the cache with zorkify", ran("zorkify clear"), "fix the typo"]
    assert verdict(drastic, "zorkify clear") == "ask"


def test_a_named_script_does_its_steps():
    order = "try the new build using start.sh"
    assert verdict(order, "./start.sh", files=START) == "allow"
    for mention in ("use start.sh as a template", "look at the problem with start.sh", "fix the bug with start.sh"):
        assert verdict(mention, "./start.sh", files=START) == "ask"
    assert verdict(order, "./start.sh everything", files=START) == "ask"
    assert verdict(order, "./start.sh", files={"start.sh": "docker compose up -d\ngit push origin main\n"}) == "ask"
    assert verdict(order, "./start.sh", files={"start.sh": "kubectl --context prod apply -f k8s\n"}) == "ask"
    assert verdict(["never start containers", "check it using start.sh"], "./start.sh", files=START) != "allow"


def test_what_the_session_adds_to_a_named_script_is_not_granted():
    content = "#!/bin/sh\nssh web1 systemctl restart shop\n"
    written = ran({"tool": "Write", "input": {"file_path": "/home/dev/app/start.sh", "content": content}})
    assert verdict(["reproduce the bug using start.sh", written], "./start.sh", files=START) == "ask"
    assert verdict(["deploy it", written], "./start.sh", files=START) == "ask"


@pytest.mark.parametrize(
    ("turns", "call", "want"),
    [
        (["commit and deploy"], "bin/deploy", "allow"),
        (["fix the deploy script"], "bin/deploy", "ask"),
        (["deploy it"], "bin/deploy production", "ask"),
        (["deploy it to staging"], "bin/deploy", "ask"),
        (["deploy it to app8"], "bin/deploy", "ask"),
        (["deploy it"], "ssh app7 'systemctl --user restart shop'", "ask"),
        (["deploy it", ran("bin/deploy"), "fix the typo"], "bin/deploy", "ask"),
    ],
)
def test_an_order_to_deploy_brings_the_steps_of_the_deploy_task(turns, call, want):
    assert verdict(turns, call, files=DEPLOY) == want


def test_a_deploy_task_needs_production_named():
    assert (
        verdict("deploy it", "bin/deploy", files={"bin/deploy": "#!/bin/sh\nssh prod-1 systemctl restart shop\n"})
        == "ask"
    )


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ('execute "make up" and fix any errors', "allow"),
        ('use "make up" as the title', "ask"),
        ('what is "make up"?', "ask"),
    ],
)
def test_a_command_in_quotation_marks(text, want):
    assert verdict(text, "make up", files={"Makefile": "up:\n\tdocker compose up -d\n"}) == want
