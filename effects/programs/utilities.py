"""Everyday tools whose command lines do not follow the usual conventions."""

import posixpath
import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.git.archives import report_unpacked
from effects.programs.options import parse, value_options
from effects.programs.secrets import secret_names_fitting
from effects.run_state import StatefulActor
from effects.text import Origin, hole, labels, traces
from policy.effect import Scope
from policy.kinds import Kind

_FD_EXEC = ("-x", "--exec", "-X", "--exec-batch")
_FD_PLACEHOLDER = re.compile(r"\{/{0,2}\.?\}")
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)\}?")
_FAR_ARCHIVE = re.compile(r"(?:[\w.-]+@)?([\w.-]{2,}):(?!//|\d\d)")  # GNU tar reaches it by rsh
_PLAIN_PATTERN = re.compile(r"[\w-]+")


def mix_do(argv: Sequence[str], actor: Actor) -> str:
    """Run each task of `mix do`. A plus or a trailing comma ends one."""
    words = list(argv[argv.index("do") + 1 :]) if "do" in argv else []
    while words[:1] == ["--app"]:
        del words[:2]
    tasks: list[list[str]] = [[]]
    for word in words:
        if word not in ("+", ","):
            tasks[-1].append(word.removesuffix(","))
        if word == "+" or word.endswith(","):
            tasks.append([])
    return "".join(actor.run(["mix", *task]) for task in tasks if task)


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


def tar(argv: Sequence[str], actor: StatefulActor) -> str:
    arguments = parse(_with_dashes(argv[1:]), value_options("tar"))
    archive, folder = arguments.value("-f", "-"), posixpath.join(".", *arguments.values("-C"))
    hooks = [action.removeprefix("exec=") for action in arguments.values("--checkpoint-action") if "exec=" in action]
    for code in (*arguments.values("-I --to-command --rsh-command -F"), *hooks):
        actor.shell(code, stdin=hole("tar"))
    packs = arguments.has("-c --create -r --append -u --update -A --delete")
    if (far := _FAR_ARCHIVE.match(archive)) and not arguments.has("--force-local"):
        actor.emit(Kind.REMOTE, "send" if packs else "fetch", Scope(host=far[1]), rule="tar")
    if packs:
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
        if not arguments.has("-k --keep-old-files --skip-old-files --keep-newer-files"):
            packed = actor.stdin if archive == "-" else actor.view.changes.text_of(actor.resolve(archive))
            report_unpacked(actor, packed or "", folder, arguments.operands)
        actor.edit("/" if arguments.has("-P --absolute-names") else folder)
        # Secrets that are unpacked from a pipe have been copied out.
        if labels(actor.stdin or "", Origin.SECRET):
            actor.write(posixpath.join(folder, "unpacked"), actor.stdin)
    return hole("tar")


def fd(argv: Sequence[str], actor: Actor) -> str:
    """Run an `fd` command as the `find` that does the same."""
    words = [part for word in argv[1:] for part in _exec_apart(word)]
    at = next((at for at, word in enumerate(words) if word in _FD_EXEC), len(words))
    end = words.index(";", at) if ";" in words[at:] else len(words)
    arguments = parse([*words[:at], *words[end + 1 :]], value_options("fd"))
    command = [_FD_PLACEHOLDER.sub("{}", word) for word in words[at + 1 : end]] or [hole("fd")]
    if not any("{}" in word for word in command):
        command.append("{}")
    pattern = "".join(arguments.operands[:1])
    secrets = secret_names_fitting(pattern) if arguments.has("-H --hidden -u --unrestricted") else []
    passed_over = [] if arguments.has("-H --hidden -u --unrestricted") else ["!", "-name", ".*"]
    for glob in arguments.values("-E"):
        passed_over += ["!", "-name", glob, "!", "-path", f"*/{glob}/*"]
    if not arguments.has("-g --glob"):
        passed_over += ["!", "-iregex", f".*/(?![^/]*(?:{pattern.removeprefix('^')}))[^/]*"]
        pattern = f"*{pattern}*" if _PLAIN_PATTERN.fullmatch(pattern) else "*"
    names = [f"{pattern.rstrip('*')}*.{each.lstrip('.')}" for each in arguments.values("-e")] or [pattern or "*"]
    if secrets and not arguments.values("-e"):
        names = [*(name if name != "*" else "**" for name in names), *secrets]
    tests = [word for name in names for word in ("-o", "-name", name)][1:]
    folders = [*arguments.operands[1:], *arguments.values("--search-path")] or ["."]
    base = actor.child(cwd=arguments.value("--base-directory", "."))
    # It passes over hidden and ignored files, so it never takes a whole folder.
    action = ["-exec", *command, ";"] if at < len(words) else ["-print"]
    return base.run(["find", *folders, "-readable", *passed_over, "(", *tests, ")", *action])


def _exec_apart(word: str) -> Sequence[str]:
    """The word, with an option that starts a command set apart: `-Hx` and `--exec=rm` are two words each."""
    if found := re.fullmatch(r"(-[HIusigFaLp]+)([xX])", word):
        return found[1], f"-{found[2]}"
    found = re.fullmatch(r"(-[xX]|--exec(?:-batch)?(?==))=?(.+)", word)
    return found.groups() if found else (word,)


def _with_dashes(words: Sequence[str]) -> list[str]:
    """tar's words, with old-style bundled letters turned into options.

    In `tar czf a.tgz src` each letter that takes a value finds it among the later words.
    """
    if not words or words[0].startswith("-"):
        return list(words)
    rest, options = list(words[1:]), []
    for letter in words[0]:
        options += [f"-{letter}", rest.pop(0)] if letter in "fCTXIb" and rest else [f"-{letter}"]
    return options + rest


def envsubst(argv: Sequence[str], actor: Actor) -> str:
    """Fills in the variables that its input names: those that its operand lists, else all."""
    listed = {found[1] for found in _VARIABLE.finditer(" ".join(argv[1:]))}

    def value(found: re.Match[str]) -> str:
        return actor.getenv(found[1]) or hole(found[1]) if not listed or found[1] in listed else found[0]

    return _VARIABLE.sub(value, actor.stdin or "")
