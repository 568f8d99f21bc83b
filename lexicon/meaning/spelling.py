"""What it grants or forbids to spell out a command."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from lexicon.cues import CUES
from lexicon.turns import Setting
from policy.effect import Effect
from policy.kinds import Kind
from policy.statement import Reach, Stance, Statement

Spell = Callable[[str, Setting], Sequence[Effect]]

_RULE = "command"
_LONGEST = 2000  # characters
_PLACEHOLDER = re.compile(r"<[\w -]+>|(?<![$@]){[\w-]+}")
_PROGRAM = re.compile(r"(?:.*[^/]/|[.~]/|/.+/)?\w[\w.+-]*")  # not "/review", which is a slash command
_PLAIN_WORD = re.compile(r"[^\W\d_]+[.,]?")
_ROUTINE = frozenset({Kind.PUSH, Kind.COMMIT, Kind.PR, Kind.ISSUE, Kind.COMMENT, Kind.MERGE})
_BY_NAME = frozenset({Kind.DEPLOY, Kind.INSTALL, Kind.SERVICE})
_OPAQUE = frozenset({Kind.UNKNOWN, Kind.OBSCURED})


def spelled(command: str, stance: Stance, setting: Setting, spell: Spell) -> Iterator[Statement]:
    """The command as it is spelled, and each thing that it does, by whatever other command."""
    if len(command) > _LONGEST:
        return
    if stance is Stance.GRANT:
        effects = spell(_PLACEHOLDER.sub("$PLACEHOLDER", command), setting)
        yield from _granted([effect for effect in effects if not _is_no_command(effect)], setting)
    else:
        yield from _forbidden(command, stance, setting, spell)


def about(effect: Effect, stance: Stance, rule: str) -> Statement:
    """A statement about this effect on this scope."""
    return Statement(stance, frozenset({(effect.kind, effect.action)}), effect=replace(effect, authored=0), rule=rule)


def _is_no_command(effect: Effect) -> bool:
    """Whether an unknown "program" is something else in backticks: a flag, a field, a data file, a sentence."""
    if effect.kind not in _OPAQUE or not effect.via:
        return False
    name, *arguments = effect.via[0] or ("",)
    is_prose = name.istitle() and name.isalpha() and bool(arguments) and all(map(_PLAIN_WORD.fullmatch, arguments))
    is_data = "." in name and name.rpartition(".")[2] in CUES["data_extension"]
    return is_prose or not _PROGRAM.fullmatch(name) or is_data


def _granted(effects: Sequence[Effect], setting: Setting) -> Iterator[Statement]:
    for argv in dict.fromkeys(effect.via[0] for effect in effects if effect.via):
        yield Statement(Stance.GRANT, frozenset(), command=argv, rule=_RULE)
    for effect in dict.fromkeys(effects):
        if effect.privileged and effect.via:
            yield replace(about(effect, Stance.GRANT, _RULE), command=effect.via[0])
        if reach := _reach(effect, setting):
            yield Statement(Stance.GRANT, frozenset({(effect.kind, effect.action)}), reach, rule=_RULE)
        elif _is_plain(effect):
            yield about(effect, Stance.GRANT, _RULE)


def _reach(effect: Effect, setting: Setting) -> Reach | None:
    """The scope that the same order would have in words: `git push` grants what "push" does."""
    if len(effect.via) != 1:
        return None
    scope, argv = effect.scope, effect.via[0]
    if effect.kind in _ROUTINE:
        return Reach(
            repos=_if_spelled(scope.repo, argv),
            branches=_if_spelled(scope.branch, argv),
            remotes=frozenset({scope.remote}).intersection(argv),
            numbers=frozenset({scope.number} if scope.number.isdigit() else ()),
            flags=frozenset({scope.bypass} - {""}),
            checked_out=setting.branch,
        )
    if effect.kind in _BY_NAME and scope.name and effect.action != "run":
        return Reach(names=frozenset({scope.name.lower()}), environments=frozenset({scope.environment} - {""}))
    return None


def _if_spelled(value: str, argv: Sequence[str]) -> frozenset[str]:
    return frozenset({value} if value and any(value in word for word in argv) else ())


def _is_understood(effect: Effect) -> bool:
    return effect.privileged and effect.kind not in _OPAQUE


def _is_plain(effect: Effect) -> bool:
    """Whether it has a target and shows in the command itself or under one wrapper, as `sudo rm /opt/old` does."""
    scope = effect.scope
    placed = any((scope.name, scope.path, scope.host, scope.branch, scope.number, scope.environment))
    return placed and _is_understood(effect) and effect.kind is not Kind.SUDO and len(effect.via) <= 2


def _forbidden(command: str, stance: Stance, setting: Setting, spell: Spell) -> Iterator[Statement]:
    """A ban on `git push --force` is about the flag, and so is none on every push."""
    try:
        argv = tuple(word for word in shlex.split(command) if not _PLACEHOLDER.search(word))
    except ValueError:
        return
    if argv:
        yield Statement(stance, frozenset(), command=argv, rule=_RULE)
    if len(argv) > 1 and not any(word.startswith("-") for word in argv):
        effects = dict.fromkeys(spell(command, setting))
        yield from (about(effect, stance, _RULE) for effect in effects if _is_understood(effect))
