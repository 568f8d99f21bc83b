"""Which effects are harmless enough to allow for good, and the scope of the rule that would."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from effects.data import load_toml
from effects.programs.words import words
from effects.text import known
from effects.world import lineage, within
from hook.store.projects import worktrees_folder
from hook.store.wording import Wording, wording
from lexicon.provisos import Harmless, is_harmful
from policy.effect import PRODUCTION, Effect, Mark
from policy.invocation import invocation
from policy.kinds import Kind
from policy.naming import matches

_GRAVE = Mark.SWEEPING | Mark.UNRESOLVED | Mark.CATASTROPHE | Mark.FAR | Mark.FORGERY
_SUBCOMMAND = re.compile(r"[a-z][a-z:_-]*")
_MOST_SUBCOMMANDS = 2  # words of one
_FEW_SUBCOMMANDS = 2  # of a program; each gets a rule of its own


class Habits:
    """For one project. `effects` are all that its logs show."""

    def __init__(self, project: str, home: str, effects: Sequence[Effect], projects: Iterable[str]) -> None:
        self._project, self._home = project, home
        worked_in = (one.scope.repo for one in effects if one.kind is Kind.OUTSIDE and one.scope.repo.startswith("/"))
        self._repositories = {*worked_in, *projects}
        self._whole_programs, self._task_folders = _used_as_a_whole(effects), _holding_tasks(effects)

    def worded(self, effect: Effect) -> Wording | None:
        """The rule that would allow the effect and its like, if one should."""
        scope = effect.scope
        if effect.marks & _GRAVE or scope.bypass or scope.environment == PRODUCTION:
            return None
        if effect.kind is Kind.OUTSIDE:
            return wording(effect, "habit", folder=self._folder_of(effect))
        if Mark.FOREIGN in effect.marks or is_harmful(effect):
            return None
        if effect.kind in (Kind.UNKNOWN, Kind.EXTERNAL):
            if effect.kind is Kind.UNKNOWN and effect.via and invocation(effect)[0] in self._whole_programs:
                return wording(effect, "program", command=invocation(effect)[0])
            if effect.via:
                return wording(effect, "command", command=" ".join(_subcommand(invocation(effect))))
            return wording(effect, "habit", tool=invocation(effect)[1])
        if effect.kind is Kind.SERVICE:
            return None if scope.host else _for_containers(effect)
        if effect.kind in (Kind.PUSH, Kind.COMMIT, Kind.MERGE) and Mark.PROTECTED in effect.marks:
            return None if matches(habit_data()["words"]["shipping"], scope.branch) else wording(effect, "protected")
        is_a_pod, is_a_download = (
            effect.kind is Kind.REMOTE and scope.system,
            effect.kind is Kind.INSTALL and scope.host,
        )
        return None if is_a_pod or is_a_download else wording(effect, "habit", remote=scope.remote or "origin")

    def _folder_of(self, effect: Effect) -> str:
        """The other repository that an edit is in, or its folder in the user's home. Nothing if neither is safe."""
        listed, home, path = habit_data()["words"], self._home, effect.scope.path
        if not path.startswith("/") or not known(path):
            return ""
        folder = self._repository_of(path)
        if not folder and within(path, home):
            nested = [each for each in lineage(path) if each != path and each[len(home) :].count("/") > 1]
            is_plain = _is_note(path) or "/." not in path[len(home) :]
            own = posixpath.dirname(path) if nested and is_plain else ""
            folder = next((each for each in nested if each in self._task_folders), own)
        is_sensitive = not set(folder.lower().split("/")).isdisjoint(listed["sensitive_folders"])
        return "" if is_sensitive or within(self._project, folder) or within(home, folder) else folder

    def _repository_of(self, path: str) -> str:
        parent = posixpath.dirname(self._project)
        folders = [each for each in lineage(path) if "/." not in each and each.count("/") > 1]
        roots = (each for each in folders if each in self._repositories or os.path.exists(f"{each}/.git"))
        # With neither the log nor the disk to say, a folder beside the project is taken for one.
        may_guess = not (
            within(self._home, parent) or worktrees_folder(self._project, self._home) or os.path.isdir(parent)
        )
        beside = (each for each in folders if may_guess and posixpath.dirname(each) == parent and each != path)
        return next(roots, "") or next(beside, "")


def _for_containers(effect: Effect) -> Wording | None:
    """The rule for a project's stack, or for one container that exists."""
    program, *arguments = invocation(effect)
    if program in habit_data()["words"]["composers"]:
        return wording(effect, "command", command=program)
    is_one = program in habit_data()["words"]["engines"] and arguments[:1] == [effect.action]
    return wording(effect, "habit", system=program) if is_one else None


def _used_as_a_whole(effects: Sequence[Effect]) -> set[str]:
    """The unknown programs whose uses are all harmless, and are not those of a few subcommands."""
    uses: dict[str, list[Effect]] = defaultdict(list)
    for effect in effects:
        if effect.kind is Kind.UNKNOWN and effect.via:
            uses[invocation(effect)[0]].append(effect)

    def is_varied(alike: Sequence[Effect]) -> bool:
        starts = {tuple(_subcommand(invocation(effect))) for effect in alike}
        return len(starts) > _FEW_SUBCOMMANDS or any(len(start) < 2 or start[1].startswith("-") for start in starts)

    return {program for program, alike in uses.items() if all(map(Harmless().bearing, alike)) and is_varied(alike)}


def _holding_tasks(effects: Sequence[Effect]) -> set[str]:
    """The folders in which the agent made several folders, and wrote nothing but notes."""
    edits = [effect for effect in effects if effect.kind is Kind.OUTSIDE]
    made = {effect.scope.path for effect in edits if Mark.NEW_FOLDER in effect.marks}
    others = {effect.scope.path for effect in edits if not _is_note(effect.scope.path)} - made
    with_others = {folder for path in others for folder in lineage(path)}
    parents = Counter(map(posixpath.dirname, made))
    return {folder for folder, children in parents.items() if children > 1} - with_others


def _is_note(path: str) -> bool:
    return posixpath.splitext(path)[1].lower() in habit_data()["words"]["note_suffixes"]


def _subcommand(command: Sequence[str]) -> Sequence[str]:
    """The start of a command that says what it does: up to its verb. The program alone only if it takes no verb."""
    program, *arguments = command
    leading = list(takewhile(_SUBCOMMAND.fullmatch, arguments[:_MOST_SUBCOMMANDS]))
    if leading:
        verbs = words("verbs")
        return [program, *(leading[:1] if leading[0] in (*verbs["looking"], *verbs["changing"]) else leading)]
    if not arguments:
        return [program] if "." in program else []
    if arguments[0].startswith("-"):
        return [] if any(map(_SUBCOMMAND.fullmatch, arguments[1:3])) else [program, arguments[0]]
    return [program] if re.search("[./]", arguments[0]) else []


@cache
def habit_data() -> dict[str, Any]:
    return load_toml(Path(__file__).with_name("habits.toml"))
