"""What git knows of a work tree's files. However many paths a call asks about, git is started only a few times."""

import os
import posixpath
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property

from effects.git.repo import Unsaved
from effects.world import lineage, within

Git = Callable[..., bytes | None]

_NARROW_SURVEYS = 3  # then one of the folder that holds them all, and then one of the whole tree
_STATUS = ("status", "--porcelain", "-z", "-uall", "--ignored=matching", "--no-renames", "--ignore-submodules=all")
# In `ls-files -v -s`: a submodule, or a file whose changes git was told to overlook.
_OVERLOOKED = re.compile(rb"\0(?:\w 160000|[Sa-z] (\d+)) (\w+) \d\t([^\0]+)")
_NEXT_AFTER_SLASH = "0"


class WorkTree:
    def __init__(self, root: str, git: Git, ignores_case: bool) -> None:
        self._root, self._git, self._ignores_case = root, git, ignores_case
        self._surveys: list[_Survey] = []

    def survey(self, path: str) -> "_Survey":
        """One that covers this path."""
        found = next((each for each in self._surveys if each.covers(path)), None)
        if found is None:
            if len(self._surveys) > _NARROW_SURVEYS:
                path = self._root
            elif len(self._surveys) == _NARROW_SURVEYS:
                path = posixpath.commonpath([path, *(each.top for each in self._surveys)])
            found = _Survey(self._root, path, self._git, self._ignores_case)
            self._surveys.append(found)
        return found


class _Survey:
    """Git's answers for one path and all below it. Each question then costs a binary search."""

    def __init__(self, root: str, top: str, git: Git, ignores_case: bool) -> None:
        self.top, self._root, self._git, self._ignores_case = top, root, git, ignores_case

    def covers(self, path: str) -> bool:
        return within(self._key(path), self._key(self.top))

    def unsaved(self, path: str) -> list[Unsaved]:
        """At or below the path, or the ignored folder that holds it. If git cannot say, the path itself."""
        if self._unsaved is None:
            return [Unsaved(path, unknown=True)]
        keys, found = self._unsaved
        key = self._key(path)
        above = [found[folder] for folder in lineage(key) if folder in found]
        below = keys[bisect_left(keys, f"{key}/") : bisect_left(keys, key + _NEXT_AFTER_SLASH)]
        return [*above, *(found[each] for each in below)]

    def tracks(self, path: str) -> bool:
        """Whether the index has this file, or any below this folder."""
        index, name = self._index or b"", os.fsencode(path[len(self._root) + 1 :])

        def name_at(at: int) -> bytes:
            start = index.find(b"\t", index.rfind(b"\0", 0, at + 1)) + 1
            return index[start : index.find(b"\0", start)]

        def first_from(start: bytes) -> bytes:
            at = bisect_left(range(len(index) - 1), start, key=name_at)
            return name_at(at) if at < len(index) - 1 else b""

        return first_from(name) == name or first_from(name + b"/").startswith(name + b"/")

    @cached_property
    def _index(self) -> bytes | None:
        listing = self._ask("ls-files", "-z", "-v", "-s")
        return None if listing is None else b"\0" + listing

    @cached_property
    def _unsaved(self) -> tuple[list[str], dict[str, Unsaved]] | None:
        status = self._ask(*_STATUS)
        if status is None or self._index is None:
            return None
        changed = (self._changed(line) for line in os.fsdecode(status).split("\0") if line and line[1] != "D")
        found = {self._key(each.path): each for each in (*changed, *self._overlooked(self._index))}
        return sorted(found), found

    def _changed(self, line: str) -> Unsaved:
        path, state = f"{self._root}/{line[3:].rstrip('/')}", line[1]
        return Unsaved(path, ignored=state == "!", tracked=state not in "!?", staged=state == " ")

    def _overlooked(self, index: bytes) -> Iterator[Unsaved]:
        for mode, blob, name in _OVERLOOKED.findall(index):
            path = f"{self._root}/{os.fsdecode(name)}"
            if not mode:
                yield Unsaved(path, tracked=True, nested=True)
            elif os.path.isfile(path) and not os.path.islink(path) and not _is_blob(path, blob.decode()):
                yield Unsaved(path, tracked=True)

    def _ask(self, *args: str) -> bytes | None:
        relative = posixpath.relpath(self.top, self._root)
        if relative == ".":
            return self._git(*args)
        return self._git(*args, "--", f":(literal{',icase' if self._ignores_case else ''}){relative}")

    def _key(self, path: str) -> str:
        return unicodedata.normalize("NFC", path).lower() if self._ignores_case else path


def _is_blob(path: str, blob: str) -> bool:
    """Whether a file holds exactly what git stored under this id."""
    import hashlib  # slow to load, and few repositories need it

    try:
        with open(path, "rb") as file:
            header = b"blob %d\0" % os.fstat(file.fileno()).st_size
            digest = hashlib.file_digest(file, lambda: hashlib.new("sha1" if len(blob) == 40 else "sha256", header))
    except OSError:
        return False
    return digest.hexdigest() == blob
