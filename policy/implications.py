"""What a grant brings because it cannot do without it. The one table of "X brings Y"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from policy.effect import Effect, Mark
from policy.kinds import PRIVILEGED, Kind
from policy.statement import Act, includes

Link = Callable[[Effect, Effect, Sequence[Effect]], bool]


def _wraps(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """The effect is the way in to the granted one."""
    return _is_inside(granted, effect)


def _wraps_known_work(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """Leave to run fetched code is none to run it as root."""
    return _is_inside(granted, effect) and (granted.kind, granted.action) != (Kind.INSTALL, "run")


def _same_command(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """The effect is another face of what the granted command does."""
    return granted.via == effect.via


def _same_request(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    one, other = effect.scope, granted.scope
    return (one.repo, one.number, one.branch) == (other.repo, other.number, other.branch)


def _is_its_program(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """The package that a runner fetches is the very program that has the granted effect."""
    return _is_inside(granted, effect) and granted.via[-1][:1] == (effect.scope.name,)


def _makes_a_label(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """The effect makes a label, in the same repository."""
    is_new = not any("edit" in command or "PATCH" in command for command in effect.via[-1:])
    return is_new and bool(effect.scope.name) and not effect.scope.number and effect.scope.repo == granted.scope.repo


def _only_looks(sudo: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """All that runs as root only reads, on the machine of the granted effect. A root shell can do anything."""
    inner = {other.kind for other in call if _is_inside(other, sudo)} - {Kind.SUDO}
    return sudo.scope.host == granted.scope.host and inner == {Kind.READ}


def _holds(folder: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """The granted effect is on a file below this one's path, on the same machine."""
    is_below = granted.scope.path.startswith(f"{folder.scope.path}/")
    return bool(folder.scope.path) and is_below and folder.scope.host == granted.scope.host


def _lies_in(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    return _holds(granted, effect, call)


def _launches(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """The effect changes no file, and only starts the granted command on another machine, as a multiplexer does."""
    return not effect.scope.path and _is_inside(granted, effect) and granted.via != effect.via


def _same_login(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """Both are done by one command that logs in to another machine."""
    return Mark.FAR in granted.marks and (effect.scope.host, effect.via[:1]) == (granted.scope.host, granted.via[:1])


def _is_replaced(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """The granted effect puts the project's new build where this one removes the old."""
    is_there = (effect.scope.host, effect.scope.path) == (granted.scope.host, granted.scope.path)
    return is_there and Mark.OWN_PROGRAM in granted.marks


def _is_inside(inner: Effect, outer: Effect) -> bool:
    return inner.via[: len(outer.via)] == outer.via


@dataclass(frozen=True, slots=True)
class Implication:
    needed: str  # each a kind or kind:action
    by: str
    link: Link | None = None  # how the two stand in one call; None if any later call on the same scope will do
    only: Mark = Mark.NONE  # what the needed effect has to be marked with


_WORK = " ".join(PRIVILEGED - {Kind.SUDO})

IMPLICATIONS = (
    Implication("push", by="pr:create rewrite:force"),
    Implication("commit:commit", by="push"),
    Implication("rewrite:rebase", by="push write:pull", only=Mark.CATCHES_UP),
    Implication("outside:edit", by="write:pull", only=Mark.CATCHES_UP),
    Implication("write:commit", by="push pr:create"),
    Implication("write:stage", by="push pr:create commit:commit"),
    Implication("publish:tag", by="publish:release"),
    Implication("remote:shell", by="service install delete outside deploy"),
    Implication("remote", by=_WORK, link=_wraps),
    Implication("sudo", by="install service outside delete database", link=_wraps_known_work),
    Implication("sudo", by="service remote", link=_only_looks),
    Implication("outside", by="commit push merge discard install delete", link=_same_command),
    Implication("outside:edit", by="outside:edit", link=_holds, only=Mark.NEW_FOLDER),
    Implication("outside:edit", by=_WORK, link=_launches, only=Mark.FAR),
    Implication("outside:edit", by="unknown service database deploy install", link=_same_login, only=Mark.BY_PRODUCT),
    Implication("delete:file", by="outside:edit", link=_is_replaced),
    Implication("delete:file", by="delete:file", link=_lies_in),  # a folder is emptied before it is removed
    Implication("delete", by="merge", link=_same_command),
    Implication("pr:ready", by="merge:pr", link=_same_request),  # a draft cannot be merged
    Implication("delete:branch discard:branch", by="merge:pr", only=Mark.MERGED),
    Implication("commit:commit", by="merge:branch", link=_same_request),  # a squash leaves its commit to be made
    Implication("issue:label", by="issue:create pr:create", link=_makes_a_label),
    Implication("install:run", by="deploy publish database", link=_is_its_program),
    Implication("upload", by="message deploy publish", link=_same_command),
)


def bringers(effect: Effect) -> Iterator[Act]:
    """The acts whose grant brings the effect, in any call. A pull request brings no push to a protected branch."""
    for row in _rows_for(effect):
        if not row.link:
            yield from (act for act in _acts(row.by) if act[0] is not Kind.PR or Mark.PROTECTED not in effect.marks)


def bringers_of(act: Act) -> Iterator[Act]:
    """The same, for an action on any scope."""
    return bringers(Effect(*act))


def needed_by(effect: Effect, granted: Effect, call: Sequence[Effect]) -> bool:
    """Whether a granted effect of the same call brings this one."""
    rows = (row for row in _rows_for(effect) if _is_among(granted, row.by))
    return Mark.CATASTROPHE not in effect.marks and any(row.link and row.link(effect, granted, call) for row in rows)


def _rows_for(effect: Effect) -> Iterator[Implication]:
    return (row for row in IMPLICATIONS if _is_among(effect, row.needed) and row.only in effect.marks)


def _is_among(effect: Effect, acts: str) -> bool:
    return includes(_acts(acts), (effect.kind, effect.action))


@cache
def _acts(names: str) -> frozenset[Act]:
    return frozenset((Kind(name.partition(":")[0]), name.partition(":")[2]) for name in names.split())
