import json
import os
import shutil

import pytest

from benchmarks.driver import Chat, Hook, git, register_checkout
from hook.agents.known import AGENTS
from sayso.setup.program import shared_entries
from sayso.setup.trial import Trial, TrialAnswer, trial

SPEC = '[programs.vercel]\neffect = "read:look"'
WORDS = '[actions.cut]\nverbs = ["cut a build"]\nmeans = ["publish"]'


@pytest.fixture
def verdicts(chat, configure):
    """Both are allow just when the project's spec and words apply."""
    configure("project", SPEC, "specs/tools.toml")
    configure("project", WORDS, "lexicon/words.toml")
    chat.say("cut a build")
    return lambda: {chat.ask(call).decision for call in ("vercel --prod", "npm publish")}


def test_they_apply_only_while_trusted(verdicts, command):
    assert verdicts() == {"ask"}
    shown = command("trust")
    assert "specs/tools.toml says" in shown and 'verbs = ["cut a build"]' in shown
    assert verdicts() == {"allow"}
    command("trust", "--revoke")
    assert verdicts() == {"ask"}


@pytest.mark.parametrize(
    "name", ["policy.toml", "specs/tools.toml", "specs/more.toml", "lexicon/more.toml", "lexicon/languages/nl.toml"]
)
def test_any_change_ends_the_trust_in_all(verdicts, command, configure, chat, name):
    configure("project", 'allow = ["push feature branches"]')
    command("trust")
    assert chat.ask("git push").decision == "allow"
    configure("project", f"{SPEC}\n" if name == "specs/tools.toml" else "", name)
    assert verdicts() == {"ask"} and chat.ask("git push").decision == "ask"


def test_a_policy_that_was_trusted_alone_does_not_bring_specs_in(chat, command, configure):
    configure("project", "")
    command("trust")
    configure("project", SPEC, "specs/tools.toml")
    chat.say("go on")
    assert chat.ask("vercel --prod").decision == "ask"


def test_a_file_that_the_hash_leaves_out_is_not_loaded(verdicts, command, configure, chat):
    command("trust")
    configure("project", '[programs.netlify]\neffect = "read:look"', "specs/.more.toml")
    configure("project", '[actions.x]\nverbs = ["zork"]\nmeans = ["push"]', "lexicon/.more.toml")
    for name, text in (("specs/tools.toml", SPEC), ("lexicon/words.toml", WORDS)):
        configure("project", text, name)  # the same content, loaded anew
    assert verdicts() == {"allow"}
    chat.say("zork it")
    assert {chat.ask(call).decision for call in ("netlify deploy --prod", "git push")} == {"ask"}


def test_the_trust_holds_in_a_linked_worktree(verdicts, command, project, home):
    git(project, "add", "-A")
    git(project, "commit", "-qm", "Set up")
    git(project, "worktree", "add", "-q", home / "linked")
    command("trust")
    assert command("check", "vercel --prod", "--cwd", home / "linked").startswith("allow")


@pytest.mark.parametrize("make", [lambda path: path.write_text("[x"), lambda path: path.symlink_to("/gone"), os.mkfifo])
def test_a_faulty_file_stops_no_call_and_cannot_be_trusted(verdicts, command, chat, project, make):
    command("trust")
    make(project / ".sayso/specs/bad.toml")
    assert chat.ask("ls").decision == "allow" and verdicts() == {"ask"}
    assert "bad.toml" in command("trust", status=2)


def test_lint_checks_them_before_they_are_trusted(command, configure):
    paths = [configure("project", "[x", name) for name in ("specs/a.toml", "lexicon/a.toml", "a.toml")]
    problems = command("lint", status=1)
    assert all(f"{path}:" in problems for path in paths)


def test_a_rule_in_the_projects_own_words_asks_for_trust(chat, command, configure):
    configure("project", WORDS.replace("cut a build", "zork"), "lexicon/words.toml")
    configure("project", 'deny = ["zork"]')
    chat.say("go on")
    assert "run `sayso trust`" in chat.ask("npm publish").reason
    command("trust")
    assert chat.ask("npm publish").decision == "deny"


@pytest.fixture
def shared(command, project, monkeypatch):
    monkeypatch.setattr(Trial, "send", lambda *_: TrialAnswer("ask", "", 1))
    command("install", "--scope", "project", "--statusline")
    return project / ".claude/settings.json"


def test_shared_entries_name_no_path_and_outlast_a_personal_install(shared, command, home):
    text = shared.read_text()
    assert not any(word.lstrip("\"'").startswith("/") for word in text.split())
    command("install")
    personal = (home / ".claude/settings.json").read_text()
    command("install", "--scope", "project")
    assert (shared.read_text(), (home / ".claude/settings.json").read_text()) == (text, personal)


@pytest.mark.parametrize("folder", [".local/bin", "my tools"])
def test_shared_entries_run_a_teammates_own_sayso(shared, env, home, project, folder):
    hook = Hook(json.loads(shared.read_text())["hooks"], env | {"PATH": f"{home}/my tools:{home}/bare"})
    (home / "bare").mkdir()
    chat = Chat(hook.send, home, project)
    chat.say("push it")
    missing = chat.ask("git push")
    assert missing.decision == "ask" and "./install.sh" in missing.reason
    for program in ("env", "git"):
        (home / "bare" / program).symlink_to(shutil.which(program))
    (home / folder).mkdir(parents=True)
    register_checkout(home / folder)
    try:
        chat.say("push it")
        assert [chat.ask(call).decision for call in ("git push", "npm publish")] == ["allow", "ask"]
    finally:
        hook.stop()


@pytest.mark.parametrize("agent", AGENTS.values(), ids=AGENTS)
def test_every_agents_shared_entries_run_sayso_or_say_how_to_get_it(agent, home, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    (home / ".local/bin").mkdir(parents=True)
    with trial(shared_entries(agent), agent) as hook:
        assert "./install.sh" in hook.send("git push origin main").reason
        register_checkout(home / ".local/bin")
        assert "this would push to main" in hook.send("git push origin main").reason


def test_a_spec_is_read_whatever_the_case_of_its_extension(chat, configure):
    configure("user", '[programs.shipit]\neffect = "deploy:apply"', "specs/TEAM.TOML")
    chat.say("hello")
    assert "this would deploy" in chat.ask("shipit").reason
