"""Parses a subcommand's options. Git takes any unambiguous start of a long one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from effects.data import table
from effects.programs.options import Arguments, parse


def parse_subcommand(name: str, words: Sequence[str]) -> Arguments:
    """Parse a subcommand's words.

    Long options come out in full, and a dry run that a later option turns off is left out.
    """
    declared, long_options = _options_of(name)
    end = words.index("--") if "--" in words else len(words)
    arguments = parse([*(_completed(word, long_options) for word in words[:end]), *words[end:]], declared)
    ended = max((each.position for each in arguments.options if each.name == "--no-dry-run"), default=-1)
    dry = ("--dry-run",) if name == "commit" else ("--dry-run", "-n")
    kept = (each for each in arguments.options if each.name not in dry or each.position > ended)
    return replace(arguments, options=tuple(kept))


def is_on(arguments: Arguments, option: str, short: str = "", default: bool = False) -> bool:
    """Whether a flag is set, going by the last of it and its --no- form."""
    given = [each.name for each in arguments.options if each.name in (option, short, f"--no-{option[2:]}")]
    return given[-1] in (option, short) if given else default


@cache
def _options_of(name: str) -> tuple[str, tuple[str, ...]]:
    """The declaration of those that take a value, and all the long ones with their --no- forms."""
    listed = [f"--{option}" for option in table("git/options").get(name, "").split()]
    with_values = [option[:-1] for option in listed if option.endswith("=")]
    names = [option.removesuffix("=") for option in listed]
    declared = " ".join([*with_values, table("git/git")["value_options"].get(name, "")])
    return declared, (*names, *(f"--no-{option[2:]}" for option in names))


def _completed(word: str, long_options: Sequence[str]) -> str:
    """A start that is ambiguous now may be plain to an older git, so it is never taken for a dry run."""
    start, equals, value = word.partition("=")
    if not start.startswith("--") or start in long_options:
        return word
    fitting = sorted((option for option in long_options if option.startswith(start)), key=_likelihood)
    return f"{fitting[0]}{equals}{value}" if fitting else word


def _likelihood(option: str) -> tuple[bool, int]:
    return option == "--dry-run", len(option)
