"""Which rules of a spec fit a command line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache

from effects.programs.abbreviations import named_options, parse_by
from effects.programs.options import Arguments, Option
from effects.programs.schema import Behaviour, Placing, Spec, SpecRule
from effects.programs.second_verbs import name_changes
from effects.programs.words import words

_INHERITED = frozenset(Placing.__annotations__)
OPERANDS = re.compile(r"\$(?:@|(-?\d+)(\.\.(-\d+)?)?)")
_VERB = re.compile(r"[a-z][a-z-]*")
_LOOK: Behaviour = {"effect": "read:look"}
_UNACCOUNTED: Behaviour = {"effect": "unknown:program", "name": "$0"}


@dataclass(frozen=True, slots=True)
class Match:
    does: Behaviour  # with what it inherits
    arguments: Arguments  # less the subcommand
    words: tuple[str, ...] = ()  # the subcommand, as typed
    rule: SpecRule | None = None
    positions: tuple[int, ...] = ()  # of the subcommand's words on the command line


def matches(spec: Spec, argv: Sequence[str], fields: Arguments | None = None) -> list[Match]:
    """The rules that add to the outcome, then the one that decides it. `fields` stands in for parsing `argv`."""
    found = list(_fitting(spec, argv, fields))
    if not fields and only_reads(found[-1].does):
        found = _other_reading(spec, argv, found[-1]) or found
    last = found[-1]
    if not fields and _asks_for_help(spec, last):
        return [Match(_LOOK, last.arguments)]
    if holds(last.does.get("dry_run", ""), last.arguments):
        return [Match(_LOOK, last.arguments, last.words)]
    if (
        not fields
        and only_reads(last.does)
        and last.rule
        and "*" in last.rule.get("when", "")
        and name_changes(last.words[-1])
    ):
        return [Match(_UNACCOUNTED, last.arguments), *found]
    if not fields and only_reads(last.does) and _is_unlisted_in_group(spec, last):
        return [Match(_UNACCOUNTED, last.arguments), *found]
    if "flags" in spec and last.arguments.options and only_reads(last.does):
        typed = {option.name for option in last.arguments.options if not option.name[1:].isdigit()}
        if not typed <= named_options(spec):
            return [Match(_UNACCOUNTED, last.arguments), *found]
    return found


def _fitting(spec: Spec, argv: Sequence[str], fields: Arguments | None, more_options: str = "") -> Iterator[Match]:
    arguments = fields or parse_by(spec, argv, more_options)
    first = arguments.operands[0].lower() if arguments.operands else ""
    for rule in spec.get("rules", ()):
        when = rule.get("when", "")
        if (openers := _openers(when)) and first not in openers:
            continue
        taken = _subcommand(when, arguments.operands)
        own = arguments
        if taken is not None and "value_options" in rule and not fields:
            own = parse_by(spec, argv, f"{more_options} {rule['value_options']}")
            taken = _subcommand(when, own.operands)
        if taken is None or not _fits(rule, rest := _own_options(rule, _without(own, taken))):
            continue
        if "**" in when and not fields and only_reads(rule) and not _is_verb(spec, own, taken[-1]):
            continue
        if not when and "effect" in spec and not fields and only_reads(rule) and _also_changes(spec, rule, rest):
            continue
        does: Behaviour = {key: value for key, value in spec.items() if key in _INHERITED} | rule  # type: ignore[assignment]
        typed, positions = tuple(own.operands[at] for at in taken), tuple(own.positions[at] for at in taken)
        yield Match(does, rest, typed, rule, positions)
        if not rule.get("also"):
            return
    yield Match(spec, _own_options(spec, arguments))


@lru_cache(maxsize=8192)
def _openers(when: str) -> frozenset[str]:
    """The words that this subcommand can start with, or none if they cannot be listed."""
    first = "".join(when.split()[:1])
    literals, globs = _alternatives(first)
    return frozenset() if globs or first in ("", "$") else literals


def only_reads(does: Behaviour) -> bool:
    return does.get("effect", "read:" if "reads" in does else "").startswith("read:")


def _is_unlisted_in_group(spec: Spec, match: Match) -> bool:
    """Whether a read names only a group of subcommands, and the word after it is not known to look."""
    if len(match.words) != 1 or not match.rule or "given" in match.rule or "output" in match.does:
        return False
    group, verb, verbs = match.words[0].lower(), "".join(match.arguments.operands[:1]), words("verbs")
    looking = (*verbs["looking"], *verbs["other"], *verbs["looking_in_group"])
    follows = match.arguments.positions[:1] == (match.positions[0] + 1,)
    if not follows or not _VERB.fullmatch(verb) or group in looking or verb.partition("-")[0] in looking:
        return False
    subcommands = (rule.get("when", "").split() for rule in spec.get("rules", ()))
    return any(len(each) > 1 and group in each[0].split("|") for each in subcommands)


def _also_changes(spec: Spec, rule: SpecRule, arguments: Arguments) -> bool:
    """Whether a program that is privileged by default has an option named for a change, beside one that looks."""
    if spec["effect"].startswith(("read:", "write:")) or arguments.has("--no-act --dry-run --pretend"):
        return False
    verbs = (
        option.name[2:].partition("-")[0] for option in arguments.options if option.name not in str(rule.get("given"))
    )
    return any(verb in words("verbs")["option_verbs"] for verb in verbs)


def _is_verb(spec: Spec, arguments: Arguments, at: int) -> bool:
    """Whether the operand that `**` skipped to is neither an option's value nor the operand of a changing verb."""
    if any(arguments.positions[0] < option.position < arguments.positions[at] for option in _open_options(arguments)):
        return False
    earlier = arguments.operands[:at]
    verbs = words("verbs")
    if (at > 1 and earlier[-1] in (*verbs["reaching"], *verbs["changing"])) or (
        at and earlier[-1].partition("-")[0] in verbs["never_groups"]
    ):
        return False
    searching = (
        rule for rule in spec.get("rules", ()) if rule.get("when", "").startswith("**") and "given" not in rule
    )
    return not any(_subcommand(rule["when"], earlier) for rule in searching if not only_reads(rule))


def _open_options(arguments: Arguments) -> Iterator[Option]:
    """The options that the spec does not declare, any of which may take the next word as its value."""
    return (each for each in arguments.options if each.value is None and each.name not in arguments.spellings)


def _other_reading(spec: Spec, argv: Sequence[str], match: Match) -> list[Match]:
    """The rules that fit if a word of the subcommand is really an option's value, should they do more than read."""
    doubtful = [option.name for option in _open_options(match.arguments) if option.position + 1 in match.positions]
    if not doubtful:
        return []
    other = list(_fitting(spec, argv, None, " ".join(doubtful)))
    rule = other[-1].rule
    return other if rule and rule.get("when", "*").split()[-1] != "*" and not only_reads(other[-1].does) else []


def holds(condition: str, arguments: Arguments) -> bool:
    """Whether any term holds: `always`, an option or operand that is there, or one whose value fits `=PATTERN`."""
    for term in condition.split():
        subject, equals, pattern = term.partition("=")
        if subject == "always":
            return True
        if equals:
            values = operands(subject, arguments) if subject[0] == "$" else arguments.values(subject)
            if any(fits(pattern, value) for value in values):
                return True
        elif operands(subject, arguments) if subject[0] == "$" else arguments.has(subject):
            return True
    return False


def operands(selector: str, arguments: Arguments) -> Sequence[str]:
    """The operands that a selector stands for.

    `$@` is all operands, `$2` the second, `$-1` the last, `$2..` the second on, and `$1..-2` all but the last.
    """
    if selector == "$0":
        return (arguments.program,)
    found = OPERANDS.fullmatch(selector)
    if not found:
        return ()
    if not found[1]:
        return arguments.operands
    first = int(found[1]) - (found[1][0] != "-")
    if found[2]:
        return arguments.operands[first : (int(found[3]) + 1 or None) if found[3] else None]
    return arguments.operands[first : first + 1 or None]


def wrapped_at(selectors: str) -> int | None:
    """The operand at which the command of `runs` or `shell` starts, if it takes the rest of the line."""
    found = OPERANDS.fullmatch(selectors.rpartition(" ")[2])
    return int(found[1]) - 1 if found and found[2] and not found[3] else None


def fits(pattern: str, word: str) -> bool:
    """Whether the word, in any letter case, is one of the pattern's `|`-separated words or globs."""
    literals, globs = _alternatives(pattern)
    word = word.lower()
    return word in literals or (bool(globs) and any(fnmatchcase(word, glob) for glob in globs))


@lru_cache(maxsize=8192)
def _alternatives(pattern: str) -> tuple[frozenset[str], tuple[str, ...]]:
    choices = pattern.lower().split("|")
    return frozenset(choices), tuple(choice for choice in choices if "*" in choice or "?" in choice)


def _subcommand(when: str, given: Sequence[str]) -> list[int] | None:
    """The operands that `when` uses up. `$` steps over one, and `**` over all that lie before the next word."""
    taken: list[int] = []
    at, searching = 0, False
    for pattern in when.split():
        if pattern == "**":
            searching = True
            continue
        while searching and at < len(given) and not fits(pattern, given[at]):
            taken.append(at)
            at += 1
        if at >= len(given) or not (pattern == "$" or fits(pattern, given[at])):
            return None
        if pattern != "$":
            taken.append(at)
        at, searching = at + 1, False
    return taken


def _without(arguments: Arguments, taken: list[int]) -> Arguments:
    if not taken:
        return arguments
    kept = sorted(set(range(len(arguments.operands))) - set(taken))
    return replace(
        arguments,
        operands=tuple(arguments.operands[at] for at in kept),
        positions=tuple(arguments.positions[at] for at in kept),
    )


def _own_options(does: Behaviour, arguments: Arguments) -> Arguments:
    start = wrapped_at(wrapped) if (wrapped := does.get("runs") or does.get("shell")) else None
    if start is None and not does.get("options_first"):
        return arguments
    return arguments.before(start or 0)


def _fits(rule: SpecRule, arguments: Arguments) -> bool:
    given = rule.get("given", [])
    conditions = [given] if isinstance(given, str) else given
    return all(holds(each, arguments) for each in conditions) and not holds(rule.get("unless", ""), arguments)


def _asks_for_help(spec: Spec, match: Match) -> bool:
    """Whether the command only prints its help or version.

    BSD tools take a late `--help` for a file name, so it counts only alone or where there are subcommands.
    """
    arguments = match.arguments
    if arguments.words in (("--help",), ("--version",), ("-version",)):
        return True
    if arguments.words in (("-v",), ("-V",), ("-h",)) or _help_word(match):
        return _has_subcommands(spec)
    if "reader" in match.does and "runs" not in match.does:
        return False
    # Before a value, -h often names a host.
    last = len(arguments.words) - 1
    asked = (
        each.name in ("--help", "-help") or (each.name, each.position) == ("-h", last) for each in arguments.options
    )
    return any(asked) and _has_subcommands(spec)


def _help_word(match: Match) -> bool:
    given = match.arguments.operands
    return match.rule is None and (given[:1] == ("help",) or given == ("version",))


def _has_subcommands(spec: Spec) -> bool:
    return any("when" in rule for rule in spec.get("rules", ()))
