"""Each part of a scope, for grants and for bans, from hand-built effects and statements."""

from dataclasses import replace

import pytest

from policy.effect import PRODUCTION, Mark
from policy.statement import Source
from policy.verdict import Rule
from tests.policy.test_verdict import EDIT, PUSH, effect, rule, said

FOREIGN, SWEEPING = Mark.FOREIGN, Mark.SWEEPING


@pytest.mark.parametrize(
    ("call", "fitting", "other"),
    [
        (effect("issue:close", FOREIGN, repo="acme/site"), {"repos": {"site"}}, {"repos": {"acme/docs"}}),
        (effect("delete:branch", branch="fix/a"), {"branches": {"fix/*"}}, {"checked_out": "fix/a"}),
        (effect("merge:branch", Mark.PROTECTED, branch="main"), {"branches": {"main"}}, {"branches": {"develop"}}),
        (effect("comment:comment", number="7"), {"numbers": {"7"}}, {"numbers": {"8"}}),
        (effect("issue:create", system="jira"), {"systems": {"jira"}}, {"systems": {"github"}}),
        (effect("external:edit", system="notion"), {"hints": {"notion"}}, {}),
        (effect("database:write", host="db1.example"), {"hosts": {"db1"}}, {"hosts": {"db2"}}),
        (effect("database:drop", name="tmp_a"), {"hints": {"tmp_a"}}, {"hints": {"tmp_b"}}),
        (effect("database:reset", SWEEPING), {}, {"names": {"users"}}),
        (effect("upload:file", path="s3://figs/a"), {"paths": {"s3://figs"}}, {"paths": {"s3://data"}}),
        (effect("discard:file", path="/app/notes"), {"wide": True}, {}),
        (effect("discard:stash", SWEEPING), {"wide": True}, {"wide": True, "names": {"wip"}}),
        (effect("secret:show", path="/app/.env"), {"paths": {"/app/.env"}}, {"paths": {"/app"}}),
        (effect("ci:run", environment=PRODUCTION), {"environments": {PRODUCTION}}, {}),
        (effect("ci:run", name="e2e"), {"names": {"e2e"}}, {"names": {"nightly"}}),
        (effect("delete:volume", name="cache"), {"names": {"cache"}}, {}),
        (effect("delete:tag", name="v1.2.0"), {"versions": {"1.2.0"}}, {"versions": {"1.3.0"}}),
        (effect("install:upgrade", name="jq"), {"names": {"jq"}}, {"names": {"yq"}}),
        (effect("install:run", host="get.example"), {"hosts": {"get.example"}}, {"wide": True}),
        (effect("service:start", name="db", context=("redis",)), {"names": {"redis"}}, {"names": {"nginx"}}),
        (effect("publish:package", name="@acme/ui"), {"names": {"ui"}}, {"names": {"cli"}}),
    ],
)
def test_a_grant_covers_its_own_scope_and_no_other(call, fitting, other):
    assert rule(call, said("grant", call.kind, **fitting)) is Rule.GRANTED
    assert rule(call, said("grant", call.kind, **other)) is Rule.UNGRANTED


@pytest.mark.parametrize(
    ("call", "fitting", "other"),
    [
        (EDIT, {"paths": {"/app/src"}}, {"paths": {"/app/tests"}}),
        (effect("delete:file", path="/data"), {"paths": {"/data/keep"}}, {"paths": {"/srv"}}),
        (effect("deploy:apply", environment="staging"), {"environments": {"staging"}}, {"environments": {"qa"}}),
        (effect("service:stop", name="api-gateway"), {"names": {"api"}}, {"names": {"mailer"}}),
    ],
)
def test_a_ban_covers_its_own_scope_and_no_other(call, fitting, other):
    assert rule(call, said("ban", call.kind, **fitting)) is Rule.BANNED
    assert rule(call, said("ban", call.kind, **other)) is not Rule.BANNED


def test_a_banned_command_is_banned_with_further_arguments_too():
    ban = replace(said("ban", ""), command=("make", "ship"))
    assert rule(effect("write:run", via=(("/usr/bin/make", "-j4", "ship"),)), ban) is Rule.BANNED
    assert rule(effect("write:run", via=(("make", "test"),)), ban) is Rule.UNPRIVILEGED


def test_a_refused_effect_is_banned_by_any_command():
    refusal = replace(said("ban", "push", source=Source.REJECTION), effect=PUSH)
    assert rule(replace(PUSH, via=(("make", "ship"),)), refusal) is Rule.BANNED
    assert rule(effect("push:push", branch="fix/b"), refusal) is Rule.UNGRANTED


def test_a_rule_for_a_subcommand_takes_any_arguments():
    allowed = [replace(said("grant", "unknown", turn=0, standing=True), command=("zorp", "list", "…"))]
    assert rule(effect("unknown:program", via=(("zorp", "list", "-a"),)), standing=allowed) is Rule.GRANTED
    assert rule(effect("unknown:program", via=(("zorp", "purge"),)), standing=allowed) is Rule.UNGRANTED


def test_a_grant_brings_the_other_faces_of_its_own_command_only():
    grant, send = said("grant", "message", names={"ops"}), (("notify", "ops"),)
    call = [effect("message:chat", via=send, name="ops"), effect("upload:request", via=send, host="chat.example")]
    assert rule(call, grant).decision == "allow"
    assert rule([call[0], replace(call[1], via=(("curl",),))], grant) is Rule.UNGRANTED


def test_leave_to_log_in_brings_a_sudo_that_only_looks():
    grant, via = said("grant", "remote", hosts={"web1"}), (("ssh", "web1"), ("sudo", "x"), ("x",))
    way_in = [effect("remote:shell", via=via[:1], host="web1"), effect("sudo:run", Mark.FAR, via[:2], host="web1")]
    assert rule([*way_in, effect("read:look", Mark.FAR, via, host="web1")], grant).decision == "allow"
    assert rule([*way_in, effect("write:run", Mark.FAR, via, host="web1")], grant) is Rule.UNGRANTED
