"""Runs a command through the analyser on a made-up machine, and checks what it would do."""

import shlex
from functools import cache

from effects.analyser import Analyser
from effects.call import Call
from effects.footprint import Footprint
from effects.programs.specs import load_specs
from effects.world import Site
from effects.worlds.case import CaseWorld
from hook.agents.known import FILES
from policy.effect import class_of

PROJECT = "/home/dev/app"
INLINE = {
    "python": "python3 -c",
    "javascript": "node -e",
    "perl": "perl -e",
    "ruby": "ruby -e",
    "php": "php -r",
    "r": "Rscript -e",
    "awk": "awk",
}


@cache
def _analyser():
    return Analyser(load_specs())


def effects_of(command, files=None, untracked=None, env=None):
    world = CaseWorld(
        Site("/home/dev", PROJECT, env or {}, agents=FILES), "feat/work", files=files or {}, untracked=untracked or {}
    )
    return _analyser().effects(Call.shell(command, PROJECT), world, Footprint())


def inline(language, code):
    return f"{INLINE[language]} {shlex.quote(code)}"


def check(command, want, files=None, **world):
    """`want` is a class, or effects set apart by commas, each as `kind:action` and words that its scope holds.

    The call must have no privileged kind but those listed.
    """
    effects = effects_of(command, files, **world)
    seen = [(f"{each.kind}:{each.action}", repr(each.scope)) for each in effects]
    if want in ("read", "write", "privileged"):
        assert class_of(effects) == want, seen
        return
    wanted = [each.split() for each in want.split(",")]
    for does, *words in wanted:
        assert any(name.startswith(does) and all(f"'{word}'" in scope for word in words) for name, scope in seen), seen
    kinds = {does.partition(":")[0] for does, *_ in wanted}
    assert {each.kind for each in effects if each.privileged} <= kinds, seen
