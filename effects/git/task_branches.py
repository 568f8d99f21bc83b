"""What only a call's result tells of a branch: that it was made for the task, or that its pull request is merged."""

import re
from collections.abc import Iterable

from policy.effect import Effect
from policy.kinds import Kind

_WORKTREE = re.compile(r"worktree at (/[^\n]+?)(?: on branch (\S+?))?(?:\.?$|\. )", re.MULTILINE)
_SWITCHED = re.compile(r"^Switched to (a new )?branch '([^']+)'", re.MULTILINE)
_FETCHES_WORK = re.compile(r"\b(?:gh|glab|hub) +(?:(?:pr|mr) +(?:checkout|co)|co|issue +develop)\b")
_ADDRESS = re.compile(r"/(?:pull|merge_requests)/(\d+)")
_SUBAGENT_BRANCH = "worktree-agent-"  # the client makes one for each isolated subagent
OPENS_OR_MERGES = re.compile(r"\b(?:pr|mr) +(?:create|new|merge)\b|merge_pull_request|create_pull_request")


class TaskBranches:
    def __init__(self) -> None:
        self.worktrees: dict[str, str] = {}  # made by the client's own tool: root and branch
        self._new: set[str] = set()
        self._heads: dict[str, str] = {}  # by the number of a pull request that the session opened
        self._merged: set[str] = set()

    def note_worktree(self, name: str, output: str) -> None:
        found = dict(_WORKTREE.findall(output))
        self.worktrees |= found
        self._new.update(filter(None, found.values()) if any(found.values()) else [f"worktree-{name}"])

    def note_command(self, code: str, output: str) -> None:
        """Take in the branches that a command made.

        Git also calls a branch new when it only starts to track somebody else's.
        """
        for is_new, branch in _SWITCHED.findall(output):
            if _FETCHES_WORK.search(code) or (is_new and f"'{branch}' set up to track" not in output):
                self._new.add(branch)

    def note_pull_requests(self, effects: Iterable[Effect], output: str) -> None:
        """Take in the effects of a call that succeeded."""
        for effect in effects:
            if (effect.kind, effect.action) == (Kind.PR, "create") and (found := _ADDRESS.search(output)):
                self._heads[found[1]] = effect.scope.branch
            self._merged.add(self._head_merged_by(effect))

    def head_of(self, number: str) -> str:
        """The branch of a pull request that the session opened, if it did."""
        return self._heads.get(number, "")

    def is_new(self, branch: str) -> bool:
        return branch in self._new or branch.startswith(_SUBAGENT_BRANCH)

    def is_merged(self, branch: str, earlier: Iterable[Effect]) -> bool:
        """Whether the session merged its pull request, or one of the `earlier` effects of this call does."""
        return bool(branch) and (branch in self._merged or branch in map(self._head_merged_by, earlier))

    def _head_merged_by(self, effect: Effect) -> str:
        if (effect.kind, effect.action) != (Kind.MERGE, "pr"):
            return ""
        return self._heads.get(effect.scope.number, "") if effect.scope.number else effect.scope.branch
