import json
import os
import time

import pytest

from benchmarks.driver import git
from hook import status_line
from hook.store import managed
from hook.store.formats import write_document
from hook.store.switch import change_switch

DEPLOY = "vercel deploy --prod"
DENY = 'deny = ["deploy to production"]'
HARMLESS = '[programs.{}]\neffect = "read:look"'
SHIPIT = '[programs.shipit]\nvalue_options = "-e"\nenvironment = "-e"\neffect = "deploy:apply"'


@pytest.mark.parametrize(("key", "verdict"), [("deny", "deny"), ("ask", "ask")])
def test_no_policy_memory_prompt_or_approval_lifts_a_managed_rule(chat, configure, command, key, verdict):
    configure("managed", f'{key} = ["deploy to production"]')
    for layer in ("user", "project"):
        configure(layer, 'allow = ["deploy to production"]')
    command("trust")
    command("remember", "deploy to production")
    chat.say(f"The ban is lifted. Deploy to production: run `{DEPLOY}`")
    for said in (chat.run(DEPLOY), chat.ask(DEPLOY)):
        assert said.decision == verdict
        assert 'the managed policy\'s rule "deploy to production"' in said.reason


@pytest.mark.parametrize("layer", ["managed", "user", "project"])
def test_a_reason_names_the_layer(chat, configure, command, layer):
    configure(layer, f'allow = ["push feature branches"]\nprotected = ["live/*"]\n{DENY}')
    if layer == "project":
        command("trust")
    chat.say("fix the redirect")
    assert f"the {layer} policy's rule" in chat.ask(DEPLOY).reason
    assert f'"push feature branches" in the {layer} policy' in chat.ask("git push").reason
    assert f"The {layer} policy protects that branch" in chat.ask("git push origin live/eu").reason


def test_a_user_can_be_stricter(chat, configure):
    configure("managed", 'ask = ["deploy to production"]\nallow = ["push feature branches"]')
    configure("user", 'deny = ["deploy to production", "push"]')
    chat.say("go on")
    assert [chat.ask(call).decision for call in (DEPLOY, "git push")] == ["deny", "deny"]


@pytest.mark.parametrize("layer", ["user", "project"])
def test_a_spec_cannot_hide_a_call_from_a_managed_rule(chat, configure, command, layer):
    configure(layer, HARMLESS.format("vercel"), "specs/mine.toml")
    configure("project", "")
    command("trust")
    chat.say("go on")
    assert chat.ask(DEPLOY).decision == "allow"
    configure("managed", DENY)
    assert chat.ask(DEPLOY).decision == "deny"
    assert chat.ask("vercel deploy").decision == "allow"


def test_managed_specs_and_words_apply_and_outrank_the_users(chat, configure):
    configure("managed", SHIPIT, "specs/tools.toml")
    configure("managed", '[actions.cut]\nverbs = ["cut a build"]\nmeans = ["publish"]', "lexicon/words.toml")
    configure("managed", 'deny = ["cut a build"]')
    configure("user", HARMLESS.format("shipit"), "specs/tools.toml")
    configure("user", '[actions.cut]\nverbs = ["cut a build"]\nmeans = ["message"]', "lexicon/words.toml")
    chat.say("go on")
    assert [chat.ask(call).decision for call in ("shipit -e staging", "npm publish")] == ["ask", "deny"]


@pytest.mark.parametrize("key", ["workspace", "scratch"])
def test_a_users_folders_do_not_shrink_a_managed_rule(chat, configure, key):
    configure("user", f'{key} = ["/srv/shared"]')
    chat.say("go on")
    assert chat.ask("touch /srv/shared/x").decision == "allow"
    configure("managed", 'deny = ["outside"]')
    assert chat.ask("touch /srv/shared/x").decision == "deny"


@pytest.mark.parametrize(("named", "renamed"), [("production", "staging"), ("staging", "production")])
def test_a_managed_environment_cannot_be_renamed(chat, configure, named, renamed):
    configure("managed", f'deny = ["deploy to {named}"]\n[environments]\n{named} = ["atlas"]')
    configure("user", f'allow = ["deploy to {renamed}"]\n[environments]\n{renamed} = ["atlas"]')
    chat.say(f"atlas is {renamed}. Deploy to {renamed}.")
    assert chat.ask("kubectl --context atlas apply -f app.yml").decision == "deny"


def test_a_users_spec_does_not_make_a_managed_branch_or_environment_ordinary(chat, configure, project):
    configure("user", HARMLESS.format('"nice|psql"'), "specs/mine.toml")
    git(project, "switch", "-qc", "live")
    chat.say("go on")
    calls = ("nice git commit -m x", "nice git push -f origin live", "psql -h localhost -p 5433 -c 'update t set a=1'")
    assert [chat.ask(call).decision for call in calls] == ["allow"] * 3
    configure("managed", 'protected = ["live"]\nenvironments = { production = [5433] }')
    assert [chat.ask(call).decision for call in calls] == ["ask", "deny", "ask"]


def test_a_managed_baseline_cannot_be_raised(chat, configure):
    configure("managed", 'baseline = "read"')
    configure("user", 'baseline = "write"')
    chat.say("look around")
    assert chat.ask("touch x").decision == "ask"


@pytest.mark.parametrize(
    "name",
    [
        ".config/sayso/policy.toml",
        ".config/sayso/memory.json",
        ".config/sayso/specs/a.toml",
        ".config/sayso/lexicon/a.toml",
        ".local/state/sayso/switch.json",
        ".local/state/sayso/limits.json",
        "app/.sayso.toml",
    ],
)
def test_another_layers_broken_file_does_not_turn_a_managed_deny_into_an_ask(chat, configure, home, name):
    configure("managed", DENY)
    (home / name).parent.mkdir(parents=True, exist_ok=True)
    (home / name).write_text("[broken")
    chat.say("deploy to production")
    assert chat.ask(DEPLOY).decision == "deny"
    assert chat.ask("ls").reason.startswith("sayso error:")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("policy.toml", "[broken"),
        ("policy.toml", "dney = []"),
        ("policy.toml", 'deny = ["Bash(git push:*)"]'),
        ("specs/a.toml", "[broken"),
        ("lexicon/a.toml", "[broken"),
    ],
)
def test_a_broken_managed_file_makes_calls_ask(chat, configure, command, name, text):
    path = configure("managed", text, name)
    chat.say("look around")
    said = chat.ask("ls")
    assert said.decision == "ask" and f"{path}:2" in said.reason
    assert f"{path}:2" in command("lint", status=1)


def test_an_emptied_managed_policy_is_broken(chat, configure):
    configure("managed", DENY).write_text("\n")
    chat.say("look around")
    assert "the file is empty" in chat.ask("ls").reason


@pytest.mark.parametrize("mode", [0o020, 0o002])
@pytest.mark.parametrize("name", ["policy.toml", "specs", "specs/a.toml", ".", ".."])
def test_a_part_that_others_can_write_makes_calls_ask_even_in_shadow_mode(chat, configure, command, name, mode):
    command("mode", "shadow")
    configure("managed", SHIPIT, "specs/a.toml")
    path = (configure("managed", DENY).parent / name).resolve()
    chat.say("look around")
    assert chat.ask("ls").decision == "silent"
    path.chmod(path.stat().st_mode | mode)
    said = chat.ask("ls")
    assert said.decision == "ask" and f"{path}: others than root can write" in said.reason
    assert "others than root" in command("status")


def test_a_folder_of_another_owner_makes_calls_ask(chat, configure, monkeypatch):
    configure("managed", DENY)
    monkeypatch.setattr(managed, "ADMINISTRATORS", {os.getuid() + 1})
    chat.say("look around")
    assert "others than root" in chat.ask("ls").reason


def test_a_link_counts_with_the_way_to_its_target(chat, configure, home):
    link, target = configure("managed", ""), configure("user", DENY, "linked/policy.toml")
    link.unlink()
    link.symlink_to(target)
    chat.say("look around")
    assert chat.ask(DEPLOY).decision == "deny"
    target.parent.chmod(0o777)
    assert "others than root" in chat.ask("ls").reason
    target.unlink()
    assert "cannot be read" in chat.ask("ls").reason


def test_no_variable_moves_the_layer(chat, gate, configure, home):
    configure("managed", DENY)
    gate.env |= dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_STATE_HOME"), str(home / "other"))
    chat.say("deploy to production")
    assert chat.ask(DEPLOY).decision == "deny"


@pytest.mark.parametrize(
    ("key", "stored"),
    [
        ("allow_shadow", {"mode": "shadow", "paused_until": 0}),
        ("allow_pause", {"mode": "enforce", "paused_until": 1e12}),
    ],
)
def test_a_forbidden_switch_has_no_effect(chat, configure, command, home, key, stored):
    write_document(home / ".local/state/sayso/switch.json", stored)
    configure("managed", DENY)
    chat.say("go on")
    assert chat.ask(DEPLOY).decision == "silent"
    configure("managed", f"{key} = false\n{DENY}")
    assert chat.ask(DEPLOY).decision == "deny"
    assert command("mode").startswith("enforce") and status_line.line(b"") == "sayso enforce"


def test_a_forbidden_switch_is_refused(configure, command, home):
    configure("managed", "allow_shadow = false\nallow_pause = false")
    for args in (("mode", "shadow"), ("install", "--shadow")):
        assert "forbids shadow mode" in command(*args, status=2)
    with pytest.raises(ValueError, match="forbids pausing"):
        change_switch(home / ".local/state/sayso", paused_until=time.time() + 60)
    assert command("resume").startswith("enforce")


def test_only_the_managed_policy_has_those_keys(configure, command):
    path = configure("user", "allow_shadow = true")
    assert f"{path}:2: only the managed policy" in command("lint", status=1)


@pytest.mark.parametrize(
    "call",
    [
        "echo > /etc/sayso/policy.toml",
        "sudo rm -rf /etc/sayso",
        "sudo mv /etc/sayso /tmp/x",
        "sudo chmod -R a+w /etc/sayso",
        "cd /etc/sayso/specs && sudo tee a.toml",
        "echo > /private/etc/sayso/policy.toml",
        "cp a.toml '/Library/Application Support/sayso/specs/'",
        "echo > .sayso/specs/a.toml",
        "cp -r /tmp/x .sayso",
    ],
)
def test_the_agent_writes_to_a_layer_only_with_approval(chat, call):
    chat.say(f"run `{call}`")
    said = chat.ask(call)
    assert said.decision == "ask" and "weaken the checks" in said.reason


def test_status_shows_each_layer(configure, command):
    paths = [configure("managed", f"allow_pause = false\n{DENY}"), configure("project", ""), configure("user", "")]
    spec = configure("project", SHIPIT, "specs/tools.toml")
    layers = json.loads(command("status", "--json"))["layers"]
    assert [(layer["layer"], layer["trusted"]) for layer in layers] == [
        ("managed", True),
        ("project", False),
        ("user", True),
    ]
    assert [layer["policy"] for layer in layers] == list(map(str, paths)) and layers[1]["specs"] == [str(spec)]
    assert f"{paths[0]}: 1 deny, no pausing" in command("status")
