"""Calls of a program whose spec lists only part of what it can do.

Such a call is a read or local work only while none of its words points further than the spec accounts for.
"""

import re
from collections.abc import Iterator, Sequence

from effects import aim
from effects.programs.abbreviations import named_options
from effects.programs.environments import canonical_environment
from effects.programs.fields import snake_case
from effects.programs.matching import fits, only_reads, wrapped_at
from effects.programs.selection import MatchedCommand
from effects.programs.stray_targets import is_stray
from effects.programs.words import words
from effects.run_state import StatefulActor
from effects.text import Origin, labels
from policy.effect import PRODUCTION
from policy.kinds import Kind

_LEADING = 3  # operands that may still belong to the subcommand
_SUBCOMMAND = re.compile(r"[a-z][A-Za-z\d:_-]*")
_CODE = re.compile(r"^:?[!|]|\s\|\s|\w\(.*\)|^\(.*\)$|\$\(|`|\\write18|\b(?:exec|system) ", re.DOTALL)
_SWITCH = re.compile(r"/\w+(?:[:=].*)?")  # of Windows
_JUDGED = ("writes", "edits", "deletes", "requests", "sql", "shell", "database", "host")


def exceeds_spec(process: StatefulActor, selection: MatchedCommand) -> bool:
    """Whether the call says more than its spec accounts for. A read with an unlisted option becomes local work."""
    does, arguments = selection.match.does, selection.match.arguments
    if not does.get("effect", "write:").startswith(("read:", "write:")):
        return False
    start = wrapped_at(does.get("runs") or does.get("shell") or "")
    own = arguments.words[: len(arguments.words) - (0 if start is None else len(arguments.tail(start)))]
    listed = named_options(process.run_state.specs.program(selection.program) or {})
    unlisted = [option.name for option in arguments.options if option.name not in listed]
    if unlisted and only_reads(does):
        process.emit(Kind.WRITE, "run")
    judged = {value for key in _JUDGED for value in selection.all(str(does.get(key, "")))}
    read = selection.all(does.get("reads", ""))
    if not unlisted:  # else one of them may take a file for its output, or change the others in place
        judged.update(path for path in read if process.exists(path) is not False)
    values = [value for word in own for value in _values(word) if judged.isdisjoint((word, value))]
    takes_secret = "reads" not in does and start is None and labels(process.stdin or "", Origin.SECRET)
    return bool(
        takes_secret
        or any(map(_switches_on_more, unlisted))
        or (start is None and not (selection.match.rule and only_reads(does)) and _names_more(process, selection))
        or any(_points_away(process, value) or _is_code(process, value) for value in values)
        or any(_is_secret(process, value) for value in values if value not in read)
    )


def _values(word: str) -> Iterator[str]:
    """The word if it is no option, and what follows each equals sign in it."""
    if not word.startswith("-"):
        yield word
    yield from (part.partition(",")[0] for part in word.split("=")[1:])


def _switches_on_more(option: str) -> bool:
    said = snake_case(option.partition(":")[0].strip("-")).split("_")
    return said == ["run"] or (said[0] not in ("no", "skip") and not set(said).isdisjoint(words("partial")["switches"]))


def _names_more(process: StatefulActor, selection: MatchedCommand) -> bool:
    """Whether the subcommand, beyond what the rule spells out, has a verb or an environment that is not local."""
    match = selection.match
    skipped: Sequence[str] = match.words[:-1] if match.rule and "**" in match.rule.get("when", "") else ()
    leading = (word for word in (*skipped, *match.arguments.operands[:_LEADING]) if _SUBCOMMAND.fullmatch(word))
    said = {part for word in leading if not process.exists(word) for part in snake_case(word).split("_")}
    if not said.isdisjoint(words("partial")["verbs"]):
        return True
    builds = match.does.get("effect") == "write:build" or "build" in said
    return not builds and any(canonical_environment(word) in (PRODUCTION, "staging") for word in said)


def _points_away(process: StatefulActor, value: str) -> bool:
    """Whether it is a path outside the workspace and scratch, or another machine's address."""
    if fits("|".join(words("partial")["devices"]), value) or (_SWITCH.fullmatch(value) and not process.exists(value)):
        return False
    return is_stray(value, process) or aim.target_at(value) is not None


def _is_code(process: StatefulActor, value: str) -> bool:
    program, _, rest = value.partition(" ")
    is_command = bool(rest) and process.run_state.specs.knows(program)
    return (is_command or _CODE.search(value) is not None) and not process.exists(value)


def _is_secret(process: StatefulActor, value: str) -> bool:
    is_file = ("." in value or "/" in value) and process.view.places.is_secret(process.resolve(value))
    return is_file or bool(labels(value, Origin.SECRET))
