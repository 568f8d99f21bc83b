"""Running text that cannot be read."""

from effects.actor import Actor
from effects.code.values import UNKNOWN, derived
from effects.text import hole


def report_hidden(actor: Actor, code: str, name: str) -> None:
    """Record that code which cannot be read is run.

    It counts as a command whose name is that text, so fetched and decoded code are judged as in the shell.
    """
    origins = derived(code)
    actor.run([hole(name) if origins == UNKNOWN else origins])
