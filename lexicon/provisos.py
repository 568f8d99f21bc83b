"""What a standing rule in set words leaves out of the commands that it names."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from effects.data import load_toml
from effects.programs.fields import snake_case
from effects.programs.words import all_words
from policy.effect import Effect, Mark
from policy.invocation import invocation
from policy.kinds import Kind
from policy.statement import Bearing

_COVERED = Bearing(1.0, certain=True)
_PLAIN_WORD = re.compile(r"[\w:-]+")


@dataclass(frozen=True, slots=True)
class Harmless:
    """Only the uses of an unknown program that show no sign of removing, sending, revealing or running something."""

    def bearing(self, effect: Effect) -> Bearing | None:
        is_a_wrapper = not set(invocation(effect)[1:]).isdisjoint(_data()["wrapped"].split())
        return None if is_a_wrapper or Mark.DRASTIC in effect.marks or is_harmful(effect) else _COVERED


@dataclass(frozen=True, slots=True)
class Container:
    """Only the existing container of this name. `docker run` can put anything under it."""

    name: str

    def bearing(self, effect: Effect) -> Bearing | None:
        return _COVERED if effect.scope.name == self.name and invocation(effect)[1:2] == (effect.action,) else None


def is_harmful(effect: Effect) -> bool:
    """Whether the words of an unknown command or tool show that it may remove, send, reveal or run something.

    A spec has accounted for the options of a command that it knows, so only its other words count.
    """
    if effect.kind not in (Kind.UNKNOWN, Kind.EXTERNAL):
        return False
    listed, (program, *arguments) = _data(), invocation(effect)
    plain = [word for word in arguments if _PLAIN_WORD.fullmatch(word.partition("=")[0])]
    telling = [word.partition("=")[0] for word in plain if effect.kind is Kind.UNKNOWN or not word.startswith("-")]
    said = set(re.findall("[a-z]+", " ".join(map(snake_case, (program, *telling)))))
    if not effect.via and not said.isdisjoint(listed["code_tools"]):
        return True
    first = arguments[0] if arguments else ""
    runs_code = first in listed["code_options"] or first.endswith(tuple(listed["code_suffixes"]))
    return runs_code or not said.isdisjoint(_harmful_words())


@cache
def _harmful_words() -> frozenset[str]:
    shared = all_words("verbs", "reaching", "revealing") | all_words("drastic", "removing", "sending")
    return shared.union(_data()["harmful"].split())


@cache
def _data() -> dict[str, Any]:
    return load_toml(Path(__file__).with_name("provisos.toml"))
