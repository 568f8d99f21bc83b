"""Programs with no spec that the project builds or depends on."""

from collections.abc import Sequence
from itertools import takewhile

from effects.actor import Actor
from effects.code.verbs import words_of
from effects.programs.words import words
from effects.project import is_third_party
from effects.tasks.manifests import entry_point
from effects.tasks.names import guess
from policy.effect import Scope
from policy.kinds import Kind

_LEADING = 2  # operands that may be a subcommand


def run(name: str, args: Sequence[str], actor: Actor) -> None:
    """Record what it does. Somebody else's program is local work only while none of its words reaches further."""
    guess(name, actor, args, subcommand=args)
    entry_point(name, args, actor)
    if _reaches_out(name, args) and is_third_party(actor, name):
        actor.emit(Kind.UNKNOWN, "program", Scope(name=name, context=tuple(args[:_LEADING])), rule="task.name")


def _reaches_out(name: str, args: Sequence[str]) -> bool:
    own, lists = list(takewhile(lambda word: word != "--", args)), words("overreach")
    if not {"--help", "-h", "--dry-run"}.isdisjoint(own):
        return False
    subcommand = takewhile(lambda word: word.replace("-", "").replace(":", "").isalpha() and word[0] != "-", own)
    options = [word.partition("=")[0] for word in own if word.startswith("--") and not word.startswith("--no-")]
    said = set(words_of(" ".join((name, *list(subcommand)[:_LEADING]))))
    return (
        not said.isdisjoint((*lists["subcommands"], *lists["drastic"], *lists["places"]))
        or not set(words_of(" ".join(options))).isdisjoint(lists["places"])
        or any(option in lists["switches"] for option in options)
    )
