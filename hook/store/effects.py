"""Effects as JSON. Fields and marks go by name, so that a later sayso with more of them reads the same effect."""

from collections.abc import Callable
from dataclasses import fields
from functools import reduce
from operator import or_

from hook.jsonl import Json
from policy.effect import Effect, Mark, Scope
from policy.kinds import Kind


def effect_json(effect: Effect, clean: Callable[[str], str]) -> Json:
    """What an effect does, with `clean` applied to each text."""
    values = ((part.name, getattr(effect.scope, part.name)) for part in fields(Scope))
    scope = {name: clean(value) if isinstance(value, str) else [*map(clean, value)] for name, value in values if value}
    marks = [str(mark.name).lower() for mark in effect.marks]
    return {"kind": effect.kind.value, "action": effect.action, "scope": scope, "marks": marks}


def whole_effect_json(effect: Effect) -> Json:
    """Also how it came about, with nothing masked or cut."""
    return effect_json(effect, str) | {"via": effect.via, "rule": effect.rule, "authored": effect.authored}


def parse_effect(stored: Json) -> Effect:
    scope: Json = {name: tuple(value) if isinstance(value, list) else value for name, value in stored["scope"].items()}
    return Effect(
        Kind(stored["kind"]),
        stored["action"],
        Scope(**scope),
        reduce(or_, (Mark[name.upper()] for name in stored["marks"]), Mark.NONE),
        tuple(map(tuple, stored.get("via", ()))),
        stored.get("rule", ""),
        stored.get("authored", 0),
    )
