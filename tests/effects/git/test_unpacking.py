"""Archives of commits, unpacked in a real work tree that has an unsaved change."""

import subprocess

import pytest

from effects.world import Site
from effects.worlds.disk import DiskWorld


@pytest.fixture
def project(shop, tmp_path):
    root = tmp_path / "shop"
    for name in ("src/cart.py", "docs/index.md"):
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text("saved\n")
    for words in (["init"], ["add", "."], ["-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "x"]):
        subprocess.run(["git", "-C", root, *words], check=True, capture_output=True)
    (root / "src/cart.py").write_text("not saved\n")
    (root / "docs/draft.md").write_text("not tracked\n")
    return shop(world=DiskWorld(Site(str(tmp_path / "home"), str(root))))


def test_an_archive_discards_only_the_changes_that_it_lands_on(project):
    table = {
        "discard": [
            "git archive HEAD | tar -x",
            "git archive --format=tgz HEAD~2 src | tar xzf -",
            "git archive HEAD | tar -x -C . src/cart.py",
            "cd src && git archive HEAD | tar x",
            "git archive -o /tmp/old.tar HEAD && tar xf /tmp/old.tar",
            "git archive HEAD > /tmp/old.tar; tar -xf /tmp/old.tar",
        ],
        "write": [
            "git archive HEAD docs | tar -x",
            "git archive HEAD | tar -x docs",
            "git archive HEAD | tar -xk",
            "git archive --prefix=copy/ HEAD | tar -x",
            "mkdir out && git archive HEAD | tar -x -C out",
            "git archive HEAD | tar -x -C /tmp/elsewhere",
            "git archive -o release.tar HEAD",
        ],
        "read": ["git archive HEAD | tar -t"],
    }
    assert not project.misjudged(table)
