"""Commands that a program starts because a variable or a setting names them."""

import re

from effects.actor import Actor
from effects.data import listed, table
from effects.run_state import StatefulActor
from effects.text import shown


def obey_variables(process: StatefulActor) -> None:
    """Run what the call's own variables tell programs to run, once."""
    names = table("shell/shell")
    for name, value in process.env.items():
        if not value or f"{name}={value}" in process.run_state.followed:
            continue
        if name in names["command_variables"]:
            process.run_state.followed.add(f"{name}={value}")
            run_helper(process, value.lstrip("|"))
        elif name in names["script_variables"]:
            process.run_state.followed.add(f"{name}={value}")
            process.run(["bash", value])
        elif _carries_code(name, value):
            process.obscure("code", f"{name}={shown(value)}")


def _carries_code(name: str, value: str) -> bool:
    """Whether the variable makes a program load a library that is not the system's, or code that it spells out."""
    names = table("shell/shell")
    if name in names["option_variables"]:
        return re.search(names["option_variables"][name], value) is not None
    return name in names["library_variables"] and not value.startswith(("/usr/", "/lib", "/opt/"))


def run_helper(process: Actor, command: str) -> None:
    """Run a command that a program takes as its pager, editor or transport."""
    if not listed("shell/shell", "viewers", command.partition(" ")[0]) or any(sign in command for sign in ";|&$`>"):
        process.shell(command)
