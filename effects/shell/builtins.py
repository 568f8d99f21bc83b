"""The builtins that read or change the shell's own state."""

import posixpath
import re
from collections.abc import Callable, Sequence

from effects import limits
from effects.data import listed
from effects.process import Process
from effects.programs.options import parse
from effects.programs.secrets import is_all_settings
from effects.shell import conditions, utilities, words
from effects.shell.context import Result, ShellContext
from effects.shell.literals import number
from effects.shell.state import ARGS, CWD, CWD_IF_FAILED, FOLDERS, Status, array, elements
from effects.text import hole, known, traces
from effects.variables import dotenv, hide_secret
from policy.effect import Scope
from policy.kinds import Kind

_DONE = ("", Status.LIKELY)
_DOTENV_LINE = re.compile(r"""(?:export +)?(\w+)=("[^"$`]*"|'[^']*'|[^\s;&|<>()$`'"]*)(?:\s+#.*)?""")


def declared(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    """What export or declare prints."""
    process.emit(Kind.READ, "look")
    arguments = parse(argv[1:])
    if arguments.has("-f -F") or argv[0] == "local":
        return _DONE
    if not arguments.operands:
        return utilities.ENVIRONMENT, Status.LIKELY
    return "".join(map(shell.scalar, arguments.operands)) if arguments.has("-p") else "", Status.LIKELY


def _cd(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    state = shell.state
    operand = next(iter(parse(argv[1:]).operands), None)
    stack = elements(state.values.get(FOLDERS))
    if argv[0] == "popd" or (argv[0] == "pushd" and operand is None):
        target = stack.pop() if stack else process.cwd
    else:
        target = shell.scalar("HOME") if operand is None else shell.scalar("OLDPWD") if operand == "-" else operand
    folder = process.resolve(next(iter(process.glob(target) or ()), target) if "*" in target else target)
    if folder.count("/") > limits.DEPTH:
        raise limits.LimitError("its folders are nested too deeply")
    state.set(FOLDERS, array([*stack, process.cwd] if argv[0] == "pushd" else stack))
    state.set("OLDPWD", process.cwd)
    state.set(CWD, folder)
    if process.exists(folder) is False and not _may_have_been_made(process, folder):
        state.values.setdefault(CWD_IF_FAILED, process.cwd)
    return _DONE


def _may_have_been_made(process: Process, folder: str) -> bool:
    wrote = any(effect.kind is not Kind.READ for effect in process.run_state.effects)
    return wrote or process.view.made_by_session(folder)


def _source(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    if len(argv) < 2:
        return _DONE
    path = process.resolve(argv[1])
    view = process.view
    text = process.stdin if argv[1] == "/dev/stdin" else process.source(path)
    untouched = not view.authored(path)
    if posixpath.basename(path) == "activate" and untouched:
        shell.state.export({"VIRTUAL_ENV": posixpath.dirname(posixpath.dirname(path))})
    elif view.places.is_secret(path):
        if shell.echoes:
            process.show(process.read(path))
        _load_secrets(shell, process, path)
    elif untouched and not process.in_workspace(path) and listed("shell/shell", "profiles", path):
        shell.foggy = True
    elif text is None:
        shell.foggy = True
        process.run(["bash", *argv[1:]])
    elif process.via[-1] not in process.via[:-1]:
        if not path.startswith("/dev/"):
            shell.process = shell.process.child(file=path)
        return _sourced(shell, text, argv[2:])
    return _DONE


def _sourced(shell: ShellContext, text: str, args: Sequence[str]) -> Result:
    outer = shell.value(ARGS)
    if args:
        shell.state.set(ARGS, array(args))
    shell.sourced += 1
    output, _ = shell.evaluate(text)
    shell.sourced -= 1
    shell.rejoin("return")
    if args:
        shell.state.set(ARGS, outer)
    return output, Status.LIKELY


def _load_secrets(shell: ShellContext, process: Process, path: str) -> None:
    """Source a secret file, exporting its values with the secrets as holes.

    Whatever is not a plain assignment in the file is code.
    """
    text = process.source(path)
    if text is None:
        shell.foggy = True
        shell.state.export(dotenv(process, path))
        return
    code = []
    for line in text.splitlines():
        if match := _DOTENV_LINE.fullmatch(line.strip()):
            shell.state.export({match[1]: hide_secret(match[1], match[2].strip("\"'"))})
        else:
            code.append(line)
    if "".join(code).strip():
        shell.process = shell.process.but(in_project=True)
        shell.evaluate("\n".join(code))


def _eval(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    code = " ".join(argv[1:])
    if process.via[-1] in process.via[:-1]:
        return _DONE
    shell.foggy |= not known(code)
    return shell.evaluate(code)


def _read(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    arguments = parse(argv[1:], "-a -d -i -n -N -p -t -u")
    names = arguments.operands or ("REPLY",)
    text, status = shell.stdin, Status.YES
    if text is None or arguments.has("-u -n -N") or (not text and not shell.has_read):
        text, status = hole("input"), Status.MAYBE
    elif not text:
        return "", Status.NO
    line, _, shell.stdin = text.partition(arguments.value("-d", "\n")[:1] or "\0")
    shell.has_read = True
    if status is Status.MAYBE:
        shell.stdin = None
    elif not known(line) and not shell.stdin:
        status = Status.MAYBE  # it stands for any number of lines
    separators = shell.separators
    line = line.strip("".join(char for char in separators if char.isspace()))
    if target := arguments.value("-a"):
        shell.state.set(target, array(words.split(line, separators)))
        return "", status
    values = words.split(line, separators, len(names) - 1) if len(names) > 1 else [line]
    if separators == "=" and names[1:] and is_all_settings(line):
        values = [hole("variable"), line]
    for at, name in enumerate(names):
        shell.state.set(name, values[at] if at < len(values) else "" if known(line) else traces(line) or hole(name))
    return "", status


def _mapfile(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    name = next(iter(parse(argv[1:], "-d -n -O -s -u -C -c").operands), "MAPFILE")
    shell.state.set(name, array((shell.stdin or hole("input")).splitlines()))
    return _DONE


def _getopts(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    if len(argv) == 3 and all(known(arg) and not arg.startswith("-") for arg in elements(shell.value(ARGS))[:1]):
        shell.state.set("OPTIND", "1")
        return "", Status.NO
    for name in (*argv[2:3], "OPTARG", "OPTIND"):
        shell.state.set(name, hole(name))
    return "", Status.MAYBE


def _set(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    if len(argv) == 1:
        return utilities.ENVIRONMENT, Status.LIKELY
    rest = list(argv[1:])
    while rest and rest[0][:1] in ("-", "+") and rest[0] != "--":
        flags = rest.pop(0)
        named = rest.pop(0) if flags.endswith("o") and rest else ""
        if "a" in flags or named == "allexport":
            shell.exports_all = flags[0] == "-"
        if "x" in flags or named == "xtrace" or (flags[0] == "-" and ("v" in flags or named == "verbose")):
            shell.echoes = flags[0] == "-"
    if rest:
        shell.state.set(ARGS, array(rest[rest[0] == "--" :]))
    return _DONE


def _shift(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    count = number(argv[1]) if len(argv) > 1 else 1

    def shifted(args: list[str]) -> list[str]:
        if count is None:
            return [hole("arguments")] if args else []
        # A word that is wholly unknown may be several. One such as /carts/$id is taken for one.
        return args[count:] or ([] if all(known(each[:1]) for each in args) else [hole("arguments")])

    choices = shell.state.choices.get(ARGS, ())
    shell.state.set(ARGS, array(shifted(elements(shell.value(ARGS)))))
    if choices:
        shell.state.choices[ARGS] = tuple(array(shifted(elements(choice))) for choice in choices)
    return _DONE


def _unset(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    arguments = parse(argv[1:])
    for name in filter(None, arguments.operands):
        if arguments.has("-f") or name in shell.state.functions:
            shell.state.functions = {key: body for key, body in shell.state.functions.items() if key != name}
        elif name.isidentifier():
            shell.state.set(name, None)
    return _DONE


def _trap(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    operands = parse(argv[1:], stop_at_operand=True).operands
    if len(operands) > 1 and operands[0] != "-":
        shell.traps.append(operands[0])
    return _DONE


def _alias(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    defined = (word.partition("=") for word in argv[1:])
    shell.aliases = shell.aliases | {name: code for name, equals, code in defined if equals}
    return _DONE


def _hash(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    if "-p" in argv:
        process.emit(Kind.OBSCURED, "code", Scope(name="hash -p"))
    return "", Status.MAYBE


def _halt(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    """Leave the shell, function or loop. `break 2` is taken as `break`, which can only run more code."""
    if argv[0] == "exit" or shell.can_leave(argv[0]):
        shell.state.halt = argv[0]
    return "", Status.MAYBE


def _test(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    args = argv[1:-1] if argv[0] == "[" else argv[1:]
    compared = args[0] if len(args) == 3 and args[1] in conditions.COMPARING else None
    return "", shell.decided(conditions.test(shell, args), compared)


def _printf(shell: ShellContext, argv: Sequence[str], process: Process) -> Result:
    if len(argv) > 3 and argv[1] == "-v":
        shell.state.set(argv[2], utilities.printf(argv[2:], process))
        return _DONE
    return utilities.printf(argv, process), Status.LIKELY


BUILTINS: dict[str, Callable[[ShellContext, Sequence[str], Process], Result]] = {
    **dict.fromkeys(("cd", "pushd", "popd"), _cd),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("exit", "return", "break", "continue"), _halt),
    **dict.fromkeys(("mapfile", "readarray"), _mapfile),
    **dict.fromkeys(("test", "["), _test),
    "alias": _alias,
    "eval": _eval,
    "getopts": _getopts,
    "hash": _hash,
    "printf": _printf,
    "read": _read,
    "set": _set,
    "shift": _shift,
    "trap": _trap,
    "unset": _unset,
}
