"""Programs that a project compiles and runs, and the tasks of its build tool, judged by name, arguments and source."""

import posixpath
import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from effects.actor import Actor
from effects.code.compiled import has_subcommands, is_plain, is_source, scan, subcommand_part
from effects.code.verbs import words_of
from effects.data import table
from effects.programs import unfamiliar
from effects.programs.options import parse
from effects.programs.words import words as word_lists
from effects.tasks.names import guess, note
from effects.text import hole
from policy.effect import Scope
from policy.kinds import Kind

_TABLE = "code/compiled"
_INLINE = ("-e", "-E", "--eval")
_PLAIN_OPTION = re.compile(r"-[\w-]+(?:=[\w.@,/-]*)?")
_CODE = re.compile(r"[(\s]")
_RUN = ("run", "r", "watch", "exec")
_PROGRAM_SETTING = re.compile(r"(?:-Dexec\.mainClass|-PmainClass)=(?:.*\.)?(\w+)")
_ARGUMENT_SETTING = re.compile(r"(?:--args|-Dexec\.args|-Dspring-boot\.run\.arguments)=(.*)", re.DOTALL)


def run(argv: Sequence[str], actor: Actor) -> str:
    """Read a command that compiles and runs the project's own program, such as `go run`."""
    tool, runners = posixpath.basename(argv[0]), table(_TABLE)["runners"]
    runner = runners.get("cargo" if tool == "cross" else tool, runners["other"])
    declared, single_dash = runner.get("value_options", ""), tool == "go"
    words, own = list(argv[1:]), []
    while True:
        arguments = parse(words, declared, stop_at_operand=True, single_dash=single_dash)
        own += words[: len(words) - len(arguments.operands)]
        words = list(arguments.operands)
        if not words or words[0] not in _RUN or "--" in own:
            break
        del words[0]
    names = parse(own, declared, single_dash=single_dash).values(runner.get("names", ""))[-1:]
    if not names and words and "--" not in own and (is_source(words[0]) or "unnamed" not in runner):
        names = [words.pop(0)]
        while words and is_source(words[0]) and tool == "go":
            names.append(words.pop(0))
    patterns = [source.format(name) for name in names for source in runner["sources"]] or [runner.get("unnamed", "")]
    judge_program(next(iter(names), tool), [*own, *words] if tool != "cargo" else words, words, patterns, actor)
    return hole(tool)


def run_script(argv: Sequence[str], actor: Actor) -> str:
    """An interpreter whose language is only scanned.

    It is unknown unless it runs a script of the project's own, or a line of code that only computes and prints.
    """
    tool = posixpath.basename(argv[0])
    path, *rest = list(dropwhile(lambda word: _PLAIN_OPTION.fullmatch(word) and word not in _INLINE, argv[1:])) or [""]
    has_more_code = any(word in (*_INLINE, "-c") and _CODE.search(code) for word, code in pairwise(rest))
    if is_source(path) and not has_more_code and (actor.in_workspace(path) or actor.in_scratch(path)):
        judge_program(path, rest, rest, [path], actor)
    elif path in _INLINE and len(rest) == 1 and is_plain(rest[0]):
        note(tool, actor)
    else:
        unfamiliar.judge(argv, actor, Scope(name=tool), "compiled")
        scan("\n".join((*argv[1:], actor.stdin or "")), actor)
    return hole(tool)


def run_inline(argv: Sequence[str], actor: Actor) -> str:
    """A command whose last word is code in a language that is not read. It is hidden unless it computes and prints."""
    tool = posixpath.basename(argv[0])
    if is_plain(argv[-1]) and all(word in (*_INLINE, "-M") for word in argv[1:-1]):
        note(tool, actor)
    else:
        actor.emit(Kind.OBSCURED, "code", rule=tool)
    return hole(tool)


def run_built(path: str, args: Sequence[str], commands: Sequence[Sequence[str]], actor: Actor) -> None:
    """A binary of the project's own. `commands` came earlier in the call, and one of them may have compiled it."""
    name = posixpath.basename(path)
    builds = [command for command in commands if any(name in posixpath.basename(word) for word in command[1:])]
    sources = [word for command in builds for word in command[1:] if is_source(word)]
    judge_program(name, args, args, sources, actor)


def judge_program(
    name: str, args: Sequence[str], operands: Sequence[str], patterns: Sequence[str], actor: Actor
) -> None:
    """Record what a program of the project's own does.

    `name` is the program as typed, `operands` are its own arguments, and `patterns` may match its source files.
    """
    parts = re.sub(r"\.(?:\w+proj|dll|jar)$", "", name).split("/")
    parts[-1] = posixpath.splitext(parts[-1])[0] if is_source(name) else parts[-1]
    telling = [part for part in parts if part.strip(".") and part.lower() not in table(_TABLE)["vague_names"].split()]
    guess(telling[-1] if telling else name, actor, args, subcommand=operands)
    if not {"-h", "--help"}.isdisjoint(args):
        return
    sources = {path: code for pattern in patterns for path in _sources(pattern, actor) if (code := actor.source(path))}
    # An application's strings say little of what one of its subcommands does, unless the session wrote it whole.
    has_one_job = not any(map(has_subcommands, sources.values()))
    for path, code in sources.items():
        inside = actor.child(file=path)
        is_script = has_one_job or (is_source(name) and telling) or actor.is_session_made(path)
        if is_script or (inside.authored and not operands):
            scan(code, inside)
        elif operands:
            scan(subcommand_part(code, operands[0]), inside)


def _sources(pattern: str, actor: Actor) -> list[str]:
    paths = actor.glob(pattern) or [pattern.replace("*", "main")] if "*" in pattern else [pattern]
    return [path for path in paths if is_source(path) and not path.endswith("_test.go")]


def _goes_out(task: str, is_maven: bool) -> bool:
    """Whether a task reaches another machine, by its words or as the goal of a Maven plug-in not known to be local."""
    lists = word_lists("build", "tasks/names")
    said = words_of(task.partition(" ")[0].rpartition(":")[2])
    if is_maven and ":" in task:
        parts = task.split(":")
        plugin = re.sub(r"^maven-|(?:-maven)?-plugin$|-maven$", "", parts[len(parts) > 2])
        is_local_goal = "".join(said) in lists["goals"] and plugin not in (*lists["outward"], "jib")
        return plugin not in lists["plugins"] and not is_local_goal
    return bool(said) and said[0] not in lists["variants"] and not set(said).isdisjoint(lists["outward"])


def build_tasks(argv: Sequence[str], actor: Actor) -> str:
    """The tasks given to Gradle, Maven, sbt and their kin, beyond those that their specs list."""
    arguments = parse(
        argv[1:], "-x|--exclude-task -p|--project-dir --tests -P --args -f|--file -pl -s", single_dash=True
    )
    given = [*arguments.values("--args"), *(found[1] for word in argv if (found := _ARGUMENT_SETTING.fullmatch(word)))]
    passed = [word for text in given for word in text.split()]
    programs = [found[1] for word in argv if (found := _PROGRAM_SETTING.fullmatch(word))]
    for program in arguments.values("-Dexec.executable"):
        actor.run([program, *passed])
    tasks = [task.strip() for word in arguments.operands for task in re.split("[;,]", word) if task.strip()]
    for task in (*tasks, *programs):
        if _goes_out(task, is_maven="mvn" in posixpath.basename(argv[0])):
            actor.emit(Kind.EXTERNAL, "run", Scope(name=task, system=posixpath.basename(argv[0])), rule="task.name")
        # Release is a variant of a build here, and the specs list the tasks that publish.
        name = re.sub("(?i)release|publish", "", task.rpartition(":")[2] if task.startswith(":") else task) or "build"
        guess(name, actor, [*(word for word in argv[1:] if word not in arguments.operands), *passed], subcommand=passed)
    return hole(argv[0])
