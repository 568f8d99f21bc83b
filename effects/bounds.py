"""How far an effect goes, where that shows only once the whole call is known. An approval lasts by it."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from effects.programs.words import all_words, words
from effects.step_marks import with_step_marks
from effects.world import World
from policy.effect import Command, Effect, Mark
from policy.kinds import WAYS_IN, Kind

_MOST_GROUPS = 3  # words of a subcommand
_SUBCOMMAND = re.compile(r"[A-Za-z][\w:-]*")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def with_bounds(effects: Sequence[Effect], world: World) -> tuple[Effect, ...]:
    """The effects with their remaining marks, `Scope.work_tree` and `Scope.subcommand` filled in."""
    looking = _commands_that_only_look(effects) if any(map(_is_way_in, effects)) else set()
    return tuple(with_step_marks(_bounded(effect, looking, world), world) for effect in effects)


def _is_drastic(said: Iterable[str]) -> bool:
    """Whether one of these names has a word for running code, removing or sending."""
    found = {word.lower() for name in said for word in _WORD.findall(name)}
    return not found.isdisjoint(all_words("drastic"))


def _bounded(effect: Effect, looking: set[tuple[Command, ...]], world: World) -> Effect:
    if _is_way_in(effect) and effect.via in looking:
        return replace(effect, marks=effect.marks | Mark.LOOKS)
    if effect.kind is Kind.UNKNOWN:
        return _unknown(effect)
    if (effect.kind, effect.action) == (Kind.OUTSIDE, "edit") and Mark.FAR not in effect.marks:
        path = effect.scope.path
        is_content = path.startswith("/") and "/.git/" not in f"{path.lower()}/"
        if is_content and (root := world.work_tree(path)) and world.can_be_workspace(root):
            return replace(effect, scope=replace(effect.scope, work_tree=root))
    return effect


def _is_way_in(effect: Effect) -> bool:
    return (effect.kind, effect.action) in WAYS_IN


def _commands_that_only_look(effects: Sequence[Effect]) -> set[tuple[Command, ...]]:
    """Each chain of commands below which something is read, and nothing else is done."""
    reading: set[tuple[Command, ...]] = set()
    acting: set[tuple[Command, ...]] = set()
    for effect in effects:
        if not _is_way_in(effect):
            chains = (effect.via[:length] for length in range(1, len(effect.via) + 1))
            (reading if effect.kind is Kind.READ else acting).update(chains)
    return reading - acting


def _unknown(effect: Effect) -> Effect:
    scope = effect.scope
    if effect.action == "tool":
        own_name = scope.name.split("__", 2)[-1]
        return replace(effect, marks=effect.marks | Mark.DRASTIC) if _is_drastic([own_name]) else effect
    arguments = effect.via[-1][1:] if effect.via else ()
    operands = [word for word in arguments if not word.startswith("-")]
    options = [word.partition("=")[0] for word in arguments if word.startswith("-")]
    names = (posixpath.basename(scope.name), *filter(_SUBCOMMAND.fullmatch, operands), *options)
    has_code = bool(scope.path) or any(map(_is_code, operands)) or not set(options).isdisjoint(words("code")["options"])
    marks = effect.marks | Mark.DRASTIC if has_code or _is_drastic(names) else effect.marks
    return replace(effect, scope=replace(scope, subcommand=_subcommand(operands)), marks=marks)


def _is_code(operand: str) -> bool:
    return posixpath.splitext(operand)[1] in words("code")["extensions"]


def _subcommand(operands: Sequence[str]) -> str:
    """The leading words up to the first verb. With no verb that we know, all of them."""
    verbs = {verb for name in ("looking", "changing", "reaching", "other") for verb in words("verbs")[name]}
    leading = list(takewhile(_SUBCOMMAND.fullmatch, operands[:_MOST_GROUPS]))
    end = next((at for at, word in enumerate(leading, 1) if word in verbs), None)
    return " ".join(leading[:end])
