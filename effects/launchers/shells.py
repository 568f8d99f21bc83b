"""Shells, `env` and `time`."""

import shlex
from collections.abc import Sequence

from effects.code.scripts import run_file
from effects.process import Process
from effects.programs.options import parse
from effects.shell.interpreter import Shell
from effects.shell.utilities import ENVIRONMENT
from effects.text import Origin, hole, labels, traces
from effects.variables import spilled


def shell(argv: Sequence[str], process: Process) -> str:
    words = ["-" + word[1:] if word in ("+x", "+e", "+o", "+O", "+u") else word for word in argv[1:]]
    arguments = parse(words, "-o -O --rcfile|--init-file", stop_at_operand=True)
    operands = arguments.operands
    if arguments.has("-n --version --help"):
        return hole(argv[0])
    if "+x" not in argv and (arguments.has("-x -v --verbose") or {"xtrace", "verbose"} & set(arguments.values("-o"))):
        process = process.child(env={"SHELLOPTS": "xtrace"})
    if operands and not arguments.has("-c --command") and process.env.get("SHELLOPTS"):
        process.show(traces(process.read(operands[0])))
    for startup in arguments.values("--rcfile"):
        run_file(startup, (), process, "shell")
    if arguments.has("-c --command"):
        if not operands:
            return ""
        inner = Shell(process, operands[2:], process.stdin)
        if len(operands) > 1:
            inner.state.set("0", operands[1])
        return inner.script(operands[0])
    if operands and not arguments.has("-s") and operands[0] not in ("-", "/dev/stdin"):
        if operands[0].startswith("/dev/fd/"):
            return process.shell(process.source(operands[0]) or hole(operands[0]), operands[1:], process.stdin)
        return run_file(operands[0], operands[1:], process, "shell")
    return process.shell(process.stdin or "", operands if arguments.has("-s") else operands[1:])


def env(argv: Sequence[str], process: Process) -> str:
    arguments = parse(argv[1:], "-u|--unset -C|--chdir -S|--split-string -P", stop_at_operand=True)
    if arguments.has("--help --version"):
        return hole("env")
    variables, command = split_assignments([word for word in arguments.operands if word != "-"], process)
    unset = dict.fromkeys(arguments.values("-u"))
    inner = process.child(cwd=arguments.value("-C") or None, env={**unset, **variables})
    if spelled := arguments.value("-S"):
        return inner.shell(f"{spelled} {shlex.join(arguments.operands)}", stdin=process.stdin)
    if not command:
        return "".join(variables.values()) if arguments.has("-i --ignore-environment") else ENVIRONMENT
    return inner.run(command, process.stdin)


def split_assignments(words: Sequence[str], process: Process) -> tuple[dict[str, str], Sequence[str]]:
    """The NAME=value words in front of a command, and the command. A secret file stands for such words."""
    variables = {}
    for at, word in enumerate(words):
        name, equals, value = word.partition("=")
        if equals:
            variables[name] = value
        elif labels(word, Origin.SECRET):
            variables |= spilled(process, word)
        else:
            return variables, words[at:]
    return variables, ()


def printenv(argv: Sequence[str], process: Process) -> str:
    names = parse(argv[1:]).operands
    return "".join(f"{process.getenv(name) or hole(name)}\n" for name in names) or ENVIRONMENT


def time(argv: Sequence[str], process: Process) -> str:
    arguments = parse(argv[1:], "-f|--format -o|--output", stop_at_operand=True)
    for report in arguments.values("-o"):
        process.write(report)
    return process.run(arguments.operands, process.stdin)
