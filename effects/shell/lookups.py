"""Finding a program under whichever of its names this machine has."""

from collections.abc import Sequence

from effects.shell.parser import Node


def first_of_spellings(nodes: Sequence[Node]) -> Sequence[Node]:
    """Only the first look-up of `command -v python3 || command -v python`, since both find the same program."""
    lookups = _alternatives(nodes[0]) if len(nodes) == 1 else []
    programs = {_looked_up(node) for node in lookups}
    return lookups[:1] if len(programs) == 1 and "" not in programs else nodes


def _alternatives(node: Node) -> list[Node]:
    command = node.get("Cmd", {})
    either = command.get("Op") == "||" and "Redirs" not in node
    return [*_alternatives(command["X"]), *_alternatives(command["Y"])] if either else [node]


def _looked_up(node: Node) -> str:
    """The program that a plain look-up names, less its version."""
    command = node.get("Cmd", {})
    parts = [word.get("Parts", []) for word in command.get("Args", ())]
    targets = [redirection["Word"].get("Parts") for redirection in node.get("Redirs", ())]
    if "Assigns" in command or any(len(each) != 1 or "Value" not in each[0] for each in (*parts, *targets)):
        return ""
    words = [each[0]["Value"] for each in parts]
    quiet = all(each[0]["Value"] == "/dev/null" for each in targets)
    return words[-1].rstrip("0123456789.") if quiet and words[:-1] in (["command", "-v"], ["which"]) else ""
