"""What the user sees and can do in the real client's terminal."""

import json
import shlex

import pytest

from tests.client.mock_api import bash

pytestmark = pytest.mark.client

PUSH = bash("git push origin fix/login")


def test_a_grant_is_shown_and_the_users_own_command_line_revokes_it_and_pauses(claude):
    program, settings = shlex.quote(str(claude.program)), claude.home / ".claude/settings.json"
    line = {"statusLine": {"type": "command", "command": f"{program} statusline"}}
    settings.write_text(json.dumps(json.loads(settings.read_text()) | line))
    with claude.terminal() as terminal:
        terminal.type("you can push whenever you like")
        terminal.submit(PUSH)
        terminal.wait_for('allowed by "you can push whenever you like"')
        terminal.wait_for("sayso enforce · may: push")
        for command, answer in (("revoke push", "revoked"), ("pause", "paused until"), ("resume", "take effect")):
            terminal.press("!")
            terminal.type(f"{program} {command}")
            terminal.press("Enter")
            terminal.wait_for(answer)
        terminal.type("and what is left?")
        terminal.submit(PUSH)
        terminal.wait_for("this would push")


def test_a_session_in_shadow_mode_says_so(claude):
    (state := claude.home / ".local/state/sayso").mkdir(parents=True)
    state.chmod(0o777)
    (state / "switch.json").write_text('{"version": 1, "mode": "shadow", "paused_until": 0}')
    with claude.terminal() as terminal:
        terminal.wait_for("sayso: shadow")
