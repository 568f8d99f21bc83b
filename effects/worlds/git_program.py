"""Starts git to ask it something, without letting a repository run programs on our behalf."""

import os
import subprocess
from collections.abc import Iterator

from effects.limits import GIT_SECONDS
from effects.world import Site, within

_SYSTEM_PATH = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin:/run/current-system/sw/bin"
_QUIET = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}


def ask_git(site: Site, root: str, *args: str) -> bytes | None:
    """What git prints, or None if it fails. The user's own git is tried where the system's cannot read a repository."""
    settings = {name: value for name, value in site.env.items() if name.startswith(("GIT_CONFIG_", "XDG_CONFIG_HOME"))}
    for git, path in _gits(site, root):
        try:
            return subprocess.check_output(
                [git, "-C", root, "-c", "core.fsmonitor=false", *args],
                env={**settings, **_QUIET, "HOME": site.home, "PATH": path},
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=GIT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            break
        except (OSError, ValueError, subprocess.CalledProcessError):
            continue
    return None


def _gits(site: Site, root: str) -> Iterator[tuple[str, str]]:
    """Each git with the PATH that it is on. One inside the workspace is anybody's program, and is never run."""
    import shutil  # it loads three compression libraries, and most calls never start git

    if system := shutil.which("git", path=_SYSTEM_PATH):
        yield system, _SYSTEM_PATH
    workspace = [os.path.realpath(folder) for folder in (root, site.project, *site.added) if folder != site.home]
    folders = [os.path.realpath(folder) for folder in site.env.get("PATH", "").split(":") if folder.startswith("/")]
    path = ":".join(folder for folder in folders if not any(within(folder, own) for own in workspace))
    if (users := shutil.which("git", path=path)) and users != system:
        yield users, path
