"""The administrator's folder. Its place is fixed: no variable and no file of the user's can move it."""

import os
import stat
import sys
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from hook.store.files import StoreError, read_small
from hook.store.layers import LEXICON, SPECS, Layer, stamped
from hook.store.policy_file import USER_FILE, PolicyFile, parse_policy

FOLDER = Path("/Library/Application Support/sayso" if sys.platform == "darwin" else "/etc/sayso")
ADMINISTRATORS = frozenset({0})  # user ids


def read_managed() -> Layer | None:
    """The managed layer as it is on disk now, or None on a machine that has none.

    Raises StoreError if its policy is broken, or if anyone but an administrator could change a part of it.
    """
    if not os.path.lexists(FOLDER):
        return None
    _check([FOLDER])
    if not FOLDER.is_dir():
        raise StoreError(f"{FOLDER}: not a folder. An administrator has to move the policy to {FOLDER / USER_FILE}.")
    path = FOLDER / USER_FILE
    data = read_small(path)
    layer = stamped("managed", FOLDER, None if data is None else _parsed(path, data))
    parts = (FOLDER / name for name in (USER_FILE, SPECS, *LEXICON))
    _check([*filter(os.path.lexists, parts), *layer.data_files])
    return layer


@lru_cache(maxsize=2)
def _parsed(path: Path, data: bytes) -> PolicyFile:
    return parse_policy(path, data, managed=True)


def _check(paths: Iterable[Path]) -> None:
    """Whoever can write to a folder can replace what lies below it, so the way to each path counts too."""
    for path in paths:
        _check_one(path, sticky_will_do=False)
        ways = (path, path.resolve()) if path.is_symlink() else (path,) if path == FOLDER else ()
        for folder in {folder for way in ways for folder in way.parents}:
            _check_one(folder, sticky_will_do=True)


def _check_one(path: Path, *, sticky_will_do: bool) -> None:
    try:
        found = path.stat()
    except OSError as error:
        raise StoreError(f"{path}: cannot be read ({error.strerror}). An administrator has to mend it.") from None
    by_access_list = os.getuid() not in ADMINISTRATORS and os.access(path, os.W_OK)
    is_open = by_access_list or found.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    if found.st_uid not in ADMINISTRATORS or (is_open and not (sticky_will_do and found.st_mode & stat.S_ISVTX)):
        raise StoreError(
            f"{path}: others than root can write to it, so the managed policy cannot be relied on. "
            "An administrator has to run `chown root` and `chmod go-w` on it."
        )
