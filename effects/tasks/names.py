"""Judging a project's script or task by its name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from effects.actor import Actor
from effects.code.hidden import report_hidden
from effects.data import table
from effects.programs.databases import change, locate
from effects.programs.environments import environment_of
from effects.text import fill, known
from effects.variables import DATABASE_URL, setting
from policy.effect import Scope
from policy.kinds import Kind

_TABLE = "tasks/names"
_WORD = re.compile(r"[A-Z]?[a-z][a-z0-9]*|[A-Z]+(?![a-z])")
_RULE = "task.name"


def note(name: str, actor: Actor) -> None:
    """Running one of the project's own scripts or tasks is at least a write."""
    words = _words(name)
    writes: dict[str, str] = table(_TABLE)["writes"]
    action = next((action for word in words for action, names in writes.items() if word in names.split()), "run")
    actor.emit(Kind.WRITE, action, Scope(name=name), rule=_RULE)


def guess(name: str, actor: Actor, args: Sequence[str] = ()) -> None:
    """Judge a script or task that cannot be read. It is a write unless its name plainly says otherwise."""
    note(name, actor)
    if not known(name) and not fill(name, ""):
        report_hidden(actor, name, name)
    if not set(args).isdisjoint(table(_TABLE)["harmless_options"].split()):
        return
    for part in " ".join(_words(name)).split(" and "):
        if rule := _rule_for([*part.split(), _environment(name, args, actor)]):
            _emit(rule["effect"], name, args, actor)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(fill(name, " "))]


def _rule_for(words: Sequence[str]) -> dict[str, Any] | None:
    names, found = table(_TABLE), set(words)
    if not words or words[0] in names["harmless_first"].split() or not found.isdisjoint(names["harmless"].split()):
        return None
    return next((rule for rule in names["rules"] if all(found & set(each.split()) for each in rule["words"])), None)


def _environment(name: str, args: Sequence[str], actor: Actor) -> str:
    settings = (actor.getenv(variable) or "" for variable in table(_TABLE)["environment_variables"].split())
    return environment_of(name, *args, *settings)


def _emit(effect: str, name: str, args: Sequence[str], actor: Actor) -> None:
    kind, _, action = effect.partition(":")
    environment = _environment(name, args, actor)
    if kind == Kind.DATABASE:
        place = locate(setting(actor, DATABASE_URL) or "")
        change(actor, action, replace(place, environment=environment), rule=_RULE)
    else:
        scope = Scope(environment=environment if kind == Kind.DEPLOY else "", context=(name, *args))
        actor.emit(Kind(kind), action, scope, rule=_RULE)
