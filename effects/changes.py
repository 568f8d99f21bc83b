"""What a call has done so far, for its own later commands and for later calls to see."""

from dataclasses import dataclass, field

from effects.world import lineage


@dataclass(frozen=True, slots=True)
class FileState:
    """The state in which a path was left."""

    text: str | None = None
    folder: bool = False
    gone: bool = False
    fresh: bool = False  # it holds nothing that was there before
    appended: bool = False  # `text` follows what was there before
    origin: str = ""  # the path that it was moved or copied from


@dataclass(slots=True)
class Changes:
    files: dict[str, FileState] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    heads: dict[str, str] = field(default_factory=dict)  # a work tree's root, and the branch that it now has out
    left: dict[str, str] = field(default_factory=dict)  # and the one that it had out before
    merging: dict[str, bool] = field(default_factory=dict)  # and whether it last began a merge there, or ended one
    refs: set[str] = field(default_factory=set)  # the branches and tags made, as full refs
    config: dict[str, tuple[str, ...]] = field(default_factory=dict)
    repos: dict[str, str] = field(default_factory=dict)  # a new work tree's root, and its common git folder
    started: list[str] = field(default_factory=list)  # commands left running
    commands: list[tuple[str, ...]] = field(default_factory=list)  # all that it ran, those in its scripts too
    read: set[str] = field(default_factory=set)  # the files whose content it took in
    # The origin and landing of each move: by the landing, and by each folder above it with a slash added.
    moves: dict[str, list[tuple[str, str]]] = field(default_factory=dict)

    def text_of(self, path: str) -> str | None:
        """What the call has written to this file, if that is known."""
        return self.files[path].text if path in self.files else None

    def note_move(self, origin: str, landing: str) -> None:
        for key in (landing, *(f"{folder}/" for folder in lineage(landing.rpartition("/")[0]))):
            self.moves.setdefault(key, []).append((origin, landing))
