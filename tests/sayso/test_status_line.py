import json

import pytest

OWN = {"statusLine": {"type": "command", "command": "~/bin/line.sh"}}


def test_the_status_line_comes_when_asked_for_and_leaves_with_the_hook(sayso, settings):
    assert "--statusline" in sayso("install")
    assert "statusLine" not in json.loads(settings.read_text())
    sayso("install", "--statusline")
    assert " statusline" in json.loads(settings.read_text())["statusLine"]["command"]
    sayso("uninstall")
    assert json.loads(settings.read_text()) == {}


@pytest.mark.parametrize("scope", ["user", "local"])
def test_the_users_own_status_line_is_neither_replaced_nor_hidden(sayso, settings, project, scope):
    settings.write_text(json.dumps(OWN))
    assert "your own status line" in sayso("install", "--statusline", "--scope", scope)
    assert not any(" statusline" in path.read_text() for path in (settings, *project.glob(".claude/*.json")))
    sayso("uninstall")
    assert json.loads(settings.read_text()) == OWN
