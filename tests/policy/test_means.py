"""What a named program, tool or script covers, from hand-built effects."""

from dataclasses import replace

import pytest

from policy.effect import PRODUCTION, Mark
from policy.record import Record, Run
from policy.statement import Means, Particulars
from policy.verdict import Rule, decide
from tests.policy.test_verdict import effect, rule, said

DRASTIC = frozenset({"purge", "send"})


def naming(name, *words, **fields):
    means = Means(name, frozenset(words), DRASTIC.intersection(words), DRASTIC, **fields)
    return replace(said("grant", "unknown"), particulars=Particulars(means=means))


def program(*argv, marks=Mark.NONE):
    return effect("unknown:program", marks, (argv,), name=argv[0], subcommand=" ".join(argv[1:2]))


def step(*argv, **scope):
    return effect("service:restart", via=(argv, ("systemctl", "restart", "shop")), name="shop", **scope)


@pytest.mark.parametrize(
    ("grant", "call", "is_covered"),
    [
        (naming("frob"), program("frob", "pack"), True),
        (naming("frob"), program("frobber", "pack"), False),
        (naming("frob"), program("frob", "purge", marks=Mark.DRASTIC), False),
        (naming("frob", "purge"), program("frob", "purge", marks=Mark.DRASTIC), True),
        (naming("frob", "purge"), program("frob", "purge", "--send", marks=Mark.DRASTIC), False),
        (naming("load_menu"), effect("unknown:tool", name="mcp__kit__load_menu", system="kit"), True),
        (naming("kit"), effect("external:edit", system="kit", context=("set", "value")), False),
        (naming("up.sh", "dev"), step("./up.sh", "dev"), True),
        (naming("up.sh"), step("./up.sh", "dev"), False),
        (naming("up.sh"), step("./up.sh", environment=PRODUCTION), False),
        (naming("up.sh", is_ordered=False), step("./up.sh"), False),
        (said("grant", "deploy"), step("npm", "run", "deploy"), True),
        (said("grant", "deploy"), step("make", "-C", "deploy"), False),
    ],
)
def test_what_a_means_covers(grant, call, is_covered):
    assert (rule(call, grant).decision == "allow") == is_covered


def test_only_a_chosen_program_outlasts_its_order():
    call = program("frob", "pack")
    rules = [rule(call, naming("frob", lasts=lasts), prompt=9, runs={1: [call]}) for lasts in (True, False)]
    assert rules == [Rule.GRANTED, Rule.LAPSED]


def test_a_follow_up_revives_a_grant_for_another_repository():
    edit = effect("outside:edit", path="/lib/a.py", work_tree="/lib")
    record = Record([said("grant", "outside", paths={"/lib"})], 2, runs={1: [Run(1, lambda: [edit])]})
    assert decide([edit], record).decision == "ask"
    assert decide([edit], replace(record, follow_up=2)).decision == "allow"


def test_a_file_brings_its_folder_and_a_folder_its_files():
    grant = said("grant", "outside", paths={"/srv/notes/*/a.md"})
    assert rule(effect("outside:edit", Mark.NEW_FOLDER, path="/srv/notes/may"), grant) is Rule.IMPLIED
    assert rule(effect("outside:edit", path="/srv/notes/may"), grant) is Rule.UNGRANTED
    removals = [effect("delete:file", path="/srv/old/a.md"), effect("delete:file", path="/srv/old")]
    assert rule(removals, said("grant", "delete:file", names={"old"})).decision == "allow"


@pytest.mark.parametrize(("number", "is_covered"), [("ENT-260", True), ("ENT-2600", False)])
def test_a_ticket_goes_without_its_key(number, is_covered):
    found = rule(effect("issue:edit", number=number), said("grant", "issue", numbers={"260"}))
    assert (found is Rule.GRANTED) == is_covered
