"""Programs that run a command for each item of a list."""

import itertools
import posixpath
import re
import shlex
from collections.abc import Sequence

from effects.process import Process
from effects.programs.options import parse, value_options
from effects.shell.literals import number, unescape
from effects.text import hole

_ITEM = re.compile(r"""(?>(?:"[^"\n]*+"|'[^'\n]*+'|\\.|\S)+)""")
_QUOTING = re.compile(r""""([^"\n]*+)"|'([^'\n]*+)'|\\(.)""")
_PLACEHOLDER = re.compile(r"\{(\d?)(/?/?\.?)\}")


def xargs(argv: Sequence[str], process: Process) -> str:
    words = ["-I{}" if word in ("-i", "--replace") else word.replace("--replace=", "-I") for word in argv[1:]]
    arguments = parse(words, value_options("xargs"), stop_at_operand=True)
    command = arguments.operands or ("echo",)
    text = "".join(map(process.read, arguments.values("-a"))) or process.stdin or ""
    mark, delimiter = arguments.value("-I"), unescape(arguments.value("-d"))
    if mark or delimiter or arguments.has("-0 --null"):
        items = [item for item in re.split(f"[\0\n{re.escape(delimiter)}]", text) if item]
    else:
        items = [_QUOTING.sub(lambda match: match[match.lastindex or 0], item) for item in _ITEM.findall(text)]
    items = list(dict.fromkeys(items)) if mark else items
    items = items or [hole("input")]
    if mark:
        return "".join(process.run([word.replace(mark, item) for word in command]) for item in items)
    size = max(1, number(arguments.value("-n -L")) or len(items))
    return "".join(process.run([*command, *items[at : at + size]]) for at in range(0, len(items), size))


def parallel(argv: Sequence[str], process: Process) -> str:
    arguments = parse(argv[1:], value_options("parallel"), stop_at_operand=True)
    groups: list[list[str]] = [[]]
    from_file = False
    for word in arguments.operands:
        if word.startswith(":::"):
            groups.append([])
            from_file = word.startswith("::::")
        else:
            groups[-1] += process.read(word).splitlines() if from_file else [word]
    template, *lists = groups
    given = "".join(map(process.read, arguments.values("-a"))) or process.stdin or hole("input")
    if arguments.has("--dry-run --version --help"):
        return hole("parallel")
    spelled = " ".join(template).replace(arguments.value("-I") or "{}", "{}")
    codes = (_fill_in(spelled, items) for items in itertools.product(*lists or [given.splitlines()]))
    if host := arguments.value("-S"):
        return "".join(process.run(["ssh", host, code]) for code in codes)
    return "".join(map(process.shell, codes))


def _fill_in(template: str, items: Sequence[str]) -> str:
    def value(match: re.Match[str]) -> str:
        item = items[min(int(match[1] or 1), len(items)) - 1]
        item = posixpath.dirname(item) if "//" in match[2] else posixpath.basename(item) if "/" in match[2] else item
        return shlex.quote(posixpath.splitext(item)[0] if "." in match[2] else item)

    if not template:
        return " ".join(items)
    return _PLACEHOLDER.sub(value, template) if _PLACEHOLDER.search(template) else f"{template} {shlex.join(items)}"
