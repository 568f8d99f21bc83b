"""Running as another user."""

from collections.abc import Sequence

from effects.launchers.shells import split_assignments
from effects.process import Process
from effects.programs.options import parse, value_options
from effects.text import hole
from policy.effect import Scope
from policy.kinds import Kind


def sudo(argv: Sequence[str], process: Process) -> str:
    arguments = parse(argv[1:], value_options("sudo"), stop_at_operand=True)
    variables, command = split_assignments(arguments.operands, process)
    if arguments.has("-l --list -V --version --help") or (not command and arguments.has("-k -K -h")):
        return hole("sudo")
    _become(process, arguments.value("-u"))
    inner = process.child(cwd=arguments.value("-D") or None, env={"USER": arguments.value("-u", "root"), **variables})
    if argv[0] == "sudoedit" or arguments.has("-e --edit"):
        for path in command:
            inner.edit(path)
        return ""
    if arguments.has("-s --shell -i --login") and len(command) < 2:
        return inner.shell("".join(command) or process.stdin or "")
    return inner.run(command, process.stdin)


def su(argv: Sequence[str], process: Process) -> str:
    arguments = parse(argv[1:], "-c|--command -s|--shell -g|--group -u|--user")
    operands = [word for word in arguments.operands if word != "-"]
    _become(process, arguments.value("-u") or "".join(operands[:1]))
    if arguments.has("-u"):
        return process.run(arguments.tail(), process.stdin)
    return process.shell(arguments.value("-c") or process.stdin or "")


def _become(process: Process, user: str) -> None:
    process.emit(Kind.SUDO, "run", Scope(context=(user,) if user else ()), rule="sudo")
