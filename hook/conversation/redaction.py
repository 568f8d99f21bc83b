"""Secrets travel: from a prompt into a command, and from an assignment into the words that it expands to.

Where they arrive nothing shows what they are, so they are hidden by value in all that is said or kept about a call.
"""

import shlex
from collections.abc import Iterable
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

from effects.call import Call
from hook.conversation.recall import Effects
from hook.store.decisions import subject
from hook.store.masking import hide, is_distinct, mask, secrets_in
from policy.effect import Effect, Scope
from policy.verdict import Finding, Verdict

_MOST_KNOWN = 200
_SHORTEST = 6  # characters; a shorter value in a sentence is more likely a word of it
_TARGETS = ("repo", "branch", "remote", "environment")  # `TOKEN=main` must not hide where a push goes


class Secrets:
    """The latest that a conversation has shown."""

    def __init__(self) -> None:
        self._values: dict[str, None] = {}

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(self._values)

    def add(self, values: Iterable[str]) -> None:
        if new := dict.fromkeys(values):
            self._values = dict.fromkeys([*(self._values | new)][-_MOST_KNOWN:])

    def learn(self, words: str) -> None:
        """Take note of the secrets in what the user said."""
        self.add(value for value in secrets_in(words) if len(value) >= _SHORTEST or value.isdecimal())

    def mask(self, text: str) -> str:
        return hide(mask(text), self._values)


class Redaction:
    """Hides the conversation's secrets and one call's own. They are looked for when first needed."""

    def __init__(self, known: Secrets, call: Call, effects: Effects = ()) -> None:
        self._known, self._call, self._effects = known, call, effects

    def text(self, text: str) -> str:
        return hide(text, self._values)

    def data(self, value: Any) -> Any:
        """A JSON value with each of its texts masked."""
        if isinstance(value, dict):
            return {key: self.data(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.data(item) for item in value]
        return self.text(mask(value)) if isinstance(value, str) else value

    def effects(self, effects: Effects) -> Effects:
        return tuple(map(self._effect, effects)) if effects and self._values else effects

    def verdict(self, verdict: Verdict) -> Verdict:
        return Verdict(tuple(map(self._finding, verdict.findings))) if self._values else verdict

    @cached_property
    def _values(self) -> tuple[str, ...]:
        followed = {command for effect in self._effects if effect.privileged for command in effect.via[1:]}
        own = secrets_in("\n".join((subject(self._call.tool, self._call.input), *map(shlex.join, followed))))
        self._known.add(filter(is_distinct, own))
        return tuple({*own, *self._known.values})

    def _finding(self, finding: Finding) -> Finding:
        if statement := finding.statement:
            span = replace(statement.span, answers=self.text(statement.span.answers))
            statement = replace(statement, words=self.text(statement.words), span=span)
        return replace(finding, effect=self._effect(finding.effect), statement=statement)

    def _effect(self, effect: Effect) -> Effect:
        scope = {part.name: self._part(part.name, getattr(effect.scope, part.name)) for part in fields(Scope)}
        via = tuple(tuple(map(self.text, command)) for command in effect.via)
        return replace(effect, scope=Scope(**scope), via=via)

    def _part(self, name: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self.text, value))
        if not (value and isinstance(value, str)):
            return value
        return hide(mask(value), filter(is_distinct, self._values)) if name in _TARGETS else self.text(value)
