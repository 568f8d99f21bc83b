"""Where a command's input comes from and where its output goes."""

from dataclasses import dataclass, field

from effects.paths.access import report_overwrite
from effects.paths.targets import target_of
from effects.process import Process
from effects.shell import words
from effects.shell.context import ShellContext
from effects.shell.parser import Node
from effects.text import hole


@dataclass(slots=True)
class Redirections:
    opened_before: int = 0  # how many files the call had read when the command started
    inputs: list[str] = field(default_factory=list)  # the files that feed it, by `<` or through a pipe
    stdin: str | None = None
    files: list[tuple[str, bool, bool]] = field(default_factory=list)  # path, appended to, gets standard output

    @property
    def takes_output(self) -> bool:
        return any(output for _, _, output in self.files)

    def deliver(self, process: Process, output: str) -> str:
        """Write the files, and return what is left for the next in the pipeline."""
        read = {*self.inputs, *process.run_state.opened[self.opened_before :]}
        for path, append, gets_output in self.files:
            if read and not append and (target := target_of(process, path)) in read:
                report_overwrite(process, target, wiped=True)  # the shell empties it before the command can read it
            process.write(path, output if gets_output else hole("stderr"), append=append)
        return "" if self.takes_output else output


def redirect(shell: ShellContext, process: Process, nodes: list[Node]) -> Redirections:
    found = Redirections(inputs=list(shell.read_upstream))
    shell.read_upstream = ()
    for node in nodes:
        sign, descriptor = node["Op"], node.get("N", {}).get("Value", "")
        if sign in ("<<", "<<-"):
            found.stdin = words.heredoc(shell, node)
            continue
        target = words.text(shell, node["Word"])
        if sign == "<<<":
            found.stdin = target + "\n"
        elif sign == "<":
            found.stdin = process.read(target)
            found.inputs.append(target_of(process, target))
        elif sign in (">&", "<&") and (target.rstrip("-").isdigit() or target == "-" or sign == "<&"):
            if sign == ">&" and descriptor in ("", "1") and target not in ("1", "-"):
                found.files.append(("/dev/stderr", False, True))
        else:
            found.files.append((target, sign in (">>", "&>>", "<>"), descriptor in ("", "1") and sign != "<>"))
    found.opened_before = len(process.run_state.opened)
    return found
