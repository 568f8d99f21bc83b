"""Which effects are harmless enough to allow for good, and the scope of the rule that would."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from effects.data import load_toml
from effects.programs.fields import snake_case
from effects.programs.words import words
from effects.text import known
from effects.world import lineage, within
from hook.store.projects import worktrees_folder
from hook.store.wording import Wording, wording
from policy.effect import PRODUCTION, Effect, Mark
from policy.invocation import invocation
from policy.kinds import Kind
from policy.naming import matches

_GRAVE = Mark.SWEEPING | Mark.UNRESOLVED | Mark.CATASTROPHE | Mark.FAR | Mark.FORGERY
_SUBCOMMAND = re.compile(r"[a-z][a-z:_-]*")
_MOST_SUBCOMMANDS = 2


class Habits:
    """For one project. `effects` are all that its logs show."""

    def __init__(self, project: str, home: str, effects: Iterable[Effect], projects: Iterable[str]) -> None:
        self._project, self._home = project, home
        worked_in = (one.scope.repo for one in effects if one.kind is Kind.OUTSIDE and one.scope.repo.startswith("/"))
        self._repositories = {*worked_in, *projects}

    def worded(self, effect: Effect) -> Wording | None:
        """The rule that would allow the effect and its like, if one should."""
        scope = effect.scope
        if effect.marks & _GRAVE or scope.bypass or scope.environment == PRODUCTION:
            return None
        if effect.kind is Kind.OUTSIDE:
            return wording(effect, "habit", folder=self._folder_of(scope.path))
        if Mark.FOREIGN in effect.marks or is_harmful(effect):
            return None
        if effect.kind in (Kind.UNKNOWN, Kind.EXTERNAL):
            if effect.via:
                return wording(effect, "command", command=" ".join(_subcommand(invocation(effect))))
            return wording(effect, "habit", tool=invocation(effect)[1])
        if effect.kind is Kind.SERVICE:
            program = invocation(effect)[0]
            is_local = program in _data()["words"]["composers"] and not scope.host
            return wording(effect, "command", command=program) if is_local else None
        if effect.kind in (Kind.PUSH, Kind.COMMIT, Kind.MERGE) and Mark.PROTECTED in effect.marks:
            return None if matches(_data()["words"]["shipping"], scope.branch) else wording(effect, "protected")
        is_a_pod, is_a_download = (
            effect.kind is Kind.REMOTE and scope.system,
            effect.kind is Kind.INSTALL and scope.host,
        )
        return None if is_a_pod or is_a_download else wording(effect, "habit", remote=scope.remote or "origin")

    def _folder_of(self, path: str) -> str:
        """The other repository that a path is in, or else its folder in the user's home. Nothing if neither is safe."""
        listed, home = _data()["words"], self._home
        if not path.startswith("/") or not known(path):
            return ""
        folder = self._repository_of(path)
        if not folder and within(path, home) and path[len(home) :].count("/") > 2:
            is_note = posixpath.splitext(path)[1].lower() in listed["note_suffixes"]
            folder = posixpath.dirname(path) if is_note or "/." not in path[len(home) :] else ""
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


def is_harmful(effect: Effect) -> bool:
    """Whether the words of an unknown command or tool show that it may remove, send, reveal or run something."""
    if effect.kind not in (Kind.UNKNOWN, Kind.EXTERNAL):
        return False
    listed, (program, *arguments) = _data()["words"], invocation(effect)
    harmful = {*listed["harmful"].split(), *words("verbs")["reaching"], *words("verbs")["revealing"]}
    harmful.update(() if effect.via else listed["code_tools"])
    verbs = [word for word in arguments if re.fullmatch(r"[\w:-]+", word)]
    runs_code = any(
        word in listed["code_options"] or word.endswith(tuple(listed["code_suffixes"])) for word in arguments[:1]
    )
    said = re.findall("[a-z]+", " ".join(map(snake_case, (program, *verbs))))
    return runs_code or not harmful.isdisjoint(said)


def is_supported(effect: Effect, calls: int, history: int) -> bool:
    """Whether so many calls like this effect make a habit, in a project whose logs hold `history` calls."""
    support = _data()["support"]
    if effect.kind is Kind.PUSH and Mark.PROTECTED in effect.marks:
        return bool(calls >= support["shared_branch"])
    short = _data()["short_history"]
    return bool(
        calls >= support["usual"] or (short["from"] <= history < short["to"] and effect.kind in short["everyday"])
    )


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
def _data() -> dict[str, Any]:
    return load_toml(Path(__file__).with_name("habits.toml"))
