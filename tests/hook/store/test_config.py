import json
import time

import pytest

from hook.store.config import load_config
from hook.store.files import StoreError
from hook.store.memory import Memory, editing
from hook.store.switch import change_switch, read_switch
from hook.store.trust import set_trust
from policy.settings import Preset, Settings

LOOSE = b"""baseline = "write"
presets = ["solo-commits"]
workspace = ["../lib"]
scratch = ["~/tmp"]
allow_writes = true
allow = ["push to main"]
protected = ["staging"]
ask = ["add dependencies"]
deny = ["deploy"]
"""


@pytest.fixture
def root(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/.sayso.toml").write_bytes(LOOSE)
    return str(tmp_path / "app")


def test_an_untrusted_project_only_tightens(tmp_path, root):
    (tmp_path / "policy.toml").write_text('baseline = "read"')
    config = load_config(tmp_path, root)
    assert (config.settings, config.allow_writes, config.folders("/h")) == (Settings("read"), False, ((), ()))
    assert config.protected == ("staging",)
    assert [rule.list for rule in config.rules()] == ["ask", "deny"]


def test_a_trusted_project_loosens(tmp_path, root):
    set_trust(tmp_path, root, LOOSE)
    config = load_config(tmp_path, root)
    assert config.settings == Settings("write", frozenset({Preset.SOLO_COMMITS}))
    assert config.folders("/h") == ((str(tmp_path / "lib"),), ("/h/tmp",))
    assert [rule.list for rule in config.rules()] == ["allow", "ask", "deny"]


def test_trust_is_for_one_content_in_one_project(tmp_path, root):
    set_trust(tmp_path, root, LOOSE)
    (tmp_path / ".sayso.toml").write_bytes(LOOSE)
    assert not load_config(tmp_path, str(tmp_path)).trusted
    (tmp_path / "app/.sayso.toml").write_bytes(LOOSE + b"# edited")
    assert not load_config(tmp_path, root).trusted


def test_the_config_is_the_same_object_until_a_file_changes(tmp_path):
    first = load_config(tmp_path)
    assert load_config(tmp_path) is first
    (tmp_path / "policy.toml").write_text('protected = ["a"]')
    assert load_config(tmp_path).protected == ("a",)
    (tmp_path / "policy.toml").write_text('protected = ["b"]')
    assert load_config(tmp_path).protected == ("b",)
    assert load_config(tmp_path).specs is first.specs


@pytest.mark.parametrize("folder", ["lexicon", "lexicon/languages", "specs"])
def test_a_new_data_file_is_noticed(tmp_path, folder):
    first = load_config(tmp_path)
    (tmp_path / folder).mkdir(parents=True)
    (tmp_path / folder / "team.toml").write_text("version = 1")
    assert load_config(tmp_path) is not first


def test_a_policy_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "policy.toml").write_bytes(LOOSE)
    clean = load_config(tmp_path).user.content
    (tmp_path / "policy.toml").write_bytes(b"\xef\xbb\xbf" + LOOSE.replace(b"\n", b"\r\n").replace(b"solo", b"Solo"))
    assert load_config(tmp_path).user.content == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"\n\nallow = [oops]", r":3: not valid TOML"),
        (b'\nalow = ["push"]', r":2: unknown key 'alow'"),
        (b'\ndeny = "push"', r":2: deny should be a list"),
        (b'presets = [\n"pr-replies",\n"nope"]', r":3: presets should be follow-up-pushes or"),
        (b'\nworkspace = [""]', r":2: workspace should be a list of texts"),
        (b"\nallow_writes = 1", r":2: allow_writes should be true or false"),
        (b"allow_writes = true\n# allow = []\nallow = 1", r":3: allow should be a list"),
        (b"\nversion = 2\nfuture = 1", r":2: format version 2 is newer"),
        (b"\n# caf\xe9", r":2: not UTF-8"),
    ],
)
def test_a_broken_policy_names_file_and_line(tmp_path, text, message):
    (tmp_path / "policy.toml").write_bytes(text)
    with pytest.raises(StoreError, match=rf"policy\.toml{message}"):
        load_config(tmp_path)


def test_memory_applies_in_its_project_until_it_expires(tmp_path, monkeypatch):
    now = time.time()
    with editing(tmp_path) as memories:
        memories += [Memory("1", "everywhere", "", now), Memory("2", "here", "", now, "/a", now + 60)]
        memories += [Memory("3", "elsewhere", "", now, "/b")]
    config = load_config(tmp_path, "/a")
    assert [rule.text for rule in config.rules()] == ["everywhere", "here"]
    monkeypatch.setattr(time, "time", lambda: now + 61)
    assert [rule.text for rule in config.rules()] == ["everywhere"]


def edit_memory(folder):
    with editing(folder) as memories:
        memories.clear()


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("memory.json", edit_memory),
        ("trust.json", lambda folder: set_trust(folder, "/a", b"")),
        ("switch.json", lambda folder: change_switch(folder, mode="shadow")),
    ],
)
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps({"version": 2}), "newer than this sayso"),
        ('{\n"version": 1,,}', ":2: not valid JSON"),
        ("[]", "not as"),
    ],
)
def test_a_newer_or_broken_file_is_refused_and_kept(tmp_path, name, change, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(StoreError, match=message):
        change(tmp_path)
    assert (tmp_path / name).read_text() == text


def test_a_pause_ends_by_itself_and_keeps_the_mode(tmp_path):
    assert change_switch(tmp_path, paused_until=time.time() + 60).silent
    change_switch(tmp_path, paused_until=time.time() - 1)
    assert (read_switch(tmp_path).silent, read_switch(tmp_path).mode) == (False, "enforce")
