"""What a call has done so far, for its own later commands and for later calls to see."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Entry:
    """The state in which a path was left."""

    text: str | None = None
    folder: bool = False
    gone: bool = False
    fresh: bool = False  # it holds nothing that was there before
    appended: bool = False  # `text` follows what was there before
    origin: str = ""  # the path that it was moved or copied from


@dataclass(slots=True)
class Changes:
    files: dict[str, Entry] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    heads: dict[str, str] = field(default_factory=dict)  # a work tree's root, and the branch that it now has out
    left: dict[str, str] = field(default_factory=dict)  # and the one that it had out before
    refs: set[str] = field(default_factory=set)  # the branches and tags made, as full refs
    config: dict[str, str] = field(default_factory=dict)
    repos: dict[str, str] = field(default_factory=dict)  # a new work tree's root, and its common git folder
    started: list[str] = field(default_factory=list)  # commands left running
