"""Installing into Gemini CLI's settings."""

import json

from click.testing import CliRunner

from sayso.commands.install import install, uninstall
from sayso.commands.status import status


def test_install_status_and_uninstall_keep_the_other_settings(home, project, monkeypatch):
    monkeypatch.chdir(project)
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "moved"))
    own = {"ui": {"theme": "Dracula"}, "hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "true"}]}]}}
    (path := home / "moved/.gemini/settings.json").parent.mkdir(parents=True)
    path.write_text(json.dumps(own))

    def run(command, *arguments):
        done = CliRunner().invoke(command, arguments)
        assert done.exit_code == 0, done.output
        return done.output

    said = run(install, "--agent", "gemini", "--no-tune")
    assert "the user has to say" in said
    assert "Trust each project" in said
    assert json.loads(path.read_text())["hooks"].keys() == {"BeforeTool", "BeforeAgent", "SessionStart"}
    assert json.loads(run(status, "--agent", "gemini", "--json"))["registered"] == [str(path)]
    assert json.loads(run(status, "--agent", "claude", "--json"))["registered"] == []
    run(uninstall, "--agent", "gemini")
    assert json.loads(path.read_text()) == own
