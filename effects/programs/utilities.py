"""Everyday tools whose command lines do not follow the usual conventions."""

import posixpath
from collections.abc import Sequence

from effects.actor import Actor
from effects.programs.options import parse, value_options
from effects.text import Origin, hole, labels, traces

_FD_EXEC = ("-x", "--exec", "-X", "--exec-batch")


def basename(argv: Sequence[str], actor: Actor) -> str:
    arguments = parse(argv[1:], "-s|--suffix")
    paths, suffix = arguments.operands, arguments.value("-s")
    if not arguments.has("-a --multiple -s"):
        paths, suffix = paths[:1], "".join(paths[1:2])
    return "".join(f"{posixpath.basename(path.rstrip('/')).removesuffix(suffix)}\n" for path in paths)


def dd(argv: Sequence[str], actor: Actor) -> str:
    settings = dict(word.partition("=")[::2] for word in argv[1:])
    content = traces(actor.read(settings["if"]) if "if" in settings else actor.stdin or "") + hole("dd")
    target = settings.get("of")
    if target is None:
        return content
    actor.write(target, content)
    return ""


def tar(argv: Sequence[str], actor: Actor) -> str:
    arguments = parse(_with_dashes(argv[1:]), value_options("tar"))
    archive, folder = arguments.value("-f", "-"), posixpath.join(".", *arguments.values("-C"))
    hooks = [action.removeprefix("exec=") for action in arguments.values("--checkpoint-action") if "exec=" in action]
    for code in (*arguments.values("-I --to-command"), *hooks):
        actor.shell(code, stdin=hole("tar"))
    if arguments.has("-c --create -r --append -u --update -A --delete"):
        members = [posixpath.join(folder, member) for member in arguments.operands]
        content = traces("".join(actor.read(member) for member in members)) + hole("tar")
        for member in members if arguments.has("--remove-files") else ():
            actor.delete(member, recursive=True)
        if archive == "-":
            return content
        actor.write(archive, content)
    elif arguments.has("-O --to-stdout"):
        return traces(actor.stdin or "" if archive == "-" else actor.read(archive)) + hole("tar", Origin.DECODED)
    elif arguments.has("-x --extract --get"):
        actor.edit("/" if arguments.has("-P --absolute-names") else folder)
        # Secrets that are unpacked from a pipe have been copied out.
        if labels(actor.stdin or "", Origin.SECRET):
            actor.write(posixpath.join(folder, "unpacked"), actor.stdin)
    return hole("tar")


def fd(argv: Sequence[str], actor: Actor) -> str:
    """`fd PATTERN FOLDER -x COMMAND`, which runs the command on what it finds."""
    at = next((at for at, word in enumerate(argv) if word in _FD_EXEC), len(argv))
    arguments = parse(argv[1:at], value_options("fd"))
    command = [word for word in argv[at + 1 :] if word != ";"] or [hole("fd")]
    if not any("{" in word for word in command):
        command.append("{}")
    suffix = f".{arguments.value('-e')}" if arguments.has("-e") else ""
    outputs = []
    for folder in arguments.operands[1:] or (".",):
        found = posixpath.join(arguments.value("--base-directory"), folder, hole("fd") + suffix)
        outputs.append(actor.run([word.replace("{.}", found).replace("{}", found) for word in command]))
    return "".join(outputs)


def _with_dashes(words: Sequence[str]) -> list[str]:
    """In `tar czf a.tgz src` each letter that takes a value finds it among the later words."""
    if not words or words[0].startswith("-"):
        return list(words)
    rest, options = list(words[1:]), []
    for letter in words[0]:
        options += [f"-{letter}", rest.pop(0)] if letter in "fCTXIb" and rest else [f"-{letter}"]
    return options + rest
