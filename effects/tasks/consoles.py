"""A framework's own commands, and the snippets that it runs inside the application."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from effects import aim
from effects.actor import Actor
from effects.code.scripts import run_code
from effects.code.verbs import database_action, says_change, words_of
from effects.data import table
from effects.programs import databases, secrets, sql
from effects.programs.environments import LOCAL_ENVIRONMENTS, environment_of
from effects.programs.options import parse
from effects.tasks import rake
from effects.tasks.names import guess, note
from effects.text import hole
from effects.variables import DATABASE_URL, setting
from policy.effect import Scope
from policy.kinds import Kind

_TABLE = "tasks/consoles"
_METHOD = re.compile(r"(?:\.|->|::)(\w+)")
_SCRIPT = re.compile(r"[\w./-]+\.(?:rb|php|exs?|py)")
_STRING = re.compile(r""""([^"]*)"|'([^']*)'""")


def read(argv: Sequence[str], actor: Actor) -> str:
    facts = table(_TABLE)
    tool = posixpath.basename(argv[0])
    console: dict[str, str] = next((each for names, each in facts["consoles"].items() if tool in names.split()), {})
    code_options, environment_options = console.get("code", ""), console.get("environment", "")
    arguments = parse(argv[1:], f"{code_options} {environment_options} {facts['value_options']}")
    name, *operands = arguments.operands or ["help"]
    stated = arguments.values(environment_options.replace("|", " "))
    args = [*(word for word in argv[1:] if word != name), *(f"--env={each}" for each in stated)]
    given = arguments.values(code_options.replace("|", " "))
    script = operands[0] if operands and not given and _SCRIPT.fullmatch(operands[0]) else ""
    note(name, actor)
    if name in facts["local_commands"].split():
        return hole(tool)
    if tool == "rails" and rake.defines(name, actor):
        rake.read(["rake", *arguments.operands], actor)
    if name not in console.get("shells", "").split():
        guess(name, actor, args, has_data=True)
    elif script and actor.source(script) is None:
        guess(posixpath.basename(script), actor, args, has_data=True)
    else:
        inline = [word for word in operands[:1] if word != "-"] or [actor.stdin or ""]
        code = actor.source(script) or "" if script else "\n".join(given or inline)
        environment = environment_of(*stated, actor.getenv(console["variable"]) or "")
        _run_snippet(code, console.get("language", ""), environment, actor)
        if _may_change(code):
            aim.judge(actor, name, args, has_data=True)
    return hole(tool)


def _run_snippet(code: str, language: str, environment: str, actor: Actor) -> None:
    if language:
        # What it does to the application's database is judged below, with the environment that it runs in.
        run_code(language, code, ["-"], actor.child(env=dict.fromkeys(actor.env)))
    place = databases.locate(setting(actor, DATABASE_URL) or "", setting(actor, "DB_HOST") or "")
    place = replace(place, environment=environment)
    for text in map("".join, _STRING.findall(code)):
        if sql.STATEMENT.match(text):
            sql.run(actor, text, place)
    for action in _actions(code):
        databases.change(actor, action, place, rule="console")
    if found := re.search(table(_TABLE)["names_secret"], code):
        actor.show(secrets.named("console", found[0]))
    if re.search(table(_TABLE)["sends_mail"], code) and environment not in LOCAL_ENVIRONMENTS:
        actor.emit(Kind.MESSAGE, "mail", Scope(environment=environment), rule="console")


def _actions(code: str) -> Iterator[str]:
    if re.search(table(_TABLE)["empties_table"], code):
        yield "truncate"
    for words in map(words_of, _METHOD.findall(_STRING.sub("", code))):
        if says_change(words) and words != ["execute"]:
            yield database_action([*words, "table"] if "Schema::" in code else words)


def _may_change(code: str) -> bool:
    """Whether a snippet calls anything but the methods that only query and print."""
    looking = table(_TABLE)["looking_methods"].split()
    called = _METHOD.findall(_STRING.sub("", re.sub(r"(?:from|import) +[\w.]+", "", code)))
    return not called or any(
        words_of(name)[:1] not in ([word] for word in looking) for name in called if name[0].islower()
    )
