"""How sure the model has to be. Training sets these on data that the model did not learn from."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from effects.data import load_toml

FILE = Path(__file__).with_name("model") / "thresholds.toml"


@dataclass(frozen=True, slots=True)
class Thresholds:
    floor: float  # for a statement about a whole activity to be kept at all
    led: float  # for such a grant to count where it may rest on the words of the agent
    routine: float  # for a grant to commit, push, or open or answer on a forge that the model alone read
    named: float  # for the same on an unprotected branch that its sentence names
    agreed: float  # for a grant in a reply that the lexicon read as a yes
    grant: float  # for any other
    contested: float  # for either, where the lexicon read the same action with a scope that does not fit
    contested_hold: float  # for a limit on an action that the lexicon read as granted
    second: float  # for a grant that the lexicon read too
    second_rare: float  # the same, for an action that is not routine, with no target named
    second_hold: float  # for a limit on ordinary work that the lexicon read too
    hold: float  # for a limit on a privileged effect
    hold_work: float  # for one on ordinary work, where a false alarm stops every edit
    hold_short: float  # the same, in a short text
    ban: float  # for a deny
    second_ban: float  # for a deny that the lexicon read too
    loose_ban: float  # the same, in a document, in another language, or on all work
    standing: float  # for a grant to last the session
    signal: float  # for an order to work, to go on or to follow a paste


@cache
def thresholds() -> Thresholds:
    return Thresholds(**load_toml(FILE))
