"""Command-line parsers: what a script's options are, given the words that it was run with."""

from collections.abc import Iterator
from functools import partial

from effects.code.branches import Exit, Jump
from effects.code.runtime import Runtime
from effects.code.values import UNKNOWN, Function, Names, Ref, Value, is_plain, text_of
from effects.text import known

_FLAGS = {"store_true": (True, False), "store_false": (False, True)}  # its value when given and when not
_MANY = ("+", "*")
_OPTION = "option"  # what the call table names a declaration of Click or Typer


def parser(runtime: Runtime, parent: Value = None, name: Value = None, aliases: Value = None) -> Ref:
    """A parser, or the parser of a subcommand, whose declarations count only if that subcommand is given."""
    if not isinstance(parent, Ref):
        return Ref("parser", {"declared": []})
    names = [name, *(aliases if isinstance(aliases, list) else [])]
    chosen = any(each in runtime.argv[1:] for each in names) or not is_plain(name)
    return Ref("parser", {"declared": parent.slots["declared"] if chosen else []})


def declare(runtime: Runtime, parser: Ref, names: list[Value], settings: Names) -> Ref:
    parser.slots["declared"].append(([text_of(name) for name in names], settings))
    return parser


def parse(runtime: Runtime, parser: Ref, paired: bool = False) -> Value:
    result: Names = {}
    words = [piece for word in runtime.argv[1:] for piece in (word.split("=", 1) if word.startswith("--") else [word])]
    declared = parser.slots["declared"]
    if not {"-h", "--help"}.isdisjoint(words) and not any("-h" in names for names, _ in declared):
        raise Jump(Exit.RAISE)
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


def run_commands(runtime: Runtime) -> None:
    """Run the functions that a decorator made subcommands, if they are named on the command line or stand alone."""
    words = {word.replace("_", "-") for word in runtime.argv[1:]}
    for function, marker, decorators in runtime.commands:
        name = getattr(function.node, "name", "").replace("_", "-")
        chosen = words & {name, text_of(marker.slots.get("name"))}
        kind = marker.name.rpartition(".")[2]
        if chosen or (len(runtime.commands) == 1 and kind == "command" and not function.frame.unit.imported):
            declared: list[Value] = [
                *([(["subcommand"], {})] if chosen else []),
                *_declarations(runtime, function, kind, decorators),
            ]
            runtime.maybe(partial(_run_command, runtime, function, kind, declared))


def _run_command(runtime: Runtime, function: Function, kind: str, declared: list[Value]) -> None:
    named = parse(runtime, Ref("parser", {"declared": declared}))
    runtime.invoke(function, [] if kind == "command" else [Ref(kind)], named)  # a task is given its runner's context


def _declarations(runtime: Runtime, function: Function, kind: str, decorators: list[Value]) -> Iterator[Value]:
    """Click declares options in decorators, and Typer and Invoke in the function's signature."""
    marked = [each.slots for each in decorators if isinstance(each, Ref) and each.name == _OPTION]
    for slots in marked:
        names = [part for name in slots["names"] for part in text_of(name).split("/")[:1]]
        flags = [name for name in names if name.startswith("-")]
        is_flag = slots.get("is_flag") or "/" in text_of(next(iter(slots["names"]), ""))
        extra = {"action": "store_true"} if is_flag else {"nargs": "*"} if slots.get("nargs") == -1 else {}
        yield flags or names, slots | extra | ({"dest": names[-1]} if flags and names[-1] not in flags else {})
    parameters = [] if marked else function.node.args.args[kind != "command" :]
    defaults = dict(zip(reversed(parameters), reversed(function.node.args.defaults), strict=False))
    for parameter in parameters:
        default = runtime.within(function.frame, [defaults[parameter]]) if parameter in defaults else UNKNOWN
        flags = [f"--{parameter.arg.replace('_', '-')}"] if parameter in defaults else []
        if isinstance(default, Ref) and default.name == _OPTION:
            given, *names = default.slots["names"] or [default.slots.get("default")]
            flags = [] if default.slots["kind"] == "Argument" else [*flags, *map(text_of, names)]
            default = given
        action = "store_true" if isinstance(default, bool) else "store"
        yield flags or [parameter.arg], {"dest": parameter.arg, "default": default, "action": action}


def action(runtime: Runtime, command: Value, program: Value, function: Value) -> Value:
    """A handler that a JavaScript parser calls for one subcommand, or for all."""
    name = program if command is None and runtime.frame.unit.imported else command
    if name is None or text_of(name).partition(" ")[0] in runtime.argv[1:]:
        return runtime.maybe(partial(runtime.apply, function, [UNKNOWN] * 3, {}))
    return UNKNOWN
