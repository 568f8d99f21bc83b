"""Windows' command prompt and `taskkill`, whose options start with a slash, or with two in Git Bash."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from effects.actor import Actor
from effects.shell.powershell.values import facts
from effects.text import hole, known
from policy.effect import Mark, Scope
from policy.kinds import Kind

_SWITCH = re.compile(r"(?://?|-)([A-Za-z]{1,3})")
# The prompt and a POSIX shell read such text alike, once its slashes are turned.
_PLAIN = re.compile(r"""(?:[\w./\\:=+*@, \t-]|"[\w./\\:=+*@, -]*"|&&|\|\|?|2>&1)+""")
_DRIVE = re.compile(r"(?<!\w)([A-Za-z]):/(?!/)")
_COMMAND_START = re.compile(r"(^|&&|\|\|?)\s*([^\s&|]+)((?: +/[A-Za-z-]{1,3}(?!\S))*)")


def read(argv: Sequence[str], actor: Actor) -> str:
    """`cmd /c` with plain commands. A variable, a redirection or a built-in command that changes files is not read."""
    words = list(dropwhile(lambda word: _switch(word) in ("d", "s", "q"), argv[1:]))
    code = " ".join(words[1:]) if words and _switch(words[0]) == "c" else ""
    code = re.sub(r"2> ?nul\b", "", code, flags=re.IGNORECASE)
    built_in = facts()["cmd"]
    names = {re.split(r"[/.,=:\\]", found[2].lower().strip('@"'))[0] for found in _COMMAND_START.finditer(code)}
    if not (known(code) and _PLAIN.fullmatch(code)) or not names.isdisjoint(built_in["unread"].split()):
        actor.emit(Kind.OBSCURED, "code", rule="cmd")
        return hole("cmd")

    def respelled(found: re.Match[str]) -> str:
        same = built_in["same"].get(found[2].lower())
        return f"{found[1]} {same}" if same else found[0]

    slashed = _DRIVE.sub(lambda drive: f"/{drive[1].lower()}/", code.replace("\\", "/"))
    return actor.shell(_COMMAND_START.sub(respelled, slashed), stdin=actor.stdin)


def taskkill(argv: Sequence[str], actor: Actor) -> str:
    given = [(_switch(option), value) for option, value in pairwise(argv[1:])]
    targets = [value.removesuffix(".exe") for option, value in given if option in ("pid", "im")]
    if host := next((value for option, value in given if option == "s"), ""):
        actor.emit(Kind.SERVICE, "kill", Scope(host=host, context=tuple(targets)), rule="taskkill")
    elif not targets:
        actor.emit(Kind.SERVICE, "kill", Scope(context=tuple(argv[1:])), Mark.SWEEPING, "taskkill")
    else:
        for target in targets:
            actor.signal(target)
    return ""


def _switch(word: str) -> str:
    found = _SWITCH.fullmatch(word)
    return found[1].lower() if found else ""
