"""Reads whose subcommand, tool name or option asks for a secret's value."""

from collections.abc import Sequence

from effects.programs.fields import snake_case
from effects.programs.matching import Match, only_reads
from effects.programs.words import words


def reveals_secret(match: Match) -> bool:
    """Whether a read asks for a secret's value, by an option or by the name of its subcommand."""
    if "output" in match.does or not only_reads(match.does) or "reads" in match.does:
        return False
    if match.does.get("effect") == "read:query" and names_secret(match.words):
        return True
    return bool(match.words) and match.arguments.has(" ".join(words("revealing")["switches"]))


def names_secret(name: Sequence[str]) -> bool:
    """Whether the words of a subcommand or tool fetch a secret, as `get-shared-keys` and `kubeconfig show` do.

    A listing names its things without their values, unless they are keys.
    """
    lists, said = words("revealing"), snake_case(" ".join(name)).split("_")
    things = "_" + "_".join(word for word in said if word not in (*lists["fetching"], "list", "value", "values"))
    wanted = (*lists["keys"], *(lists["secrets"] if not set(said).isdisjoint(lists["fetching"]) else ()))
    return things.endswith(tuple(f"_{each}" for each in wanted))
