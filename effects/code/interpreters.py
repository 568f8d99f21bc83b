"""The interpreters' own command lines."""

import posixpath
import re
from collections.abc import Sequence
from itertools import accumulate, product

from effects.actor import Actor
from effects.code.scripts import run_code, run_file, run_operands
from effects.code.values import derived
from effects.data import table
from effects.programs.options import Arguments, Option, parse, value_options
from effects.programs.specs import load_specs
from effects.tasks.names import guess
from effects.text import hole, known, traces
from effects.variables import added_by
from policy.effect import Scope
from policy.kinds import Kind

_PACKAGE_ENTRY = re.compile(
    r"(?P<modules>.*node_modules)/(?:\.bin/|@[^/]+/)?(?P<package>[^/]+)(?:/bin/(?P<program>[\w-]+))?"
)
# Perl's and Ruby's -i takes the rest of its word, and -l and -0 take digits, so they are set apart before parsing.
_IN_PLACE = re.compile(r"(-[acnplsw0-9]*)i.*")
# What to take off a line typed to pdb, so that only Python is left.
_DEBUGGER_COMMAND = re.compile(
    r"^(?:!|(?:pp?|display|debug) +|(?:t?break|b|until|unt|list|l|clear|cl) [\w./:, ]+$|continue$|return$)"
)


def python(argv: Sequence[str], actor: Actor) -> str:
    arguments = parse(argv[1:], "-c -m -W -X --check-hash-based-pycs", stop_at_operand=True)
    option = next((option for option in arguments.options if option.name in ("-c", "-m")), None)
    if option is None or option.value is None:
        return run_operands("python", arguments.operands, actor)
    rest = _words_after(arguments, option)
    if option.name == "-c":
        return run_code("python", option.value, ["-c", *rest], actor)
    return _run_module(argv[0], option.value, rest, actor)


def python_script(argv: Sequence[str], actor: Actor) -> str:
    """A script and its arguments, as a profiler or debugger takes them."""
    return run_operands("python", argv, actor)


def _words_after(arguments: Arguments, option: Option) -> Sequence[str]:
    rest = arguments.words[option.position + 1 :]
    return rest[1:] if rest[:1] == (option.value,) else rest


def _run_module(interpreter: str, module: str, args: Sequence[str], actor: Actor) -> str:
    stem = module.replace(".", "/")
    roots = ("", "src/", *(f"{each}/" for each in (actor.getenv("PYTHONPATH") or "").split(":") if each))
    for root, end in product(roots, (".py", "/__main__.py")):
        if actor.source(path := root + stem + end) is not None:
            packages = accumulate(posixpath.dirname(stem + end).split("/"), posixpath.join)
            for package in filter(None, packages):  # each is imported on the way
                if code := actor.source(start := actor.resolve(f"{root}{package}/__init__.py")):
                    run_code("python", code, [start], actor.child(file=start), start, {"__name__": package})
            return run_file(path, args, actor, "python")
    if module in table("code/scripts")["runners"]:
        return _run_through(interpreter, module, args, actor)
    program = table("code/scripts")["modules"].get(module, module)
    if load_specs().program(program) is not None or not known(program):
        return actor.run([posixpath.join(posixpath.dirname(interpreter), program), *args], actor.stdin)
    guess(module, actor, args)
    return hole(module)


def _run_through(interpreter: str, runner: str, args: Sequence[str], actor: Actor) -> str:
    """A standard module that times, traces or debugs the statements, script or module that it is given."""
    arguments = parse(args, table("code/scripts")["runners"][runner], stop_at_operand=True)
    operands = arguments.operands
    actor.emit(Kind.WRITE, "run", rule=runner)
    if runner == "timeit":
        return traces(run_code("python", "\n".join((*arguments.values("-s"), *operands)), [runner], actor))
    for path in arguments.values("-o -f -C"):
        actor.edit(path)
    statements = arguments.values("-c") if runner != "trace" else ()
    typed = [*statements, *(actor.stdin or "").splitlines()] if runner == "pdb" else statements
    codes = (_DEBUGGER_COMMAND.sub("", line) for line in typed)
    shown = "".join(run_code("python", code, [runner], actor, echo=True) for code in codes if code)
    if operands and (runner == "runpy" or arguments.has("--module" if runner == "trace" else "-m")):
        return shown + actor.run([interpreter, "-m", *operands], actor.stdin)
    return shown + run_operands("python", [*(arguments.values("-r") if runner == "idlelib" else ()), *operands], actor)


def node(argv: Sequence[str], actor: Actor) -> str:
    """Node, and the runners that take its options: tsx, ts-node, and Bun and Deno once their subcommand is gone."""
    words = ["-p" if word == "-pe" else word for word in argv[1:]]
    if words[:1] in (["watch"], ["inspect"]):
        del words[0]
    arguments = parse(words, value_options("node") + (" -c" if argv[0].endswith("deno") else ""), stop_at_operand=True)
    if files := arguments.values("--env-file"):
        actor = actor.child(env=added_by(actor, *files))
    for module in arguments.values("-r --import"):
        if module.startswith((".", "/")):
            run_file(module, (), actor, "javascript")
    if arguments.values("--run"):
        return actor.run(["npm", "run", arguments.value("--run"), "--", *arguments.operands])
    if arguments.has("--test"):
        actor.emit(Kind.WRITE, "test", rule="node --test")
    elif arguments.has("--check -c") and not argv[0].endswith("deno"):
        actor.emit(Kind.READ, "look", rule="node --check")
    elif arguments.values("-e -p"):
        code = arguments.value("-e -p")
        if code in ("-e", "--eval") and arguments.operands:
            code = arguments.operands[0]
        return run_code("javascript", code, ["[eval]", *arguments.operands], actor, echo=bool(arguments.values("-p")))
    else:
        return _run_entry(arguments.operands, actor)
    return hole("node")


def _run_entry(operands: Sequence[str], actor: Actor) -> str:
    if operands and operands[0].startswith(("http://", "https://", "npm:", "jsr:")):
        actor.emit(Kind.INSTALL, "run", Scope(name=operands[0].removeprefix("npm:")), rule="code.fetched")
        return hole(operands[0])
    candidates = (operands[0] + ending for ending in table("code/scripts")["module_endings"] if operands)
    found = next((path for path in candidates if actor.source(path) is not None), None)
    if operands and (entry := _PACKAGE_ENTRY.match(posixpath.normpath(operands[0]))):
        named = (name for name in (entry["package"], entry["program"]) if name and load_specs().program(name))
        return actor.run([next(named, f"{entry['modules']}/.bin/{entry['package']}"), *operands[1:]], actor.stdin)
    return run_operands("javascript", [found, *operands[1:]] if found else operands, actor)


def deno(argv: Sequence[str], actor: Actor) -> str:
    words = list(argv[1:])
    if "eval" in words[:2]:
        arguments = parse(words, stop_at_operand=False)
        words = ["-p" if arguments.has("-p --print") else "-e", *arguments.operands[1:]]
    elif words[:1] in (["run"], ["serve"]):
        del words[0]
    return node([argv[0], *words], actor)


def perl(argv: Sequence[str], actor: Actor) -> str:
    return _line_editor("perl", "-e|-E -I -M|-m -F", argv, actor)


def ruby(argv: Sequence[str], actor: Actor) -> str:
    return _line_editor("ruby", "-e -I -r -F -C -E", argv, actor)


def _line_editor(language: str, value_options: str, argv: Sequence[str], actor: Actor) -> str:
    """Perl and Ruby, which with -n or -p loop over the lines of the files named, and with -i rewrite them."""
    words = [f"{match[1]}i" if (match := _IN_PLACE.fullmatch(word)) else word for word in argv[1:]]
    arguments = parse(words, value_options, stop_at_operand=True)
    if arguments.has("-c -v -V") and not arguments.values("-e"):
        actor.emit(Kind.READ, "look", rule=language)
        return hole(language)
    if arguments.values("-C"):
        actor = actor.child(cwd=actor.resolve(arguments.value("-C")))
    if arguments.has("-S") and arguments.operands:
        return actor.run(arguments.operands, actor.stdin)
    code = "\n".join(arguments.values("-e"))
    files = arguments.operands if code else arguments.operands[1:]
    loads = [f"require '{name}';" for name in arguments.values("-r")]
    loads += [f"use {name.partition('=')[0]};" for name in arguments.values("-M")]
    in_place = arguments.has("-i")
    for path in files if in_place else ():
        actor.edit(path)
    if not code:
        return run_operands(language, arguments.operands, actor)
    looping = arguments.has("-n -p -a") and not in_place
    lines = ("".join(map(actor.read, files)) if files else actor.stdin or "") if looping else ""
    line = derived(lines)
    output = run_code(language, "".join((*loads, code)), ["-e", *files], actor, names={"$_": line, "$F": line})
    return "" if in_place else output + (line if arguments.has("-p") else "")


def rscript(argv: Sequence[str], actor: Actor) -> str:
    arguments = parse(argv[1:], "-e -f|--file", stop_at_operand=True)
    if arguments.values("-e"):
        return run_code("r", "\n".join(arguments.values("-e")), ["-e", *arguments.operands], actor, echo=True)
    return run_operands("r", [*arguments.values("-f"), *arguments.operands], actor)


def php(argv: Sequence[str], actor: Actor) -> str:
    arguments = parse(argv[1:], "-r -f -d -c", stop_at_operand=True)
    if arguments.values("-r"):
        return run_code("php", arguments.value("-r"), ["-r", *arguments.operands], actor)
    operands = [*arguments.values("-f"), *arguments.operands]
    if operands and "vendor/bin/" in operands[0]:
        return actor.run(operands, actor.stdin)
    return run_operands("php", operands, actor)
