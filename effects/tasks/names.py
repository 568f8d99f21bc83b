"""Judging a project's script or task by its name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from effects import aim
from effects.actor import Actor
from effects.code.hidden import report_hidden
from effects.code.verbs import says_change, words_of
from effects.data import table
from effects.programs.databases import change, locate
from effects.programs.environments import environment_of
from effects.text import fill, known
from effects.variables import DATABASE_URL, setting
from policy.effect import Scope
from policy.kinds import Kind

_TABLE = "tasks/names"
_SUBCOMMAND = re.compile(r"[a-z][a-z:_-]*")
_TWO_WORD_OPTION = re.compile(r"--(?!no-|skip-)[a-z]+-[a-z]+")
_RULE = "task.name"


def note(name: str, actor: Actor) -> None:
    """Record that one of the project's own scripts or tasks runs, which is at least a write."""
    actor.emit(Kind.WRITE, _action(name), Scope(name=name), rule=_RULE)


def _action(name: str) -> str:
    writes: dict[str, str] = table(_TABLE)["writes"]
    found = (action for word in words_of(name) for action, names in writes.items() if word in names.split())
    return next(found, "run")


def guess(
    name: str, actor: Actor, args: Sequence[str] = (), *, subcommand: Sequence[str] = (), has_data: bool = False
) -> None:
    """Judge a script or task that cannot be read. It is a write unless its name or its aim plainly says otherwise.

    The plain words at the start of `subcommand` continue its name. `has_data`: it runs inside an application that has
    a database.
    """
    note(name, actor)
    if not known(name) and not fill(name, ""):
        report_hidden(actor, name, name)
    names = table(_TABLE)
    if not set(args).isdisjoint(names["harmless_options"].split()):
        return
    if not subcommand and set(words_of(name)) & set(names["dispatchers"].split()):
        subcommand = args
    name = " ".join((name, *takewhile(_SUBCOMMAND.fullmatch, subcommand[:2])))
    parts = " ".join(names["joined"].get(word, word) for word in words_of(name)).split(" and ")
    parts += [option[2:] for option in names["step_options"].split() if option in args]
    rules = [rule for part in parts if (rule := _rule_for(part.split(), _environment(name, args, actor)))]
    rules += [rule for word in args if (rule := _rule_for_option(word))]
    for rule in rules:
        _emit(rule["effect"], name, args, actor)
    if all(rule["effect"].startswith(("write", "database", "message")) for rule in rules):
        aim.judge(actor, name, args, serves=_action(name) == "serve", has_data=has_data)


def judge_subcommand(name: str, args: Sequence[str], actor: Actor) -> None:
    """Record where a dispatcher's changing subcommand is aimed. Its code may lie in a framework, which is not read."""
    names, subcommand = table(_TABLE), "".join(takewhile(_SUBCOMMAND.fullmatch, args[:1]))
    dispatches = ":" in subcommand or not set(words_of(name)).isdisjoint(names["dispatchers"].split())
    if dispatches and says_change(words_of(subcommand)) and set(args).isdisjoint(names["harmless_options"].split()):
        aim.judge(actor, subcommand, args[1:])


def _rule_for(words: Sequence[str], environment: str) -> dict[str, Any] | None:
    names, found = table(_TABLE), {*words, environment}
    is_alone = len(set(words) - set(names["fillers"].split())) == 1
    if not words or words[0] in names["harmless_first"].split() or not found.isdisjoint(names["harmless"].split()):
        return None
    fitting = (rule for rule in names["rules"] if all(found & set(each.split()) for each in rule["words"]))
    fitting = (rule for rule in fitting if is_alone or not rule.get("alone"))
    return next((rule for rule in fitting if found.isdisjoint(rule.get("unless", "").split())), None)


def _rule_for_option(word: str) -> dict[str, Any] | None:
    """The rule for an option that is a verb and its object, as `--drop-tables` is."""
    rule = _rule_for(words_of(word), "") if _TWO_WORD_OPTION.fullmatch(word) else None
    return rule if rule and len(rule["words"]) > 1 else None


def _settings(actor: Actor) -> tuple[str, ...]:
    """The values of the variables that select an environment."""
    return tuple(filter(None, map(actor.getenv, table(_TABLE)["environment_variables"].split())))


def _environment(name: str, args: Sequence[str], actor: Actor) -> str:
    return environment_of(name, *args, *_settings(actor))


def _emit(effect: str, name: str, args: Sequence[str], actor: Actor) -> None:
    kind, _, action = effect.partition(":")
    environment = _environment(name, args, actor)
    if kind == Kind.DATABASE or action == "migrate":
        place = locate(setting(actor, DATABASE_URL) or "")
        change(actor, action, replace(place, environment=environment if kind == Kind.DATABASE else ""), rule=_RULE)
    else:
        scope = Scope(context=(name, *args))
        if kind == Kind.DEPLOY:
            scope = replace(scope, environment=environment, aimed_by=(*args, *_settings(actor)))
        actor.emit(Kind(kind), action, scope, rule=_RULE)
