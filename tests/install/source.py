"""A copy of the project to install from, and to delete afterwards."""

import os
import shutil

from benchmarks.driver import CHECKOUT, git


def copy_source(target):
    for name in git(CHECKOUT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").strip("\0").split("\0"):
        if (CHECKOUT / name).exists():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, target / name)
    return target


def index_settings():
    """The variables that tell pip and uv how to reach the package index."""
    return {
        name: value
        for name, value in os.environ.items()
        if name.startswith(("PIP_", "UV_", "SSL_")) or name.upper().endswith("_PROXY")
    }


def path_with(folder, *programs):
    """A value for PATH on which only these programs are found."""
    (only := folder / "only").mkdir()
    for program in programs:
        (only / program).symlink_to(shutil.which(program))
    return str(only)
