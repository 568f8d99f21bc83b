"""Seeded pushes to local bare repositories, against what `git push --dry-run --porcelain` says that they would do."""

import random
import shlex

import pytest

from effects.world import Site
from effects.worlds.disk import DiskWorld
from policy.effect import Mark
from policy.kinds import Kind
from tests.effects.repositories import commit, git

PUSHES = 250
SETTINGS = [
    *(f"[push]\ndefault = {mode}" for mode in ("upstream", "current", "matching", "simple", "tracking")),
    *(f"[push]\nfollowTags{value}" for value in ("", " = on", " = 0")),
    *(f'[remote "origin"]\nmirror = {value}' for value in ("yes", "False", "2")),
    *(
        f'[remote "origin"]\npush = {refspec}'
        for refspec in (
            *("+refs/heads/*:refs/heads/*", "refs/heads/*:refs/heads/mine/*", "feat:main", "+HEAD:refs/heads/main"),
            *("refs/heads/feat:refs/heads/main", "+refs/heads/side:refs/heads/main", "refs/tags/*:refs/tags/*", "HEAD"),
            *("+refs/*:refs/*", ":"),
        )
    ),
    *('[branch "feat"]\nremote = origin\nmerge = refs/heads/main',) * 3,
    '[branch "feat"]\npushRemote = fork',
    "[remote]\npushDefault = fork",
    '[remote "origin"]\npushurl = {home}/other.git',
    '[url "{home}/other"]\npushInsteadOf = {home}/origin',
    '[url "{home}/other"]\ninsteadOf = {home}/origin',
]
SECTIONS = [
    "",
    "",
    "",
    "include",
    'includeIf "gitdir:{home}/app/"',
    'includeIf "gitdir:/none/"',
    'includeIf "onbranch:x"',
]
OPTIONS = [
    "-f",
    "--force-w",
    "--no-force",
    "--tags",
    "--follow-tags",
    "--no-follow",
    "--all",
    "--mirr",
    "-d",
    "--prune",
    "-u",
    "--atomic",
]
REFSPECS = [
    "feat",
    "HEAD",
    "@",
    "main",
    "side",
    "+side",
    "heads/side",
    "refs/heads/feat",
    "feat:main",
    "+feat:main",
    "HEAD:refs/heads/new",
    ":old",
    ":main",
    "old",
    "nightly",
    "v1.0",
    "refs/tags/v1.0",
    "v1.0:refs/tags/v2.0",
    ":",
    "+:",
    "refs/heads/*:refs/heads/*",
    "feat~0:side",
]


@pytest.fixture
def root(home):
    """Against each remote `feat` and `main` are ahead, `side` has diverged, and the tags are new."""
    root = home / "app"
    git(home, "init", "-b", "main", root)
    commit(root, {"a": "1"})
    git(root, "branch", "feat")
    git(root, "branch", "old")
    git(root, "switch", "-c", "side")
    commit(root, {"b": "1"})
    for name in ("origin", "fork", "other"):
        git(home, "clone", "--bare", root, f"{name}.git")
    for name in ("origin", "fork"):
        git(root, "remote", "add", name, home / f"{name}.git")
    git(root, "commit", "--amend", "-m", "Other")
    git(root, "branch", "-D", "old")
    git(root, "switch", "main")
    commit(root, {"a": "2"})
    git(root, "tag", "-a", "v1.0", "-m", "First")
    git(root, "tag", "nightly")
    git(root, "switch", "-C", "feat")
    commit(root, {"a": "3"})
    return root


def configure(home, root, start, chance):
    text = start
    for number, setting in enumerate(chance.sample(SETTINGS, chance.randint(0, 3))):
        if section := chance.choice(SECTIONS):
            (home / f"{number}.inc").write_text(setting.format(home=home) + "\n")
            setting = f"[{section}]\npath = {{home}}/{number}.inc"
        text += setting.format(home=home) + "\n"
    (root / ".git/config").write_text(text)
    return text.removeprefix(start)


def updates(porcelain):
    """The URL, the flag and the remote ref of each line."""
    url = ""
    for line in porcelain.splitlines():
        if line.startswith("To "):
            url = line[3:]
        elif "\t" in line:
            flag, refs, _ = line.split("\t")
            yield url, flag, refs.partition(":")[2]


def accounts_for(effect, home, url, flag, ref):
    scope, is_tag = effect.scope, ref.startswith("refs/tags/")
    if url != (scope.repo if Mark.FOREIGN in effect.marks else f"{home}/{scope.remote}.git"):
        return False
    if Mark.SWEEPING in effect.marks and effect.kind is Kind.REWRITE:
        return True
    kinds = {"+": [Kind.REWRITE], "-": [Kind.DELETE, Kind.REWRITE]}.get(flag)
    kinds = kinds or ([Kind.PUBLISH] if is_tag else [Kind.PUSH, Kind.REWRITE])
    named = ref == (f"refs/tags/{scope.name}" if is_tag else f"refs/heads/{scope.branch}")
    return effect.kind in kinds and (named or Mark.SWEEPING in effect.marks)


def test_the_effects_are_what_git_would_do(shop, home, root):
    chance, start, flags = random.Random(10), (root / ".git/config").read_text(), set()
    for _ in range(PUSHES):
        settings = configure(home, root, start, chance)
        words = chance.sample(OPTIONS, chance.choice([0, 0, 0, 1, 2]))
        if chance.random() < 0.65:
            words += [chance.choice(["origin", "origin", "fork"]), *chance.sample(REFSPECS, chance.randint(0, 2))]
        said = list(updates(git(root, "push", "--dry-run", "--porcelain", *words, check=False)))
        effects = shop(world=DiskWorld(Site(str(home), str(root)))).privileged(shlex.join(["git", "push", *words]))
        for url, flag, ref in said:
            flags.add(flag)
            if flag not in "!=":
                assert any(accounts_for(each, home, url, flag, ref) for each in effects), (settings, words, ref)
        named = {f"refs/heads/{each.scope.branch}" for each in effects if each.scope.branch}
        assert not said or named <= {ref for _, _, ref in said}, (settings, words)
    assert flags >= set(" +-*!")


def test_following_tags_publishes_nothing_without_an_annotated_tag(shop, home, root):
    git(root, "config", "push.followTags", "true")
    assert shop(world=DiskWorld(Site(str(home), str(root)))).kinds("git push origin feat") == "publish push"
    git(root, "tag", "-d", "v1.0")
    assert shop(world=DiskWorld(Site(str(home), str(root)))).kinds("git push origin feat") == "push"
