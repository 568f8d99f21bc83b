"""Running a file: finding out what it is written in, and whether it can be read at all."""

import posixpath
import re
from collections.abc import Mapping, Sequence

from effects.actor import Actor
from effects.code.hidden import report_hidden
from effects.code.values import Value
from effects.data import function, table
from effects.tasks.names import guess, judge_subcommand, note
from effects.tasks.nesting import entered
from effects.text import Origin, fill, hole, known, known_prefix, labels, traces
from policy.effect import Scope
from policy.kinds import Kind

_TABLE = "code/scripts"
_SHEBANG = re.compile(r"#![ \t]*(?:\S*/env[ \t]+(?:-\S+[ \t]+)*)?(?:(?:npx|bunx)[ \t]+(?:-\S+[ \t]+)*)?(\S+)(.*)")
_STANDARD_INPUT = ("-", "/dev/stdin")


def run_file(path: str, args: Sequence[str], actor: Actor, language: str = "") -> str:
    """Run a script, in `language` if an interpreter was named, else by its #! line or extension."""
    if not known(posixpath.basename(path)):
        if known_prefix(path) and actor.in_workspace(posixpath.dirname(path)):
            note(path, actor)
        else:
            report_hidden(actor, path, path)
        return hole(path)
    full, name = actor.resolve(path), posixpath.basename(path)
    inside = actor.child(file=full)
    text = actor.source(full)
    if name.startswith(".env"):  # an interpreter quotes the first line that it cannot run
        actor.show(traces(actor.read(full)))
    launched = table(_TABLE)["launchers"].get(name)
    may_be_namesake = name in table(_TABLE)["common_names"].split()
    if launched and (text is None or (inside.in_project and not may_be_namesake)):
        return actor.run([launched, *args], actor.stdin)
    if text is None or "\0" in text or not fill(text, "").strip():
        return _run_unread(full, text or "", args, actor)
    note(name, actor)
    with entered(full, args) as fresh:
        output = run_text(text, args, inside, language, full) if fresh else ""
    if not launched:
        judge_subcommand(name, args, actor)
    return actor.run([launched, *args]) if launched else output or hole(name)


def run_text(text: str, args: Sequence[str], actor: Actor, language: str = "", path: str = "") -> str:
    """Run a script's text. With nothing to say what language it is in, the shell takes it."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    if not language:
        shebang = _SHEBANG.match(text)
        by_extension = table(_TABLE)["extensions"].get(posixpath.splitext(path)[1].lower(), "sh")
        program = posixpath.basename(shebang[1]) if shebang else by_extension
        language = _language_of(program.rstrip("0123456789."))
        if not language and shebang:
            return actor.run([program, *shebang[2].split(), path, *args], actor.stdin)
    if language == "shell":
        return actor.shell(text, args, actor.stdin)
    return run_code(language, text, [path, *args], actor, path)


def run_code(
    language: str,
    code: str,
    argv: Sequence[str],
    actor: Actor,
    path: str = "",
    names: Mapping[str, Value] | None = None,
    echo: bool = False,
) -> str:
    """Run code in one of the languages that the evaluator reads. `argv` starts with the script's name.

    `names` are variables that it starts with. With `echo`, the value of the last statement is printed.
    """
    from effects.code.runtime import Runtime  # most calls run no code, and need not wait for the evaluator to load

    actor.emit(Kind.READ, "look", rule=f"code.{language}")
    module = language if language in ("python", "javascript", "ruby", "php") else "loose"
    front_end = function(f"code.languages.{module}:language")(language)
    return Runtime(front_end, actor, argv).main(code, path, dict(names or {}), echo=echo)


def run_operands(language: str, operands: Sequence[str], actor: Actor) -> str:
    """What an interpreter does when no option gives it code: it runs the file named, else its standard input."""
    if operands and operands[0] not in _STANDARD_INPUT:
        return run_file(operands[0], operands[1:], actor, language)
    return run_code(language, actor.stdin or "", ["-", *operands[1:]], actor)


def _language_of(program: str) -> str:
    interpreters: dict[str, str] = table(_TABLE)["interpreters"]
    return next((language for language, programs in interpreters.items() if program in programs.split()), "")


def _run_unread(path: str, text: str, args: Sequence[str], actor: Actor) -> str:
    name = posixpath.basename(path)
    if labels(text, Origin.FETCHED) or labels(text, Origin.DECODED):
        report_hidden(actor, text, name)
    elif (
        actor.in_workspace(path)
        or actor.is_skill_file(path)
        or (actor.in_scratch(path) and actor.exists(path) is not False)
    ):
        vague = posixpath.splitext(name)[0] in table(_TABLE)["vague_names"].split()
        guess("/".join(path.split("/")[-2:]) if vague else name, actor, args)
    else:
        actor.emit(Kind.UNKNOWN, "program", Scope(name=name, path=path), rule="code.unread")
    return hole(name)
