"""Turning a rule's `effect` into effects, each with its scope."""

import posixpath
from dataclasses import replace
from itertools import product

from effects.programs import databases
from effects.programs.addresses import is_local, stem
from effects.programs.containers import enters_container
from effects.programs.environments import environment_of
from effects.programs.selection import MatchedCommand
from effects.programs.trials import is_trial
from effects.text import known
from policy.effect import Mark, Scope
from policy.kinds import PRIVILEGED, Kind

_PLACED = frozenset({Kind.DEPLOY, Kind.DELETE, Kind.CI, Kind.EXTERNAL, Kind.REMOTE, Kind.UPLOAD, Kind.SERVICE})
_MAX_TARGETS = 200


def emit_effects(selection: MatchedCommand, rule: str) -> None:
    does, actor = selection.match.does, selection.actor
    for effect in does.get("effect", "").split():
        name, _, action = effect.partition(":")
        kind = Kind(name)
        if kind is Kind.READ:
            actor.emit(kind, action, Scope(name=rule.partition(" ")[0] if action == "query" else ""), rule=rule)
        elif kind is Kind.DATABASE:
            for table in selection.first(does.get("name", "")) or [""]:
                databases.change(actor, action, _changed_database(selection), table, rule)
        elif kind is Kind.WRITE and (daemon := selection.one(does.get("daemon", ""))):
            scope = Scope(
                host=daemon, name=selection.one(does.get("name", "")), environment=environment_of(stem(daemon))
            )
            actor.emit(Kind.REMOTE, "shell", scope, rule=rule)
        elif effect == "write:run" and actor.host and "runs" in does and enters_container(selection.program):
            continue  # on another machine any write is a change, and only the command inside may make one
        elif is_trial(kind, action, selection.program, selection.match.arguments.words, actor):
            actor.emit(Kind.WRITE, "run", Scope(path=actor.cwd), rule=rule)
        elif effect == "write:build" and (output := _only_output(selection)):
            _emit_each(replace(selection, actor=actor.child(cwd=posixpath.dirname(output))), kind, action, rule)
        else:
            _emit_each(selection, kind, action, rule)
        if effect in ("write:test", "write:serve", "write:run"):
            _judge_aim(selection, action, rule)


def _only_output(selection: MatchedCommand) -> str:
    """The file in scratch to which a build is sent, so that it leaves the folder that it runs in as it was."""
    outputs = selection.all(selection.match.does.get("writes", ""))
    return outputs[0] if len(outputs) == 1 and selection.actor.in_scratch(outputs[0]) else ""


def _judge_aim(selection: MatchedCommand, action: str, rule: str) -> None:
    """Record what the project's own code is pointed at, if the command runs any."""
    from effects import aim  # most calls run none, and need not wait for it to load

    if action != "run" or aim.runs_project_code(rule):
        words = selection.match.arguments.words if action == "test" else ()
        aim.judge(selection.actor, rule, words, serves=action == "serve")


def connection(selection: MatchedCommand) -> databases.Connection:
    does = selection.match.does
    database, host = selection.one(does.get("database", "")), selection.one(does.get("host", ""))
    found = databases.locate(database, host, does.get("dialect", ""), selection.one(does.get("port", "")))
    context = tuple(selection.all(does.get("context", "")))
    return replace(found, environment=environment_of(*selection.first(does.get("environment", ""))), context=context)


def _changed_database(selection: MatchedCommand) -> databases.Connection:
    """As `connection`, but a tool that is not told to stay here goes to any remote database that the call names.

    Migration tools take their address from the project's code, which may read any option or variable.
    """
    from effects import aim

    found, does, words = connection(selection), selection.match.does, selection.match.arguments.words
    stated = selection.one(does.get("database", ""))
    told_here = selection.one(does.get("host", "")) in words or (stated and stated in words)
    if found.host or told_here or not (target := aim.named_database(selection.actor, words)):
        return found
    return replace(databases.locate(target.address), environment=found.environment, context=found.context)


def _emit_each(selection: MatchedCommand, kind: Kind, action: str, rule: str) -> None:
    does, actor = selection.match.does, selection.actor
    names = selection.first(does.get("name", "")) or [""]
    prefix = selection.one(does.get("prefix", "")) if kind is Kind.INSTALL else ""
    if prefix and (actor.in_workspace(prefix) or actor.in_scratch(prefix)):
        kind, action = Kind.WRITE, "dependency" if names[0] and names != ["."] else "sync"
    if kind is Kind.INSTALL and "sayso" in names:
        actor.emit(Kind.GUARD, "gate", Scope(name="sayso"), rule=rule)
    shared, marks = _shared_scope(selection) if kind in PRIVILEGED else (Scope(), Mark.NONE)
    if (kind, action) == (Kind.DELETE, "branch") and Mark.PROTECTED in marks:
        kind, action = Kind.REWRITE, "delete"
    numbers, paths = selection.first(does.get("number", "")) or [""], selection.first(does.get("path", "")) or [""]
    if len(names) * len(numbers) * len(paths) > _MAX_TARGETS:
        names, numbers, paths, marks = [""], [""], [""], marks | Mark.UNRESOLVED
    # A package's name or tag is no environment, but a release channel is.
    placed = kind in _PLACED or (kind is Kind.PUBLISH and "environment" in does)
    stated = selection.first(does.get("environment", "")) if placed else []
    for name, number, path in product(names, numbers, paths):
        scope = replace(shared, name=name, number=number, path=path)
        if placed:
            environment = environment_of(*stated, *scope.context, stem(scope.host), path) or environment_of(name)
            aimed_by = tuple(word for word in stated if word and known(word) and word not in scope.context)
            scope = replace(scope, environment=environment, aimed_by=aimed_by)
        hidden = kind is Kind.DEPLOY and not scope.environment and not known("".join((*stated, *scope.context)))
        actor.emit(kind, action, scope, marks | Mark.UNRESOLVED if hidden else marks, rule)


def _shared_scope(selection: MatchedCommand) -> tuple[Scope, Mark]:
    does = selection.match.does
    scope, marks = _repository(selection) if "repo" in does else (Scope(), Mark.NONE)
    if selection.holds(does.get("sweeping", "")):
        marks |= Mark.SWEEPING
    if "mark" in does:
        marks |= Mark[does["mark"].upper()]
    host = selection.one(does.get("host", "")).lower()
    return replace(
        scope,
        host="" if is_local(host) else host,
        system=selection.one(does.get("system", "")),
        context=tuple(dict.fromkeys(selection.all(does.get("context", "")))),
        bypass=next((flag for flag in does.get("bypass", "").split() if selection.holds(flag)), ""),
    ), marks


def _repository(selection: MatchedCommand) -> tuple[Scope, Mark]:
    """The repository and branch that the effect concerns, with their marks.

    A rule with `branch` concerns the checked-out one, unless it names another or gives a number.
    """
    does, actor = selection.match.does, selection.actor
    here, marks = actor.repo_scope(selection.one(does["repo"]))
    branch = selection.one(does.get("branch", "")).removeprefix("refs/heads/").rpartition(":")[2]
    if not branch and does.get("branch") and not selection.first(does.get("number", "")):
        branch = here.branch
    if branch != here.branch or not branch:
        marks &= ~(Mark.PROTECTED | Mark.NEW_BRANCH)
    if branch and actor.is_protected(branch):
        marks |= Mark.PROTECTED
    return Scope(repo=here.repo, branch=branch), marks
