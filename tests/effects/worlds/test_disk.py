"""Against repositories that git itself made."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from effects.world import Site
from effects.worlds.disk import DiskWorld
from hook.agents.known import FILES
from tests.effects.repositories import commit, git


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
    return lambda folder=root: shop(world=DiskWorld(Site(str(home), str(folder), agents=FILES)))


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


def clone_of(root, folder):
    git(root, "clone", "-q", root, folder)
    return folder


def test_a_submodule_below_what_is_deleted_is_asked_in_turn(on_disk, home, root):
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", clone_of(root, home / "lib"), "libs/lib")
    git(root, "commit", "-m", "Add a library")
    git(root, "config", "submodule.libs/lib.ignore", "all")
    assert on_disk().kinds("rm -rf libs") == "write"
    (root / "libs/lib/src/a.py").write_text("changed")
    assert on_disk().misjudged({"discard": ["rm -rf libs", "rm -rf lib*", "git rm -rf libs"]}) == []


@pytest.mark.parametrize("folder", ["gen/deep", "build"])
@pytest.mark.parametrize("work", ["commit", "stash", "file", "detached"])
def test_an_ignored_clone_is_a_loss_once_it_holds_work(on_disk, root, folder, work):
    (root / ".git/info/exclude").write_text("build/\n")
    clone, command = clone_of(root, root / folder / "clone"), f"rm -rf {folder.partition('/')[0]}"
    assert on_disk().kinds(command) == "write"
    if work == "detached":
        git(clone, "switch", "--detach")
    (clone / "src/a.py").write_text("changed")
    if work != "file":
        git(clone, *(["stash"] if work == "stash" else ["commit", "-am", "More"]))
    assert on_disk().kinds(command) == "discard"


def test_git_is_believed_over_a_folders_name(on_disk, root):
    commit(root, {"src/build/a.py": "a", "out/b.py": "b", ".cache/c.py": "c", "target/d.py": "d", "yarn.lock": "a"})
    edited = ("src/build/a.py", "out/new.py", ".cache/c.py", "src/dist/new.py")
    for name in (*edited, "dist/x.js", "yarn.lock", "target/__pycache__/d.pyc"):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text("changed")
    table = {"discard": [f"rm -rf {Path(name).parent}" for name in edited], "write": ["rm -rf dist target yarn.lock"]}
    assert on_disk().misjudged(table) == []


def test_a_forced_git_rm_takes_the_staged_copy_too(on_disk, root):
    for name in ("src/new.py", "src/a.py", "later.py"):
        (root / name).write_text("changed")
    git(root, "add", "src")
    table = {
        "discard": [
            "git rm -f src/new.py",
            "git rm --forc src/a.py",
            "git rm -rf src",
            "git rm -rf :/",
            "git rm -f '*.py'",
        ],
        "write": ["rm src/new.py", "git rm --cached -f src/new.py", "git rm -f src/b.py"],
    }
    assert on_disk().misjudged(table) == []
    assert on_disk().kinds("git add later.py && git rm -f later.py") == "discard"


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_edits_that_git_was_told_to_overlook_are_work(on_disk, root, flag):
    git(root, "update-index", flag, "src/a.py", "src/b.py")
    (root / "src/a.py").write_text("changed")
    assert on_disk().misjudged({"discard": ["rm src/a.py", "rm -r src"], "write": ["rm src/b.py"]}) == []


def test_case_is_ignored_where_the_file_system_ignores_it(on_disk, root):
    (root / "src/a.py").write_text("changed")
    git(root, "config", "core.ignoreCase", "true")
    assert on_disk().misjudged({"discard": ["rm -r SRC", "rm Src/A.py", "rm -rf .GIT"], "write": ["rm SRC/B.py"]}) == []


def test_files_that_an_earlier_call_moved_are_still_the_users(on_disk, root):
    for folder in ("sorted", "gen"):
        (root / folder).mkdir()
        (root / folder / "a.pdf").write_text("x")
    project = on_disk().ran("mkdir sorted && mv inbox/*.pdf sorted", at=time.time() - 5).ran("mv a.pdf gen/")
    assert project.misjudged({"discard": ["rm -r sorted", "rm -r gen"]}) == []


def test_ours_discards_unless_there_is_a_conflict(on_disk, root):
    assert on_disk().kinds("git checkout --ours src/a.py") == "discard"
    commit(root, {"src/a.py": "one"})
    git(root, "switch", "trunk")
    commit(root, {"src/a.py": "other"})
    with pytest.raises(subprocess.CalledProcessError):
        git(root, "merge", "topic")
    assert on_disk().kinds("git checkout --ours src/a.py") == "write"


def test_many_paths_start_git_a_fixed_number_of_times(on_disk, root, monkeypatch):
    names = [f"pkg{number % 7}/{number}.py" for number in range(60)]
    commit(root, dict.fromkeys(names, "x"))
    (root / names[-1]).write_text("changed")
    started, check_output = [], subprocess.check_output
    monkeypatch.setattr(subprocess, "check_output", lambda *a, **k: started.append(a) or check_output(*a, **k))
    assert [effect.scope.path for effect in on_disk().privileged("rm " + " ".join(names))] == [str(root / names[-1])]
    assert len(started) <= 10


def test_only_the_conditional_includes_that_match_count(on_disk, home, root):
    git(root, "config", "remote.origin.mirror", "yes")
    (home / "calm").write_text('[remote "origin"]\nmirror = no\n')
    git(root, "config", "includeIf.gitdir:~/elsewhere/.path", "~/calm")
    assert on_disk().kinds("git push") == "rewrite"
    git(root, "config", "includeIf.onbranch:top*.path", "~/calm")
    assert on_disk().kinds("git push") == "push"


def test_reftable_is_read_without_git(on_disk, root):
    """Git 2.56 wrote these tables, in blocks of 256 bytes. The later one deletes the branch `gone`."""
    shutil.copytree(Path(__file__).with_name("reftable"), root / ".git/reftable")
    (root / ".git/HEAD").write_text("ref: refs/heads/.invalid\n")
    repo = on_disk().world.repo(str(root))
    assert (repo.branch, repo.default_branch) == ("main", "trunk")
    assert all(repo.has_ref(f"refs/heads/topic/{number}") for number in range(1, 15))
    assert [repo.has_ref(ref) for ref in ("refs/tags/nightly", "refs/heads/gone", "A")] == [True, False, False]
    assert on_disk().kinds("git commit") == "commit"
    for table in (root / ".git/reftable").glob("*.ref"):
        table.write_bytes(table.read_bytes()[:30])
    assert not on_disk().world.repo(str(root)).head_is_readable


@pytest.mark.parametrize("head", ["", "rubbish", "ref: refs/heads/.invalid"])
def test_a_head_that_cannot_be_read_may_be_any_branch(on_disk, root, head):
    (root / ".git/HEAD").write_text(head)
    assert on_disk().misjudged({"commit": ["git commit"], "write": ["git switch topic && git commit"]}) == []


def test_the_users_git_answers_where_the_systems_cannot(shop, home, root, monkeypatch):
    monkeypatch.setattr("effects.worlds.git_program._SYSTEM_PATH", str(home / "none"))
    for folder, want in ((home / "bin", "write"), (root / "bin", "discard")):
        folder.mkdir()
        (folder / "git").symlink_to(shutil.which("git"))
        assert shop(world=DiskWorld(Site(str(home), str(root), {"PATH": str(folder)}))).kinds("rm src/a.py") == want


def test_the_worker_is_known_by_its_process_id(on_disk):
    with subprocess.Popen([sys.executable, "-c", "input()", "sayso", "worker"], stdin=subprocess.PIPE) as worker:
        kinds = on_disk().kinds(f"kill {worker.pid}")
        worker.communicate(b"\n")
    assert kinds == "guard"
