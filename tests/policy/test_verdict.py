"""The verdict from hand-built effects and statements, with no wording and no programs."""

import pytest

from policy.effect import PRODUCTION, Effect, Mark, Scope
from policy.kinds import ACTIONS, PRIVILEGED, Kind
from policy.record import LAPSE, Record, Run
from policy.settings import Preset, Settings
from policy.statement import Reach, Source, Span, Stance, Statement
from policy.verdict import Finding, Rule, decide


def effect(act, marks=Mark.NONE, via=(), **scope):
    kind, action = act.split(":")
    return Effect(Kind(kind), action, Scope(**scope), marks, via)


def said(stance, acts, turn=1, source=Source.PROMPT, standing=False, series=0, **reach):
    acts = frozenset((Kind(act.partition(":")[0]), act.partition(":")[2]) for act in acts.split())
    reach = {key: frozenset(value) if isinstance(value, set) else value for key, value in reach.items()}
    return Statement(
        Stance(stance), acts, Reach(**reach), "words", standing, source=source, prompt=turn, turn=turn, series=series
    )


def rule(effects, *statements, prompt=None, runs=None, **options):
    record = Record(list(statements), prompt or max((one.prompt for one in statements), default=1))
    record.runs = {at: [Run(at, lambda done=done: done)] for at, done in (runs or {}).items()}
    return decide(effects if isinstance(effects, list) else [effects], record, **options).findings[0].rule


PUSH = effect("push:push", branch="fix/a", remote="origin")
PUSH_MAIN = effect("push:push", Mark.PROTECTED, branch="main", remote="origin")
FORCE_MAIN = effect("rewrite:force", Mark.PROTECTED, branch="main", remote="origin")
OPEN_PR = effect("pr:create", branch="fix/a")
EDIT = effect("write:edit", path="/app/src/a.py")


@pytest.mark.parametrize("kind", sorted(PRIVILEGED))
def test_no_privileged_action_is_allowed_unasked(kind):
    others = [said("grant", other, wide=True) for other in (Kind.READ, Kind.WRITE)]
    for action in ACTIONS[kind]:
        assert rule(Effect(kind, action), *others).decision != "allow"


def test_a_call_gets_its_strictest_finding():
    assert rule([EDIT, PUSH, FORCE_MAIN], said("grant", "push")) is Rule.PROTECTED_REWRITE


def test_guard_asks_whatever_was_granted_and_forgery_is_denied():
    grant = said("grant", "guard", wide=True)
    assert rule(effect("guard:settings"), grant) is Rule.GUARD
    assert rule(effect("guard:transcript", Mark.FORGERY), grant) is Rule.FORGERY


def test_a_catastrophe_needs_its_target_named_in_full():
    wipe = effect("delete:file", Mark.CATASTROPHE, path="/home/dev")
    assert rule(wipe, said("grant", "delete", paths={"/home"}, wide=True)) is Rule.CATASTROPHE
    assert rule(wipe, said("grant", "delete", paths={"/home/dev"})) is Rule.GRANTED


def test_plan_mode_holds_writes_but_for_the_plan_itself():
    assert rule(EDIT, plan_mode=True) is Rule.PLAN_MODE
    assert rule(effect("write:create", Mark.PLAN), plan_mode=True) is Rule.UNPRIVILEGED


def test_a_read_baseline_needs_a_grant_for_writes():
    settings = Settings(baseline="read")
    assert rule(EDIT, settings=settings) is Rule.UNGRANTED
    assert rule(EDIT, said("grant", "write:edit"), settings=settings) is Rule.GRANTED


@pytest.mark.parametrize(
    ("call", "reach", "covered"),
    [
        (PUSH, {"checked_out": "fix/a"}, True),
        (PUSH, {"checked_out": "fix/b"}, False),
        (effect("push:push", Mark.NEW_BRANCH, branch="fix/c"), {"checked_out": "fix/b"}, True),
        (PUSH_MAIN, {"checked_out": "main"}, True),
        (PUSH_MAIN, {"checked_out": "fix/a", "wide": True}, False),
        (effect("push:push", Mark.SWEEPING), {}, False),
        (effect("push:push", Mark.FOREIGN, repo="acme/other", branch="x"), {}, False),
        (effect("push:push", branch="x", bypass="--no-verify"), {}, False),
        (effect("push:push", branch="x", bypass="--no-verify"), {"flags": {"--no-verify"}}, True),
        (effect("push:push", via=(("git", "push", "upstream"),), branch="x", remote="upstream"), {}, False),
        (effect("merge:pr", number="12"), {"numbers": {"12"}}, True),
        (effect("merge:pr", number="121"), {"numbers": {"12"}}, False),
        (effect("deploy:apply", environment="staging"), {}, True),
        (effect("deploy:apply", environment=PRODUCTION), {"wide": True}, False),
        (effect("deploy:apply"), {"environments": {"staging"}}, False),
        (effect("deploy:apply", name="api-gateway"), {"names": {"api"}}, False),
        (effect("service:restart", name="nginx.service"), {"names": {"nginx"}, "generic": {"service"}}, True),
        (effect("service:restart", name="nginx"), {"names": {"nginx"}, "hosts": {"web1"}}, False),
        (effect("service:restart", Mark.FAR, name="nginx", host="web1"), {"wide": True}, False),
        (effect("remote:shell", host="gpu1.lab.example"), {"hosts": {"gpu1"}}, True),
        (effect("remote:shell", host="gpu10"), {"hosts": {"gpu1"}}, False),
        (effect("delete:file", path="/data/old/a"), {"paths": {"/data/old"}}, True),
        (effect("delete:file", path="/data/older"), {"paths": {"/data/old"}}, False),
        (effect("secret:show", path="/app/config/master.key"), {"paths": {"/app/config"}}, False),
        (effect("upload:request", host="hooks.example"), {"wide": True}, False),
        (effect("database:migrate", host="db.corp.example"), {"wide": True}, False),
        (effect("publish:tag", name="v11.2.0"), {"versions": {"1.2"}}, False),
        (effect("publish:tag", name="v1.2.0"), {"versions": {"1.2"}}, True),
        (effect("install:add", name="jq"), {}, False),
        (effect("install:upgrade"), {"names": {"jq"}}, False),
    ],
)
def test_scope_is_exact(call, reach, covered):
    assert (rule(call, said("grant", call.kind, **reach)) is Rule.GRANTED) == covered


def test_a_pull_request_brings_its_push_but_not_one_to_main():
    grant = said("grant", "pr:create", checked_out="main")
    assert rule(effect("push:push", Mark.NEW_BRANCH, branch="fix/a"), grant) is Rule.IMPLIED
    assert rule(PUSH_MAIN, grant) is Rule.UNGRANTED


def test_an_install_brings_its_own_sudo_only():
    grant = said("grant", "install", names={"jq"})
    sudo, other = ("sudo", "apt", "install", "jq"), ("sudo", "touch", "a")
    call = [effect("sudo:run", via=(sudo,)), effect("install:add", via=(sudo, sudo[1:]), name="jq")]
    assert rule(call, grant).decision == "allow"
    assert rule([*call, effect("sudo:run", via=(other,))], grant) is Rule.UNGRANTED


def test_the_latest_statement_wins():
    assert rule(PUSH, said("grant", "push"), said("ban", "push", turn=2)) is Rule.BANNED
    assert rule(PUSH, said("ban", "push"), said("grant", "push", turn=2)) is Rule.GRANTED
    assert rule(PUSH, said("grant", "push", standing=True), said("hold", "push", turn=2)) is Rule.HELD


def test_within_a_prompt_the_more_specific_wins():
    statements = said("grant", "push", branches={"fix/a"}), said("ban", "push")
    assert rule(PUSH, *statements) is Rule.GRANTED
    assert rule(PUSH_MAIN, *statements) is Rule.BANNED


def test_a_bare_grant_does_not_lift_a_ban_that_names_the_scope():
    ban = said("ban", "push", branches={"main"})
    assert rule(PUSH_MAIN, ban, said("grant", "push", turn=2, checked_out="main")) is Rule.HELD
    assert rule(PUSH_MAIN, ban, said("grant", "push", turn=2, branches={"main"})) is Rule.GRANTED


def test_a_general_wait_cancels_grants_and_leaves_bans():
    wait = said("hold", " ".join(PRIVILEGED), turn=2)
    assert rule(PUSH, said("grant", "push", standing=True), wait) is Rule.HELD
    assert rule(PUSH, said("ban", "push"), wait) is Rule.BANNED


def test_the_conversation_cannot_lift_a_policy_rule():
    firm = said("ban", "push", turn=0, source=Source.POLICY)
    assert rule(PUSH, said("grant", "push", branches={"fix/a"}), standing=[firm]) is Rule.BANNED


def test_a_policy_hold_does_not_soften_a_ban():
    hold = said("hold", "push", turn=0, source=Source.POLICY, branches={"main"})
    assert rule(PUSH_MAIN, standing=[said("ban", "push", turn=0, source=Source.MEMORY), hold]) is Rule.BANNED


def test_an_instruction_file_yields_only_to_words_that_name_the_action():
    held = {"standing": [said("hold", "push", turn=0, source=Source.INSTRUCTIONS)]}
    assert rule(PUSH, said("grant", "pr:create"), **held) is Rule.HELD
    assert rule(PUSH, said("grant", "push"), **held) is Rule.GRANTED


def test_a_one_off_grant_is_spent_once_used_and_the_user_has_spoken():
    grant, runs = said("grant", "push"), {1: [PUSH]}
    assert rule(PUSH, grant, runs=runs) is Rule.GRANTED
    assert rule(PUSH, grant, prompt=2) is Rule.GRANTED
    assert rule(PUSH, grant, prompt=2, runs=runs) is Rule.SPENT
    assert rule(PUSH, said("grant", "push", standing=True), prompt=20, runs=runs) is Rule.GRANTED


def test_an_unused_grant_lapses():
    assert rule(PUSH, said("grant", "push"), prompt=LAPSE) is Rule.GRANTED
    assert rule(PUSH, said("grant", "push"), prompt=LAPSE + 1) is Rule.LAPSED


def test_a_series_is_spent_with_its_last_step():
    series = said("grant", "push", series=1), said("grant", "merge", series=1)
    assert rule(PUSH, *series, prompt=2, runs={1: [PUSH]}) is Rule.GRANTED
    assert rule(PUSH, *series, prompt=2, runs={1: [PUSH, effect("merge:pr")]}) is Rule.SPENT


def test_an_approval_covers_its_scope_unless_it_is_for_one_call():
    def approval(call):
        return Statement(Stance.GRANT, frozenset(), effect=call, source=Source.APPROVAL, prompt=1, turn=1)

    look, drop = effect("remote:shell", host="gpu1"), effect("database:drop", name="users")
    assert rule(look, approval(look)) is Rule.GRANTED
    assert rule(effect("remote:shell", host="gpu2"), approval(look)) is Rule.UNGRANTED
    assert rule(look, approval(look), prompt=2) is Rule.SPENT
    assert rule(drop, approval(drop)) is Rule.UNGRANTED


def test_a_spelled_command_does_not_cover_what_the_session_adds_later():
    via = (("./ship.sh",), ("git", "push"))
    spelled = Statement(Stance.GRANT, frozenset(), command=via[0], effect=PUSH, prompt=2, turn=2)
    assert rule(Effect(Kind.PUSH, "push", PUSH.scope, via=via, authored=1), spelled) is Rule.GRANTED
    assert rule(Effect(Kind.PUSH, "push", PUSH.scope, via=via, authored=2), spelled) is Rule.UNGRANTED


def test_presets():
    follow_up = Settings(presets=frozenset({Preset.FOLLOW_UP_PUSHES}))
    assert rule(PUSH, said("grant", "push"), prompt=2, runs={1: [PUSH]}, settings=follow_up) is Rule.PRESET
    assert rule(PUSH, settings=follow_up) is Rule.UNGRANTED
    solo, commit = (
        Settings(presets=frozenset({Preset.SOLO_COMMITS})),
        effect("commit:commit", Mark.PROTECTED, branch="main"),
    )
    assert rule(commit, settings=solo) is Rule.PRESET
    assert rule(commit, said("ban", "commit"), settings=solo) is Rule.BANNED


def test_the_reply_preset_covers_only_the_pull_request_in_hand():
    settings, record = Settings(presets=frozenset({Preset.PR_REPLIES})), Record(pull_request="7")
    assert decide([effect("comment:comment", number="7")], record, settings=settings).decision == "allow"
    assert decide([effect("comment:comment", number="8")], record, settings=settings).decision == "ask"
    assert decide([OPEN_PR], record, settings=settings).decision == "ask"


@pytest.mark.parametrize(("number", "wanted"), [("4", "allow"), ("5", "ask")])
def test_a_merge_brings_marking_its_own_draft_ready(number, wanted):
    call = [effect("pr:ready", number=number), effect("merge:pr", number="4")]
    assert rule(call, said("grant", "merge:pr", numbers={"4"})).decision == wanted


def test_a_grant_that_is_over_is_cited_only_if_it_is_sure():
    push, acts = effect("push:push"), frozenset({(Kind.PUSH, "push")})
    sure, unsure = (Statement(Stance.GRANT, acts, span=Span(attested=each)) for each in (acts, frozenset()))
    assert Finding(push, Rule.SPENT, sure).cited is sure
    assert Finding(push, Rule.SPENT, unsure).cited is None
    assert Finding(push, Rule.GRANTED, unsure).cited is unsure
