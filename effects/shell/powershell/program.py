"""The `pwsh` program, and the scripts that it runs."""

import posixpath
import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.data import function
from effects.programs.specs import load_specs
from effects.shell.powershell.cmdlets import is_cmdlet
from effects.shell.powershell.statements import as_called, as_shell
from effects.shell.powershell.values import facts, is_listed
from effects.text import hole, known
from policy.kinds import Kind

_COMMAND = re.compile(r"(?m)(?:^(?:[ \t]*\. )?|[;{(|=&])[ \t]*(([\w.\\/-]+)(?![^\s;})|])(?![ \t]*=)[^;\n{})|]*)")
_JOINS_COMMANDS = re.compile(r"[;|&\n]")


def read(argv: Sequence[str], actor: Actor) -> str:
    words = list(argv[1:])
    while words and (is_listed("plain_options", words[0]) or is_listed("plain_value_options", words[0])):
        del words[: 1 + is_listed("plain_value_options", words[0])]
    first = words[0].lower() if words else ""
    script = words[1:] if first in ("-f", "-file") else words
    is_code = script is words and any(_JOINS_COMMANDS.search(word) for word in words)  # as Windows PowerShell takes it
    if script and script[0].lower().endswith(".ps1") and not is_code:
        output = _run_script(script[0].replace("\\", "/"), script[1:], actor)
    else:
        text = " ".join(words[1:] if first in ("-c", "-command") else words)
        code = as_shell(text) if text and known(text) and not text.startswith("-") else None
        output = actor.shell(code, stdin=actor.stdin) if code else None
    if output is None:
        actor.emit(Kind.OBSCURED, "code", rule="pwsh")
    return hole("pwsh") if output is None else output


def _run_script(path: str, args: Sequence[str], actor: Actor) -> str | None:
    """The script's output, or None if it may do more than can be seen."""
    inside, text = actor.child(file=path), actor.source(path)
    text = text and as_called(text, args)
    if text and (code := as_shell(text, args)):
        function("tasks.names:note")(posixpath.basename(path), actor)
        return inside.child(env={"PSSCRIPTROOT": posixpath.dirname(actor.resolve(path))}).shell(code, stdin=actor.stdin)
    if not actor.in_workspace(path) or inside.authored or re.search(facts()["may_act"], text or "", re.IGNORECASE):
        return None
    function("tasks.names:guess")(posixpath.basename(path), actor, list(map(_as_option, args)))
    for command, name in _COMMAND.findall(text or ""):
        if is_cmdlet(name.lower()) or name.lower().endswith(".ps1") or load_specs().knows(name):
            plain = as_shell(command) or as_shell(re.split(r"""[("'$@`]""", command)[0] + " $rest")
            inside.shell(plain or "")
    return hole(path)


def _as_option(word: str) -> str:
    """A script's parameter as a long option: `-Deploy` is `--deploy`."""
    return f"-{word.lower()}" if re.fullmatch(r"-\w{2,}", word) else word
