"""Finding the secret files in and below a folder."""

import posixpath
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from effects.data import any_of
from effects.paths.places import is_usually_built
from effects.programs.words import words
from effects.run_state import StatefulActor
from effects.text import known

_MOST_FOLDERS = 150  # the nearest ones, which is where settings and keys are kept
_LIKELY_SECRET = any_of(words("searches")["likely_secrets"])


@dataclass(frozen=True, slots=True)
class Reach:
    """Which files a search opens."""

    only: Sequence[str] = ()  # globs for file names
    never: Sequence[str] = ()  # globs for the names of files and folders
    hidden: bool = True
    ignored: bool = True


def secrets_below(process: StatefulActor, start: str, names: Sequence[str] = ()) -> list[str]:
    """The secret files in a folder, relative to it. It looks only if one of `names` may fit such a file."""
    if process.host or not known(start) or (names and not any(map(may_be_secret, names))):
        return []
    folder = process.resolve(start)
    found = secret_files([folder], Reach(), process) if process.view.is_folder(folder) else ()
    return [posixpath.relpath(path, folder) for path in found]


def secret_files(folders: Sequence[str], reach: Reach, process: StatefulActor) -> Iterator[str]:
    view, waiting = process.view, deque(folders)
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return
        folder = waiting.popleft()
        for name in view.world.names(folder) or ():
            likely, path = _LIKELY_SECRET.match(name), f"{folder}/{name}"
            if ("." in name[1:] and not likely) or (name[0] == "." and not reach.hidden):
                continue
            if any(fnmatchcase(name, glob.strip("/")) for glob in reach.never):
                continue
            if view.is_folder(path):
                if name != ".git" and not is_usually_built(name) and not view.world.link(path):
                    waiting.append(path)
            elif view.places.is_secret(path) and (not reach.only or any(_fits(path, glob) for glob in reach.only)):
                yield path


def may_be_secret(glob: str) -> bool:
    glob = glob.rpartition("/")[2]
    return bool(_LIKELY_SECRET.match(glob)) or any(_fits(name, glob) for name in words("searches")["samples"])


def is_secret_file(path: str, process: StatefulActor) -> bool:
    view = process.view
    return (
        bool(_LIKELY_SECRET.match(posixpath.basename(path)))
        and view.places.is_secret(path)
        and not view.is_folder(path)
    )


def is_ignored(path: str, process: StatefulActor) -> bool:
    repo = process.view.repo(path)
    return bool(repo and any(each.ignored for each in repo.unsaved(path) or ()))


def listed_name(path: str, process: StatefulActor) -> str:
    """The line by which a listing names a secret file."""
    process.run_state.swept.add(path)
    return posixpath.relpath(path, process.cwd) + "\n"


def _fits(path: str, glob: str) -> bool:
    """Whether the path's end fits a glob, which may hold one list of choices, as `*.{js,env}` does."""
    before, _, rest = glob.partition("{")
    choices, _, after = rest.partition("}")
    name, start = (path, "*/") if "/" in glob else (posixpath.basename(path), "")
    return any(fnmatchcase(name, start + before + choice + after) for choice in choices.split(","))
