"""Simple commands: assignments, and calls of functions, builtins and programs."""

import shlex
from collections.abc import Mapping, Sequence

from effects import dispatch
from effects.data import listed
from effects.process import Process
from effects.programs.options import parse
from effects.shell import arithmetic, builtins, control, utilities, words
from effects.shell.context import Result, ShellContext
from effects.shell.parser import Node
from effects.shell.redirections import redirect
from effects.shell.state import ARGS, Status, Value, array, elements
from effects.text import Origin, hole, known, labels
from effects.variables import spilled
from policy.kinds import Kind


def simple(shell: ShellContext, statement: Node) -> Result:
    node = statement.get("Cmd", {})
    declares = node.get("Type") == "DeclClause"
    argv = _declare(shell, node) if declares else words.fields(shell, node.get("Args", []))
    assigns = node.get("Assigns", ())
    env: dict[str, str] = {}
    for assign in assigns:
        if argv:
            env[assign["Name"]["Value"]] = words.text(shell, assign.get("Value"))
        else:
            _assign(shell, assign)
    process = shell.here(env).enter(argv, shell.stdin) if argv else shell.here()
    redirections = redirect(shell, process, statement["Redirs"]) if "Redirs" in statement else None
    if shell.echoes:
        process.show("".join((*argv, *env.values())))
    stdin, was_shown = shell.stdin, shell.shown
    if redirections:
        shell.shown = was_shown and not redirections.takes_output
        if redirections.stdin is not None:
            process.stdin = shell.stdin = redirections.stdin
    if declares:
        output, status = builtins.declared(shell, argv, process)
    elif argv:
        output, status = call(shell, argv, process, env)
    else:
        output, status = "", Status.LIKELY
    if redirections:
        shell.shown = was_shown
        shell.stdin = shell.stdin if redirections.stdin is None else stdin
        output = redirections.deliver(process, output)
    if shell.shown:
        process.show(output)
        return "", status
    return output, status


def call(
    shell: ShellContext, argv: Sequence[str], process: Process, env: Mapping[str, str], functions: bool = True
) -> Result:
    name = argv[0]
    if functions and name in shell.aliases and process.via[-1] not in process.via[:-1]:
        # Whether an alias applies depends on options and on lines, so the plain command counts as well.
        aliases, shell.aliases = shell.aliases, {key: code for key, code in shell.aliases.items() if key != name}
        result = shell.evaluate(f"{aliases[name]} {shlex.join(argv[1:])}")
        shell.aliases = aliases
        if not process.run_state.specs.knows(name):
            return result
    is_function = functions and name in shell.state.functions
    if not is_function and name not in _BUILTINS:
        process.stdin = utilities.narrowed(argv, process)
        output = dispatch.execute(process, argv)
        return output, Status.MAYBE if listed("shell/shell", "questions", name) else Status.LIKELY
    process.emit(Kind.READ, "look")
    hidden = {variable: shell.value(variable) for variable in env}
    for variable, value in env.items():
        shell.state.set(variable, value)
    shell.state.exported |= env.keys() - {"IFS"}
    outer, shell.process = shell.process, shell.process.but(via=process.via)
    result = _function(shell, argv, process) if is_function else _BUILTINS[name](shell, argv, process)
    shell.process = outer
    _restore(shell, hidden)
    return result


def _command(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    """The builtins that run their operands as a command, passing over functions and aliases."""
    arguments = parse(argv[1:], "-a", stop_at_operand=True)
    if arguments.has("-v -V"):
        return utilities.which(argv, process), Status.MAYBE
    if not arguments.operands:
        return "", Status.LIKELY
    inner = process.enter(arguments.operands, process.stdin)
    return call(shell, arguments.operands, inner, {}, functions=False)


def _function(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    if sum(command[0] == argv[0] for command in process.via) > 2:  # further turns of a recursion add nothing new
        return hole(argv[0]), Status.MAYBE
    shell.shadowed.append({ARGS: shell.value(ARGS)})
    shell.state.set(ARGS, array(argv[1:]))
    escaped, shell.escaped = shell.escaped, []
    output, status = shell.statement(shell.state.functions[argv[0]])
    returned = bool(shell.escaped or shell.state.halt)
    shell.rejoin("return", "break", "continue")
    shell.escaped = escaped
    _restore(shell, shell.shadowed.pop())
    return output, Status.MAYBE if returned else status


def _restore(shell: ShellContext, hidden: Mapping[str, Value]) -> None:
    for name, value in hidden.items():
        shell.state.set(name, value)


def _declare(shell: ShellContext, node: Node) -> list[str]:
    """Carry out export, local, declare and their kin. Returns the command with names and no values."""
    argv = [node["Variant"]["Value"]]
    for arg in node.get("Args", ()):
        for word in [arg["Name"]["Value"]] if "Name" in arg else words.fields(shell, [arg["Value"]]):
            name, equals, value = word.partition("=")
            if not known(name):
                shell.foggy = True
                shell.state.export(spilled(shell.here(), word))
                argv.append(hole(*labels(word, Origin.SECRET)[:1]))
                continue
            argv.append(name)
            if name.isidentifier():
                flags = "".join(each for each in argv if each.startswith("-"))
                _declare_one(shell, argv[0], flags, name, arg if "Name" in arg else {}, value if equals else None)
    return argv


def _declare_one(shell: ShellContext, command: str, flags: str, name: str, assign: Node, value: str | None) -> None:
    local = shell.shadowed and command in ("local", "declare", "typeset") and "g" not in flags
    if local:
        shell.shadowed[-1].setdefault(name, shell.value(name))
    if assign and not assign.get("Naked"):
        _assign(shell, assign)
    elif value is not None or local:
        shell.state.set(name, value)
    if "n" in flags or "i" in flags:  # what is assigned to it later is not what it then holds
        shell.state.set(name, hole(name))
        shell.foggy = True
    if command == "export" or "x" in flags:
        shell.state.exported |= {name}


def _assign(shell: ShellContext, node: Node) -> None:
    name = node["Name"]["Value"]
    earlier = shell.value(name) if node.get("Append") or "Index" in node else None
    value: Value
    if "Array" in node or "Index" in node:
        items = dict(earlier if isinstance(earlier, Mapping) else array(elements(shell.state.values.get(name))))
        items = items if earlier is not None else {}
        for element in node["Array"].get("Elems", ()) if "Array" in node else [node]:
            if "Index" in element:
                items[_index(shell, element["Index"])] = words.text(shell, element.get("Value"))
            else:
                for item in control.globbed(shell, words.fields(shell, [element["Value"]])):
                    items[str(len(items))] = item
        value = items
    else:
        value = "".join(elements(earlier)[:1]) + words.text(shell, node.get("Value"))
    shell.state.set(name, value)
    if shell.echoes:
        shell.process.show("".join(elements(value)))
    if shell.exports_all:
        shell.state.exported |= {name}


def _index(shell: ShellContext, node: Node) -> str:
    number = arithmetic.evaluate(shell, node)
    return str(number) if number is not None else words.text(shell, node) if node["Type"] == "Word" else hole("index")


_BUILTINS = {**builtins.BUILTINS, **dict.fromkeys(("command", "builtin", "exec", "noglob"), _command)}
