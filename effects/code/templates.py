"""Filling the templates of the call table, such as `{path|0}` or `--base={base}`, from a call's arguments."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from effects.code.values import UNKNOWN, Names, Ref, Value, concatenate

_FIELD = re.compile(r"\{([^{}]+)\}")


@dataclass(frozen=True, slots=True)
class CallSite:
    """One call of a library function."""

    name: str
    receiver: Value
    args: Sequence[Value]
    named: Names
    getenv: Callable[[str], Value]

    def fill(self, template: Value) -> Value:
        """The template with this call's values in its fields.

        A template that is one field gives that value as it is, and None if it is missing.
        """
        if isinstance(template, list):
            return [self.fill(word) for word in template]
        if not isinstance(template, str):
            return template
        pieces: list[Value] = _FIELD.split(template)
        pieces[1::2] = values = [self._field(spec) for spec in pieces[1::2]]
        if len(pieces) == 3 and not pieces[0] and not pieces[2]:
            return values[0]
        if template.startswith("-") and any(value is None for value in values):
            return None
        return concatenate(UNKNOWN if piece is None else piece for piece in pieces)

    def keywords(self) -> Names:
        """The named arguments, and the fields of the option objects that other languages pass in their place."""
        found: Names = {}
        for arg in self.args:
            found |= arg.slots if isinstance(arg, Ref) else arg if isinstance(arg, dict) else {}
        return found | self.named

    def _field(self, spec: str) -> Value:
        choices, has_default, default = spec.partition("=")
        keys = choices.split("|")
        slots = self.receiver.slots if isinstance(self.receiver, Ref) else {}
        for source in (self._argument, slots.get, self._variable):
            for key in keys:
                if (value := source(key)) is not None:
                    return value
        return default if has_default else None

    def _argument(self, key: str) -> Value:
        if key.isdecimal():
            return self.args[int(key)] if int(key) < len(self.args) else None
        if key.endswith("*") and key[:-1].isdecimal():
            return list(self.args[int(key[:-1]) :])
        if key.startswith("@"):
            return self.name.split(".")[-len(key) :][0]
        if key == "self":
            return self.receiver
        return self.named if key == "named" else self.keywords() if key == "options" else self.keywords().get(key)

    def _variable(self, key: str) -> Value:
        return self.getenv(key[1:]) if key.startswith("$") else None
