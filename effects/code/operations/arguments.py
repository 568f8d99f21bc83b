"""Command-line parsers: what a script's options are, given the words that it was run with."""

import ast
from functools import partial

from effects.code.process import Process
from effects.code.values import UNKNOWN, Function, Names, Ref, Value, is_plain, text_of
from effects.text import known

_FLAGS = {"store_true": (True, False), "store_false": (False, True)}  # its value when given and when not
_MANY = ("+", "*")
_COMMAND_DECORATORS = ("command", "task", "session")


def parser(process: Process, parent: Value = None, name: Value = None, aliases: Value = None) -> Ref:
    """A parser, or the parser of a subcommand, whose declarations count only if that subcommand is given."""
    if not isinstance(parent, Ref):
        return Ref("parser", {"declared": []})
    names = [name, *(aliases if isinstance(aliases, list) else [])]
    chosen = any(each in process.argv[1:] for each in names) or not is_plain(name)
    return Ref("parser", {"declared": parent.slots["declared"] if chosen else []})


def declare(process: Process, parser: Ref, names: list[Value], settings: Names) -> Ref:
    parser.slots["declared"].append(([text_of(name) for name in names], settings))
    return parser


def parse(process: Process, parser: Ref, paired: bool = False) -> Value:
    result: Names = {}
    words = [piece for word in process.argv[1:] for piece in (word.split("=", 1) if word.startswith("--") else [word])]
    declared = parser.slots["declared"]
    absent: Names = {}
    for names, settings in declared:
        if not names:
            result |= settings
        elif names[0].startswith("-"):
            long = next((name for name in names if name.startswith("--")), names[0])
            key = settings.get("dest") or long.lstrip("-").replace("-", "_")
            given = _take(words, names, settings)
            if given:
                result[key] = given if settings.get("action") == "append" else given[-1]
            else:
                absent.setdefault(key, settings.get("default", _FLAGS.get(settings.get("action"), (None, None))[1]))
    # A word that is unknown, or that no declaration takes, may be any option.
    unsure = any(word.startswith("-") or not known(word) for word in words)
    for names, settings in declared:
        if names and not names[0].startswith("-"):
            key = settings.get("dest") or names[0]
            if settings.get("nargs") in _MANY:
                result[key], words = words or settings.get("default", []), []
            else:
                result[key] = words.pop(0) if words else settings.get("default", UNKNOWN)
    result = (dict.fromkeys(absent, UNKNOWN) if unsure else absent) | result
    return [result, UNKNOWN] if paired else result


def _take(words: list[str], names: list[str], settings: Names) -> list[Value]:
    """Remove an option from the words, and return its values."""
    found: list[Value] = []
    while (at := next((at for at, word in enumerate(words) if word in names), None)) is not None:
        action = settings.get("action", "store")
        end = at + 1
        if action not in ("store", "append"):
            found.append(_FLAGS.get(action, (UNKNOWN,))[0])
        elif settings.get("nargs") in _MANY:
            end = next((end for end in range(at + 1, len(words)) if words[end].startswith("-")), len(words))
            found.append(words[at + 1 : end])
        else:
            found += [_typed(word, settings) for word in words[at + 1 : at + 2]]
            end += 1
        del words[at:end]
    return found


def _typed(word: str, settings: Names) -> Value:
    kind = settings.get("type")
    return UNKNOWN if isinstance(kind, Function) or (isinstance(kind, Ref) and kind.name in ("int", "float")) else word


def run_commands(process: Process) -> None:
    """Run the functions that a decorator made subcommands, if they are named on the command line or stand alone."""
    commands = [
        (function, marker)
        for function, decorators in process.decorated
        for marker in decorators
        if isinstance(marker, Ref) and marker.name.rpartition(".")[2] in _COMMAND_DECORATORS
    ]
    words = {word.replace("_", "-") for word in process.argv[1:]}
    for function, marker in commands:
        node = function.node
        assert not isinstance(node, ast.Lambda)
        names = {node.name.replace("_", "-"), text_of(marker.slots.get("name"))}
        if names & words or (
            len(commands) == 1 and marker.name.endswith("command") and not function.frame.unit.imported
        ):
            named = {each.arg: _option(process, each.arg) for each in node.args.args}
            if (kind := marker.name.rpartition(".")[2]) != "command" and named:
                named[node.args.args[0].arg] = Ref(kind)  # the runner's context
            process.maybe(partial(process.invoke, function, (), named))


def _option(process: Process, name: str) -> Value:
    flag, words = "--" + name.replace("_", "-"), [*process.argv[1:], "--"]
    if flag not in words:
        return UNKNOWN
    following = words[words.index(flag) + 1]
    return True if following.startswith("-") else following


def action(process: Process, command: Value, function: Value) -> Value:
    """A handler that a JavaScript parser calls for one subcommand, or for all."""
    if command is None or text_of(command).partition(" ")[0] in process.argv[1:]:
        return process.maybe(partial(process.apply, function, [UNKNOWN] * 3, {}))
    return UNKNOWN
