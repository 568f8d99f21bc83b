"""A patch is judged by the files that it touches."""

import pytest

from effects.call import ApplyPatch, Call
from effects.patch_format import FileChange, file_changes

ROOT = "/home/ada/shop"


def patch(*lines):
    text = "\n".join(("*** Begin Patch", *lines, "*** End Patch"))
    return Call("apply_patch", {"command": text}, ROOT, (ApplyPatch(text),))


@pytest.mark.parametrize(
    ("lines", "kinds"),
    [
        (["*** Add File: src/new.py", "+A = 1"], ""),
        (["*** Update File: src/cart.py", "@@", "-ITEMS = []", "+ITEMS = [1]"], ""),
        (["*** Update File: ideas.txt", "*** Move to: later.txt", "@@", "+more"], ""),
        (["*** Delete File: src/cart.py"], ""),
        (["*** Add File: notes.md", "+*** Delete File: /etc/hosts"], ""),
        (["*** Delete File: ideas.txt"], "discard"),
        (["*** Add File: ideas.txt", "+nothing"], "discard"),
        (["*** Update File: ../other/a.py", "@@", "+a"], "outside"),
        (["*** Update File: src/cart.py", "*** Move to: /home/ada/cart.py"], "outside"),
        (["*** Add File: a.py", "+a", "  *** Update File: .codex/hooks.json \r", "+a"], "guard"),
        (["*** Delete File: /home/ada/taxes.pdf"], "delete"),
        (["*** Update File: "], "obscured"),
        (["--- a/src/cart.py", "+++ b/src/cart.py"], "obscured"),
    ],
)
def test_kinds(shop, lines, kinds):
    project = shop()
    effects = project.analyser.effects(patch(*lines), project.world, project.footprint)
    assert " ".join(sorted({effect.kind for effect in effects if effect.privileged})) == kinds


def test_a_script_that_a_patch_added_is_followed(shop):
    project = shop()
    project.footprint.note(patch("*** Add File: go.sh", "+git push origin topic"), "", True, 1)
    assert project.kinds("sh go.sh") == "push"


def test_a_move_belongs_to_the_update_before_it():
    assert file_changes("*** Update File: a\n*** Move to: b\n") == [FileChange("update", "a", moved_to="b")]
