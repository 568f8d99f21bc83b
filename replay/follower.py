"""Keeps a replayed session's world at what the records show: the folder, the branch and the clues in outputs."""

from dataclasses import replace

from effects.world import within
from effects.worlds.clues import Clues
from effects.worlds.logged import LoggedWorld, posix_path
from hook.records import Json, blocks, mapping, string, unwrapped
from hook.results import Result
from hook.session import Session

MESSAGES = ("user", "assistant")
_PATH_FIELDS = ("file_path", "notebook_path", "path")


class Follower:
    def __init__(self, session: Session) -> None:
        self._session, self._site = session, session.world.site
        self._clues = Clues(self._site.project)
        self._cwd, self._branch = self._site.project, ""
        self._recorded: dict[bool, str] = {}  # the last branch in the main conversation's records, and in subagents'
        self._built_from: object = None

    def follow(self, record: Json) -> None:
        """Call it before the session is fed the record, whose paths and branch it corrects."""
        _respell_windows_paths(record)
        if (record := unwrapped(record)).get("type") not in MESSAGES:
            return
        self._cwd, clues = string(record, "cwd") or self._cwd, self._clues
        for block in blocks(record):
            if use := self._session.open.get(string(block, "tool_use_id")):
                clues.note(use.call, Result(record, block, use.call.tool).output)
        if branch := string(record, "gitBranch"):
            self._note_branch(branch, bool(record.get("isSidechain")))
        facts = self._cwd, self._branch, self._session.added, clues.top, clues.worktrees, dict(clues.branches)
        if facts != self._built_from:
            self._built_from, site = facts, replace(self._site, added=self._site.added + self._session.added)
            self._session.world = LoggedWorld(site, self._cwd, self._branch, clues)
        if branch and (repo := self._session.world.repo(self._cwd)) and repo.branch:
            record["gitBranch"] = repo.branch  # a bare "push" is tied to the same branch that a push is judged on

    def _note_branch(self, branch: str, subagent: bool) -> None:
        """Records can lag behind git, or name the branch of the first folder. A change in them is news."""
        if self._recorded.setdefault(subagent, branch) != branch:
            self._recorded[subagent], branches = branch, self._clues.branches
            for folder in [each for each in branches if within(self._cwd, each) or each == self._site.project]:
                del branches[folder]
        self._branch = "" if branch == "HEAD" else branch


def _respell_windows_paths(record: Json) -> None:
    """Commands in a log from Windows spell paths as Git Bash does, while the records and the file tools do not."""
    if string(record, "cwd")[1:2] != ":":
        return
    for each in (record, mapping(mapping(record, "data"), "message")):
        if "cwd" in each:
            each["cwd"] = posix_path(string(each, "cwd"))
        for given in (mapping(block, "input") for block in blocks(each)):
            given.update({name: posix_path(string(given, name)) for name in _PATH_FIELDS if name in given})
