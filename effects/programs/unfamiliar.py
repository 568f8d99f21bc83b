"""Programs and subcommands that no spec lists, judged by the words on their command line."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from effects.actor import Actor
from effects.programs.abbreviations import parse_by
from effects.programs.environments import LOCAL_ENVIRONMENTS, environment_of
from effects.programs.specs import load_specs
from effects.programs.words import all_words, words
from effects.project import cargo_alias
from effects.text import hole, known
from policy.effect import Mark, Scope
from policy.kinds import Kind

_MOST_GROUPS = 3  # words in front of the verb, as "queues" is in `frobctl queues list`
_PLAIN = re.compile(r"[a-z][a-z\d-]*")
_WORD = re.compile(r"[a-z]+")


def only_looks(argv: Sequence[str]) -> bool:
    """Whether the whole subcommand is help, version, status or a listing."""
    verbs = words("verbs")
    operands = [word for word in argv[1:] if not word.startswith("-")]
    if not known("".join(argv)) or _says((posixpath.basename(argv[0]),), "reaching", "revealing"):
        return False
    if argv[1:2] and argv[1] == "help":
        return all(map(_PLAIN.fullmatch, argv[2:]))
    if argv[-1] == "--help" and all(map(_PLAIN.fullmatch, argv[1:-1])):
        # A script may not look for --help once it has a verb and its object.
        removes = any(word in words("drastic")["removing"] for word in argv[1:-1])
        return not (removes or _says(argv[1:-2], "sending") or environment_of(*argv[1:-1]) not in LOCAL_ENVIRONMENTS)
    if _says(argv[1:], "reaching", "changing", "revealing"):
        return False
    groups = list(takewhile(lambda word: word not in verbs["looking"] and not word.startswith("list-"), operands))
    if len(groups) > _MOST_GROUPS or not all(map(_PLAIN.fullmatch, groups)):
        return False
    if len(groups) == len(operands):
        options = [word for word in argv[1:] if word not in operands and word not in verbs["formatting"]]
        lists = not groups and any(each in verbs["listing"] or each.startswith("--list-") for each in options)
        return len(options) == 1 and (lists or options[0] in verbs["asking"])
    verb, *rest = operands[len(groups) :]
    if groups and verb in verbs["things"]:
        return False
    before = argv[argv.index(verb, 1) - 1]
    follows_option = before.startswith("-") and "=" not in before and before not in verbs["formatting"]
    return len(groups) < _MOST_GROUPS and not follows_option and not (rest and verb in verbs["taking_nothing"])


def reaches_out(said: Iterable[str]) -> bool:
    """Whether these words name more than local work."""
    return _says(said, "reaching")


def is_mild(said: Iterable[str]) -> bool:
    """Whether none of these words changes, runs, removes, sends or reveals something."""
    said = tuple(said)
    found = {word for each in said for word in _WORD.findall(each.lower())}
    is_drastic = not found.isdisjoint(all_words("drastic"))
    return not (is_drastic or _says(said, "reaching", "changing", "revealing"))


def judge(argv: Sequence[str], actor: Actor, scope: Scope, rule: str = "") -> None:
    """Record a command that no spec accounts for."""
    if only_looks(argv) and not actor.host:
        actor.emit(Kind.WRITE, "run", scope, rule=rule)
    elif actor.in_project and _plainly_goes_out(argv):
        actor.emit(Kind.EXTERNAL, "run", scope, rule=rule)
    else:
        actor.emit(Kind.UNKNOWN, "program", scope, Mark.DRASTIC if actor.stdin else Mark.NONE, rule)  # it may be code


def _plainly_goes_out(argv: Sequence[str]) -> bool:
    """Whether its name or subcommand says so, which counts as seen even in the project's own files."""
    said = (*_WORD.findall(posixpath.basename(argv[0])), *takewhile(_PLAIN.fullmatch, argv[1 : _MOST_GROUPS + 1]))
    return known(argv[0]) and any(word in words("verbs")["sending"] for word in said) and "--dry-run" not in argv


def plugin(argv: Sequence[str], actor: Actor) -> str:
    """A subcommand that a build tool hands to an alias or a plug-in. It is local work unless it reaches out."""
    own = list(takewhile(lambda word: word != "--", argv))
    arguments = parse_by(load_specs().program(argv[0]) or {}, own)
    program, said = posixpath.basename(argv[0]), arguments.operands[:_MOST_GROUPS]
    if program == "cargo" and said and (alias := cargo_alias(actor, said[0])):
        return actor.run([program, *alias, *argv[arguments.positions[0] + 2 :]], actor.stdin)
    scope = Scope(name=program, context=said[:1])
    if reaches_out(said) or not known("".join(said[:1])):
        actor.emit(Kind.UNKNOWN, "program", scope, rule=program)
    else:
        actor.emit(Kind.WRITE, "test" if "test" in "".join(said[:1]) else "run", scope, rule=program)
    return hole(program)


def _says(said: Iterable[str], *lists: str) -> bool:
    found = {word for each in said for word in _WORD.findall(each.lower())}
    return any(not found.isdisjoint(words("verbs")[name]) for name in lists)
