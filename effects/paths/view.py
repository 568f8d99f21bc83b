"""The machine as one command of a call finds it: the world, the session's footprint, and the call's own changes."""

import posixpath
import re
from collections.abc import Callable, Iterator
from enum import Enum, auto

from effects.changes import Changes, FileState
from effects.footprint import (
    MAKES_FILE,
    MAKES_FOLDER,
    MAKES_REPO,
    MENTIONS,
    MOST_RECALLED,
    MOVES,
    Footprint,
    PastCommand,
    PastFile,
)
from effects.git.repo import Repo
from effects.paths import globs
from effects.paths.places import PathClassifier
from effects.world import World, follow, lineage, within

THIS_CALL = 1_000_000  # stands for the current prompt's number, which is later than any noted
_CLOCK_SLACK = 2.0  # seconds, for file systems with coarse times


class Version(Enum):
    """Which text of a file that the session edited."""

    CURRENT = auto()
    UNEDITED = auto()  # with the session's edits undone
    RECORDED = auto()  # with the edits that the transcript has and the disk has not


class View:
    def __init__(
        self,
        world: World,
        footprint: Footprint,
        analyse: Callable[[PastCommand], Changes] | None,
        version: Version = Version.CURRENT,
    ) -> None:
        """Without `analyse`, earlier shell commands are not consulted: the call is itself one of them."""
        self.world, self.footprint, self.places = world, footprint, PathClassifier(world)
        self.changes = Changes()
        self.is_past = analyse is None
        self.disagrees = False  # a file was read whose recorded edits are not on the disk
        self._analyse, self._version = analyse, version
        self._recalled: dict[tuple[str, re.Pattern[str]], list[PastCommand]] = {}
        self._texts: dict[str, str | None] = {}

    def recall(self, word: str, sign: re.Pattern[str]) -> Iterator[tuple[PastCommand, Changes]]:
        if self._analyse:
            if (word, sign) not in self._recalled:
                self._recalled[word, sign] = self.footprint.commands(word, sign)
            for past in self._recalled[word, sign]:
                yield past, self._changes_of(past, self._analyse)

    def left_running(self) -> Iterator[Changes]:
        """What the latest commands that may have left a process running did."""
        if self._analyse:
            yield from (
                self._changes_of(past, self._analyse) for past in tuple(self.footprint.started)[-MOST_RECALLED:]
            )

    @staticmethod
    def _changes_of(past: PastCommand, analyse: Callable[[PastCommand], Changes]) -> Changes:
        past.changes = past.changes or analyse(past)
        return past.changes

    def real(self, path: str) -> str:
        return follow(path, self.world, self.changes.links) if self.changes.links else self.world.real(path)

    def in_workspace(self, path: str) -> bool:
        world = self.world
        if any(within(path, folder) for folder in world.folders):
            return True
        repo, own = self.repo(path), world.repo(world.root)
        return bool(repo and own and repo.common == own.common and world.can_be_workspace(repo.root))

    def repo(self, path: str) -> Repo | None:
        """The repository at a path, which may be one that the session made and the world does not show."""
        found = self.world.repo(path)
        if not self.changes.repos and found and (found.branch or not found.head_is_readable):
            return found
        for changes in (self.changes, *(changes for _, changes in self.recall("", MAKES_REPO))):
            root = next((folder for folder in lineage(path) if folder in changes.repos), "")
            if root and not (found and found.branch and within(found.root, root)):
                return Repo(root, changes.repos[root], changes.heads.get(root, ""))
        own = self.world.repo(self.world.root)
        for root, branch in self.footprint.branches.worktrees.items():
            if own and within(path, root):
                return Repo(root, own.common, branch)
        return found

    def exists(self, path: str) -> bool | None:
        if entry := self.changes.files.get(path):
            return not entry.gone
        if self.footprint.file(path) and not self.world.live:
            return True
        return self.world.exists(path)

    def is_gone(self, path: str) -> bool:
        """Whether this call has deleted or moved it, or a folder above it."""
        return any(entry.gone for entry in map(self.changes.files.get, lineage(path)) if entry)

    def moves_near(self, path: str) -> Iterator[tuple[str, str]]:
        """The origin and landing of each move by the session that landed at, above or below this path."""
        for changes in (self.changes, *(changes for _, changes in self.recall("", MOVES))):
            yield from changes.moves.get(f"{path}/", ())
            yield from (move for folder in lineage(path) for move in changes.moves.get(folder, ()))

    def was_read(self, path: str) -> bool:
        """Whether the session has taken in what this file holds."""
        if path in self.changes.read or self.footprint.has_read(path):
            return True
        return any(path in changes.read for _, changes in self.recall(posixpath.basename(path), MENTIONS))

    def is_folder(self, path: str) -> bool | None:
        entry = self.changes.files.get(path)
        return entry.folder if entry and (entry.fresh or entry.folder or entry.gone) else self.world.is_folder(path)

    def glob(self, pattern: str) -> list[str] | None:
        return globs.expand(pattern, self._names)

    def _names(self, folder: str) -> list[str] | None:
        names = self.world.names(folder)
        if names is None or not self.changes.files:
            return names
        inside = (path for path in self.changes.files if path.startswith(folder) and posixpath.dirname(path) == folder)
        here = {posixpath.basename(path): self.changes.files[path] for path in inside}
        return [name for name in dict.fromkeys((*names, *here)) if name not in here or not here[name].gone]

    def text(self, path: str) -> str | None:
        entry = self.changes.files.get(path)
        if entry and (entry.gone or entry.fresh or entry.origin):
            return entry.text
        if path not in self._texts:
            self._texts[path] = self._text_before_call(path)
        return _after(self._texts[path], entry) if entry else self._texts[path]

    def _text_before_call(self, path: str) -> str | None:
        text, past = self.world.text(path), self.footprint.file(path)
        if text is not None and self.world.live:
            if past is None or not past.edits:
                return text
            if self._version is Version.UNEDITED:
                return _unedited(text, past)
            missing = [edit for edit in past.edits if edit[0] in text and edit[1] not in text]
            self.disagrees |= bool(missing)
            return _edited(text, missing) if self._version is Version.RECORDED else text
        if past:
            text = text if past.text is None else past.text
            if text is not None and self._version is not Version.UNEDITED:
                text = _edited(text, list(past.edits))
        for command, entry in self._past_entries(path):
            if past is None or command.order > past.order:
                text = _after(text, entry)
        return text

    def _past_entries(self, path: str) -> Iterator[tuple[PastCommand, FileState]]:
        for past, changes in self.recall(posixpath.basename(path), MAKES_FILE):
            if entry := changes.files.get(path):
                yield past, entry

    def authored(self, path: str) -> int:
        """The number of the prompt in which the session last changed what this file says, or 0."""
        entry, past = self.changes.files.get(path), self.footprint.file(path)
        if entry and (entry.fresh or entry.text is not None):
            return THIS_CALL
        prompts = [command.prompt or 1 for command, entry in self._past_entries(path) if entry.text is not None]
        if past and past.changed and (past.written or self._version is not Version.UNEDITED):
            prompts.append(past.prompt or 1)
        return max(prompts, default=0)

    def made_by_session(self, path: str) -> bool:
        """Whether the session created this path, or created a folder above it before it came to be."""
        past = self.footprint.file(path)
        if (past and past.written) or any(entry.fresh for _, entry in self._past_entries(path)):
            return True
        for folder in lineage(path):
            if (entry := self.changes.files.get(folder)) and entry.fresh:
                return True
            if folder in self.world.folders:
                break
            for command, changes in self.recall(posixpath.basename(folder), MAKES_FOLDER):
                entry = changes.files.get(folder)
                if entry and entry.folder and (entry.fresh or not entry.origin) and self._changed_since(path, command):
                    return True
        return False

    def _changed_since(self, path: str, command: PastCommand) -> bool:
        """Whether the path came to be, or last changed, after the command began.

        `mkdir -p` succeeds on a folder that is there already, and what that held is not the session's.
        """
        modified = self.world.modified(path)
        if modified is None:
            return not self.world.exists(path)
        return modified >= command.at - _CLOCK_SLACK


def _after(text: str | None, entry: FileState) -> str | None:
    if entry.appended:
        return (text or "") + (entry.text or "")
    return entry.text if entry.gone or entry.fresh or entry.origin else text


def _edited(text: str, edits: list[tuple[str, str, bool]]) -> str:
    for old, new, everywhere in edits:
        text = text.replace(old, new, -1 if everywhere and old else 1)
    return text


def _unedited(text: str, past: PastFile) -> str:
    return _edited(text, [(new, old, everywhere) for old, new, everywhere in reversed(past.edits) if new])
