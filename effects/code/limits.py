"""How much code is followed, beside the limits on every call in `effects.limits`."""

from effects.actor import Actor
from policy.effect import Scope
from policy.kinds import Kind

MAX_STEPS = 100_000  # syntax nodes evaluated in one process
MAX_FILES = 40  # local modules that one process imports, or files that one task runner includes
MAX_MODULES = 150  # the same, for modules of the project
MAX_SCANNED = 1_000  # files searched for signs of an effect
CHEAP_WAYS = 16  # variants of one operation on text or lists that count as a step
MAX_CALL_DEPTH = 24
MAX_TASKS = 500  # tasks that one runner visits

# Past these, values are merged and loops run once. That loses detail and no effect.
MAX_OPTIONS = 256
MAX_DATA_ITEMS = 32
EXACT_STEPS = 2_000

# Past this many steps, a function is skipped if neither its module nor any that it imports has a sign of an effect.
MODULE_STEPS = 3_000
SHORT_FUNCTION = 12  # lines; one that is shorter is followed all the same
CHARACTERS_PER_STEP = 40  # of a Makefile


def report_limit(actor: Actor, name: str) -> None:
    actor.emit(Kind.OBSCURED, "limit", Scope(name=name), rule="code.limit")
