"""Keeps a replayed session's world at what the records show: the folder, the branch and the clues in outputs."""

from dataclasses import replace

from effects.world import Site, within
from effects.worlds.clues import Clues
from effects.worlds.logged import LoggedWorld
from hook.conversation.happenings import Entry, Finished, Moved
from hook.conversation.session import Session


class Follower:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._clues = Clues(self._site.project)
        self._cwd, self._branch = self._site.project, ""
        self._recorded: dict[bool, str] = {}  # the last branch in the main conversation's records, and in subagents'
        self._built_from: object = None

    def world_at(self, site: Site) -> LoggedWorld:
        return LoggedWorld(site, self._cwd, self._branch, self._clues)

    def follow(self, session: Session, entry: Entry) -> None:
        """Call it before the session is fed the entry, whose branch it corrects."""
        if not entry.is_message:
            return
        moved = next((each for each in entry.happenings if isinstance(each, Moved)), Moved())
        self._cwd, clues = moved.cwd or self._cwd, self._clues
        for each in entry.happenings:
            if isinstance(each, Finished) and (use := session.open.get(each.use_id)):
                clues.note(use.call, each.output)
        if branch := moved.branch:
            self._note_branch(branch, moved.subagent)
        added = () if session.limited else session.added
        facts = self._cwd, self._branch, added, clues.top, clues.worktrees, dict(clues.branches)
        if facts != self._built_from:
            self._built_from, site = facts, replace(self._site, added=self._site.added + added)
            session.world = self.world_at(site)
        if branch and (repo := session.world.repo(self._cwd)) and repo.branch not in ("", branch):
            corrected = replace(moved, branch=repo.branch)  # a bare "push" is tied to the branch that it is judged on
            entry.happenings = tuple(corrected if each is moved else each for each in entry.happenings)

    def _note_branch(self, branch: str, subagent: bool) -> None:
        """Take the branch from a record, and drop the clues that it overrules.

        Records can lag behind git, or name the branch of the first folder. A change in them is news.
        """
        if self._recorded.setdefault(subagent, branch) != branch:
            self._recorded[subagent], branches = branch, self._clues.branches
            for folder in [each for each in branches if within(self._cwd, each) or each == self._site.project]:
                del branches[folder]
        self._branch = "" if branch == "HEAD" else branch
