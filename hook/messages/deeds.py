"""What a call would do, told so that a person can tell it from other calls. `phrases` words the orders."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile

from hook.messages.phrases import LONGEST_NAME, act, cut, joined, with_circumstances
from policy.effect import Effect, Scope
from policy.implications import needed_by
from policy.kinds import Kind

_MOST_TARGETS = 3  # of one action
_MOST_TOLD = 200  # effects whose words are worked out; the rest are counted
_MOST_COMPARED = 20  # effects
_MOST_WORDS = 3  # of a command
_TARGETS = ("branch", "number", "host", "path", "name")
_PLAIN_WORD = re.compile(r"\w[\w.:@-]*")
_HOLE = re.compile(r"<[^<>]*>")  # as a scope shows what cannot be known before the call runs
_VARIABLE = re.compile(r"<\$?([A-Z][A-Z_\d]*)>")
_TOLD_BY_COMMAND = {Kind.DEPLOY, Kind.INSTALL, Kind.SERVICE, Kind.DELETE, Kind.UPLOAD, Kind.MESSAGE, Kind.GUARD}


def deed(effect: Effect, home: str = "") -> str:
    """One effect. Where the scope names no target, the command stands in for it."""
    scope, command = effect.scope, _head(effect)
    holed = {field: _without_holes(getattr(scope, field)) for field in _holes_in(effect)}
    effect = replace(effect, scope=replace(scope, **holed)) if holed else effect  # type: ignore[arg-type]
    aside = f" (`{command}`)" if " " in command and not is_hidden(effect) else ""
    if effect.kind is Kind.EXTERNAL and scope.system and not effect.scope.name:
        verb = "act through" if effect.action == "run" else "make a change in"
        return with_circumstances(f"{verb} {cut(scope.system, LONGEST_NAME)}", effect, home) + aside
    if (effect.kind, effect.action) == (Kind.WRITE, "run") and aside and not scope.path:
        return f"run `{command}`"
    words = act(effect, home)
    if "" in holed.values() and effect.kind is not Kind.OBSCURED:
        return f"{words} (target unknown)"
    is_nameless = effect.kind in _TOLD_BY_COMMAND and words == act(replace(effect, scope=Scope()))
    return words + aside if is_nameless or scope.subcommand else words


def _holes_in(effect: Effect) -> list[str]:
    """The fields of its scope that name a target which is not known in full."""
    return [field for field in _TARGETS if _HOLE.search(getattr(effect.scope, field))]


def is_hidden(effect: Effect) -> bool:
    """Whether it lies in something that the call runs and does not show, such as a script."""
    return bool(effect.via[1:]) and not set(effect.via[-1][1:] or effect.via[-1]) <= set(effect.via[0])


def listed(effects: Sequence[Effect], home: str = "") -> str:
    """Every action is named, however long the list, since one yes approves them all."""
    by_action: dict[tuple[Kind, str], list[Effect]] = {}
    for effect in in_order(effects):
        by_action.setdefault((effect.kind, effect.action), []).append(effect)
    merges = (Kind.MERGE, "pr") in by_action
    return joined(list(dict.fromkeys(_series(alike, home, merges=merges) for alike in by_action.values())))


def in_order(effects: Sequence[Effect]) -> list[Effect]:
    """What a command is run for comes before what it does besides."""
    first, rest = effects[:_MOST_COMPARED], effects[_MOST_COMPARED:]

    def is_aside(effect: Effect) -> bool:
        others = (other for other in first if other.privileged and other.via == effect.via and other is not effect)
        return effect.privileged and any(needed_by(effect, other, ()) for other in others)

    return [*sorted(first, key=is_aside), *rest]


def _series(alike: Sequence[Effect], home: str, *, merges: bool) -> str:
    """One action on several targets, with its verb said once: "kill process 7, 8, 9 and 2 more"."""
    if merges and all((one.kind, one.action, one.scope.branch) == (Kind.DELETE, "branch", "") for one in alike):
        return "delete its branch"
    deeds = list(dict.fromkeys(deed(effect, home) for effect in alike[:_MOST_TOLD]))
    more = len(deeds[_MOST_TARGETS:]) + len(alike[_MOST_TOLD:])
    split = [text.split(" ") for text in deeds[:_MOST_TARGETS]]
    blanks = {field: "?" for field in _TARGETS if all(getattr(one.scope, field) for one in alike[:_MOST_TOLD])}
    model = act(replace(alike[0], scope=Scope(**blanks))).split(" ")  # type: ignore[arg-type]
    columns = zip(model, *(words[:-1] for words in split), strict=False)
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, columns))) if blanks else 0
    return joined([deeds[0], *(" ".join(words[shared:]) for words in split[1:]), *[f"{more} more"] * bool(more)])


def _without_holes(target: str) -> str:
    """What can be said of a target that is not known in full: its variable, its known parts, or nothing."""
    if variable := _VARIABLE.fullmatch(target):
        return f"${variable[1]}"
    return _HOLE.sub("…", target) if _HOLE.sub("", target).strip("/") else ""


def _head(effect: Effect) -> str:
    """The program that has the effect and its subcommand, or a server and its tool."""
    program, *arguments = effect.via[-1] if effect.via and effect.via[-1] else ("",)
    arguments = [effect.scope.subcommand] if effect.scope.subcommand else arguments
    words = takewhile(_PLAIN_WORD.fullmatch, (posixpath.basename(program), *arguments))
    return cut(" ".join(islice(words, _MOST_WORDS)), LONGEST_NAME)
