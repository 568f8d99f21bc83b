"""Instruction files such as AGENTS.md: they never grant, but what they forbid is held back."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from effects.text import known
from effects.world import World, lineage, within
from hook.limits import MAX_PROMPT
from lexicon.turns import Setting
from policy.effect import Effect
from policy.statement import Source, Statement

_IMPORT = re.compile(r"(?<!\S)@([\w~./-]{1,500}\.(?:md|txt))\b")
_IMPORT_DEPTH = 5
_MOST_FILES = 100


class InstructionFiles(NamedTuple):
    """Where an agent finds its instructions."""

    names: tuple[str, ...] = ("AGENTS.md",)  # looked for in each folder that a call works in, and those above
    everywhere: Callable[[World], Iterable[str]] = lambda world: ()  # absolute paths of those that always apply


class Held(NamedTuple):
    statements: tuple[Statement, ...]
    fault: str  # names a file that cannot be read whole, and the fix


class Instructions:
    """The files are read for every call, and understood again only when their text has changed."""

    def __init__(self, read: Callable[[str, Setting, Source], tuple[Statement, ...]], files: InstructionFiles) -> None:
        @lru_cache(maxsize=_MOST_FILES)
        def understand(text: str, setting: Setting) -> tuple[tuple[Statement, ...], list[str]]:
            return read(text, setting, Source.INSTRUCTIONS), _IMPORT.findall(text)

        self._understand, self._files = understand, files

    def holds(self, world: World, cwd: str, effects: Iterable[Effect] = ()) -> Held:
        """From the user's files, the project's, and those in the folders that a call runs in or touches."""
        holds: list[Statement] = []
        fault = ""
        seen: set[str] = set()
        todo = [(path, folder, 0) for path, folder in _candidates(self._files, world, cwd, effects)]
        repo = world.repo(world.root)
        for path, folder, depth in todo:
            if path in seen or len(seen) >= _MOST_FILES or not (text := world.text(path)):
                continue
            seen.add(path)
            setting = Setting(world.site.home, world.root, folder, "", repo.default_branch if repo else "main")
            fault = fault or _fault(path, text, world)
            statements, imports = self._understand(text[:MAX_PROMPT], setting)
            holds += statements
            if depth < _IMPORT_DEPTH:
                todo += [(_imported(name, path, world.site.home), folder, depth + 1) for name in imports]
        return Held(tuple(holds), fault)


def _fault(path: str, text: str, world: World) -> str:
    """Why a limit in this file could be missed, if it could."""
    if len(text) > MAX_PROMPT:
        return f"{path} has over {MAX_PROMPT:,} characters, so what it forbids is not known. Shorten it"
    if "\0" in text or ("\ufffd" in text and world.live and not _is_utf8(path)):
        return f"{path} is not UTF-8 text, so what it forbids is not known. Save it as UTF-8"
    return ""


def _is_utf8(path: str) -> bool:
    """A replacement character may stand in the file itself."""
    try:
        with open(path, encoding="utf-8") as file:
            file.read(MAX_PROMPT)
    except UnicodeDecodeError:
        return False
    return True


def _candidates(
    files: InstructionFiles, world: World, cwd: str, effects: Iterable[Effect]
) -> Iterator[tuple[str, str]]:
    """Each possible file, with the folder that its relative paths start from."""
    root = world.root
    for path in files.everywhere(world):
        yield path, root
    paths = (effect.scope.path for effect in effects if within(effect.scope.path, root) and known(effect.scope.path))
    starts = dict.fromkeys((world.site.project, cwd, *map(posixpath.dirname, paths)))
    yield from _above(tuple(islice(starts, _MOST_FILES)), root, files.names)


@lru_cache(maxsize=64)
def _above(starts: tuple[str, ...], root: str, names: tuple[str, ...]) -> list[tuple[str, str]]:
    folders = dict.fromkeys(folder for start in starts for folder in lineage(start))
    return [(f"{folder}/{name}", folder if within(folder, root) else root) for folder in folders for name in names]


def _imported(name: str, importer: str, home: str) -> str:
    start, rest = (home, name[2:]) if name.startswith("~/") else (posixpath.dirname(importer), name)
    return posixpath.normpath(posixpath.join(start, rest))
