"""Against repositories that git itself made."""

import os
import subprocess
import time

import pytest

from effects.world import Site
from effects.worlds.disk import DiskWorld


def git(root, *args):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "-C", root, *args]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def root(home):
    root = home / "app"
    (root / "src").mkdir(parents=True)
    for name, text in {"src/a.py": "a", "src/b.py": "b", ".gitignore": "gen/\nstore/\n"}.items():
        (root / name).write_text(text)
    git(root, "init", "-b", "trunk")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    git(root, "remote", "add", "origin", "ssh://git@forge.example:22/acme/app.git")
    git(root, "switch", "-c", "topic")
    return root


@pytest.fixture
def on_disk(shop, home, root):
    return lambda folder=root: shop(world=DiskWorld(Site(str(home), str(folder))))


def test_facts_are_read_without_starting_git(on_disk, root, monkeypatch):
    git(root, "tag", "nightly")
    git(root, "pack-refs", "--all")
    git(root, "config", "alias.Up", '!f() { git push "$1"; }; f')
    project = on_disk(root / "src")
    monkeypatch.delattr(subprocess, "check_output")
    repo = project.world.repo(str(root))
    assert (project.world.root, repo.name, repo.branch, repo.default_branch) == (
        str(root),
        "acme/app",
        "topic",
        "trunk",
    )
    table = {"publish": ["git push origin nightly"], "push": ["git up x"], "commit": ["git switch - && git commit"]}
    assert project.misjudged(table) == []


def test_configuration_reads_as_git_reads_it(on_disk, home, root):
    (home / "more").write_text('[Branch "Topic.x"] Remote = "a # b" ; note\n\tflag\n[core]\npager = a \\\n b\\t"\\""\n')
    (home / ".gitconfig").write_bytes(b"\xef\xbb\xbf[include]\r\n\tpath = ~/more\r\n")
    listed = dict(entry.partition("\n")[::2] for entry in git(root, "config", "-lz").split("\0") if entry)
    config = on_disk().world.repo(str(root)).config
    for key in ("branch.Topic.x.remote", "core.pager", "remote.origin.url"):
        assert config[key][-1] == listed[key]


def test_a_linked_worktree_is_workspace_with_its_own_branch(on_disk, home, root):
    git(root, "worktree", "add", home / "other", "trunk")
    table = {"write": ["touch ~/other/x"], "commit": ["git -C ~/other commit"], "outside": ["touch ~/another/x"]}
    assert on_disk().misjudged(table) == []


def test_only_what_git_cannot_restore_is_a_loss(on_disk, root):
    for name in ("src/b.py", "new.txt", "gen/x.js", "store/app.sqlite"):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text("changed")
    table = {
        "write": ["rm src/a.py", "rm -r gen", "git rm src/b.py"],
        "discard": ["rm src/b.py", "rm -r src", "rm new.txt", "rm -r store", "git rm -f src/b.py"],
    }
    assert on_disk().misjudged(table) == []


def test_asking_git_runs_none_of_the_repositorys_programs(on_disk, home, root):
    (root / ".gitattributes").write_text("* filter=x\n")
    for key in ("filter.x.clean", "core.fsmonitor"):
        git(root, "config", key, f"touch {home}/ran")
    git(root, "config", "filter.x.required", "true")
    os.utime(root / "src/a.py", (1, 1))
    assert on_disk().kinds("rm src/a.py") == "write"
    assert not (home / "ran").exists()


def test_a_folder_that_the_session_made_holds_only_what_came_later(on_disk, root):
    (root / "work").mkdir()
    for name in ("old", "new"):
        (root / "work" / name).write_text("x")
    os.utime(root / "work/old", (1, 1))
    project = on_disk().ran("mkdir -p work", at=time.time() - 5)
    assert project.misjudged({"write": ["rm work/new"], "discard": ["rm -r work"]}) == []


def test_with_no_repository_every_file_is_a_loss(on_disk, home):
    (home / "plain/dist").mkdir(parents=True)
    (home / "plain/a.txt").write_text("x")
    assert on_disk(home / "plain").misjudged({"write": ["rm -r dist"], "discard": ["rm a.txt"]}) == []


def test_links_are_followed_and_odd_files_do_no_harm(on_disk, root):
    (root / "out").symlink_to("/etc")
    (root / "loop").symlink_to("loop")
    os.mkfifo(root / "pipe.sh")
    (root / "tool").write_bytes(b"\x7fELF\0\0")
    table = {
        "outside": ["touch out/x", "touch out/../x"],
        "write": ["sh pipe.sh", "./loop", "./tool"],
        "read": ["cat pipe.sh"],
    }
    assert on_disk().misjudged(table) == []


def test_the_home_folder_is_never_a_workspace(on_disk, home):
    assert on_disk(home).kinds("touch x") == "outside"
