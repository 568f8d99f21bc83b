import json
from dataclasses import fields, replace

from hook.store.effects import parse_effect, whole_effect_json
from policy.effect import Effect, Mark, Scope
from policy.kinds import Kind


def test_every_field_and_mark_survives_storage():
    scope = replace(Scope(**{part.name: part.name for part in fields(Scope)}), context=("shop", ""))
    effect = Effect(Kind.PUSH, "push", scope, ~Mark.NONE, (("make", "ship"), ("git", "push")), "git", 3)
    assert all(getattr(effect, part.name) != part.default for part in fields(Effect))
    assert parse_effect(json.loads(json.dumps(whole_effect_json(effect)))) == effect


def test_an_effect_that_was_stored_with_fewer_fields_still_reads():
    stored = {"kind": "push", "action": "push", "scope": {"branch": "main"}, "marks": ["protected"]}
    assert parse_effect(stored) == Effect(Kind.PUSH, "push", Scope(branch="main"), Mark.PROTECTED)
