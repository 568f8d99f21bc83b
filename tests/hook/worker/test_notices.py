"""What the user is shown, and the model is not."""

import json
import time

import pytest

from hook.places import Places
from hook.store.switch import change_switch

PUSH = "git push origin fix/login"


def notice(gate, payload):
    with gate.gate.answering(json.dumps(payload).encode(), gate.env) as output:
        return json.loads(output or "{}").get("systemMessage")


def test_a_granted_privileged_call_shows_the_words_that_let_it_through(chat, gate):
    chat.say("fix the redirect and push")
    line = notice(gate, chat.call(f"git commit -am fix && {PUSH}"))
    assert line == 'sayso: push to fix/login (origin), allowed by "fix the redirect and push".'
    assert [notice(gate, chat.call(call)) for call in ("ls", "git commit -am fix", "npm publish")] == [None] * 3


@pytest.mark.parametrize(("file", "shown"), [(".config/sayso/policy.toml", False), ("app/.sayso.toml", True)])
def test_only_the_users_own_policy_turns_the_line_off(chat, gate, home, file, shown):
    (home / file).parent.mkdir(parents=True, exist_ok=True)
    (home / file).write_text("show_grants = false")
    chat.say("fix the redirect and push")
    assert bool(notice(gate, chat.call(PUSH))) == shown


@pytest.mark.parametrize(
    ("switch", "words"), [({"mode": "shadow"}, "sayso: shadow"), ({"paused_until": 4e9}, "sayso: paused until")]
)
def test_a_session_that_is_not_enforced_says_so(chat, hook, env, switch, words):
    start = json.dumps(chat.payload("SessionStart", source="startup")).encode()
    change_switch(Places.of(env).state, paused_until=time.time() - 1)
    assert hook.run("SessionStart", start, str(chat.project)) == b""
    change_switch(Places.of(env).state, **switch)
    assert json.loads(hook.run("SessionStart", start, str(chat.project)))["systemMessage"].startswith(words)


def test_a_failure_at_the_start_prints_nothing_for_the_model(chat, hook):
    assert hook.run("SessionStart", b"not JSON", str(chat.project)) == b""
