"""Awk and sed, which pass text from their input to their output and can also write files and run commands."""

import re
from collections.abc import Iterator, Sequence

from effects.actor import Actor
from effects.code.hidden import report_hidden
from effects.code.scripts import run_code
from effects.code.values import derived
from effects.programs.options import Arguments, parse
from effects.programs.picking import picked_variable
from effects.programs.secrets import has_named_lines, masked, part_of
from effects.run_state import StatefulActor
from effects.text import Origin, fill, hole, known, labels
from policy.kinds import Kind

_AWK_ACTS = re.compile(r"system|getline|ENVIRON|[>|]")
_SPLITS_AT_EQUALS = re.compile(r'\s*BEGIN *\{ *FS *= *"=";? *\}')
_HIDDEN_FIELD = re.compile(r'\$1\b(?! *=[^=])|length\(\$\d\)|\$\d *[!=]= *""')  # a name, or only the size of a value
_SHOWS_LINE = re.compile(r"\$|getline|FS|ENVIRON|print *(?:[;}>|#\n]|else\b)|print *\( *\)")
_KEEPS_VALUE = re.compile(r"\w *=[^=~].*\$|\w *=\$|\b(?:split|match|g?sub)\(")  # in a condition
_ONE_ACTION = re.compile(r"[^{};\n]*\{[^{}]*\}\s*")
_AWK_PICKS = re.compile(r"""(?!.*getline) *(?:/([^/]+)/|\$1 *== *"(\w+)") *(?:\{[^{}]*\} *)?""", re.DOTALL)
_SED_PICKS = re.compile(r"(?:s|(?=/))([/|#])(?P<pattern>(?:(?!\1).)+)\1(?:(?:(?!\1).)*\1)?p")
_SED_SELECTS = re.compile(r"[/|#]")
_DELETES_ALL = re.compile(r"(?:1,\$|/\.\*/|/\^/)? *d;?")
_IN_PLACE = re.compile(r"(-[nrEsuz]*)[iI].*|--in-place.*")
_ADDRESS = re.compile(
    r"(?>(?:[\s;{}!,$~+\d]+|/(?>(?:\\.|\[[^\]\n]{1,99}\]|[^/\\\n])*)/[IM]*"
    r"|\\(.)(?>(?:\\.|(?!\1).){0,200})\1[IM]*|\ue000[^\ue001]*\ue001)*)"
)
_BRACKETS = r"\[[^\]\n]{1,99}\]"
_LABEL_END = re.compile(r"[;\n]")
_FLAGS = re.compile(r"[gpiImMe\d]*")
_HIDES_VALUES = re.compile(r"[=:](?:\\s\*| \*)?(?:\\?\))?(?:\\?\(?\.[*+]\\?\)?|\[\^.{1,20}\][*+])\$?$")
_NOT_NAMES = re.compile(r"\[\[:\w+:\]\]|\[[^\]]*\]|\\.|export")
_NAMES = re.compile(r"[A-Za-z]\w+")  # to which a mask is limited
_EXTENDED = re.compile(r"[+?(){}|]")  # plain characters, unless sed is given -E
_LITERAL = re.compile(r"(\^?)((?:[^\\.*^$\[\]]|\\[./*^$\[\]])*)(\$?)")
_RUNNABLE = re.compile(r"(?:\.sh|\.py|\.[cm]?js|Makefile)$")
_MAX_EDITED = 10_000  # characters of input on which a substitution is carried out


def _input(files: Sequence[str], actor: Actor) -> str:
    return "".join(actor.stdin or "" if path == "-" else actor.read(path) for path in files or ["-"])


def _program(arguments: Arguments, actor: Actor) -> tuple[str, Sequence[str]]:
    """The script, and the operands that remain."""
    pieces = [*arguments.values("-e"), *(actor.source(path) or "" for path in arguments.values("-f"))]
    if arguments.values("-f"):
        actor.emit(Kind.WRITE, "run", rule="script file")
    if pieces or not arguments.operands:
        return "\n".join(pieces), arguments.operands
    if not known(arguments.operands[0]) and not fill(arguments.operands[0], ""):
        report_hidden(actor, arguments.operands[0], "script")
    return arguments.operands[0], arguments.operands[1:]


def awk(argv: Sequence[str], actor: StatefulActor) -> str:
    arguments = parse(
        argv[1:], "-F|--field-separator -v|--assign -f|--file -e|--source -i|--include", stop_at_operand=True
    )
    program, operands = _program(arguments, actor)
    files = [word for word in operands if not re.match(r"\w+=", word)]
    in_place = "inplace" in arguments.values("-i")
    for path in files if in_place else ():
        actor.edit(path)
    line = derived(_input(files, actor)) if not in_place else hole("line")
    if _prints_only_names(program, arguments.value("-F")) and all(map(has_named_lines, labels(line, Origin.SECRET))):
        line = hole("name")
    elif len(files) == len(operands) and not arguments.has("-v") and (found := _AWK_PICKS.fullmatch(program)):
        line = picked_variable(actor, line, found[1] or f"{found[2]}=", files)
    elif "$" in program:
        line = part_of(line)
    if not _AWK_ACTS.search(program):
        return line
    settings = [*arguments.values("-v"), *(word for word in operands if word not in files)]
    names = dict(setting.partition("=")[::2] for setting in settings) | {"$_": line, "FILENAME": next(iter(files), "-")}
    return run_code("awk", program, ["awk"], actor, names=names) + line


def _prints_only_names(program: str, separator: str) -> bool:
    """Whether an awk program splits settings at their equals sign, and shows nothing of what follows it."""
    if begin := _SPLITS_AT_EQUALS.match(program):
        program, separator = program[begin.end() :], "="
    if separator != "=" or not _ONE_ACTION.fullmatch(program):
        return False
    condition, _, action = program.partition("{")
    if _KEEPS_VALUE.search(condition):
        return False
    return "print" in action and not _SHOWS_LINE.search(_HIDDEN_FIELD.sub("name", action))


def sed(argv: Sequence[str], actor: StatefulActor) -> str:
    arguments = parse(list(_without_suffix(argv[1:])), "-e|--expression -f|--file -l|--line-length")
    script, files = _program(arguments, actor)
    in_place = arguments.has("-i")
    plain = not (arguments.has("-E -r --regexp-extended") and _EXTENDED.search(script))
    for path in files if in_place else ():
        if _DELETES_ALL.fullmatch(script):
            actor.write(path, "")
        actor.edit(path)
        if (
            _RUNNABLE.search(path)
            and (before := actor.source(path))
            and known(after := _edited(script, before, plain, actor))
        ):
            actor.write(path, after, append=True)  # so that running it later shows what it then holds
    text = hole("line") if in_place else _input(files, actor)
    if arguments.has("-n --quiet") and not known(text) and _SED_SELECTS.search(script):
        found = None if arguments.has("-z --null-data") else _SED_PICKS.fullmatch(script)
        text = picked_variable(actor, text, found["pattern"], files) if found else part_of(text)
    result = _edited(script, text, plain, actor)
    return "" if in_place else derived(result) if arguments.has("-n --quiet") else result


def _edited(script: str, text: str, plain: bool, actor: Actor) -> str:
    exact = plain and known(text) and len(text) <= _MAX_EDITED
    for addressed, command, argument, replacement, flags in _commands(script):
        if command in "wW":
            actor.write(argument, derived(text))
        elif command in "rR":
            text += actor.read(argument)
        elif command == "e" or "e" in flags:
            text += actor.shell(replacement.replace("&", hole("match")) if command == "s" else argument or hole("line"))
        elif (
            command == "s"
            and not addressed
            and _HIDES_VALUES.search(argument)
            and not re.search(r"&|\\[2-9]", replacement)
            and (not (names := _NAMES.findall(_NOT_NAMES.sub(" ", argument))) or masked(actor, text, names))
        ):
            text = hole("masked line")
        substituted = (
            _substitute(text, argument, replacement, flags) if exact and command == "s" and not addressed else None
        )
        text, exact = (text, False) if substituted is None else (substituted, True)
    return text if exact else derived(text)


def _without_suffix(words: Sequence[str]) -> Iterator[str]:
    """GNU's -i takes the rest of its word as the backup's suffix, and BSD's takes the next word."""
    for before, word in zip(["", *words], words, strict=False):
        if match := _IN_PLACE.fullmatch(word):
            yield f"{match[1] or '-'}i"
        elif not (_IN_PLACE.fullmatch(before) and re.fullmatch(r"(?:\.\w+|~)?", word)):
            yield word


def _commands(script: str) -> Iterator[tuple[bool, str, str, str, str]]:
    """Each command: whether it has an address, its letter, its argument or pattern, its replacement and flags."""
    at = 0
    while (address := _ADDRESS.match(script, at)) and address.end() < len(script):
        addressed, command, at = bool(address[0].strip("; \n")), script[address.end()], address.end() + 1
        if command in "sy":
            pattern, at = _up_to(script, at + 1, delimiter := script[at : at + 1], _BRACKETS)
            replacement, at = _up_to(script, at, delimiter)
            flags = "".join(_FLAGS.findall(script, at, at + 8)[:1])
            at += len(flags)
            yield addressed, command, pattern, replacement, flags
        elif command in "aicwWrRe#":
            argument, at = _up_to(script, at, "\n")
            yield addressed, command, argument.strip(), "", ""
        elif command in ":btT":
            at = found.end() if (found := _LABEL_END.search(script, at)) else len(script)
        else:
            yield addressed, command, "", "", ""


def _up_to(script: str, start: int, delimiter: str, skipped: str = "(?!)") -> tuple[str, int]:
    for match in re.compile(rf"\\.|{skipped}|{re.escape(delimiter)}", re.DOTALL).finditer(script, start):
        if match[0] == delimiter:
            return script[start : match.start()], match.end()
    return script[start:], len(script)


def _substitute(text: str, pattern: str, replacement: str, flags: str) -> str | None:
    """The result of replacing plain text, which is how scripts derive one name from another."""
    literal = _LITERAL.fullmatch(pattern)
    if not literal or not known(pattern) or flags not in ("", "g") or re.search(r"&|\\\w", replacement):
        return None
    expression = re.compile(literal[1] + re.escape(literal[2].replace("\\", "")) + literal[3])
    new = replacement.replace("\\", "")
    return "".join(expression.sub(lambda _: new, line, 0 if flags else 1) + "\n" for line in text.splitlines())
