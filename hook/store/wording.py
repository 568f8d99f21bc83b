"""Putting an effect into the words of a standing rule, and checking that the words grant nothing else."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from effects.data import load_toml
from policy.approval import lasts
from policy.effect import Effect, Mark
from policy.kinds import ACTIONS, PRIVILEGED, Kind
from policy.record import Record
from policy.statement import Act, Stance, Statement
from policy.verdict import Decision, decide

Breadth = Literal["narrow", "broad", "habit", "protected", "command", "program"]

# The agent chooses names, so one that could say more than a name, to the lexicon or to a shell, is not used.
_NAME = re.compile(r"[\w@/][\w./@:+-]{0,200}", re.ASCII)
_COMMAND = re.compile(r"\w[\w.+-]{0,80}(?: [\w:.-]{1,80}){0,3}", re.ASCII)
_FIELD = re.compile(r"\{(\w+)\}")
_STRANGER = "zq7stranger"
_ON_A_BRANCH = (Kind.PUSH, Kind.COMMIT, Kind.MERGE)


@dataclass(frozen=True, slots=True)
class Wording:
    """A rule's sentence. Two with the same text are the same."""

    text: str
    effect: Effect = field(compare=False)  # that it was worded for
    named: dict[str, str] = field(compare=False)  # the template's fields, and their values
    also: tuple[str, ...] = field(compare=False)  # the other actions that it may grant

    def is_exact(self, statements: Sequence[Statement]) -> bool:
        """Whether the statements allow the effect, and no other action, target, repository or protected branch."""
        only_grants = all(statement.stance is Stance.GRANT for statement in statements)
        others = (*self._other_targets(), *self._other_actions())
        return only_grants and allows(statements, [self.effect]) and not any(allows(statements, [e]) for e in others)

    def _other_actions(self) -> Iterator[Effect]:
        meant = {_act(self.effect), *self.also}
        acts = ((kind, action) for kind in PRIVILEGED for action in ACTIONS[kind] if f"{kind}:{action}" not in meant)
        return (replace(self.effect, kind=kind, action=action, via=()) for kind, action in acts)

    def _other_targets(self) -> Iterator[Effect]:
        effect, scope = self.effect, self.effect.scope
        for name, value in self.named.items():
            changes: dict[str, Any] = {name: _STRANGER}
            if name == "command":
                yield replace(effect, via=((*value.split()[:-1], _STRANGER),))
                continue
            if name == "tool":
                changes = {"name": _STRANGER, "context": (_STRANGER,)}
            elif name in ("folder", "path"):
                changes = {"path": f"{value.rpartition('/')[0]}/{_STRANGER}"}
            yield replace(effect, scope=replace(scope, **changes), via=())
        if effect.kind in _ON_A_BRANCH:
            protected = effect.marks & ~Mark.NEW_BRANCH | Mark.PROTECTED
            yield replace(effect, scope=replace(scope, branch=_STRANGER), marks=protected, via=())
            yield replace(effect, scope=replace(scope, branch=""), marks=Mark.SWEEPING, via=())
        if scope.repo and effect.kind is not Kind.OUTSIDE:
            yield replace(effect, scope=replace(scope, repo=_STRANGER), marks=effect.marks | Mark.FOREIGN, via=())


def wording(effect: Effect, breadth: Breadth, **given: str) -> Wording | None:
    """None if there is no safe way to say it. `given` holds the template's fields that are not the scope's own."""
    entry = _templates().get(_act(effect), {})
    template = entry.get(breadth, "")
    also = (*entry.get("also", ()), *(() if breadth == "narrow" else entry.get("named", ())))
    named = {name: given.get(name) or getattr(effect.scope, name, "") for name in _FIELD.findall(template)}
    is_plain = all((_COMMAND if name == "command" else _NAME).fullmatch(value) for name, value in named.items())
    return Wording(template.format(**named), effect, named, also) if template and is_plain and lasts(effect) else None


def allows(statements: Sequence[Statement], effects: Sequence[Effect]) -> bool:
    """Whether these standing statements alone allow the effects."""
    return decide(effects, Record(), statements).decision is Decision.ALLOW


def note_on(effect: Effect) -> str:
    """What the rule for this effect brings without saying so, if anything."""
    entry = _templates()[_act(effect)]
    return str((Mark.PROTECTED in effect.marks and entry.get("protected_note")) or entry.get("note", ""))


@cache
def worded_acts() -> frozenset[Act]:
    """The actions that a rule can be worded for."""
    return frozenset((Kind(kind), action) for kind, _, action in (name.partition(":") for name in _templates()))


def _act(effect: Effect) -> str:
    return f"{effect.kind}:{effect.action}"


@cache
def _templates() -> dict[str, dict[str, Any]]:
    return load_toml(Path(__file__).with_name("wording.toml"))
