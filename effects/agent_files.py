"""What an agent keeps on disk, so that each agent's files are guarded from every other."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from effects.data import any_of


@dataclass(frozen=True, eq=False)
class AgentFiles:
    folder: str  # its own, as the globs spell it, such as ~/.NAME
    moved_by: str  # the variable that puts that folder elsewhere
    globs: Mapping[str, Sequence[str]]  # further entries for the lists in paths/places.toml, by their names
    settings: str = ""  # the name of the user's settings file in that folder, which may be a link
    project_variable: str = ""  # holds the project's folder in the agent's shell
    moved_below: str = ""  # the folder's name, if `moved_by` holds the folder above it
    variables: Mapping[str, str] = field(default_factory=dict)  # that its shell may have, each with a typical value
    worktrees: str = ""  # the folder below a project in which it makes linked worktrees

    def folder_in(self, env: Mapping[str, str], home: str) -> str:
        """Where its own folder is, for a user with these variables."""
        moved = env.get(self.moved_by)
        return f"{moved}/{self.moved_below}".removesuffix("/") if moved else home + self.folder.removeprefix("~")

    def lists(self, kind: str, name: str) -> bool:
        """Whether the name matches one of the agent's globs of this kind."""
        return kind in self.globs and self._patterns[kind].match(name) is not None

    def without_profile(self, path: str) -> str:
        """The path, with a second copy of the folder, such as ~/.NAME-work, spelled as the first."""
        return self._profile.sub(self.folder, path)

    @cached_property
    def _patterns(self) -> dict[str, re.Pattern[str]]:
        return {kind: any_of(globs) for kind, globs in self.globs.items()}

    @cached_property
    def _profile(self) -> re.Pattern[str]:
        return re.compile(rf"^{re.escape(self.folder)}[-_][^/]+(?=/)")
