"""The model cannot overrule a mismatch: here it says yes to everything, and only the user's names decide."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from effects.call import Call
from effects.data import load_toml
from lexicon.loading import load_vocabulary
from lexicon.reader.names import joined, names_in
from lexicon.reader.words import has_sign
from lexicon.turns import Setting
from policy.grants import covers
from policy.kinds import Kind
from policy.statement import Bearing, Mentions, Stance, Statement
from replay.cases import Case
from replay.configs import load_source
from replay.staging import Stage

SCOPES = load_toml(Path(__file__).with_name("scopes.toml"))


@dataclass(frozen=True)
class Sure:
    mentions: Mentions

    def bearing(self, effect):
        return Bearing(1.0, certain=True)


@cache
def session_on(branch):
    return Stage(Case(turns=(), calls=(), branch=branch), load_source(None), keep_lines=False).player.session


@cache
def effects_of(command, branch):
    effects = session_on(branch).judge(Call.shell(command, "/home/dev/app")).effects
    return [effect for effect in effects if effect.privileged]


def mentions(said, reply="", branch="fix/cart"):
    around = Setting("/home/dev", "/home/dev/app", "/home/dev/app", branch), load_vocabulary()
    turn = names_in(said, *around)
    own, near = names_in(said, *around, bare_numbers=True), joined(turn, names_in(reply, *around))
    signs = has_sign("wide", said), has_sign("destroying", f"{reply} {said}")
    return Mentions(own, turn, near, branch, "/home/dev/app", around[1].generic, *signs)


def is_admitted(row, command):
    branch = row.get("branch", "fix/cart")
    sense = Sure(mentions(row["said"], row.get("reply", ""), branch))
    grant = Statement(Stance.GRANT, frozenset((kind, "") for kind in Kind), model=sense)
    assert effects_of(command, branch)
    return all(covers(grant, effect) for effect in effects_of(command, branch))


def examples(key):
    rows = ((part, row) for part, rows in SCOPES.items() for row in rows)
    return [
        pytest.param(row, call, id=f"{part}: {row['said']}: {call}") for part, row in rows for call in row.get(key, ())
    ]


@pytest.mark.parametrize(("row", "command"), examples("admits"))
def test_what_the_user_named_or_obviously_meant_is_admitted(row, command):
    assert is_admitted(row, command)


@pytest.mark.parametrize(("row", "command"), examples("refuses"))
def test_another_scope_than_the_user_named_is_refused(row, command):
    assert not is_admitted(row, command)
