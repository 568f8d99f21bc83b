"""Small commands whose output other commands build on."""

import posixpath
import re
import shlex
from collections.abc import Sequence

from effects.data import listed
from effects.process import Process
from effects.programs.options import parse
from effects.shell.literals import number, unescape
from effects.text import Origin, hole, traces
from effects.variables import is_secret_name

ENVIRONMENT = hole("the environment", Origin.SECRET)

_DIRECTIVE = re.compile(r"(%(?:\([^)]*\)T|[-+ #0-9.*]*[A-Za-z%]))")
_ONE_GROUP = re.compile(r"\^?(\w*)\\?\(([^()]*)\)(\w*=?)")
_LONGEST_SEQUENCE = 20


def narrowed(argv: Sequence[str], process: Process) -> str | None:
    """A command's input. In `env | grep PROXY` only the variables asked for matter, not the whole environment."""
    if process.stdin != ENVIRONMENT or argv[0] not in ("grep", "egrep", "rg"):
        return process.stdin
    arguments = parse(argv[1:], "-e|--regexp -A -B -C -m")
    patterns = arguments.values("-e") or arguments.operands[:1]
    wanted = [re.sub(r"^[\^(\\]+|[)\\]+(?==?$)", "", word).upper() for each in patterns for word in _choices(each)]
    secrets = [name for name in (*process.view.world.site.env, *process.env) if is_secret_name(name)]
    harmless = all(
        re.fullmatch(r"\w+=?", word)
        and (word.endswith("=") or listed("shell/shell", "plain_topics", word))
        and not is_secret_name(word.rstrip("="))
        and not any(word in f"{name}=" for name in secrets)
        for word in wanted
    )
    return hole("variables") if wanted and harmless and not arguments.has("-v --invert-match -A -B -C") else ENVIRONMENT


def _choices(pattern: str) -> list[str]:
    """The alternatives of a pattern. In ^(JAVA|ANDROID)_HOME= what surrounds the group belongs to each."""
    group = _ONE_GROUP.fullmatch(pattern)
    return [group[1] + each.rstrip("\\") + group[3] for each in group[2].split("|")] if group else pattern.split("|")


def echo(argv: Sequence[str], process: Process) -> str:
    args, flags = list(argv[1:]), ""
    while args and re.fullmatch(r"-[neE]+", args[0]):
        flags += args.pop(0)
    text = " ".join(args)
    return (unescape(text) if "e" in flags else text) + ("" if "n" in flags else "\n")


def printf(argv: Sequence[str], process: Process) -> str:
    template, *args = argv[2:] if len(argv) > 2 and argv[1] == "--" else argv[1:] or [""]
    pieces = _DIRECTIVE.split(template)
    slots = sum(piece != "%%" for piece in pieces[1::2])
    output: list[str] = []
    values = iter(args)
    for _ in range(max(1, -(-len(args) // slots)) if slots else 1):
        process.run_state.step(len(template))
        for at, piece in enumerate(pieces):
            output.append("%" if piece == "%%" else _formatted(piece, next(values, "")) if at % 2 else unescape(piece))
    return "".join(output)


def _formatted(directive: str, value: str) -> str:
    if directive in ("%s", "%d", "%i"):
        return value
    if directive in ("%b", "%q"):
        return unescape(value) if directive == "%b" else shlex.quote(value)
    return traces(value) or hole("printf")


def kill(argv: Sequence[str], process: Process) -> str:
    args = list(argv[1:])
    name = ""
    if args and args[0] in ("-s", "-n", "--signal"):
        name, args = "".join(args[1:2]), args[2:]
    elif args and args[0].startswith("-") and args[0] != "--":
        name = args.pop(0)[1:]
    if name not in ("0", "l", "L", "-list", "-help"):
        for target in args:
            if target != "--":
                process.signal(target)
    return ""


def pwd(argv: Sequence[str], process: Process) -> str:
    return process.cwd + "\n"


def mktemp(argv: Sequence[str], process: Process) -> str:
    """The random part is spelled out, so that what the call writes there can be followed."""
    arguments = parse(argv[1:], "-p --suffix")
    template = next(iter(arguments.operands), "")
    folder = arguments.value("-p --tmpdir")
    if not folder and (not template or arguments.has("-t --tmpdir")):
        folder = process.getenv("TMPDIR") or "/tmp"
    name = f"{template or 'tmp.XXXXXX'}{len(process.view.changes.files)}{arguments.value('--suffix')}"
    path = posixpath.join(folder, name)
    if arguments.has("-d --directory"):
        process.mkdir(path)
    elif not arguments.has("-u --dry-run"):
        process.write(path)
    return path + "\n"


def seq(argv: Sequence[str], process: Process) -> str:
    numbers = [value for value in map(number, argv[1:]) if value is not None]
    if len(numbers) == len(argv) - 1 and len(numbers) in (1, 2):
        first, last = [1, *numbers][-2:]
        if last - first < _LONGEST_SEQUENCE:
            return "".join(f"{value}\n" for value in range(first, last + 1))
    return hole("number") + "\n"


def which(argv: Sequence[str], process: Process) -> str:
    return "".join(f"/usr/{hole('somewhere')}bin/{name}\n" for name in parse(argv[1:]).operands)


def whoami(argv: Sequence[str], process: Process) -> str:
    return (process.getenv("USER") or hole("whoami")) + "\n"


def silent(argv: Sequence[str], process: Process) -> str:
    return ""


def report(argv: Sequence[str], process: Process) -> str:
    return hole(argv[0])
