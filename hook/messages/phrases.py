"""Effects and statements in plain words, from the templates in phrases.toml."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from effects.data import load_toml
from effects.programs.environments import environment_of
from effects.text import shown
from hook.store.masking import mask
from policy.effect import PRODUCTION, Effect, Mark, Scope
from policy.invocation import takes_any_arguments
from policy.kinds import ACTIONS, PRIVILEGED, Kind
from policy.statement import Source, Stance, Statement

LONGEST_NAME = 100

_PART = re.compile(r"\[([^\]]*)\]|([^\[]+)")
_FIELD = re.compile(r"\{(\w+)\}")
_MOST_KINDS = 3
_MOST_PATTERNS = 3
_ALL_SORTS = {
    Kind.PUSH,
    Kind.DELETE,
    Kind.DEPLOY,
    Kind.DATABASE,
    Kind.MESSAGE,
    Kind.INSTALL,
}  # only a catch-all has these


def act(effect: Effect, home: str = "") -> str:
    """What an effect does, as an order: "push to main (origin)"."""

    def value(field: str) -> str:
        return _value(effect, field, home)

    def part(match: re.Match[str]) -> str:
        fitting = (option for option in (match[1] or match[2]).split("|") if all(map(value, _FIELD.findall(option))))
        return _FIELD.sub(lambda field: value(field[1]), next(fitting, ""))

    return with_circumstances(_PART.sub(part, template_of(effect.kind, effect.action)), effect, home)


def with_circumstances(order: str, effect: Effect, home: str) -> str:
    """The order with what always has to be named: another machine or repository, production, and a skipped check."""
    is_foreign, is_far = Mark.FOREIGN in effect.marks, Mark.FAR in effect.marks and effect.privileged
    is_production = effect.privileged and PRODUCTION == effect.scope.environment != environment_of(order)
    parts = (("on", "host", is_far), ("in", "repo", is_foreign), ("in", "environment", is_production))
    for preposition, field, applies in (*parts, ("with", "bypass", True)):
        if applies and (value := _value(effect, field, home)) not in order:
            order += f" {preposition} {value}"
    return order


def template_of(kind: Kind, action: str) -> str:
    template: str = _templates()[kind].get(action, _templates()[kind]["any"])
    return template


def _value(effect: Effect, field: str, home: str) -> str:
    text: str = (effect.action or "change") if field == "action" else getattr(effect.scope, field)
    if field in ("path", "repo") and home and (text + "/").startswith(home + "/"):
        text = "~" + text.removeprefix(home)
    return cut(text, LONGEST_NAME)


def phrase(statement: Statement, home: str = "", about: Kind | None = None) -> str:
    """What a statement speaks of: "push to fix/login". With `about`, only that kind, if it is among its kinds.

    An unsure statement is told by its kinds alone, and a grant only as far as both readers agree.
    """
    if not statement.is_sure:
        return _unsure(statement)
    if statement.stance is Stance.GRANT and statement.span.attested:
        statement = replace(statement, acts=statement.span.attested)
    if statement.verbatim or takes_any_arguments(statement):
        return cut(statement.words, LONGEST_NAME)
    if statement.means:
        return f"use {cut(statement.means.name, LONGEST_NAME)}"
    if statement.command:
        return f"run `{cut(' '.join(statement.command), LONGEST_NAME)}`"
    if effect := statement.effect:
        if statement.source is Source.APPROVAL and effect.scope.work_tree:
            effect = replace(effect, scope=Scope(path=f"{effect.scope.work_tree}/"), marks=Mark.NONE)
        return act(effect, home)
    kinds = {kind for kind, _ in statement.acts}
    # A grant of a write changes nothing unless a ban stood before it.
    chosen = kinds & {about} or (kinds & PRIVILEGED if statement.stance is Stance.GRANT else kinds) or kinds
    is_of_files = statement.reach.paths and statement.speaks_of(Kind.WRITE, "edit") and len(chosen) > 1
    if chosen >= _ALL_SORTS or (is_of_files and statement.stance is not Stance.GRANT):
        return _anything(statement, home)
    if statement.reach.environments:  # local work is in none
        chosen = chosen & PRIVILEGED or chosen
    acts = list(dict.fromkeys(act(_typical(statement, kind), home) for kind in Kind if kind in chosen))
    return joined([one for one in acts if not any(other.startswith(f"{one} ") for other in acts)])


def cut(text: str, longest: int) -> str:
    """One masked line. Masking sees more than is kept, so that the cut leaves no half of a secret behind."""
    text = text and " ".join(mask(shown(text[: 10 * longest])).split())
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def joined(acts: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(acts[:-1]), *acts[-1:])))


def _unsure(statement: Statement) -> str:
    kinds = {kind for kind, _ in statement.acts}
    if statement.stance is Stance.GRANT:
        kinds = (kinds & PRIVILEGED or kinds) - {Kind.GUARD, Kind.OBSCURED}
    named = ", ".join(kind for kind in Kind if kind in kinds) if len(kinds) <= _MOST_KINDS else "several kinds"
    return f"unsure: {named or 'a command'}"


def _anything(statement: Statement, home: str) -> str:
    """A statement about nearly every kind is told by its target."""
    targets = ", ".join(filter(None, (_named(facet) for facet in statement.reach.facets.values())))
    targets = cut(targets.replace(f"{home}/", "~/") if home else targets, LONGEST_NAME)
    if statement.speaks_of(Kind.WRITE, "edit"):
        return f"edit or otherwise change {targets}" if targets else "change anything"
    return f"do anything privileged to {targets}" if targets else "do anything privileged"


def _named(*facets: frozenset[str]) -> str:
    """A pattern for paths is told by its last part, since the rest only places it."""
    words = sorted(word for facet in facets for word in facet if word.isprintable() and word)
    if plain := [word for word in words if "*" not in word]:
        return ", ".join(plain)
    patterns = {word.rpartition("/")[2] if word.startswith(("/", "*/")) else word for word in words}
    plainest = sorted(patterns, key=lambda pattern: (not pattern.isalpha(), pattern))
    return ", ".join(plainest[:_MOST_PATTERNS]) + " and the like" * (len(plainest) > _MOST_PATTERNS)


def _typical(statement: Statement, kind: Kind) -> Effect:
    reach = statement.reach
    on_a_branch = kind in (Kind.PUSH, Kind.COMMIT) and statement.stance is Stance.GRANT
    implied = (reach.checked_out or ("unprotected branches" if kind is Kind.PUSH else "")) if on_a_branch else ""
    scope = Scope(
        branch=_named(reach.branches) or implied,
        number=_named(reach.numbers),
        host=_named(reach.hosts),
        path=_named(reach.paths),
        environment=_named(reach.environments),
        name=_named(reach.names, reach.versions),
        system=_named(reach.systems),
    )
    whole = (kind, "") in statement.acts and kind not in (Kind.DEPLOY, Kind.MERGE)
    scope = scope if scope.host or kind is not Kind.REMOTE else replace(scope, host=scope.environment or scope.name)
    return Effect(kind, "" if whole else next(a for a in ACTIONS[kind] if statement.speaks_of(kind, a)), scope)


@cache
def _templates() -> dict[str, Any]:
    return load_toml(Path(__file__).with_name("phrases.toml"))
