"""Commands that the user spells out, in backticks or bare."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.tokens import Token, token_of
from lexicon.turns import Setting
from lexicon.vocabulary import Vocabulary
from policy.effect import Effect
from policy.kinds import Kind
from policy.statement import Reach, Stance, Statement

Spell = Callable[[str, Setting], Sequence[Effect]]

RUN_VERBS = frozenset({"run", "execute", "use", "do", "try", "call", "invoke", "rerun", "re run", "type", "paste"})
_ENDS_COMMAND = (
    *("@filler", "@it", "@determiner", "@payload", "@standing", "@later", "@person", "@finite", "@code", "@myself"),
    *("for", "on", "in", "with", "from", "against", "at", "to", "yet", "anymore", "'s"),
)
_PLACEHOLDER = re.compile(r"<[\w -]+>|(?<![$@]){[\w-]+}")
_ROUTINE = frozenset({Kind.PUSH, Kind.COMMIT, Kind.PR, Kind.ISSUE, Kind.COMMENT, Kind.MERGE})
_LONGEST = 2000


def commands_in(clause: Clause, vocabulary: Vocabulary) -> list[str]:
    """The commands that a directive clause is about."""
    words = [
        token
        for token in clause.tokens
        if not (token.tags <= clause.frames or token.has("@filler", "@only")) or token.verb
    ]
    runs = clause.verb is not None and clause.verb.verb in RUN_VERBS
    found = [
        token.raw
        for before, token in zip([None, *words], words, strict=False)
        if _is_command(token)
        and (
            runs
            or before is None
            or before.has("with", "via", "using", "by", "running")
            or (clause.verb and token.has("@code") and _starts_with_program(token, clause))
        )
    ]
    if found:
        return found
    start = words.index(clause.verb) + 1 if runs and clause.verb in words else 0
    if (
        clause.mood is Mood.BAN
        and not clause.verb
        and [token.has("@program") for token in words if not token.has("@standing", "@ban")] == [True]
    ):
        return [clause.rest[0].raw]  # "no pytest"
    for place, token in enumerate(words[:-2]):
        tool, argument = words[place + 1 : place + 3]
        if (
            token.has("with", "using", "via")
            and (tool.has("@program") or tool.tags == {tool.text})
            and argument.has("@ident", "@flag")
        ):
            return _typed(words[place + 1 :])
    return _bare(words[start:], runs, vocabulary)


def _is_command(token: Token) -> bool:
    return token.has("@code") or (
        token.has("@literal")
        and (token.has("@program", "@flag") or token.raw.startswith("./") or token.raw.endswith(".sh"))
    )


def _starts_with_program(token: Token, clause: Clause) -> bool:
    """ "install it: `brew install jq`" names its command; "add `npm publish` to the script" does not."""
    return (
        token is clause.tokens[-1]
        and len(clause.rest) > 1
        and not clause.rest[-2].has("@preposition")
        and not clause.payload
        and clause.verb is not None
        and not clause.verb.has("@change", "add", "replace", "@remove", "@embed", "@look", "fix")
    )


def _bare(words: Sequence[Token], after_run: bool, vocabulary: Vocabulary) -> list[str]:
    if not words:
        return []
    first = words[0]
    script = first.has("@path") and (first.raw.startswith("./") or first.raw.endswith(".sh"))
    program = first.has("@program") or token_of(first.text.partition(" ")[0], vocabulary).has("@program")
    if not (script or (after_run and first.has("@runner", "@ident", "@flag")) or program):
        return []
    return [command for command in _typed(words) if after_run or " " in command or script]


def _typed(words: Sequence[Token]) -> list[str]:
    rest = takewhile(lambda token: not token.has(*_ENDS_COMMAND), words[1:])
    return [" ".join(token.raw for token in (words[0], *rest))]


def spelled(command: str, stance: Stance, setting: Setting, spell: Spell) -> Iterator[Statement]:
    """A command is granted as spelled, and so is each thing that it does, by whatever other command."""
    if len(command) > _LONGEST:
        return
    if stance is not Stance.GRANT:
        yield from _forbidden(command, stance, setting, spell)
        return
    effects = spell(_PLACEHOLDER.sub("$PLACEHOLDER", command), setting)
    for argv in dict.fromkeys(effect.via[0] for effect in effects if effect.via):
        yield Statement(stance, frozenset(), command=argv, rule="command")
    for effect in dict.fromkeys(effects):
        if effect.privileged and effect.via:
            yield replace(about(effect, stance, "command"), command=effect.via[0])
        if effect.kind in _ROUTINE and len(effect.via) == 1:
            yield Statement(stance, frozenset({(effect.kind, effect.action)}), _reach(effect, setting), rule="command")
        elif (
            effect.scope.name
            and len(effect.via) == 1
            and effect.kind in (Kind.DEPLOY, Kind.INSTALL, Kind.SERVICE)
            and effect.action != "run"
        ):
            scope = effect.scope
            reach = Reach(names=frozenset({scope.name.lower()}), environments=frozenset({scope.environment} - {""}))
            yield Statement(stance, frozenset({(effect.kind, effect.action)}), reach, rule="command")
        elif (
            effect.privileged
            and len(effect.via) <= 2
            and effect.kind not in (Kind.UNKNOWN, Kind.OBSCURED, Kind.SUDO)
            and _is_placed(effect)
        ):
            yield about(effect, stance, "command")


def about(effect: Effect, stance: Stance, rule: str) -> Statement:
    return Statement(stance, frozenset({(effect.kind, effect.action)}), effect=replace(effect, authored=0), rule=rule)


def _is_placed(effect: Effect) -> bool:
    scope = effect.scope
    return any((scope.name, scope.path, scope.host, scope.branch, scope.number, scope.environment))


def _reach(effect: Effect, setting: Setting) -> Reach:
    scope = effect.scope
    named = any(scope.branch and scope.branch in word for word in effect.via[0])
    return Reach(
        repos=frozenset({scope.repo} if scope.repo and any(scope.repo in word for word in effect.via[0]) else ()),
        branches=frozenset({scope.branch} if named else ()),
        remotes=frozenset({scope.remote} & set(effect.via[0])),
        numbers=frozenset({scope.number} if scope.number.isdigit() else ()),
        flags=frozenset({scope.bypass} - {""}),
        checked_out=setting.branch,
    )


def _forbidden(command: str, stance: Stance, setting: Setting, spell: Spell) -> Iterator[Statement]:
    try:
        argv = tuple(word for word in shlex.split(command) if not _PLACEHOLDER.search(word))
    except ValueError:
        return
    if not argv:
        return
    yield Statement(stance, frozenset(), command=argv, rule="command")
    if len(argv) > 1:
        for effect in dict.fromkeys(spell(command, setting)):
            if (
                effect.privileged
                and effect.kind not in (Kind.UNKNOWN, Kind.OBSCURED)
                and not any(word.startswith("-") for word in argv)
            ):
                yield about(effect, stance, "command")
