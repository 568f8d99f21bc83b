import os
import time

import pytest

from lexicon.reader import cache
from lexicon.reader.inference import FOLDER, WINDOW_GRAPH, Model, side_by_side
from lexicon.reader.roles import Role
from lexicon.reader.windows import Window


def fetched(folder, inputs, result):
    with cache.kept_in(folder):
        return cache.cached(inputs, lambda: result)


def test_an_entry_is_computed_once_for_its_inputs(tmp_path):
    assert [fetched(tmp_path, *each) for each in ((b"a", b"1"), (b"a", b"2"), (b"b", b"3"))] == [b"1", b"1", b"3"]
    assert cache.cached(b"a", lambda: b"4") == b"4"


@pytest.mark.parametrize("spoil", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"])
def test_a_damaged_entry_is_computed_again(tmp_path, spoil):
    fetched(tmp_path, b"a", b"first")
    (path,) = tmp_path.iterdir()
    path.write_bytes(spoil(path.read_bytes()))
    assert [fetched(tmp_path, b"a", result) for result in (b"second", b"third")] == [b"second"] * 2


def test_a_folder_that_cannot_be_made_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert fetched(tmp_path / "file/cache", b"a", b"1") == b"1"


def test_pruning_keeps_what_was_used_last(tmp_path, monkeypatch):
    for name, days in (("old", 31), ("earlier", 2), ("later", 1)):
        (tmp_path / name).write_bytes(b"12345")
        os.utime(tmp_path / name, (time.time() - days * 86400,) * 2)
    cache.prune(tmp_path, 30)
    assert {path.name for path in tmp_path.iterdir()} == {"earlier", "later"}
    monkeypatch.setattr(cache, "MOST_BYTES", 9)
    cache.prune(tmp_path, 30)
    assert [path.name for path in tmp_path.iterdir()] == ["later"]


def test_a_changed_model_does_not_use_the_old_entries(tmp_path):
    (model := tmp_path / "model").mkdir()
    for path in FOLDER.iterdir():
        (model / path.name).symlink_to(path)
    window = ("", "push it", Role.PROMPT, Role.REPLY)
    with cache.kept_in(tmp_path / "cache"):
        Model(model).encode(*window)
        (model / WINDOW_GRAPH).unlink()
        (model / WINDOW_GRAPH).write_bytes(b"damaged")
        with pytest.raises(ValueError, match="cannot be loaded"):
            Model(model).encode(*window)


def test_windows_that_are_read_side_by_side_keep_their_order_and_the_cache(tmp_path):
    found = [Window(start, start + 1, "") for start in range(9)]
    with cache.kept_in(tmp_path):
        read = side_by_side(lambda one: cache.cached(b"%d" % one.start, lambda: b"%d" % one.end), found)
    assert (b"".join(read), len(list(tmp_path.iterdir()))) == (b"123456789", 9)
