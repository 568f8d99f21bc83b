"""How much code is followed, beside the limits on every call in `effects.limits`."""

from effects.actor import Actor
from policy.effect import Scope
from policy.kinds import Kind

MAX_STEPS = 100_000  # syntax nodes evaluated in one process
MAX_FILES = 40  # local modules that one process imports, or files that one task runner includes
MAX_CALL_DEPTH = 24
MAX_TASKS = 500  # tasks that one runner visits

# Past these, values are merged and loops run once. That loses detail and no effect.
MAX_OPTIONS = 256
MAX_DATA_ITEMS = 32
EXACT_STEPS = 2_000

# Past this many steps, the project's own modules are followed only where the script itself calls them. An application
# is too large to follow to its end on every run, and what is not seen in a project's files stays a write.
MODULE_STEPS = 3_000
CHARACTERS_PER_STEP = 40  # parsing counts too


def report_limit(actor: Actor, name: str) -> None:
    actor.emit(Kind.OBSCURED, "limit", Scope(name=name), rule="code.limit")
