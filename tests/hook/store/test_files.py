import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import hook
from hook.store.files import SIZE_LIMIT, StoreError, read_small, write_atomic
from hook.store.formats import append_entry, read_entries


def numbers(path):
    return list(read_entries(path, lambda entry: entry["n"]))


def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o664)
    link.symlink_to(real)
    write_atomic(link, b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o664)
    assert sorted(os.listdir(tmp_path)) == ["link", "real"]


def test_a_full_disk_leaves_the_old_file_and_names_it(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "file"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=f"No space left on device: '{path}'"):
        write_atomic(path, b"new")
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["file"])


@pytest.mark.parametrize("delay", [0, 0.003, 0.011])
def test_a_killed_writer_leaves_the_old_file_or_the_new(tmp_path, delay):
    path = tmp_path / "file"
    code = (
        "import itertools, pathlib, sys; from hook.store.files import write_atomic\n"
        "for letter in itertools.cycle([b'a', b'b']):\n"
        "    write_atomic(pathlib.Path(sys.argv[1]), letter * 2_000_000); print(flush=True)"
    )
    checkout = Path(hook.__file__).parents[1]
    with subprocess.Popen([sys.executable, "-c", code, path], cwd=checkout, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        time.sleep(delay)
        writer.send_signal(signal.SIGKILL)
    assert path.read_bytes() in (b"a" * 2_000_000, b"b" * 2_000_000)


def test_parallel_writers_lose_no_entry_across_a_rotation(tmp_path):
    log = tmp_path / "log"
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: append_entry(log, {"n": n}, limit=6000), range(400)))
    assert sorted(numbers(log)) == list(range(400))
    assert [part.stat().st_mode & 0o777 for part in tmp_path.iterdir()] == [0o600, 0o600]


def test_a_log_stays_bounded_and_keeps_the_newest(tmp_path):
    for n in range(500):
        append_entry(tmp_path / "log", {"n": n}, limit=1000)
    assert sum(part.stat().st_size for part in tmp_path.iterdir()) < 2100
    assert numbers(tmp_path / "log")[:3] == [499, 498, 497]


def test_a_torn_line_costs_only_itself(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b'{"version":1,"n":1}\n[]\n{"version":1,"n')
    append_entry(log, {"n": 3}, limit=1000)
    assert numbers(log) == [3, 1]


def test_a_log_that_cannot_be_written_raises_nothing(tmp_path):
    (tmp_path / "state").write_text("a file")
    append_entry(tmp_path / "state/log", {"n": 1}, limit=1000)
    assert (tmp_path / "state").read_text() == "a file"


def test_a_newer_log_is_refused(tmp_path):
    (tmp_path / "log").write_text('{"version":2,"n":1}\n')
    with pytest.raises(StoreError, match="version 2 is newer"):
        numbers(tmp_path / "log")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (os.mkfifo, "not a regular file"),
        (lambda path: path.symlink_to(path), "cannot be read"),
        (lambda path: path.write_bytes(b"#" * (SIZE_LIMIT + 1)), "larger than the limit"),
    ],
)
def test_what_is_no_small_file_is_refused(tmp_path, make, message):
    make(tmp_path / "file")
    with pytest.raises(StoreError, match=message):
        read_small(tmp_path / "file")
